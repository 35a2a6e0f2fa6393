package catalog

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// conditionsOf writes the filters and the order of a result for a person.
func conditionsOf(found *searchResult, language madoguchi.Language) []string {
	bound := func(b *float64) string {
		if b == nil {
			return ""
		}
		return strconv.FormatFloat(*b, 'f', -1, 64)
	}
	var conditions []string
	for _, f := range found.Filters {
		if len(f.Is) > 0 {
			conditions = append(conditions, f.Column+": "+strings.Join(f.Is, " / "))
		}
		if len(f.IsNot) > 0 {
			conditions = append(conditions, language.Sprintf("%s: not %s", "%s: %s 以外", f.Column, strings.Join(f.IsNot, " / ")))
		}
		if f.Min != nil || f.Max != nil {
			conditions = append(conditions, f.Column+": "+bound(f.Min)+language.Pick("–", "〜")+bound(f.Max))
		}
	}
	for _, word := range found.Excluded {
		conditions = append(conditions, language.Sprintf("not %s", "%s 以外", word))
	}
	switch {
	case found.Descending:
		conditions = append(conditions, language.Sprintf("by %s, greatest first", "%s の大きい順", found.SortBy))
	case found.SortBy != "":
		conditions = append(conditions, language.Sprintf("by %s, least first", "%s の小さい順", found.SortBy))
	}
	return conditions
}

// longestInSummary is the most characters of a cell that a line of a list shows.
const longestInSummary = 60

// forPeople puts units into the titles of rows. It leaves out addresses, and
// columns with a cell of more than some characters.
func (p *catalogPages) forPeople(rows []Row, units map[string]string, longest int) pages.Rows {
	shown := make([]Row, len(rows))
	for at, column := range p.entry.Show {
		tooLong := slices.ContainsFunc(rows, func(row Row) bool { return utf8.RuneCountInString(row[at].Text) > longest })
		for i := 0; i < len(rows) && !tooLong && !p.entry.IsAddress(column); i++ {
			cell := rows[i][at]
			if unit := units[column]; unit != "" {
				cell.Column += " (" + unit + ")"
			}
			shown[i] = append(shown[i], cell)
		}
	}
	return pages.RowsOf(shown)
}
