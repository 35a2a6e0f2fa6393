package condition

import (
	"cmp"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// Error refuses a filter or an order. It names only shown columns.
type Error struct {
	Problem Problem
	Column  *filter.Column // nil for UnknownColumn
	Text    string         // the unknown column or value, as it was given
}

// Problem is what is wrong with a filter.
type Problem uint8

// The problems.
const (
	UnknownColumn Problem = iota
	UnknownValue
	NotNumbers  // min or max on a column of text
	NoCondition // only the column is given
	EmptyRange  // min is above max
)

func (e *Error) Error() string {
	problems := [...]string{"unknown column", "unknown value", "not a column of numbers", "no condition", "empty range"}
	return "search: " + problems[e.Problem] + " " + e.Text
}

// Order returns the order by a column, or none for "".
func (r *Reader) Order(name string, descending bool) (Order, error) {
	if name == "" {
		return Order{}, nil
	}
	c := r.tables.Rows.Column(name)
	if c == nil {
		return Order{}, &Error{Problem: UnknownColumn, Text: name}
	}
	return Order{c, descending}, nil
}

// Compile checks a filter, and respells its column and values as the table has them.
func (r *Reader) Compile(f Filter) (Condition, error) {
	rows := r.tables.Rows
	c := rows.Column(f.Column)
	low, high := f.bounds()
	compares := f.Min != nil || f.Max != nil
	switch {
	case c == nil:
		return Condition{}, &Error{Problem: UnknownColumn, Text: f.Column}
	case compares && c.Kind == filter.Text:
		return Condition{}, &Error{Problem: NotNumbers, Column: c}
	case low > high && c.Kind != filter.Dates:
		return Condition{}, &Error{Problem: EmptyRange, Column: c}
	case !compares && len(f.Is)+len(f.IsNot) == 0:
		return Condition{}, &Error{Problem: NoCondition, Column: c}
	}
	is, err := r.respell(c, f.Is)
	if err != nil {
		return Condition{}, err
	}
	isNot, err := r.respell(c, f.IsNot)
	return r.compile(c, Filter{Is: is, IsNot: isNot, Min: f.Min, Max: f.Max}), err
}

func (r *Reader) compile(c *filter.Column, f Filter) Condition {
	rows := r.tables.Rows
	f.Column = c.Name
	compiled := Condition{Filter: f}
	if len(f.Is) > 0 {
		compiled.Tests = append(compiled.Tests, rows.Is(c, f.Is...))
	}
	if len(f.IsNot) > 0 {
		compiled.Tests = append(compiled.Tests, rows.Is(c, f.IsNot...).Not())
	}
	if f.Min != nil || f.Max != nil {
		low, high := f.bounds()
		compiled.Tests = append(compiled.Tests, rows.Between(c, low, high))
	}
	return compiled
}

// respell returns the values of a column that some texts mean. A number that no
// row has is no error: it just matches nothing.
func (r *Reader) respell(c *filter.Column, texts []string) ([]string, error) {
	var values []string
	for _, text := range texts {
		if test := r.tables.Rows.Is(c, text); !test.Empty() || c.IsNumber(text) {
			values = append(values, text)
			continue
		}
		meant := r.spelledBy(c, text)
		if len(meant) == 0 {
			meant = samePolarity(c, text)
		}
		if len(meant) == 0 {
			return nil, &Error{Problem: UnknownValue, Column: c, Text: text}
		}
		values = append(values, meant...)
	}
	return values, nil
}

// spelledBy returns the values that a text spells most surely. Nothing is guessed.
func (r *Reader) spelledBy(c *filter.Column, text string) []string {
	var values []string
	surest := index.BySound
	for _, h := range r.labels.FindWhole(spell.Parse(nil, text)) {
		column, value := r.tables.Label(h.Term)
		if column != c || h.Method > surest {
			continue
		}
		if h.Method < surest {
			values, surest = nil, h.Method
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// samePolarity returns the values that say what a text does in other words: ペット可 for 可 or OK.
func samePolarity(c *filter.Column, text string) []string {
	subject, polarity := words.PolarityOf(text)
	if polarity == words.Neutral {
		return nil
	}
	title := written(filter.BareTitle(c.Name))
	return valuesThatSay(c, title, cmp.Or(subject.Written(), title), polarity)
}
