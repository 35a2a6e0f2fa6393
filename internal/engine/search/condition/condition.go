// Package condition turns what a caller asks of a table's columns into tests and
// an order. It takes typed filters, and reads the same things in a sentence:
// 8万円以下, 1K以外, 修復歴なし, 安い順.
//
// A sentence's conditions are read before its words are searched for, and the
// characters that they take are closed to that search. A condition that fits no
// column takes nothing, and is reported as unread.
package condition

import (
	"math"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/match"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// Filter is a condition on one column, as a caller gives it or is told of it.
// A row must pass every part that is set. Min and Max are inclusive.
type Filter struct {
	Column    string
	Is, IsNot []string
	Min, Max  *float64
}

// Condition is a Filter made ready to run.
type Condition struct {
	Filter
	Tests []filter.Test
	// Private is set for a range of a column that is not shown. It has no Tests,
	// and must never be told to the caller.
	Private bool
	number  int // of the private column, in index.Source.Numbers
	// Span is the characters of the query that state it.
	Span hit.Span
}

// Order is a column to sort by. The zero value keeps the order as it is.
type Order struct {
	Column     *filter.Column
	Descending bool
}

// Stated is what a sentence asks for besides its words.
type Stated struct {
	Conditions []Condition
	Order      Order
	Excepted   []Exception
	// Span is the characters that all the above take.
	Span hit.Span

	// Possible are amounts that may be conditions or mere remarks: 2018年式, 5000円くらい.
	Possible []Condition
	// Unread are conditions, as typed, that fit no column.
	Unread []string
}

// Count returns how many conditions and orders were read.
func (s Stated) Count() int {
	count := len(s.Conditions) + len(s.Excepted)
	if s.Order.Column != nil {
		count++
	}
	return count
}

// Exception is a word whose items are not wanted, and the phrase that says so: ビール以外.
type Exception struct{ Word, Phrase string }

// Reader reads one query at a time.
type Reader struct {
	tables     *index.Tables
	labels     *match.Matcher
	columns    []column
	units      []words.Group
	prices     []string
	bounds     []boundWords
	adjectives []adjective
	keyWords   keyWords
	// initials has the low bits of the first character of each adjective and key word.
	// Most characters of a query are passed over by it alone.
	initials [1024]bool

	query  string
	text   spell.Text
	year   float64
	stated Stated
}

// column is a column that a sentence may be about.
type column struct {
	*filter.Column
	title   string // as spell.Text.Written gives it, without brackets
	unit    string // stated, or else implied by the title
	private int    // its place in index.Source.Numbers, or -1 if it is shown
}

// NewReader returns a reader for the queries to one index.
func NewReader(t *index.Tables, sounds *spell.Rules) *Reader {
	r := &Reader{
		tables: t, labels: match.New(t.OfLabels(), sounds),
		units: words.Units.Groups(), prices: words.Price.All(), bounds: allBoundWords(), adjectives: allAdjectives(), keyWords: allKeyWords(),
	}
	r.noteInitials()
	add := func(c *filter.Column, private int) {
		unit := c.Unit
		if unit == "" && c.Kind == filter.Numbers {
			unit = filter.ImpliedUnit(c.Name)
		}
		r.columns = append(r.columns, column{c, written(filter.BareTitle(c.Name)), unit, private})
		if c.Unit != "" {
			spellings := []string{written(c.Unit)}
			for _, other := range c.OtherUnits {
				spellings = append(spellings, written(other))
			}
			r.units = append(r.units, words.Group{Word: c.Unit, Others: spellings})
		}
	}
	for i := range t.Rows.Columns {
		add(&t.Rows.Columns[i], -1)
	}
	for number, c := range t.PrivateColumns() {
		add(c, number)
	}
	// Of the columns of money, the price comes before fees.
	slices.SortStableFunc(r.columns, func(a, b column) int { return r.priceRank(a) - r.priceRank(b) })
	return r
}

func written(text string) string { return spell.Parse(nil, text).Written() }

func (r *Reader) priceRank(c column) int {
	has := func(word string) bool { return strings.Contains(fold.Key(c.Name), word) }
	switch {
	case !slices.ContainsFunc(r.prices, has):
		return 2
	case has("税抜") || has("税別"): // a customer means what is paid
		return 1
	}
	return 0
}

// Read returns the conditions of a query. An age, as in 築10年以内, counts back from year.
func (r *Reader) Read(query string, text spell.Text, year int) Stated {
	r.query, r.text, r.year, r.stated = query, text, float64(year), Stated{}
	for i := 0; i < len(text); {
		i = max(i+1, r.readAt(i))
	}
	return r.stated
}

// readAt reads the condition whose key word is at a position, and returns its end, or 0.
func (r *Reader) readAt(i int) int {
	if end := r.readComparison(i); end > 0 {
		return end
	}
	if end := r.readPolarity(i); end > 0 {
		return end
	}
	if !r.initials[int(r.text[i].Written())%len(r.initials)] {
		return 0
	}
	if end := r.readOrder(i); end > 0 {
		return end
	}
	if end := r.wordAt(i, r.keyWords.bound...); end > 0 && i > 0 { // of something that is no amount: 2LDK以上
		r.stated.Unread = append(r.stated.Unread, r.quote(r.wordStart(i), end))
		return end
	}
	return r.readException(i)
}

// take closes some characters to the search for words.
func (r *Reader) take(from, to int) hit.Span {
	span := hit.SpanOf(from, to)
	r.stated.Span.Add(&span)
	return span
}

func (r *Reader) add(c Condition, from, to int) {
	c.Span = r.take(from, to)
	r.stated.Conditions = append(r.stated.Conditions, c)
}

func (r *Reader) quote(from, to int) string { return r.query[r.text[from].From:r.text[to-1].To] }

// Apply adds conditions to a selection.
func (r *Reader) Apply(s *filter.Selection, conditions []Condition) {
	for _, c := range conditions {
		s.Tests = append(s.Tests, c.Tests...)
		if !c.Private {
			continue
		}
		within := r.tables.Rows.NewItemSet()
		low, high := c.bounds()
		for _, item := range r.tables.ItemsBetween(uint32(c.number), low, high) {
			within.Add(item)
		}
		if s.Without == nil {
			s.Without = r.tables.Rows.NewItemSet()
		}
		for i := range within {
			s.Without[i] |= ^within[i]
		}
	}
}

func (f *Filter) bounds() (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if f.Min != nil {
		low = *f.Min
	}
	if f.Max != nil {
		high = *f.Max
	}
	return low, high
}
