package match

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findClips finds the terms of which a coined katakana word keeps the first two
// beats and some from further on, for compounds that the index could not divide.
func (m *Matcher) findClips(from, to int) {
	const longest, mostSkipped = 5, 5
	word := m.Text[from:to]
	if len(word) > longest || !word.All(spell.Katakana) || m.DictionaryClass(word) != index.UnknownWord {
		return
	}
	start := word.Beats(2, true)
	node, depth := m.descend(m.Spellings.Root(), start)
	if depth < 2 || len(start) == len(word) || word[:len(start)].Hash() != start.Hash() {
		return
	}
	var skip func(node trie.Node, left int)
	skip = func(node trie.Node, left int) {
		branches := m.Spellings.Branches(node).Between(labelsOf(spell.Katakana))
		for b := 0; b < branches.Len() && left > 0 && m.step(); b++ {
			_, child := branches.At(b)
			if end, depth := m.descend(child, word[len(start):]); depth > 0 {
				m.addBelow(end, mostSkipped, hit.Hit{From: from, To: to, Method: index.ByAbbreviation})
			}
			skip(child, left-1)
		}
	}
	skip(node, mostSkipped)
}

// findClippedWords takes a coined word for the beginnings of two words of a
// name, which may lie apart: マツエク for まつげエクステ, あつ森 for あつまれ どうぶつの森.
func (m *Matcher) findClippedWords(from, to int) {
	const longest, mostDropped = 6, 6
	cut := from + len(m.Text[from:to].Beats(2, true))
	if to-from > longest || !m.Text[from].Kind.Kana() || cut == to || !canCut(m.Text, cut) || m.KanaClass(from, to) != index.UnknownWord {
		return
	}
	first, firstDepth := m.descend(m.Spellings.Root(), m.Text[from:cut])
	second, secondDepth := m.descend(m.Spellings.Root(), m.Text[cut:to])
	if firstDepth == 2 && (secondDepth > 1 || secondDepth == 1 && m.Text[cut].Kind == spell.Kanji) {
		m.addSpellings(from, cut, firstDepth, first)
		m.addBelow(first, mostDropped, hit.Hit{From: from, To: cut, Method: index.ByClipping})
		m.addBelow(second, mostDropped, hit.Hit{From: cut, To: to, Method: index.ByClipping})
	}
}
