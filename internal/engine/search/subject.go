package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// isSubject reports whether some words stand apart in a sentence that goes on
// about them. The noun after の is not its subject but what is asked of it.
func (s *searcher) isSubject(from, to int) bool {
	owned := from > 1 && s.text[from-1].R == 'ノ' && s.marks[from-2].part == content
	return !owned && (from == 0 || s.marks[from-1].part != content) && to < len(s.text) && s.marks[to].part != content
}

// speaksForItself reports whether the words of s.links are a subject that means
// the item whatever the other phrases say. A word of the dictionary may have its
// everyday meaning there (バスの時刻表), so more is asked of it.
func (s *searcher) speaksForItself(e *evidence, d *doubt) bool {
	from, to := s.links[0].hit.from, s.links[len(s.links)-1].hit.to
	if d.atAny.near > 0 || d.conflict || e.asides > 0 || !s.isSubject(from, to) {
		return false
	}
	word := s.text[from:to]
	if s.lookUp(word) != unfamiliar {
		return e.guessed && e.fit >= asUnit || e.weight >= fairName && !s.ofModels && s.terms.At(s.links[0].term).leading
	}
	return e.guessed || e.weight >= fairName && (word.Count(spell.Kanji) == 0 || e.fit >= asHead)
}

// onlyDescribes reports whether a word that says which sort of the subject is
// wanted has found no more than that sort of other things: 煮物 in かぼちゃの煮物.
func (s *searcher) onlyDescribes(g, subject *group) bool {
	for i := 2; i < len(s.text) && g.fit == asUnit; i++ {
		if g.covered.has(i) && s.text[i-1].R == 'ノ' && subject.covered.has(i-2) && !subject.covered.has(i) {
			return true
		}
	}
	return false
}
