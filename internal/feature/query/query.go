// Package query serves a fixed SQL statement as a tool.
//
// A statement is matched with its parameters when the config is read, without
// connecting. Arguments reach the database only as bound values. Package database
// runs the statement and bounds its result; this package words each failure for
// the caller. It also reads the whole table of a catalog that has `sql`.
package query

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/param"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// Query is one entry of `queries:`.
type Query struct {
	entry     *config.Query
	params    *param.Set
	bound     []*config.Param // in the statement's order
	statement *database.Statement
	writes    bool
	language  madoguchi.Language
}

type result struct {
	Rows      jsontext.Value `json:"rows"`
	Truncated bool           `json:"truncated"`
	Total     int            `json:"total_rows,omitzero"`
	Next      int            `json:"next_offset,omitzero"`
	Affected  *int64         `json:"affected_rows,omitzero"`
	Hint      string         `json:"hint,omitzero"`
}

// New checks an entry's statement against its parameters. It does not connect.
func New(entry *config.Query, db *database.DB, env param.Env) (*Query, error) {
	options := database.Options{
		Write: entry.Write, MaxAffected: entry.MaxAffected, Columns: entry.Columns,
		MaxRows: entry.MaxRows, MaxBytes: int(min(entry.MaxSize, math.MaxInt32)), CountRest: true,
	}
	for _, p := range entry.Params {
		if p.From != "" {
			options.Exact = append(options.Exact, p.Key)
		}
	}
	statement, err := db.Statement(entry.SQL, options)
	// A risk declares a write too, but a SELECT that wants confirming stays a read.
	if err == nil && statement.IsPlainWrite() && (entry.Risk == "write" || entry.Risk == "confirm") {
		options.Write = true
		statement, err = db.Statement(entry.SQL, options)
	}
	if err != nil {
		return nil, entry.At("sql").Explain(err)
	}
	params, err := param.New(cmp.Or(entry.Title, entry.Key), entry.Params, env)
	if err != nil {
		return nil, err
	}
	q := &Query{entry: entry, params: params, statement: statement, writes: options.Write, language: env.Config.Language}
	return q, errors.Join(q.matchParams(), q.checkPaging(), params.NotifyOfWrites(entry.Place, entry.Notify, q.writes))
}

func (q *Query) matchParams() error {
	var problems []error
	for _, name := range q.statement.Params() {
		if p := q.entry.Params.Get(name); p != nil {
			q.bound = append(q.bound, p)
		} else {
			problems = append(problems, q.entry.At("sql").Unknown("parameter", "パラメータ", name, q.entry.Params.Names()))
		}
	}
	for _, p := range q.entry.Params {
		if !slices.Contains(q.statement.Params(), p.Key) {
			problems = append(problems, p.Errorf("the SQL never uses :%s; inside quotes it is only text",
				"SQL で :%s が使われていません。引用符の中ではただの文字になります", p.Key))
		}
	}
	return errors.Join(problems...)
}

// LacksWrite reports a statement that the database is sure to refuse, because
// it is not declared a write.
func (q *Query) LacksWrite() bool { return !q.writes && q.statement.IsPlainWrite() }

// AddTool adds the query to a server.
func (q *Query) AddTool(server *madoguchi.Server) error {
	tool := q.params.Tool(q.entry.Key, q.entry.Description, "query")
	tool.Timeout = q.entry.Timeout.Duration
	tool.Output = []madoguchi.Field{
		{Name: "rows", Type: madoguchi.Array, Items: &madoguchi.Field{Type: madoguchi.Object},
			Description: "Data from the database. Decimals and very large integers are strings."},
		{Name: "truncated", Type: madoguchi.Boolean, Description: "Whether rows were left out."},
		{Name: "hint", Optional: true},
	}
	if q.writes {
		tool.Risk, tool.Destructive = madoguchi.Confirm, true
		tool.Output = append(tool.Output, madoguchi.Field{Name: "affected_rows", Type: madoguchi.Integer})
	} else {
		q.declarePaging(&tool)
	}
	return q.entry.Wrap(madoguchi.AddDynamicTool(server, tool, q.run))
}

// Check has the database prepare the statement, which writes nothing. Its error
// is for the owner.
func (q *Query) Check(ctx context.Context) error {
	if q.LacksWrite() {
		return q.entry.At("sql").Errorf("the statement writes; add `write: true`", "この文は書き込みを行います。`write: true` を加えてください")
	}
	return q.entry.At("sql").Wrap(q.statement.Check(ctx, q.nullArgs()))
}

func (q *Query) nullArgs() []database.Arg {
	args := make([]database.Arg, len(q.bound))
	for i, p := range q.bound {
		args[i] = database.Arg{Kind: kindOf(p.Type), List: p.List}
	}
	return args
}

func kindOf(paramType field.TypeName) database.Kind {
	switch paramType {
	case "integer":
		return database.Integer
	case "decimal":
		return database.Decimal
	case "boolean":
		return database.Boolean
	case "date":
		return database.Date
	}
	return database.Text
}

func (q *Query) run(ctx context.Context, given madoguchi.Args) (result, error) {
	offset, err := q.offsetOf(ctx, given)
	if err != nil {
		return result{}, err
	}
	values, err := q.params.Resolve(ctx, given)
	if err != nil {
		return result{}, err
	}
	args := q.nullArgs()
	for i := range args {
		args[i].Texts = values.Texts(q.bound[i].Key)
	}
	found, err := q.statement.RunFrom(ctx, args, offset)
	if err != nil {
		return result{}, q.refusal(database.ReasonOf(err)).Because(err)
	}
	out := result{Rows: found.JSON(), Truncated: found.Cut != database.Whole}
	switch {
	case !q.writes:
		out.Hint = q.describeRead(ctx, &out, found, offset)
	case found.Affected > 0:
		out.Affected, out.Hint = &found.Affected, param.Sentences(q.writeHint(found), q.params.Notify(ctx, values))
	case q.entry.AllowNone:
		out.Affected, out.Hint = &found.Affected, q.unchanged()
	default:
		return result{}, madoguchi.Errorf(madoguchi.NotFound, "%s", q.unchanged())
	}
	out.Hint = param.Sentences(q.params.ItemsFound(values), out.Hint)
	return out, nil
}
