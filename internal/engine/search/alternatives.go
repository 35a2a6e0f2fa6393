package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// findAlternatives marks the values of columns that the query offers as a
// choice, as in ホンダかヤマハ. An item need have only one of them.
func (s *searcher) findAlternatives() {
	s.alternatives = span{}
	s.eachLeftOver(new(span), func(p part) bool { return p == joint }, func(from, to int) {
		if !slices.Contains([]string{"と", "か", "や", "とか", "and", "or"}, s.text[from:to].Written()) {
			return
		}
		start, end := from, to
		for start > 0 && s.marks[start-1].part == content && (start == from || s.text[start].Gap == spell.NoGap) {
			start--
		}
		for end < len(s.text) && s.marks[end].part == content && (end == to || s.text[end].Gap == spell.NoGap) {
			end++
		}
		if s.isValue(start, from) && s.isValue(to, end) {
			both := spanOf(start, end)
			s.alternatives.add(&both)
		}
	})
	// One kanji of a value would let an item seem to have both: the 造 of 本醸造, for 髙橋酒造.
	s.hits = slices.DeleteFunc(s.hits, func(h hit) bool {
		return s.alternatives.has(h.from) && h.to == h.from+1 && (h.openLeft || h.openRight) && !s.terms.At(h.term).divided
	})
}

// isValue reports whether words of the columns make up all of a stretch of the query.
func (s *searcher) isValue(from, to int) bool {
	rest := spanOf(from, to)
	for i := range s.hits {
		if h := &s.hits[i]; !h.way.guess() && s.terms.At(h.term).condition {
			rest.remove(&h.span)
		}
	}
	return from < to && rest == span{}
}
