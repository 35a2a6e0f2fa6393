package judge

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// negates reports whether the query and the item say opposite things of a link's
// word. A bare ペット finds ペット不可, but a bare 課税 does not find 非課税.
func (j *Judge) negates(l *link) bool {
	itemDenies := l.Role&(index.DeniedBefore|index.DeniedAfter) != 0
	polarity, end := words.PolarityAt(j.Text, l.hit.To)
	if end > 0 && (j.Closed.Has(l.hit.To) || j.Hits.InsideTerm(l.hit.To, end) && !j.Hits.EndsAt(end)) {
		polarity = words.Neutral
	}
	switch {
	case polarity == words.Denied || words.DeniedByPrefix(j.Text, l.hit.From):
		return !itemDenies
	case polarity == words.Affirmed:
		return itemDenies
	}
	return l.Role.Has(index.DeniedBefore)
}
