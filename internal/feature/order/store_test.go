package order

import (
	"context"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

func TestAQuotationOutlivesARestoreButNotItsYear(t *testing.T) {
	storetest.OnBothEngines(t, func(db *storetest.Database) {
		ctx, live, backup := db.Context(), db.Open(), storetest.SQLite(db.T).Open()
		issued := quotation{Number: "Q-10ABC-DEF23", Form: "order", Issued: live.Now(), ValidUntil: date.Today(live.Now()) + 30}
		issued.Quote.Total = new(int64(11809))
		db.OK(issued.insert(ctx, live))

		found, err := findQuotations(ctx, live, "ｌｏabc def")
		if db.OK(err); len(found) != 1 || *found[0].Quote.Total != 11809 || found[0].ValidUntil != issued.ValidUntil {
			db.Errorf("got %+v", found)
		}
		if count, err := countQuotations(ctx, live, "order", live.Now().Add(-time.Hour)); count != 1 || err != nil {
			db.Errorf("counted %d, %v", count, err)
		}
		for range 2 {
			db.OK(backup.Transact(ctx, func(ctx context.Context) error { return StorePart{}.CarryOver(ctx, live, backup) }))
		}
		db.WantRows(backup, "quotations", 1)

		for _, step := range []struct{ days, left int }{{390, 1}, {10, 0}} {
			db.Pass(time.Duration(step.days) * 24 * time.Hour)
			db.OK(StorePart{}.Clean(ctx, live))
			db.WantRows(live, "quotations", step.left)
		}
	})
}
