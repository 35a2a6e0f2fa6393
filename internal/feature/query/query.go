// Package query serves a fixed SQL statement as a tool.
package query

import (
	"context"
	"errors"
	"fmt"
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
	Affected  *int64         `json:"affected_rows,omitzero"`
	Hint      string         `json:"hint,omitzero"`
}

// New checks an entry's statement against its parameters. It does not connect.
func New(entry *config.Query, db *database.DB, language madoguchi.Language) (*Query, error) {
	options := database.Options{
		Write: entry.Write, MaxAffected: entry.MaxAffected, Columns: entry.Columns,
		MaxRows: entry.MaxRows, MaxBytes: int(min(entry.MaxSize, math.MaxInt32)),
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
	params, err := param.New(entry.Params, field.Env{Language: language})
	if err != nil {
		return nil, err
	}
	q := &Query{entry: entry, params: params, statement: statement, writes: options.Write, language: language}
	return q, q.matchParams()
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

func (q *Query) run(ctx context.Context, given madoguchi.Args) (_ result, err error) {
	args := q.nullArgs()
	for i := range args {
		if args[i].Texts, err = q.params.Texts(ctx, q.bound[i], given); err != nil {
			return result{}, err
		}
	}
	found, err := q.statement.Run(ctx, args)
	if err != nil {
		return result{}, q.refusal(database.ReasonOf(err)).Because(err)
	}
	out := result{Rows: found.JSON(), Truncated: found.Cut != database.Whole, Hint: q.hint(found)}
	if q.writes {
		out.Affected = &found.Affected
	}
	return out, nil
}

func (q *Query) hint(found *database.Result) string {
	pick := q.language.Pick
	switch {
	case q.writes && found.Affected == 0:
		return pick("No row matched, so nothing was changed.", "該当する行がないため、何も変更していません。")
	case q.writes && found.Cut != database.Whole:
		return pick("The change is complete, but not all of its rows are shown.", "変更は完了しました。行は一部だけを表示しています。")
	case found.Cut == database.CutByRows:
		return fmt.Sprintf(pick("Only the first %d rows are shown; there are more. Narrow the arguments to see others.",
			"最初の %d 行だけを表示しています。続きは条件を絞ってお調べください。"), len(found.Rows))
	case found.Cut == database.CutBySize && len(found.Rows) == 0:
		return pick("Rows matched, but the first alone is over this tool's size limit. The owner can raise max_size.",
			"該当する行はありますが、最初の 1 行だけで大きさの上限を超えます。管理者が max_size で上限を変更できます。")
	case found.Cut == database.CutBySize:
		return fmt.Sprintf(pick("Only the first %d rows fit the size limit; there are more. Narrow the arguments to see others.",
			"大きさの上限のため、最初の %d 行だけを表示しています。続きは条件を絞ってお調べください。"), len(found.Rows))
	case !q.writes && len(found.Rows) == 0:
		return pick("No row matched. Check the arguments, or widen them.", "該当する行はありません。条件を確かめるか、広げてください。")
	}
	return ""
}

// refusal never uses the code TimedOut, which would tell the core that a write
// may have happened.
func (q *Query) refusal(reason database.Reason) *madoguchi.Error {
	say := func(code madoguchi.Code, en, ja string, args ...any) *madoguchi.Error {
		if q.writes && code != madoguchi.OutcomeUnknown {
			en, ja = en+" Nothing was changed.", ja+"何も変更していません。"
		}
		return q.language.Errorf(code, en, ja, args...)
	}
	switch reason {
	case database.Unavailable:
		return say(madoguchi.Unavailable, "The database is not available. Try again later.", "データベースを利用できません。しばらくしてからお試しください。")
	case database.TimedOut:
		return say(madoguchi.Unavailable, "The database did not finish within the time limit. Narrow the arguments, or try again later.",
			"制限時間内に終わりませんでした。条件を絞るか、しばらくしてからお試しください。")
	case database.BadValue:
		return say(madoguchi.Invalid, "A value does not fit the database's type or length. Check the arguments.",
			"値がデータベースの型や長さに合いません。引数を確かめてください。")
	case database.Constraint:
		return say(madoguchi.Conflict, "The database refused this: it would duplicate a record, refer to a missing one, or break another rule.",
			"重複や、存在しないデータへの参照など、データベースの規則に反するため受け付けられません。")
	case database.TooManyRows:
		return say(madoguchi.Conflict, "This would change more rows than the %d allowed, so it was rolled back. Narrow the arguments.",
			"変更される行が上限の %d 行を超えるため、取り消しました。条件を絞ってください。", q.entry.MaxAffected)
	case database.NotReadOnly:
		return say(madoguchi.Forbidden, "This tool is read-only, and the database refused its attempt to write. Tell the owner.",
			"このツールは読み取り専用のため、データベースが書き込みを拒否しました。管理者にお知らせください。")
	case database.OutcomeUnknown:
		return say(madoguchi.OutcomeUnknown, "The outcome is unknown: the change may have been made. Check before trying again.",
			"結果は不明です。変更された可能性があります。やり直す前に確かめてください。")
	}
	return say(madoguchi.Unavailable, "This tool's statement failed. The cause is in the server's log; tell the owner.",
		"このツールの SQL を実行できませんでした。原因はサーバーのログにあります。管理者にお知らせください。")
}
