package pages

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// Rows are JSON objects that all have the same members, such as an item's prices.
type Rows struct{ nodes []node }

// RowsOf takes a slice of values that encode as such objects.
func RowsOf[T any](rows []T) Rows {
	text, _ := json.Marshal(rows) // what cannot be encoded gives no rows
	return Rows{nodeOf(text).members}
}

// WithUnits gives the numbers of some columns their unit, and every date its weekday.
func (p *pages) WithUnits(rows Rows, units map[string]string) Rows {
	for _, row := range rows.nodes {
		for i, cell := range row.members {
			row.members[i].unit, row.members[i].text = units[cell.name], p.withWeekday(cell.text)
		}
	}
	return rows
}

// A Sheet is rows for a person: what they all say, and a table of how they differ.
type Sheet struct {
	Common []Fact
	Table  *Table // nil if they do not differ
}

// TableOf lays out rows with every column. The template "table" shows it.
func (p *pages) TableOf(rows Rows) *Table { return p.tableOf(rows.nodes, nil) }

// SheetOf lays out rows.
func (p *pages) SheetOf(of Rows) (q Sheet) {
	rows := of.nodes
	if len(rows) == 0 {
		return q
	}
	differences := make([]node, len(rows))
	for at, first := range rows[0].members {
		if varies(rows, at) {
			for i, row := range rows {
				differences[i].members = append(differences[i].members, row.members[at])
			}
		} else if !first.empty() {
			q.Common = append(q.Common, Fact{Label: first.name, Text: p.say(first)})
		}
	}
	if len(differences[0].members) > 0 {
		q.Table = p.tableOf(differences, nil)
	}
	return q
}

// Summarise tells rows in a line: what they have in common, and the span of their
// price column. If that is "", it is the last column of amounts.
func (p *pages) Summarise(of Rows, price string) (summary string, amount Fact) {
	rows := of.nodes
	if len(rows) == 0 {
		return "", Fact{}
	}
	columns, priced := rows[0].members, -1
	for at := len(columns) - 1; at >= 0 && priced < 0; at-- {
		if span := p.span(rows, at); span != "" && (price == "" || price == columns[at].name) {
			priced, amount = at, Fact{Label: columns[at].name, Text: span}
		}
	}
	var parts []string
	for at, first := range columns {
		switch {
		case at == priced || first.empty() || varies(rows, at):
		case first.isNumber():
			parts = append(parts, first.name+" "+p.say(first))
		default:
			parts = append(parts, first.text)
		}
	}
	return strings.Join(parts, p.Language.Pick(" · ", "・")), amount
}

// span gives the least and the greatest of a column's amounts, or "" if it has none.
func (p *pages) span(rows []node, column int) string {
	var amounts []node
	for _, row := range rows {
		if n := row.members[column]; n.isNumber() {
			amounts = append(amounts, n)
		}
	}
	if len(amounts) == 0 || NamesACode(amounts[0].name) {
		return ""
	}
	bySize := func(a, b node) int { return cmp.Compare(sizeOf(a), sizeOf(b)) }
	least, greatest := slices.MinFunc(amounts, bySize), slices.MaxFunc(amounts, bySize)
	if least.text == greatest.text {
		return p.say(least)
	}
	return p.say(least) + p.Language.Pick(" – ", "〜") + p.say(greatest)
}

func sizeOf(number node) float64 {
	size, _ := strconv.ParseFloat(number.text, 64) // out of range gives an infinity, which compares rightly
	return size
}

// varies relies on every row having the same columns.
func varies(rows []node, column int) bool {
	return slices.ContainsFunc(rows, func(row node) bool { return row.members[column].text != rows[0].members[column].text })
}
