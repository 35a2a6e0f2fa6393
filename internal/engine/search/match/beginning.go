package match

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findBeginnings finds the terms that a word is the beginning of: マヨ, ハーレー.
func (m *Matcher) findBeginnings(from, to int) {
	node, depth := m.descend(m.Spellings.Root(), m.Text[from:to])
	h := hit.Hit{From: from, To: to, Method: index.ByBeginning, RealWord: m.KanaClass(from, to) != index.UnknownWord}
	switch {
	case depth < 2 || m.Text[from].Kind == spell.Hiragana && depth < 4 && (depth < 3 || to-from < len(m.Text)):
		return
	case to-from == 2 && !h.RealWord:
		h.Need = index.NeedsCompany
	case depth == 2 && to-from < 4:
		h.Need = index.NeedsNeighbour
	}
	m.addBelow(node, 2*depth, h)
}

// findUnfinished finds the terms that begin with the end of the query.
func (m *Matcher) findUnfinished() (starts hit.Span) {
	m.eachStart(2, func(from int) {
		if node, depth := m.descend(m.Spellings.Root(), m.Text[from:]); depth > 0 {
			starts.Set(from)
			m.addBelow(node, spell.MaxLength, hit.Hit{From: from, To: len(m.Text), Method: index.BySound})
		}
	})
	if n := len(m.romaji); n > 1 && int(m.romaji[n-1].To) == len(m.Text) {
		from := n - 1
		for m.romaji.Continues(from) {
			from--
		}
		if node, depth := m.descend(m.Spellings.Root(), m.romaji[from:]); depth > 0 {
			m.addBelow(node, spell.MaxLength, hit.Hit{From: int(m.romaji[from].From), To: len(m.Text), Method: index.BySound, Cost: 1})
		}
	}
	return starts
}

// descend follows a text's key from a node. It returns the key's length too, which is 0 if there is none.
func (m *Matcher) descend(node trie.Node, text spell.Text) (_ trie.Node, depth int) {
	for i, last := 0, spell.Silent; i < len(text); {
		var label rune
		if label, i = text.Label(i, last); label == spell.Silent {
			continue
		}
		var ok bool
		if node, ok = m.Spellings.Child(node, label); !ok {
			return node, 0
		}
		last = label
		depth++
	}
	return node, depth
}

// addBelow adds h for the terms with the shortest keys under a node.
func (m *Matcher) addBelow(node trie.Node, levels int, h hit.Hit) {
	mostTerms := 40
	if h.To-h.From == len(m.Text) {
		mostTerms = 100 // no other word needs room among the hits
	}
	mostNodes := 10 * mostTerms
	level, terms, nodes := []trie.Node{node}, 0, 0
	for ; levels > 0 && len(level) > 0; levels-- {
		var next []trie.Node
		for _, parent := range level {
			branches := m.Spellings.Branches(parent)
			for i := range branches.Len() {
				if nodes++; nodes > mostNodes || terms >= mostTerms {
					m.guessesCut = true
					return
				}
				_, child := branches.At(i)
				next = append(next, child)
				for _, sp := range m.Spellings.Values(child) {
					h.Term = sp.Term
					if sp.Method == index.AsWritten || sp.Method == index.ByReading && m.Text[h.From].Kind != spell.Katakana {
						m.hits.Add(h)
						terms++
					}
				}
			}
		}
		level = next
	}
}
