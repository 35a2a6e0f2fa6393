package database

import (
	"testing"
)

func TestACutResultIsCountedOnlyWhereThatIsCheap(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.setUp("CREATE TABLE d (n integer)", "INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)")
		options := reading()
		options.MaxRows, options.CountRest = 2, true
		page, err := f.statement("SELECT n FROM d ORDER BY n", options).RunFrom(f.Context(), nil, 3)
		if err != nil || string(page.JSON()) != `[{"n":3},{"n":4}]` || page.Cut != CutByRows {
			f.Fatalf("got %+v, %v", page, err)
		}
		// A busy machine may run out of time, but must never give a wrong count.
		total := page.Total
		for tries := 0; total == 0 && tries < 20; tries++ {
			total = f.run("SELECT n FROM d", options).Total
		}
		if total != 10 {
			f.Errorf("counted %d", total)
		}
		if many := f.run("SELECT a.n FROM d a, d b, d c, d e, d f", options); many.Total != 0 || len(many.Rows) != 2 {
			f.Errorf("of 100,000 rows, got %+v", many)
		}
		f.wantRows(`[{"n":1}]`, "SELECT n FROM d WHERE n = 1")
	})
}

func TestCountingGivesUpOnASlowStatement(t *testing.T) {
	f, options := open(t, sqliteURL(t)), reading()
	options.MaxRows, options.CountRest = 2, true
	const endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM c) SELECT n FROM c WHERE n < 5"
	if got := f.run(endless, options); got.Total != 0 || len(got.Rows) != 2 {
		t.Errorf("got %+v", got)
	}
	f.wantRows(`[{"n":1}]`, "SELECT 1 AS n")
}
