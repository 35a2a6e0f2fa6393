package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findClips finds the terms of which a coined katakana word keeps the first two
// beats and some from further on, for compounds that the index could not divide.
func (s *searcher) findClips(from, to int) {
	const longest, mostSkipped = 5, 5
	word := s.text[from:to]
	if len(word) > longest || !word.All(spell.Katakana) || s.lookUp(word) != unfamiliar {
		return
	}
	start := word.Beats(2, true)
	node, depth := s.descend(s.spellings.Root(), start)
	if depth < 2 || len(start) == len(word) || word[:len(start)].Hash() != start.Hash() {
		return
	}
	var skip func(node trie.Node, left int)
	skip = func(node trie.Node, left int) {
		branches := s.spellings.Branches(node).Between(labelsOf(spell.Katakana))
		for b := 0; b < branches.Len() && left > 0 && s.step(); b++ {
			_, child := branches.At(b)
			if end, depth := s.descend(child, word[len(start):]); depth > 0 {
				s.addBelow(end, mostSkipped, hit{from: from, to: to, way: byAbbreviation})
			}
			skip(child, left-1)
		}
	}
	skip(node, mostSkipped)
}

// findClippedWords takes a coined word for the beginnings of two words of a
// name, which may lie apart: マツエク for まつげエクステ, あつ森 for あつまれ どうぶつの森.
func (s *searcher) findClippedWords(from, to int) {
	const longest, mostDropped = 6, 6
	cut := from + len(s.text[from:to].Beats(2, true))
	if to-from > longest || !s.text[from].Kind.Kana() || cut == to || !canCut(s.text, cut) || s.familiarity(from, to) != unfamiliar {
		return
	}
	first, firstDepth := s.descend(s.spellings.Root(), s.text[from:cut])
	second, secondDepth := s.descend(s.spellings.Root(), s.text[cut:to])
	if firstDepth == 2 && (secondDepth > 1 || secondDepth == 1 && s.text[cut].Kind == spell.Kanji) {
		s.addSpellings(from, cut, firstDepth, first)
		s.addBelow(first, mostDropped, hit{from: from, to: cut, way: byClipping})
		s.addBelow(second, mostDropped, hit{from: cut, to: to, way: byClipping})
	}
}
