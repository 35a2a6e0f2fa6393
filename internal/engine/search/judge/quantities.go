package judge

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// quantity is a number of the query that was read as a remark, but follows a term
// and so may tell one item from another: 山崎 18年, シャブリ 2019.
type quantity struct {
	from, to int
	counter  rune // the character after it, or 0 for a bare year
}

// orderCounters count how many are wanted, whatever a name says of its pack.
const orderCounters = "個本枚台杯点箱袋缶冊"

// findQuantities notes the quantities of the query.
func (j *Judge) findQuantities() {
	j.quantities = j.quantities[:0]
	for from := 1; from < len(j.Text); from++ {
		if j.Text[from].Kind != spell.Digit || j.Text.Continues(from) || j.Marks[from].Part == parse.ContentPart || j.Closed.Has(from) {
			continue
		}
		before := from
		if j.Text[from-1].Written() == 'の' {
			before--
		}
		q := quantity{from: from, to: j.Text.RunEnd(from)}
		if q.counter = counterOf(j.Text, from); j.Hits.EndsAt(before) && !strings.ContainsRune(orderCounters, q.counter) {
			j.quantities = append(j.quantities, q)
		}
	}
}

// counterOf returns what the number at a position counts. All years count alike,
// and a number that nothing follows counts as -1.
func counterOf(text spell.Text, from int) rune {
	to := text.RunEnd(from)
	century := text[from:min(from+2, to)].String()
	switch {
	case to-from == 4 && (century == "19" || century == "20") && (to == len(text) || text[to].Kind != spell.Letter):
		return 0
	case to < len(text) && text[to].Gap == spell.NoGap:
		return text[to].R
	}
	return -1
}

// hasOtherQuantity reports whether the name of the item last looked at counts
// the same thing as a quantity that it does not explain.
func (j *Judge) hasOtherQuantity(covered *hit.Span) bool {
	if len(j.quantities) == 0 {
		return false
	}
	j.name = spell.Parse(j.name, string(j.Stored(j.item, index.NameText)))
	for _, q := range j.quantities {
		other := false
		for from := 0; from < len(j.name) && !covered.Has(q.from) && q.counter >= 0; from = j.name.RunEnd(from) {
			if j.name[from].Kind != spell.Digit || counterOf(j.name, from) != q.counter {
				continue
			}
			if other = j.name[from:j.name.RunEnd(from)].Hash() != j.Text[q.from:q.to].Hash(); !other {
				break
			}
		}
		if other {
			return true
		}
	}
	return false
}
