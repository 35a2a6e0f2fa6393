package match

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// contractionWalk finds the terms of which a compound keeps the first character
// and some later ones, as 国連 does of 国際連合.
type contractionWalk struct {
	*Matcher
	hit hit.Hit
}

// findContractions finds the terms that text[from:to] may be short for.
func (m *Matcher) findContractions(from, to int) {
	const longest = 6
	if to-from < 2 || to-from > longest || m.Text[from].Kind != spell.Kanji {
		return
	}
	if node, ok := m.Spellings.Child(m.Spellings.Root(), m.Text[from].R); ok {
		known := m.DictionaryClass(m.Text[from:to]) != index.UnknownWord
		w := contractionWalk{m, hit.Hit{From: from, To: to, Method: index.ByAbbreviation, RealWord: known}}
		w.follow(node, from+1, m.Text[from].R, 0)
	}
}

func (w *contractionWalk) follow(node trie.Node, i int, last rune, skipped int) {
	if !w.step() {
		return
	}
	if i == w.hit.To {
		w.add(node, skipped)
		return
	}
	label, next := w.Text[:w.hit.To].Label(i, last)
	if label == spell.Silent {
		w.follow(node, next, last, skipped)
		return
	}
	branches := w.Spellings.Branches(node)
	if child, ok := branches.Find(label); ok {
		w.follow(child, next, label, skipped)
	}
	if skipped < w.mostSkipped() {
		for b := range branches.Len() {
			if other, child := branches.At(b); other != label {
				w.follow(child, i, last, skipped+1)
			}
		}
	}
}

// mostSkipped lets a longer or a coined word, which is less likely meant as it is, stand for a longer term.
func (w *contractionWalk) mostSkipped() int {
	if w.hit.To-w.hit.From == 2 && w.hit.RealWord {
		return 2
	}
	return 4
}

// add makes hits of the terms that end at a node. A coined word may also have
// dropped the last character of its term, as may any that keeps every other one: 液肥.
func (w *contractionWalk) add(node trie.Node, skipped int) {
	if skipped == 0 {
		return
	}
	w.addTerms(node, skipped)
	if (!w.hit.RealWord || w.hit.To-w.hit.From == 2 && skipped == 1) && skipped < w.mostSkipped() {
		branches := w.Spellings.Branches(node).Between(index.FirstKanji, index.LastKanji)
		for b := range branches.Len() {
			_, child := branches.At(b)
			w.addTerms(child, skipped+1)
		}
	}
}

func (w *contractionWalk) addTerms(node trie.Node, skipped int) {
	for _, sp := range w.Spellings.Values(node) {
		if sp.Method == index.AsWritten && (w.hit.To-w.hit.From > 2 || !w.Terms.At(sp.Term).Divided) {
			h := w.hit.Of(sp)
			h.Cost = uint8(hit.SlipCost + skipped)
			w.hits.Add(h)
		}
	}
}
