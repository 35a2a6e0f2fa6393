package catalog

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// conditionsOf writes the filters and the order of a result for a person.
func conditionsOf(found *searchResult, language madoguchi.Language) []string {
	var conditions []string
	for _, f := range found.Filters {
		if len(f.Is) > 0 {
			conditions = append(conditions, f.Column+": "+strings.Join(f.Is, " / "))
		}
		if len(f.IsNot) > 0 {
			conditions = append(conditions, language.Sprintf("%s: not %s", "%s: %s 以外", f.Column, strings.Join(f.IsNot, " / ")))
		}
		if f.Min != nil || f.Max != nil {
			conditions = append(conditions, f.Column+": "+boundText(f.Min)+language.Pick("–", "〜")+boundText(f.Max))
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

// forPeople gives numbers their units. It leaves out addresses, and columns with a
// cell of more than some characters.
func (p *catalogPages) forPeople(v *pages.Visit, rows []Row, units map[string]string, longest int) pages.Rows {
	shown := make([]Row, len(rows))
	for at, column := range p.entry.Show {
		tooLong := slices.ContainsFunc(rows, func(row Row) bool { return utf8.RuneCountInString(row[at].Text) > longest })
		for i := 0; i < len(rows) && !tooLong && !p.entry.IsAddress(column); i++ {
			shown[i] = append(shown[i], rows[i][at])
		}
	}
	return v.WithUnits(pages.RowsOf(shown), p.catalog.unitsWith(units))
}

// addressIn returns the first address in a column of rows, or "".
func (p *catalogPages) addressIn(rows []Row, column string) string {
	at := slices.Index(p.entry.Show, p.catalog.shownAs(column))
	for i := 0; i < len(rows) && at >= 0; i++ {
		if address := rows[i][at].Text; address != "" {
			return address
		}
	}
	return ""
}

// pictureOf returns the address of an item's picture, if pages may load it.
func (p *catalogPages) pictureOf(v *pages.Visit, rows []Row) string {
	address := p.addressIn(rows, p.entry.Image)
	if address == "" || !slices.Contains(p.catalog.pictureOrigins(v.R.Context()), originOf(address)) {
		return ""
	}
	return address
}

// Unlisted stands before the customer's own words in a form's item field.
const Unlisted = "unlisted:"

// MarkUnlisted returns such words as they are shown and stored.
func MarkUnlisted(words string, language madoguchi.Language) string {
	return words + language.Pick(" (not listed)", "（一覧にない品目）")
}
