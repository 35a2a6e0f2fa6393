package store

import (
	"context"
	"reflect"
	"strings"
	"testing"
)

// fill puts a row into a table, whatever its columns are.
func (t *site) fill(s *Store, table string) {
	types, err := Collect(t.Context(), s, `SELECT type FROM pragma_table_info($1)`, Args{table}, Column[string])
	t.ok(err)
	values := strings.NewReplacer("TEXT", "'山田'", "BIGINT", "9007199254740993", "BYTEA", "x'00ff'").Replace(strings.Join(types, ", "))
	_, err = s.Exec(t.Context(), `INSERT INTO `+quoteName(table)+` VALUES (`+values+`)`)
	t.ok(err)
}

func (t *site) rowsOf(ctx context.Context, s *Store, table string, columns int) [][]any {
	rows, err := Collect(ctx, s, `SELECT * FROM `+quoteName(table), nil, func(row *[]any) (into []any) {
		*row = make([]any, columns)
		for i := range *row {
			into = append(into, &(*row)[i])
		}
		return into
	})
	t.ok(err)
	return rows
}

func TestEveryTableMovesToPostgres(t *testing.T) {
	to, ctx := postgresSite(t), t.Context()
	old := New(Options{Dir: to.opts.Dir})
	tables, err := old.tables(ctx)
	to.ok(err)
	want := map[string][][]any{}
	for _, table := range tables {
		var columns int
		to.fill(old, table)
		to.ok(old.Scan(ctx, `SELECT count(*) FROM pragma_table_info($1)`, Args{table}, &columns))
		want[table] = to.rowsOf(ctx, old, table, columns)
	}
	to.ok(old.Close())

	s := to.open()
	keptAs, err := s.MoveIn(ctx, owner)
	to.ok(err)
	for table, rows := range want {
		if got := to.rowsOf(ctx, s, table, len(rows[0])); len(got) == 0 || !reflect.DeepEqual(got[0], rows[0]) {
			t.Errorf("%s: got %v, want %v", table, got, rows)
		}
	}
	if s.LeftBehind() {
		t.Error("the old store is still in place")
	}
	to.ok(sqliteSite(t).open().Restore(ctx, owner, keptAs, false))
}
