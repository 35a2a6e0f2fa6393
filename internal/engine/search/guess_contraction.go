package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// contractionWalk finds the terms of which a compound keeps the first character
// and some later ones, as 国連 does of 国際連合.
type contractionWalk struct {
	*searcher
	hit hit
}

// findContractions finds the terms that text[from:to] may be short for.
func (s *searcher) findContractions(from, to int) {
	const longest = 6
	if to-from < 2 || to-from > longest || s.text[from].Kind != spell.Kanji {
		return
	}
	if node, ok := s.spellings.Child(s.spellings.Root(), s.text[from].R); ok {
		w := contractionWalk{s, hit{from: from, to: to, way: byAbbreviation, familiar: s.lookUp(s.text[from:to]) != unfamiliar}}
		w.follow(node, from+1, s.text[from].R, 0)
	}
}

func (w *contractionWalk) follow(node trie.Node, i int, last rune, skipped int) {
	if !w.step() {
		return
	}
	if i == w.hit.to {
		w.add(node, skipped)
		return
	}
	label, next := w.text[:w.hit.to].Label(i, last)
	if label == spell.Silent {
		w.follow(node, next, last, skipped)
		return
	}
	branches := w.spellings.Branches(node)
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
	if w.hit.to-w.hit.from == 2 && w.hit.familiar {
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
	if (!w.hit.familiar || w.hit.to-w.hit.from == 2 && skipped == 1) && skipped < w.mostSkipped() {
		branches := w.spellings.Branches(node).Between(firstKanji, lastKanji)
		for b := range branches.Len() {
			_, child := branches.At(b)
			w.addTerms(child, skipped+1)
		}
	}
}

func (w *contractionWalk) addTerms(node trie.Node, skipped int) {
	for _, sp := range w.spellings.Values(node) {
		if sp.way == asWritten && (w.hit.to-w.hit.from > 2 || !w.terms.At(sp.term).divided) {
			h := w.hit.of(sp)
			h.cost = position(slipCost + skipped)
			w.addHit(h)
		}
	}
}
