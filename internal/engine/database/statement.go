package database

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const longestTimeout = 24 * time.Hour

// Options say what a statement may do.
type Options struct {
	Write bool
	// Columns, if any, are the only ones returned.
	Columns []string
	// Exact names the parameters that hold an identity, and so equal only the same text.
	Exact   []string
	MaxRows int
	// CountRest has a read that is cut count the rows that it leaves out; see Result.Total.
	CountRest bool
	// MaxBytes bounds the rows, as JSON.
	MaxBytes    int
	MaxAffected int
	// Timeout may be left out when the context has a deadline.
	Timeout time.Duration
}

// Statement is one fixed statement. It is safe for concurrent use.
type Statement struct {
	template
	db      *DB
	options Options
}

// Statement reads SQL with :name parameters. It does not connect.
func (db *DB) Statement(sql string, options Options) (*Statement, error) {
	sql, err := compareExactly(sql, db.dialect, options.Exact)
	if err != nil {
		return nil, err
	}
	parsed, err := parse(sql, db.dialect)
	if err != nil {
		return nil, err
	}
	s := &Statement{template: parsed, db: db, options: options}
	callsRoutine := db.dialect == postgres && (s.verb == "SELECT" || s.verb == "CALL")
	canRollBack := s.IsPlainWrite() || s.verb == "WITH" || callsRoutine
	if options.Write && !canRollBack {
		return nil, bilingual.Error("a write is an INSERT, UPDATE, DELETE, REPLACE or MERGE: "+
			"the rows that %s changes could not be counted and rolled back",
			"書き込みに使えるのは INSERT、UPDATE、DELETE、REPLACE、MERGE です。%s では、変更した行を数えて取り消すことができません", s.verb)
	}
	return s, nil
}

// IsPlainWrite reports whether the statement starts with a word such as UPDATE.
// It is for advice: the database decides what a read may do.
func (s *Statement) IsPlainWrite() bool {
	return slices.Contains([]string{"INSERT", "UPDATE", "DELETE", "REPLACE", "MERGE"}, s.verb)
}

// Params returns the names of the parameters, in the order that Run takes them.
func (s *Statement) Params() []string { return s.params }

// Run runs the statement. A read runs where the database refuses any change. A
// write runs in a transaction, and is rolled back on any failure.
func (s *Statement) Run(ctx context.Context, args []Arg) (*Result, error) {
	return s.Stream(ctx, args, nil)
}

// RunFrom is Run for a read, but leaves out its first offset rows.
func (s *Statement) RunFrom(ctx context.Context, args []Arg, offset int) (*Result, error) {
	return (&call{Statement: s, args: args, offset: offset}).run(ctx)
}

// Stream is Run, but gives each row to each and keeps none, unless each is nil.
func (s *Statement) Stream(ctx context.Context, args []Arg, each func(columns []string, row []Value)) (*Result, error) {
	return (&call{Statement: s, args: args, each: each}).run(ctx)
}

func (c *call) run(ctx context.Context) (*Result, error) {
	run := c.db.engine.read
	if c.options.Write {
		run = c.db.engine.write
	}
	err := c.timed(ctx, run)
	if err == nil {
		if c.Cut == Whole {
			c.Total = c.seen
		}
		return &c.Result, nil
	}
	// A fault of the statement itself shows again, and then in the server's own words.
	if reason := ReasonOf(err); reason == Faulty || reason == BadValue {
		if fault := c.Check(ctx, c.args); fault != nil && (ReasonOf(fault) == Faulty || ReasonOf(fault) == BadValue) {
			return nil, &Error{Faulty, fault}
		}
	}
	return nil, err
}

// Check has the database prepare the statement, and does not run it. The
// arguments only give the parameters' types.
func (s *Statement) Check(ctx context.Context, args []Arg) error {
	c := &call{Statement: s, args: args, onlyPrepared: true}
	return c.timed(ctx, s.db.engine.prepare)
}

func (c *call) timed(ctx context.Context, do func(context.Context, *call) error) error {
	c.timeout = cmp.Or(c.options.Timeout, longestTimeout)
	if deadline, ok := ctx.Deadline(); ok {
		// The last tenth is left for the caller to record the outcome.
		c.timeout = min(c.timeout, time.Until(deadline)/10*9)
	}
	c.timeout = max(c.timeout, time.Millisecond) // to a server, 0 means no limit
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return do(ctx, c)
}

// expand writes the statement with a placeholder for each value, lists spread
// out, for the databases that have no arrays.
func (c *call) expand(placeholder func(Value) string, emptySet string) (string, []Value) {
	var sql strings.Builder
	values := make([]Value, 0, len(c.slots))
	add := func(v Value) {
		values = append(values, v)
		sql.WriteString(placeholder(v))
	}
	for _, slot := range c.slots {
		sql.WriteString(slot.before)
		sql.WriteString(slot.in)
		switch arg := c.args[slot.param]; {
		case arg.List && slot.in != "" && len(arg.Texts) == 0:
			sql.WriteString(emptySet)
		case len(arg.Texts) == 0:
			add(Value{})
		case slot.nullTest:
			add(Value{arg.Kind, arg.Texts[0]})
		default:
			for i, text := range arg.Texts {
				if i > 0 {
					sql.WriteByte(',')
				}
				add(Value{arg.Kind, text})
			}
		}
	}
	sql.WriteString(c.tail)
	return sql.String(), values
}
