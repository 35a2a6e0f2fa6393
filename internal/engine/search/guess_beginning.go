package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findBeginnings finds the terms that a word is the beginning of: マヨ, ハーレー.
func (s *searcher) findBeginnings(from, to int) {
	node, depth := s.descend(s.spellings.Root(), s.text[from:to])
	h := hit{from: from, to: to, way: byBeginning, familiar: s.familiarity(from, to) != unfamiliar}
	switch {
	case depth < 2 || s.text[from].Kind == spell.Hiragana && depth < 4 && (depth < 3 || to-from < len(s.text)):
		return
	case to-from == 2 && !h.familiar:
		h.need = needsCompany
	case depth == 2 && to-from < 4:
		h.need = needsNeighbour
	}
	s.addBelow(node, 2*depth, h)
}

// findUnfinished finds the terms that begin with the end of the query.
func (s *searcher) findUnfinished() {
	s.eachStart(2, func(from int) {
		if node, depth := s.descend(s.spellings.Root(), s.text[from:]); depth > 0 {
			s.marks[from].part = content
			s.addBelow(node, spell.MaxLength, hit{from: from, to: len(s.text), way: bySound})
		}
	})
	if n := len(s.romaji); n > 1 && int(s.romaji[n-1].To) == len(s.text) {
		from := n - 1
		for s.romaji.Continues(from) {
			from--
		}
		if node, depth := s.descend(s.spellings.Root(), s.romaji[from:]); depth > 0 {
			s.addBelow(node, spell.MaxLength, hit{from: int(s.romaji[from].From), to: len(s.text), way: bySound, cost: 1})
		}
	}
}

// descend follows a text's key from a node. It returns the key's length too, which is 0 if there is none.
func (s *searcher) descend(node trie.Node, text spell.Text) (_ trie.Node, depth int) {
	for i, last := 0, spell.Silent; i < len(text); {
		var label rune
		if label, i = text.Label(i, last); label == spell.Silent {
			continue
		}
		var ok bool
		if node, ok = s.spellings.Child(node, label); !ok {
			return node, 0
		}
		last = label
		depth++
	}
	return node, depth
}

// addBelow adds h for the terms with the shortest keys under a node.
func (s *searcher) addBelow(node trie.Node, levels int, h hit) {
	mostTerms := 40
	if h.to-h.from == len(s.text) {
		mostTerms = 100 // no other word needs room among the hits
	}
	mostNodes := 10 * mostTerms
	level, terms, nodes := []trie.Node{node}, 0, 0
	for ; levels > 0 && len(level) > 0; levels-- {
		var next []trie.Node
		for _, parent := range level {
			branches := s.spellings.Branches(parent)
			for i := range branches.Len() {
				if nodes++; nodes > mostNodes || terms >= mostTerms {
					s.guessesCut = true
					return
				}
				_, child := branches.At(i)
				next = append(next, child)
				for _, sp := range s.spellings.Values(child) {
					if h.term = sp.term; sp.way == asWritten || sp.way == byReading && s.text[h.from].Kind != spell.Katakana {
						s.addHit(h)
						terms++
					}
				}
			}
		}
		level = next
	}
}
