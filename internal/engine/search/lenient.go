package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// When nothing matches, a query that is one word, or opens with one as its subject, gets
// a second hearing. What that finds is always uncertain.

// guessLeniently adds the hits that are too rash for any other time, and
// reports whether there are any.
func (s *searcher) guessLeniently() bool {
	from := slices.IndexFunc(s.marks[:len(s.text)], func(m mark) bool { return m.part == content })
	if from < 0 || s.typing || slices.ContainsFunc(s.groups, func(g group) bool { return g.matches.total > 0 }) {
		return false
	}
	to, before := s.compoundEnd(from+1), len(s.hits)
	alone := s.isWholeQuery(&hit{from: from, to: to})
	if !s.text[from].Kind.Japanese() || !alone && !s.isSubject(from, to) {
		return false
	}
	if to-from == 2 {
		s.findContractions(from, to)
		if s.text[from:to].All(spell.Kanji) && s.lookUp(s.text[from:to]) == unfamiliar {
			s.findBeginnings(from, to)
		}
	}
	s.findClips(from, to)
	s.findClippedWords(from, to)
	if alone {
		s.findLastWords(from, to)
	}
	return len(s.hits) > before
}

// findLastWords finds again the terms that end a compound, which vet may have dropped.
func (s *searcher) findLastWords(from, to int) {
	for start := from + 1; start < to; start++ {
		if !canCut(s.text, start) {
			continue
		}
		s.walk(s.text, start, func(end, depth int, node trie.Node) {
			if end == to {
				s.addSpellings(start, end, depth, node)
			}
		})
	}
}

// isLastWord reports whether a hit that is short for its place may still end a compound: えび in むきえび.
func (s *searcher) isLastWord(h *hit) bool {
	return h.openLeft && h.way == asWritten && s.text[h.from].Kind == spell.Hiragana && h.to-h.from > 1 && !s.marks[h.from-1].starts
}

// isOfItsKind reports whether the query and the item end in the same word for a
// kind of thing, and the query only qualifies it. A compound is a kind of its last word.
func isOfItsKind(e *evidence, d *doubt) bool {
	return d.weight == d.atName.glued && !d.atName.properNoun && !d.conflict && e.conditions == 0 &&
		e.kind && !e.bound && !e.guessed && e.fit >= asHead
}
