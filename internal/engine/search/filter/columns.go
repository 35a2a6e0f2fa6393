// Package filter selects and sorts the rows of a table that lies in a flat file.
//
// The distinct values of all columns are numbered in one sequence, column by
// column and each column in its sort order. A row stores only the numbers of its
// values, and each value lists its rows. So any condition is a few ranges of
// value numbers, and a column's sort order is already on disk.
//
// Rows belong to items. An item is selected if one of its rows passes every test.
package filter

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// Kind is what a column mostly holds.
type Kind uint8

// The kinds of column. The number of a date is written as 20240401.
const (
	Text Kind = iota
	Numbers
	Years
	Dates
)

// Column describes one column.
type Column struct {
	Name string
	Kind Kind
	// Unit is that of its numbers, or "" if the table does not say.
	Unit string
	// OtherUnits are further words for Unit.
	OtherUnits []string
	// Min and Max are its least and its greatest number.
	Min, Max float64
	// Whole is set if all its numbers are integers.
	Whole bool
	// Lists is set if some cell lists several values, as in 駐車場、オートロック.
	Lists bool
	// Choices are its commonest texts, of which there are Distinct in all.
	Choices  []Choice
	Distinct int

	number uint32
	// Its values are the numbers from first, the texts from texts, and the blank.
	first, texts, blank uint32
}

// Choice is a value, with the number of items that have it.
type Choice struct {
	Text  string
	Items int
	// Subject is what it affirms or denies, as spell.Text.Written gives it: the ペット of ペット可.
	Subject  string
	Polarity words.Polarity
}

// MaxChoices is the most Choices that a column keeps.
const MaxChoices = 50

// columnRow is a Column as it is stored. Its texts are in Table.labels.
type columnRow struct {
	min, max            float64
	first, texts, blank uint32
	distinct            uint32
	kind                Kind
	whole, lists        bool
	_                   [5]byte
}

// separator joins stored texts. No cell holds a control character.
const separator = "\x1f"

// Table is the columns of an open file.
type Table struct {
	Columns     []Column
	items, rows uint32

	// Both are empty when every item has one row.
	firstRows flat.Table[uint32] // by item, and one more
	rowItems  flat.Table[uint32]

	cells    flat.Table[uint32]  // the value of each row, column by column
	numbers  flat.Table[float64] // by value
	texts    flat.Lists[byte]    // by value
	postings flat.Lists[uint32]  // the rows of each value, in order
	members  trie.Trie[uint32]   // the values that list a text, by memberKey
}

// Read takes the tables that Write added to a file.
func Read(f *flat.File) *Table {
	counts, stored := flat.ReadTable[uint32](f), flat.ReadTable[columnRow](f)
	labels, choiceItems := flat.ReadLists[byte](f), flat.ReadLists[uint32](f)
	t := &Table{
		items: counts.At(0), rows: counts.At(1),
		firstRows: flat.ReadTable[uint32](f), rowItems: flat.ReadTable[uint32](f),
		cells: flat.ReadTable[uint32](f), numbers: flat.ReadTable[float64](f),
		texts: flat.ReadLists[byte](f), postings: flat.ReadLists[uint32](f), members: trie.Read[uint32](f),
	}
	for n, row := range stored.Slice(0, stored.Len()) {
		number := uint32(n)
		title := strings.Split(string(labels.Get(2*number)), separator)
		c := Column{
			Name: title[0], Unit: title[1], OtherUnits: title[2:], Kind: row.kind,
			Min: row.min, Max: row.max, Whole: row.whole, Lists: row.lists, Distinct: int(row.distinct),
			number: number, first: row.first, texts: row.texts, blank: row.blank,
		}
		choices := strings.Split(string(labels.Get(2*number+1)), separator)
		for i, items := range choiceItems.Get(number) {
			subject, polarity := words.PolarityOf(choices[i])
			c.Choices = append(c.Choices, Choice{choices[i], int(items), subject.Written(), polarity})
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// Column returns the column with a name, in any width or case, or nil. The name
// may leave out the title's brackets, as 価格 does for 価格(万円).
func (t *Table) Column(name string) *Column {
	for _, key := range []func(string) string{strings.TrimSpace, fold.Key, BareTitle} {
		if i := slices.IndexFunc(t.Columns, func(c Column) bool { return key(c.Name) == key(name) }); i >= 0 {
			return &t.Columns[i]
		}
	}
	return nil
}

// BareTitle returns a column's name, folded and without the brackets at its end.
func BareTitle(name string) string {
	key := fold.Key(name)
	if i := strings.IndexAny(key, "([【"); i > 0 {
		return key[:i]
	}
	return key
}

// OneRowEach reports whether every item has exactly one row.
func (t *Table) OneRowEach() bool { return t.firstRows.Len() == 0 }

func (t *Table) rowsOf(item uint32) (from, to uint32) {
	if t.OneRowEach() {
		return item, item + 1
	}
	return t.firstRows.At(item), t.firstRows.At(item + 1)
}

func (t *Table) itemOf(row uint32) uint32 {
	if t.OneRowEach() {
		return row
	}
	return t.rowItems.At(row)
}

func (t *Table) valueAt(c *Column, row uint32) uint32 { return t.cells.At(c.number*t.rows + row) }

func memberKey(column uint32, text string) string { return string(rune(column+1)) + fold.Key(text) }
