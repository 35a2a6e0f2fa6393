package catalog

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/condition"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Bounds of the filters of one call.
const (
	maxFilters      = 12
	maxFilterValues = 50
)

// addColumns gives the index the cells to filter and sort by. They are read back
// from the payload, so that a condition can test nothing but what is shown. show
// has the place in t of each shown column.
func (c *Catalog) addColumns(src *search.Source, t *table.Table, show []int) {
	var positions []int // in a row
	for i, title := range c.config.Show {
		if c.config.IsAddress(title) {
			continue
		}
		column := search.Column{Name: title, Cells: make([]string, 0, len(src.Items))}
		if show[i] < len(t.Units) {
			column.Unit = t.Units[show[i]]
		}
		positions, src.Shown = append(positions, i), append(src.Shown, column)
	}
	for i := 0; i < len(src.Items) && len(positions) > 0; i++ {
		item := &src.Items[i]
		rows := decodeRows(item.Payload, c.config.Show)
		item.Rows = len(rows)
		for _, row := range rows {
			for n, at := range positions {
				src.Shown[n].Cells = append(src.Shown[n].Cells, row[at].Text)
			}
		}
	}
}

// categoriesOf returns the columns of few values, each of which lists its items when sent as a filter.
func categoriesOf(columns []filter.Column) []columnCount {
	const most = 3
	var categories []columnCount
	for _, column := range columns {
		if len(categories) == most || !isCategory(&column) {
			continue
		}
		category := columnCount{Column: column.Name}
		for _, choice := range column.Choices {
			category.Values = append(category.Values, valueCount{choice.Text, choice.Items})
		}
		categories = append(categories, category)
	}
	return categories
}

// isCategory reports whether a column divides the items into a few kinds, all of which are known.
func isCategory(column *filter.Column) bool {
	few := column.Distinct > 1 && len(column.Choices) == column.Distinct
	return column.Kind == filter.Text && few && column.Choices[0].Items > 1
}

// describeColumns tells a model what it can filter and sort by. It is part of
// every conversation, so it gives only a few values of each column.
func (c *Catalog) describeColumns(ctx context.Context) string {
	s, err := c.current(ctx)
	if err != nil {
		return strings.TrimSpace(c.listColumns())
	}
	var parts []string
	for _, column := range s.index.Columns() {
		parts = append(parts, column.Name+": "+describeColumn(&column))
	}
	if parts == nil {
		return ""
	}
	return "Columns: " + strings.Join(parts, "; ") + "."
}

func describeColumn(column *filter.Column) string {
	const mostBytes = 120
	low, high := strconv.FormatFloat(column.Min, 'f', -1, 64), strconv.FormatFloat(column.Max, 'f', -1, 64)
	switch {
	case column.Kind == filter.Dates:
		return "date " + low + " to " + high
	case column.Kind != filter.Text:
		return strings.TrimSpace("number " + low + " to " + high + " " + column.Unit)
	case len(column.Choices) == 0 || column.Choices[0].Items == 1 && column.Distinct > 4:
		return "text"
	}
	var values []string
	size := 0
	for _, choice := range column.Choices {
		if size += len(choice.Text); size > mostBytes {
			break
		}
		values = append(values, choice.Text)
	}
	if len(values) < column.Distinct {
		values = append(values, fmt.Sprintf("%d more", column.Distinct-len(values)))
	}
	return strings.Join(values, "|")
}

// refuseFilter says what is wrong with a filter, and what would be right. Cells
// are quoted as JSON, so that none can pass for part of the message.
func (c *Catalog) refuseFilter(refusal *condition.Error, columns []filter.Column) error {
	quote := func(value any) string {
		text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
		return string(text)
	}
	invalid := func(en, ja string, args ...any) error {
		return c.options.Language.Errorf(madoguchi.Invalid, en, ja, args...)
	}
	if refusal.Problem == condition.UnknownColumn {
		var names []string
		for i := range columns {
			names = append(names, columns[i].Name)
		}
		return invalid("There is no such column. filters and sort_by take these: %s", "その列はありません。filters と sort_by に指定できる列: %s", quote(names))
	}
	name := quote(refusal.Column.Name)
	var values []string
	for _, choice := range refusal.Column.Choices {
		values = append(values, choice.Text)
	}
	switch {
	case refusal.Problem == condition.NotNumbers:
		return invalid("The column %s holds text, so it takes is or is_not, and not min or max. Its values include %s",
			"列 %s は文字の列なので、min や max ではなく is か is_not を指定してください。値の例: %s", name, quote(values))
	case refusal.Problem == condition.NoCondition:
		return invalid("The filter on %s needs is, is_not, min or max.", "列 %s の条件には is、is_not、min、max のどれかを指定してください。", name)
	case refusal.Problem == condition.EmptyRange:
		return invalid("In the filter on %s, min is greater than max.", "列 %s の条件で、min が max より大きくなっています。", name)
	case refusal.Column.Kind != filter.Text:
		return invalid("The column %s holds no such value. Give min or max: it is a %s.", "列 %s にその値はありません。min か max を指定してください（%s）。", name, describeColumn(refusal.Column))
	case len(values) < refusal.Column.Distinct:
		return invalid("The column %s does not hold %s. It has %d values, so words in query may serve better. The commonest are %s",
			"列 %s に %s という値はありません。値は %d 種類あるので、query での検索もお試しください。多い値: %s", name, quote(refusal.Text), refusal.Column.Distinct, quote(values))
	}
	return invalid("The column %s does not hold %s. Its values are %s", "列 %s に %s という値はありません。指定できる値: %s", name, quote(refusal.Text), quote(values))
}

// sizes reads the values of a `numbers` column: 125, 125cc, 125/150 and 6.6万円～,
// which counts from its lower bound. Others have no size.
func sizes(values, units []string) []float64 {
	var found []float64
	for _, value := range values {
		for part := range strings.SplitSeq(value, "/") {
			if size, ok := filter.NumberIn(part, units); ok {
				found = append(found, size)
			}
		}
	}
	return found
}
