package query

import (
	"context"
	"fmt"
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

// Table returns a function that reads all of a statement's rows as text, for a
// catalog. It fails rather than return a part of them.
func Table(db *database.DB, sql string) (func(context.Context) (columns []string, rows [][]string, err error), error) {
	statement, err := db.Statement(sql, database.Options{MaxRows: maxTableRows, MaxBytes: maxTableBytes, Timeout: tableTimeout})
	if err != nil {
		return nil, err
	}
	if len(statement.Params()) > 0 {
		return nil, bilingual.Error("a catalog's statement takes no parameters",
			"カタログの SQL にパラメータは使えません")
	}
	return func(ctx context.Context) ([]string, [][]string, error) {
		found, err := statement.Run(ctx, nil)
		if err != nil {
			return nil, nil, err
		}
		if found.Cut != database.Whole {
			return nil, nil, fmt.Errorf("the statement returns more than %d rows or %d MiB", maxTableRows, maxTableBytes>>20)
		}
		rows := make([][]string, len(found.Rows))
		for i, values := range found.Rows {
			rows[i] = make([]string, len(values))
			for j, value := range values {
				if value.Kind == database.Bytes {
					return nil, nil, fmt.Errorf("column %q holds bytes that are not text; leave it out, or cast it", found.Columns[j])
				}
				rows[i][j] = value.Text
			}
		}
		return found.Columns, rows, nil
	}, nil
}
