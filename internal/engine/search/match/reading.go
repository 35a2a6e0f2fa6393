package match

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// kanaWalk writes kana of the query, or of its romaji, in the catalog's kanji.
// It finds the terms that the dictionary reads otherwise than people do.
type kanaWalk struct{ runWalk }

type kanaState struct {
	node      trie.Node
	i, depth  int
	last      rune
	kanji     rune // the last one written, which 々 repeats
	converted bool
}

// findOtherReadings finds the terms in kanji that can be read as the text at from.
func (m *Matcher) findOtherReadings(text spell.Text, from int) {
	w := kanaWalk{m.walkOf(text, from)}
	end := from
	for w.goesOn(end) {
		end++
	}
	if w.isLongEnough(end) {
		w.follow(kanaState{node: m.Spellings.Root(), i: from})
	}
}

// isLongEnough reports whether the text up to a position may be taken for kanji.
// Few kana spell too many things, and katakana is seldom meant for kanji.
func (w *kanaWalk) isLongEnough(to int) bool {
	weight := hit.WeightOf(w.run[w.from:to])
	return weight >= hit.AmpleName || weight >= hit.LongName && w.run[w.from].Kind != spell.Katakana
}

func (w *kanaWalk) follow(at kanaState) {
	if at.converted && at.node.HasValues() {
		w.add(at)
	}
	if !w.goesOn(at.i) || !w.step() {
		return
	}
	if c := w.run[at.i]; c.Kind.Kana() && !spell.Dependent(c.R) {
		label, next := w.run.Label(at.i, spell.Silent)
		w.convert(at, label, next)
		if plain := spell.Unvoiced(label); plain != label && at.depth > 0 {
			w.convert(at, plain, next)
		}
	}
	label, next := w.run.Label(at.i, at.last)
	if at.i = next; label != spell.Silent {
		var ok bool
		if at.node, ok = w.Spellings.Child(at.node, label); !ok {
			return
		}
		at.last, at.depth = label, at.depth+1
	}
	w.follow(at)
}

func (w *kanaWalk) goesOn(i int) bool {
	return i < len(w.run) && w.run[i].Kind.Japanese() && (i == w.from || w.run[i].Gap == spell.NoGap)
}

// convert tries each kanji whose reading begins with a label and goes on as the text does from next.
func (w *kanaWalk) convert(at kanaState, label rune, next int) {
	branches, last := w.Spellings.Branches(at.node), label
	if branches.Len() == 0 {
		return
	}
	reading, ok := w.Readers.Child(w.Readers.Root(), label)
	for ok {
		for _, kanji := range w.Readers.Values(reading) {
			node, found := branches.Find(kanji)
			if !found && kanji == at.kanji {
				node, found = branches.Find('々')
			}
			if found {
				w.follow(kanaState{node: node, i: next, depth: at.depth + 1, last: kanji, kanji: kanji, converted: true})
			}
		}
		if !w.goesOn(next) {
			return
		}
		if label, next = w.run.Label(next, last); label != spell.Silent {
			reading, ok = w.Readers.Child(reading, label)
			last = label
		}
	}
}

func (w *kanaWalk) add(at kanaState) {
	if at.depth < 2 || !w.isLongEnough(at.i) || !canCut(w.run, at.i) {
		return
	}
	h := w.guess(at.i, index.ByOtherReading, hit.SlipCost)
	if w.KanaClass(h.From, h.To) != index.UnknownWord {
		return
	}
	for _, sp := range w.Spellings.Values(at.node) {
		if sp.Method == index.AsWritten {
			w.hits.Add(h.Of(sp))
		}
	}
}
