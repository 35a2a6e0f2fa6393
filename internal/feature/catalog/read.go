package catalog

import (
	"errors"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Summary tells the owner what was read from a table. It is never sent to a caller.
type Summary struct {
	Items  int
	Rows   int
	Sheets []table.SheetRows
	Notes  []string // what was skipped or assumed, each with its place
	// SheetNotes are the captions and footnotes, which may be private.
	SheetNotes []string
	// Units are those of the shown columns of numbers, where the title does not say.
	Units map[string]string
	// Origins are those of the pictures.
	Origins []string

	Digests Digests
}

func (c *Catalog) columns() columns {
	cols := columns{}
	position := func(name string) int {
		if name == "" {
			return -1
		}
		if i := slices.IndexFunc(cols.names, func(other string) bool { return table.SameName(name, other) }); i >= 0 {
			return i
		}
		cols.names = append(cols.names, name)
		return len(cols.names) - 1
	}
	position(c.config.Name)
	cols.id, cols.reading = position(c.config.ID), position(c.config.Reading)
	for _, name := range c.config.Search {
		cols.search = append(cols.search, position(name))
	}
	for _, number := range c.config.Numbers {
		cols.numbers = append(cols.numbers, position(number.Key))
	}
	for _, name := range c.config.Show {
		cols.show = append(cols.show, position(name))
	}
	for _, name := range c.config.WhereColumns() {
		cols.where = append(cols.where, position(name))
	}
	for _, name := range c.termColumns() {
		cols.terms = append(cols.terms, position(name))
	}
	return cols
}

// readItems turns a table into what the index is built from. This is the only
// place where cells become payload, and it takes only the shown columns and the terms.
func (c *Catalog) readItems(name string, content Content, filter *rowFilter) (search.Source, Summary, error) {
	cols := c.columns()
	t, err := c.selectColumns(name, content, cols.names)
	if err != nil {
		return search.Source{}, Summary{}, err
	}
	groups, notes, err := groupRows(t, cols, filter.keeper(c.config, cols))
	if err != nil {
		return search.Source{}, Summary{}, c.wrap(c.config.Place, err)
	}
	t.Rows = t.Rows[:0] // from here on, only the rows that are served count
	for _, g := range groups {
		t.Rows = append(t.Rows, g.rows...)
	}
	if len(groups) == 0 && len(cols.where) > 0 {
		notes = append(notes, bilingual.Text{EN: "no row fits `where`, so nothing is listed", JA: "`where` に合う行がないため、何も掲載されません"})
	}
	notes = append(notes, c.keepAddresses(t.Rows, cols)...)
	kinds, units := make([]table.Kind, len(cols.show)), map[string]string{}
	for i, column := range cols.show {
		kinds[i] = t.Kind(column)
		title := c.config.Show[i]
		if column < len(t.Units) && kinds[i] == table.Numbers && !strings.Contains(fold.Key(title), fold.Key(t.Units[column])) {
			units[title] = t.Units[column]
		}
	}

	src := search.Source{Topic: c.topic(), Items: make([]search.Item, len(groups))}
	summary := Summary{Items: len(groups), Sheets: t.Sheets, Notes: c.render(append(t.Notes, notes...)), SheetNotes: t.SheetNotes, Units: units}
	summary.Origins = c.originsOf(t.Rows, cols)
	for i, g := range groups {
		item := search.Item{ID: g.id, Name: g.name, Reading: cell(g.rows[0], cols.reading), Payload: encodeRows(g.rows, cols.show, kinds)}
		for _, column := range cols.search {
			item.Columns = append(item.Columns, distinctValues(g.rows, column))
		}
		for n, column := range cols.numbers {
			item.Numbers = append(item.Numbers, sizes(distinctValues(g.rows, column), c.config.Numbers[n].Units))
		}
		item.Payload = appendTerms(item.Payload, t, g.rows, cols, kinds)
		src.Items[i] = item
		summary.Rows += len(g.rows)
	}

	src.Numbers, src.TradeWords = c.numbers(), c.config.TradeWords
	c.addColumns(&src, t, cols.show)
	return src, summary, nil
}

// topic says what the catalog holds. Later sentences of a description often say what it is not for.
func (c *Catalog) topic() string {
	sentence, _, _ := strings.Cut(strings.ReplaceAll(c.config.Description, ". ", "。"), "。")
	return c.config.Key + " " + c.config.Title + " " + sentence + " " + c.config.Name
}

func (c *Catalog) numbers() []search.Number {
	var numbers []search.Number
	for _, column := range c.config.Numbers {
		number := search.Number{Name: column.Key, Units: column.Units}
		for _, class := range column.Classes {
			number.Classes = append(number.Classes, search.Class{Words: class.Words, Min: class.Min, Max: class.Max})
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// wrap puts an error at a place in the config, in the owner's language.
func (c *Catalog) wrap(place config.Place, err error) error {
	if err == nil {
		return nil
	}
	return place.Wrap(errors.New(bilingual.Of(err).In(c.options.Language)))
}

// render gives notes in the owner's language.
func (c *Catalog) render(notes []bilingual.Text) []string {
	var lines []string
	for _, note := range notes {
		lines = append(lines, note.In(c.options.Language))
	}
	return lines
}

func (c *Catalog) selectColumns(name string, content Content, names []string) (*table.Table, error) {
	if content.Columns != nil {
		return c.selectFromQuery(name, content, names)
	}
	options := table.Options{Sheets: c.config.Sheet, Encoding: c.config.Encoding, Across: c.across()}
	options.FirstSheet = fetch.IsSheetLink(c.config.URL) // a link that names no tab opens the first
	f, err := table.Open(name, content.File, options)
	if err != nil {
		return nil, c.wrap(c.config.At(c.Source().Key), err)
	}
	t, err := f.Select(names...)
	if missing, ok := errors.AsType[*table.ColumnError](err); ok {
		return nil, c.wrap(c.placeOf(missing.Column), err)
	}
	return t, c.wrap(c.config.At(c.Source().Key), err)
}

func (c *Catalog) selectFromQuery(name string, content Content, names []string) (*table.Table, error) {
	rows := make([][]string, len(content.Rows))
	for _, column := range names {
		at := slices.IndexFunc(content.Columns, func(other string) bool { return table.SameName(column, other) })
		if at < 0 {
			return nil, c.placeOf(column).Unknown("column", "列", column, content.Columns)
		}
		for i, cells := range content.Rows {
			rows[i] = append(rows[i], cells[at])
		}
	}
	return table.NewTable(name, names, rows), nil
}

// placeOf returns where the config names a column.
func (c *Catalog) placeOf(column string) config.Place {
	for _, use := range c.config.ColumnUses() {
		if use.Column == column {
			return use.Place
		}
	}
	return c.config.Place
}

func distinctValues(rows []table.Row, column int) []string {
	var values []string
	for _, row := range rows {
		if row.Cells[column] != "" {
			values = append(values, row.Cells[column])
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}
