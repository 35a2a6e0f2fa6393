package filter

import (
	"math"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// Test is a condition on one column: the set of its values that pass.
type Test struct {
	column *Column
	ranges []valueRange // in order, and apart
	// compares is set for a range of numbers, which cannot judge a cell that is no number.
	compares bool
}

// valueRange is the values from one up to another.
type valueRange struct{ from, to uint32 }

func (t *Test) passes(value uint32) bool {
	for _, r := range t.ranges {
		if value < r.to {
			return value >= r.from
		}
	}
	return false
}

// Empty reports whether no value passes.
func (t *Test) Empty() bool { return len(t.ranges) == 0 }

// Between passes the numbers of a column from low to high, both included. A
// bound on dates may give only a year, or a year and a month, as 202404.
func (t *Table) Between(c *Column, low, high float64) Test {
	if c.Kind == Dates {
		low, high = wholeDate(low, 0), wholeDate(high, 99)
	}
	from := t.numbers.Search(c.first, c.texts, func(n float64) bool { return n < low })
	to := t.numbers.Search(from, c.texts, func(n float64) bool { return n <= high })
	test := Test{column: c, compares: true}
	if from < to {
		test.ranges = []valueRange{{from, to}}
	}
	return test
}

func wholeDate(date, fill float64) float64 {
	const leastWhole = 10_000_000
	for range 2 {
		if !math.IsInf(date, 0) && date < leastWhole {
			date = 100*date + fill
		}
	}
	return date
}

// IsNumber reports whether a text is a number in the column's terms.
func (c *Column) IsNumber(text string) bool {
	_, ok := c.numberOf(text)
	return ok && c.Kind != Text
}

// Is passes the cells that hold or list one of some texts, in any width or case.
func (t *Table) Is(c *Column, texts ...string) Test {
	var values []uint32
	for _, text := range texts {
		values = t.appendValues(values, c, text)
	}
	slices.Sort(values)
	test := Test{column: c}
	for _, value := range slices.Compact(values) {
		if last := len(test.ranges) - 1; last >= 0 && test.ranges[last].to == value {
			test.ranges[last].to++
		} else {
			test.ranges = append(test.ranges, valueRange{value, value + 1})
		}
	}
	return test
}

func (t *Table) appendValues(values []uint32, c *Column, text string) []uint32 {
	if c.IsNumber(text) {
		number, _ := c.numberOf(text)
		for _, r := range t.Between(c, number, number).ranges {
			values = append(values, r.from)
		}
		return values
	}
	key := fold.Key(text)
	if key == "" {
		return append(values, c.blank)
	}
	keyOf := func(value uint32) string { return fold.Key(string(t.texts.Get(value))) }
	value := c.texts
	for end := c.blank; value < end; {
		if middle := value + (end-value)/2; keyOf(middle) < key {
			value = middle + 1
		} else {
			end = middle
		}
	}
	for ; value < c.blank && keyOf(value) == key; value++ {
		values = append(values, value)
	}
	return append(values, t.members.Get(memberKey(c.number, text))...)
}

// Not passes the cells that t fails, blank ones among them.
func (t Test) Not() Test {
	not, from := Test{column: t.column}, t.column.first
	for _, r := range t.ranges {
		if from < r.from {
			not.ranges = append(not.ranges, valueRange{from, r.from})
		}
		from = r.to
	}
	if from <= t.column.blank {
		not.ranges = append(not.ranges, valueRange{from, t.column.blank + 1})
	}
	return not
}

// count returns the number of rows that pass a test.
func (t *Table) count(test *Test) int {
	rows := 0
	for _, r := range test.ranges {
		rows += t.postings.Count(r.from, r.to)
	}
	return rows
}
