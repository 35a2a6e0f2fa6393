package match

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// findAlternatives marks the values of columns that the query offers as a
// choice, as in ホンダかヤマハ. An item need have only one of them.
func (m *Matcher) findAlternatives() {
	m.alternatives = hit.Span{}
	m.EachLeftOver(new(hit.Span), func(p parse.Part) bool { return p == parse.ParticlePart }, func(from, to int) {
		if !slices.Contains([]string{"と", "か", "や", "とか", "and", "or"}, m.Text[from:to].Written()) {
			return
		}
		start, end := from, to
		for start > 0 && m.Marks[start-1].Part == parse.ContentPart && (start == from || m.Text[start].Gap == spell.NoGap) {
			start--
		}
		for end < len(m.Text) && m.Marks[end].Part == parse.ContentPart && (end == to || m.Text[end].Gap == spell.NoGap) {
			end++
		}
		if m.isValue(start, from) && m.isValue(to, end) {
			both := hit.SpanOf(start, end)
			m.alternatives.Add(&both)
		}
	})
	// One kanji of a value would let an item seem to have both: the 造 of 本醸造, for 髙橋酒造.
	m.hits = slices.DeleteFunc(m.hits, func(h hit.Hit) bool {
		return m.alternatives.Has(h.From) && h.To == h.From+1 && (h.OpenLeft || h.OpenRight) && !m.Terms.At(h.Term).Divided
	})
}

// isValue reports whether words of the columns make up all of a stretch of the query.
func (m *Matcher) isValue(from, to int) bool {
	rest := hit.SpanOf(from, to)
	for i := range m.hits {
		if h := &m.hits[i]; !h.Method.Guess() && m.Terms.At(h.Term).Condition {
			rest.Remove(&h.Span)
		}
	}
	return from < to && rest == hit.Span{}
}
