package query

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
)

// The owner may have meant max_rows to bound what a stranger can take. So unless the
// entry says `paging`, only a caller with credentials may read past it.

const (
	offsetArgument = "offset"
	maxOffset      = 100_000
)

func (q *Query) canPage() bool { return !q.writes && q.entry.Params.Get(offsetArgument) == nil }

func (q *Query) checkPaging() error {
	if q.entry.Paging && !q.canPage() {
		return q.entry.At("paging").Errorf("this is for a read that has no parameter named offset",
			"offset という名前のパラメータがない読み取りでだけ使えます")
	}
	return nil
}

// hasOffset reports whether the tool takes the argument.
func (q *Query) hasOffset() bool {
	if q.entry.Has("paging") {
		return q.entry.Paging
	}
	isPublic := q.entry.Public != nil && *q.entry.Public
	return q.canPage() && !isPublic
}

// mayPage also covers a tool that is made public elsewhere than in its entry.
func (q *Query) mayPage(ctx context.Context) bool {
	caller := madoguchi.CallerOf(ctx)
	return q.hasOffset() && (q.entry.Paging || caller.Local || caller.ID != "")
}

func (q *Query) declarePaging(tool *madoguchi.Tool) {
	tool.Output = append(tool.Output, madoguchi.Field{
		Name: "total_rows", Title: q.language.Pick("Rows in all", "全体の件数"), Type: madoguchi.Integer, Optional: true,
		Description: "How many rows match in all, if only some are shown and counting was quick.",
	})
	if !q.hasOffset() {
		return
	}
	title := q.language.Pick("Rows to skip", "読み飛ばす件数")
	tool.Fields = append(tool.Fields, madoguchi.Field{
		Name: offsetArgument, Title: title, Type: madoguchi.Integer, Optional: true, Min: new(0.0), Max: new(float64(maxOffset)),
		Description: "To read on: the next_offset of the last result.",
	})
	tool.Output = append(tool.Output, madoguchi.Field{Name: "next_offset", Type: madoguchi.Integer, Optional: true})
}

func (q *Query) offsetOf(ctx context.Context, given madoguchi.Args) (int, error) {
	if !q.hasOffset() {
		return 0, nil
	}
	offset, _ := given.Value(offsetArgument).(int64)
	if offset > 0 && !q.mayPage(ctx) {
		return 0, q.language.Errorf(madoguchi.Invalid, "offset needs credentials. Narrow the arguments instead.",
			"offset を使うには認証が必要です。代わりに条件を絞ってください。")
	}
	return int(offset), nil
}

// describeRead says in out where a result stands among all rows, and returns its hint.
func (q *Query) describeRead(ctx context.Context, out *result, found *database.Result, offset int) string {
	if out.Truncated || offset > 0 {
		out.Total = found.Total
	}
	if next := offset + len(found.Rows); out.Truncated && offset < next && next <= maxOffset && q.mayPage(ctx) {
		out.Next = next
	}
	return q.readHint(found, offset, out.Next)
}
