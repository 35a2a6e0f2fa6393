package query

import (
	"cmp"
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
)

// The bounds of a table that is read whole.
const (
	maxTableRows  = 1_000_000
	maxTableBytes = 256 << 20
	tableTimeout  = 5 * time.Minute
)

// Rows gives the names of a query's columns to write, and then each row, with NULL
// as "". It holds one row at a time, so that no table is too large for the server.
type Rows func(ctx context.Context, write func(cells []string) error) error

// Table returns what runs a catalog's statement.
func Table(db *database.DB, sql string) (Rows, error) {
	statement, err := db.Statement(sql, database.Options{MaxRows: maxTableRows, MaxBytes: maxTableBytes, Timeout: tableTimeout})
	if err != nil {
		return nil, err
	}
	if len(statement.Params()) > 0 {
		return nil, bilingual.Error("a catalog's statement takes no parameters",
			"カタログの SQL にパラメータは使えません")
	}
	return func(ctx context.Context, write func([]string) error) error {
		var failure error
		started := false
		found, err := statement.Stream(ctx, nil, func(columns []string, values []database.Value) {
			if !started {
				started, failure = true, write(columns)
			}
			if failure == nil {
				failure = writeValues(columns, values, write)
			}
		})
		switch {
		case err != nil || failure != nil:
			return cmp.Or(err, failure)
		case found.Cut != database.Whole:
			return bilingual.Error("the statement returns more than %d rows or %d MiB",
				"SQL の結果が %d 行または %d MiB を超えています", maxTableRows, maxTableBytes>>20)
		case !started:
			return write(found.Columns)
		}
		return nil
	}, nil
}

func writeValues(columns []string, values []database.Value, write func([]string) error) error {
	cells := make([]string, len(values))
	for i, value := range values {
		if value.Kind == database.Bytes {
			return bilingual.Error("column %q holds bytes that are not text; leave it out, or cast it",
				"列 %q は文字ではないデータです。除くか、文字に変換してください", columns[i])
		}
		cells[i] = value.Text
	}
	return write(cells)
}
