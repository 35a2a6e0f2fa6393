package match

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// add makes hits of the terms that a walk has reached, as far as the slips can be believed.
func (w *typoWalk) add(at typoState) {
	if !w.leavesEnough(at) || !w.endsWord(at) {
		return
	}
	h := w.guess(at.i, index.ByTypo, at.cost)
	h.Swapped = at.swapped
	if at.cost > hit.EditCost && w.isCompound(&h) || at.cost > hit.SlipCost && w.isTwoRealWords(&h) {
		return
	}
	h.RealWord = w.KanaClass(h.From, h.To) != index.UnknownWord
	if w.isDoubtful(at, h.RealWord) {
		if h.Need = index.NeedsNeighbour; !w.IsCode(h.From) && !w.besideCode(h.From, h.To) {
			return
		}
	}
	for _, sp := range w.Spellings.Values(at.node) {
		if sp.Method == index.AsWritten || sp.Method == index.ByReading && w.mayBeReading(at, h.RealWord) {
			w.hits.Add(h.Of(sp))
		}
	}
}

// isCompound reports whether a hit lies on a term and a real word, and so needs
// no correcting: クリスマスケーキ is no slip for クリスマスローズ.
func (w *typoWalk) isCompound(h *hit.Hit) bool {
	return w.hits.Any(func(first *hit.Hit) bool {
		begins := first.Method == index.AsWritten && first.From == h.From && first.To < h.To-2
		return begins && w.KanaClass(first.To, h.To) != index.UnknownWord
	})
}

// isTwoRealWords reports whether a hit lies on two nouns of the dictionary, and so
// means what it says: ロールケーキ is no slip for ホールケーキ.
func (w *typoWalk) isTwoRealWords(h *hit.Hit) bool {
	const shortest = 3
	for cut := h.From + shortest; cut+shortest <= h.To; cut++ {
		if w.KanaClass(h.From, cut) >= index.CommonNoun && w.KanaClass(cut, h.To) >= index.CommonNoun {
			return true
		}
	}
	return false
}

// leavesEnough reports whether enough of a word is right to tell what was meant.
func (w *typoWalk) leavesEnough(at typoState) bool {
	kind, length := w.run[w.from].Kind, at.i-w.from
	if at.depth < 2 || at.cost > hit.EditCost && (at.cost > typoBudget(kind, length) || at.depth <= at.cost/2) {
		return false
	}
	switch kind {
	case spell.Letter:
		return length >= 2
	case spell.Digit:
		return length >= 3 && at.depth == length
	case spell.Kanji:
		return length >= 4 && at.depth >= 3
	default:
		return length >= 3
	}
}

func (w *typoWalk) endsWord(at typoState) bool {
	if w.romanized {
		return at.i == len(w.run)
	}
	isKanaName := w.run[w.from].Kind == spell.Hiragana && w.Marks[w.from].Part.Names()
	swallowsParticle := isKanaName && w.Spelled(w.hits, w.from, w.ContentEnd(at.i))
	return w.Marks[at.i].Ends && !swallowsParticle
}

// isDoubtful reports whether a slip needs a neighbour to bear it out: in a model
// code, in a real word, or in a word that is short once its long marks are gone.
func (w *typoWalk) isDoubtful(at typoState, realWord bool) bool {
	word := w.run[w.from:at.i]
	switch kind := word[0].Kind; {
	case !kind.Kana():
		return w.IsCode(w.from)
	case at.cost == hit.SlipCost:
		return realWord && at.depth < 3 && slices.ContainsFunc(word, func(c spell.Char) bool { return c.R == 'ー' })
	case realWord:
		return true
	default:
		return len(word) < fairLength && (at.depth < 3 || at.cost > typoBudget(kind, min(len(word), (len(word)+at.depth)/2)))
	}
}

// mayBeReading reports whether the slip may be in the reading of a term in
// kanji. Readings lie close together, so less is believed of a short one.
func (w *typoWalk) mayBeReading(at typoState, realWord bool) bool {
	switch {
	case at.depth >= fairLength, at.cost == hit.SlipCost && !realWord:
		return true
	case w.run[w.from].Kind != spell.Hiragana:
		return false
	}
	return at.cost < hit.EditCost || !w.romanized && at.i-w.from >= fairLength && at.depth > 3
}
