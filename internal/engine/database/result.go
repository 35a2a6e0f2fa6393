package database

import (
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// Cut says which limit ended a result early.
type Cut int

// The zero Cut is a whole result.
const (
	Whole Cut = iota
	CutByRows
	CutBySize
)

// Result is what a statement returned.
type Result struct {
	Columns []string
	Rows    [][]Value
	Cut     Cut
	// Total counts all of the statement's rows. If the result is cut, it is 0 unless the
	// rest, up to maxCounted rows, was counted within drainGrace.
	Total int
	// Affected counts the rows that a write inserted, matched or deleted.
	Affected int64
}

// JSON returns the rows as an array of objects, in the columns' order.
func (r *Result) JSON() []byte {
	out := append(make([]byte, 0, 256), '[')
	for _, row := range r.Rows {
		out = r.appendRow(wire.AppendComma(out), row)
	}
	return append(out, ']')
}

func (r *Result) appendRow(out []byte, row []Value) []byte {
	out = append(out, '{')
	for i, value := range row {
		out = value.appendJSON(append(wire.AppendString(wire.AppendComma(out), r.Columns[i]), ':'))
	}
	return append(out, '}')
}

// A call is one run of a statement. Engines fill its result.
type call struct {
	*Statement
	Result
	args         []Arg
	offset       int // rows to leave out
	timeout      time.Duration
	onlyPrepared bool // the database sees no argument and reads no row

	picked  []int // where each of Result.Columns is in the database's row
	size    int
	scratch []byte
	count   int                                 // of the rows kept so far
	seen    int                                 // of all rows so far
	each    func(columns []string, row []Value) // takes the rows in place of Result, if it is set
}

// setColumns starts the result afresh, with the columns that may leave.
func (c *call) setColumns(names []string) error {
	if c.each != nil && c.count > 0 {
		return failf(Faulty, "the statement started again after it had given rows")
	}
	c.count, c.seen = 0, 0
	c.Result, c.size = Result{Columns: c.options.Columns}, len("[")
	if len(c.Columns) == 0 {
		c.Columns = names
	}
	c.picked = make([]int, len(c.Columns))
	for i, name := range c.Columns {
		at := slices.Index(names, name)
		if at < 0 {
			return failf(Faulty, "the statement returns no column %q; it returns: %s", name, strings.Join(names, ", "))
		}
		if slices.Contains(names[at+1:], name) {
			return failf(Faulty, "the statement returns two columns named %q; rename one with AS", name)
		}
		c.picked[i] = at
	}
	return nil
}

// addRow keeps a row if the limits allow, and reports whether they did.
func (c *call) addRow(cell func(column int) Value) bool {
	if c.seen++; c.seen <= c.offset {
		return true
	}
	if c.Cut == Whole && c.count == c.options.MaxRows {
		c.Cut = CutByRows
	}
	if c.Cut != Whole {
		return false
	}
	row := make([]Value, len(c.picked))
	for i, column := range c.picked {
		if row[i] = cell(column); len(row[i].Text) > c.options.MaxBytes {
			c.Cut = CutBySize
			return false
		}
	}
	c.scratch = c.appendRow(c.scratch[:0], row)
	if c.size += len(c.scratch) + 1; c.size > c.options.MaxBytes {
		c.Cut = CutBySize
		return false
	}
	if c.count++; c.each != nil {
		c.each(c.Columns, row)
	} else {
		c.Rows = append(c.Rows, row)
	}
	return true
}

const maxCounted = 10_000

// rowsNeeded is the most rows that a read looks at.
func (c *call) rowsNeeded() uint64 {
	needed := uint64(c.offset) + uint64(c.options.MaxRows) + 1
	if c.options.CountRest {
		needed += maxCounted
	}
	return needed
}

// countRest counts the rows after a cut, and reports whether next came to their end.
// The engine then sets Total, if no error or interruption was the cause.
func (c *call) countRest(next func() bool) (ended bool) {
	for c.options.CountRest && uint64(c.seen) < c.rowsNeeded() {
		if !next() {
			return true
		}
		c.seen++
	}
	return false
}

func (c *call) setAffected(rows int64) error {
	if c.Affected = rows; rows > int64(c.options.MaxAffected) {
		return failf(TooManyRows, "the statement touched %d rows and was rolled back; max_affected is %d", rows, c.options.MaxAffected)
	}
	return nil
}
