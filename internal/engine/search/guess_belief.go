package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// add makes hits of the terms that a walk has reached, as far as the slips can be believed.
func (w *typoWalk) add(at typoState) {
	if !w.leavesEnough(at) || !w.endsWord(at) {
		return
	}
	h := w.guess(at.i, byTypo, at.cost)
	if at.cost > editCost && w.isCompound(&h) {
		return
	}
	h.familiar = w.familiarity(h.from, h.to) != unfamiliar
	if w.isDoubtful(at, h.familiar) {
		if h.need = needsNeighbour; !w.isCode(h.from) && !w.besideCode(h.from, h.to) {
			return
		}
	}
	for _, sp := range w.spellings.Values(at.node) {
		if sp.way == asWritten || sp.way == byReading && w.mayBeReading(at, h.familiar) {
			w.addHit(h.of(sp))
		}
	}
}

// isCompound reports whether a hit lies on a term and a real word, and so needs
// no mending: クリスマスケーキ is no slip for クリスマスローズ.
func (w *typoWalk) isCompound(h *hit) bool {
	return w.anyHit(func(first *hit) bool {
		return first.way == asWritten && first.from == h.from && first.to < h.to-2 && w.familiarity(first.to, h.to) != unfamiliar
	})
}

// leavesEnough reports whether enough of a word is right to tell what was meant.
func (w *typoWalk) leavesEnough(at typoState) bool {
	kind, length := w.run[w.from].Kind, at.i-w.from
	if at.depth < 2 || at.cost > editCost && (at.cost > typoBudget(kind, length) || at.depth <= at.cost/2) {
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
	swallowsParticle := w.run[w.from].Kind == spell.Hiragana && w.marks[w.from].part.names() && w.spelled(w.from, w.contentEnd(at.i))
	return w.marks[at.i].ends && !swallowsParticle
}

// isDoubtful reports whether a slip needs a neighbour to bear it out: in a model
// code, in a real word, or in a word that is short once its long marks are gone.
func (w *typoWalk) isDoubtful(at typoState, familiar bool) bool {
	word := w.run[w.from:at.i]
	switch kind := word[0].Kind; {
	case !kind.Kana():
		return w.isCode(w.from)
	case at.cost == slipCost:
		return familiar && at.depth < 3 && slices.ContainsFunc(word, func(c spell.Char) bool { return c.R == 'ー' })
	case familiar:
		return true
	default:
		return len(word) < fairLength && (at.depth < 3 || at.cost > typoBudget(kind, min(len(word), (len(word)+at.depth)/2)))
	}
}

// mayBeReading reports whether the slip may be in the reading of a term in
// kanji. Readings lie close together, so less is believed of a short one.
func (w *typoWalk) mayBeReading(at typoState, familiar bool) bool {
	switch {
	case at.depth >= fairLength, at.cost == slipCost && !familiar:
		return true
	case w.run[w.from].Kind != spell.Hiragana:
		return false
	}
	return at.cost < editCost || !w.romanized && at.i-w.from >= fairLength && at.depth > 3
}
