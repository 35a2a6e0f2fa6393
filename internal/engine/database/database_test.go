package database

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const countOpen = "SELECT count(*) AS n FROM orders WHERE status = 'open'"

func TestDatabaseRefusesWritesInReads(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.withOrders()
		writes := []string{"DELETE FROM orders", "/* SELECT */ DELETE FROM orders RETURNING id", "DROP TABLE orders", "CREATE TABLE other (n integer)"}
		switch f.db.dialect {
		case postgres:
			f.setUp("CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM orders; SELECT 1'")
			writes = append(writes, "SELECT wipe()", "WITH d AS (DELETE FROM orders RETURNING id) SELECT * FROM d")
		case mysql:
			f.setUp("CREATE SEQUENCE numbers")
			writes = append(writes, "SELECT NEXTVAL(numbers)", "TRUNCATE orders")
		case sqlite:
			writes = append(writes, "PRAGMA user_version = 3", "VACUUM INTO '"+filepath.Join(f.TempDir(), "copy")+"'")
		}
		for _, sql := range writes {
			_ = f.wantFailure(NotReadOnly, sql, reading())
		}
		f.wantRows(`[{"n":2}]`, countOpen)
	})
}

func TestWrites(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.withOrders()
		_ = f.wantFailure(TooManyRows, "UPDATE orders SET status = 'gone'", writing(2))
		oneRow := writing(2)
		oneRow.MaxRows = 1
		_ = f.wantFailure(TooManyRows, "DELETE FROM orders RETURNING id", oneRow)
		err := f.wantFailure(Constraint, "INSERT INTO orders (id, status) VALUES (77, 'open'), (:id, 'open'), (:id, 'open')", writing(9), one(Integer, "4321"))
		if strings.Contains(err.Error(), "4321") {
			f.Errorf("the error quotes the argument: %v", err)
		}
		f.wantRows(`[{"n":2}]`, countOpen)

		for id, want := range map[string]int64{"1": 1, "99": 0} {
			if got := f.run("UPDATE orders SET status = 'open' WHERE id = :id", writing(1), one(Integer, id)).Affected; got != want {
				f.Errorf("order %s: affected %d rows, want %d", id, got, want)
			}
		}
		result := f.run("INSERT INTO orders (id, status) VALUES (4, 'open') RETURNING id", writing(1))
		if result.Affected != 1 || string(result.JSON()) != `[{"id":4}]` {
			f.Errorf("got %+v", result)
		}
		f.wantRows(`[{"n":3}]`, countOpen)
		if _, err := f.db.Statement("TRUNCATE orders", writing(1)); err == nil {
			f.Error("a write that cannot be capped was accepted")
		}
	})
}

func TestCapCountsRowsThatPostgresDoesNotReport(t *testing.T) {
	f := open(t, testenv.Postgres(t)).withOrders()
	const sql = "WITH d AS (DELETE FROM orders RETURNING id) SELECT count(*) FROM d"
	_ = f.wantFailure(TooManyRows, sql, writing(2))
	if got := f.run(sql, writing(3)).Affected; got != 3 {
		t.Errorf("affected %d rows, want 3", got)
	}
}

func TestTablesThatCannotRollBack(t *testing.T) {
	f := open(t, testenv.MariaDB(t))
	f.setUp("CREATE TABLE t (n integer) ENGINE=MyISAM")
	_ = f.wantFailure(Faulty, "INSERT INTO `t` VALUES (1), (2)", writing(1))
	f.wantRows(`[]`, "SELECT * FROM t")

	f.withOrders().setUp("CREATE TRIGGER copy AFTER DELETE ON orders FOR EACH ROW INSERT INTO t VALUES (OLD.id)")
	_ = f.wantFailure(OutcomeUnknown, "DELETE FROM orders", writing(1))
}

// endless returns rows 1, 2, 3… that meet a condition, for longer than any test.
func (f fixture) endless(condition string) string {
	if f.db.dialect == mysql {
		return "SELECT seq AS n FROM seq_1_to_99999999999 WHERE " + strings.ReplaceAll(condition, "n", "seq + 0")
	}
	return "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c WHERE " + condition
}

func TestLimits(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.withOrders()
		want := func(sql string, change func(*Options), rows string, cut Cut) {
			f.Helper()
			options := reading()
			change(&options)
			if got := f.run(sql, options); string(got.JSON()) != rows || got.Cut != cut {
				f.Errorf("%s: got %s, cut %d", sql, got.JSON(), got.Cut)
			}
		}
		const ids = "SELECT id FROM orders ORDER BY id"
		want(ids, func(o *Options) { o.MaxRows = 3 }, `[{"id":1},{"id":2},{"id":3}]`, Whole)
		want(ids, func(o *Options) { o.MaxRows = 2 }, `[{"id":1},{"id":2}]`, CutByRows)
		want(ids, func(o *Options) { o.MaxBytes = 28 }, `[{"id":1},{"id":2},{"id":3}]`, Whole)
		want(ids, func(o *Options) { o.MaxBytes = 27 }, `[{"id":1},{"id":2}]`, CutBySize)
		want(f.endless("n > 0"), func(o *Options) { o.MaxRows = 2 }, `[{"n":1},{"n":2}]`, CutByRows)
		want(f.endless("n > 0")+" LIMIT 99999999999", func(o *Options) { o.MaxRows = 1 }, `[{"n":1}]`, CutByRows)
		want("SELECT * FROM orders WHERE id = 1", func(o *Options) { o.Columns = []string{"status", "id"} }, `[{"status":"open","id":1}]`, Whole)

		brief := reading()
		brief.Timeout = 100 * time.Millisecond
		_ = f.wantFailure(TimedOut, f.endless("n < 2"), brief)
		misspelt := reading()
		misspelt.Columns = []string{"state"}
		_ = f.wantFailure(Faulty, ids, misspelt)
		_ = f.wantFailure(Faulty, "SELECT id, status AS id FROM orders", reading())
		f.wantRows(`[{"n":2}]`, countOpen)
	})
}

func TestAStatementHasNineTenthsOfItsCallsTime(t *testing.T) {
	for locked, inTime := range map[time.Duration]bool{26900 * time.Millisecond: true, 27100 * time.Millisecond: false} {
		synctest.Test(t, func(t *testing.T) {
			f := open(t, sqliteURL(t)).withOrders()
			var other sync.WaitGroup
			defer other.Wait()
			other.Go(func() {
				_ = f.db.engine.(*sqliteEngine).writer.use(t.Context(), func(conn *sqliteConn) error {
					defer time.Sleep(locked)
					return conn.exec(t.Context(), "BEGIN EXCLUSIVE")
				})
			})
			synctest.Wait()
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			if _, err := f.statement(countOpen, reading()).Run(ctx, nil); (err == nil) != inTime || err != nil && ReasonOf(err) != TimedOut {
				t.Errorf("locked for %v: %v", locked, err)
			}
		})
	}
}

func TestCheckRunsNothing(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.withOrders().wantRows(`[{"n":2}]`, countOpen)
		args := []Arg{{Kind: Text}, {Kind: Integer, List: true}}
		if err := f.statement("DELETE FROM orders WHERE :s IS NULL OR id IN (:ids)", writing(9)).Check(f.Context(), args); err != nil {
			f.Error(err)
		}
		if err := f.statement("SELECT nope FROM orders", reading()).Check(f.Context(), nil); err == nil || !strings.Contains(err.Error(), "nope") {
			f.Errorf("got %v, want the unknown column", err)
		}
		f.wantRows(`[{"n":2}]`, countOpen)
	})
}

func TestConcurrentReadsAndWrites(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.withOrders()
		insert, count := f.statement("INSERT INTO orders (id, status) VALUES (:id, 'open')", writing(1)), f.statement(countOpen, reading())
		var group sync.WaitGroup
		for i := range 24 {
			group.Go(func() {
				if _, err := insert.Run(f.Context(), []Arg{one(Integer, strconv.Itoa(10+i))}); err != nil {
					f.Error(err)
				}
				if _, err := count.Run(f.Context(), nil); err != nil {
					f.Error(err)
				}
			})
		}
		group.Wait()
		f.wantRows(`[{"n":26}]`, countOpen)
	})
}

func TestRecoversAfterTheServerRestarts(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *testenv.DatabaseServer{"postgres": testenv.OwnPostgres, "mariadb": testenv.OwnMariaDB} {
		t.Run(name, func(t *testing.T) {
			server := start(t)
			f := open(t, server.NewDatabase(t)).withOrders()
			server.Stop()
			_ = f.wantFailure(Unavailable, countOpen, reading())
			_ = f.wantFailure(Unavailable, "DELETE FROM orders", writing(9))
			server.Start(t)
			f.wantRows(`[{"n":2}]`, countOpen)
			server.Stop()
			server.Start(t)
			f.run("DELETE FROM orders WHERE id = 1", writing(1))
		})
	}
}

func TestSQLiteFollowsItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.db")
	f := open(t, "sqlite:"+path)
	_ = f.wantFailure(Unavailable, "DELETE FROM orders", writing(1))
	for range 2 {
		upload := sqliteURL(t)
		_ = open(t, upload).withOrders().db.Close()
		if err := os.Rename(strings.TrimPrefix(upload, "sqlite:"), path); err != nil {
			t.Skipf("an open file cannot be replaced here: %v", err)
		}
		if got := f.run("DELETE FROM orders", writing(3)).Affected; got != 3 {
			t.Errorf("deleted %d rows of the new file, want 3", got)
		}
	}
}

func TestSQLiteIsReadAfterAWriterCrashed(t *testing.T) {
	url, crashed := sqliteURL(t), t.TempDir()
	dir, name := filepath.Split(strings.TrimPrefix(url, "sqlite:"))
	err := open(t, url).withOrders().db.engine.(*sqliteEngine).writer.use(t.Context(), func(conn *sqliteConn) error {
		// More than the cache holds, so that the file changes before any commit.
		return errors.Join(conn.exec(t.Context(), "BEGIN"), conn.exec(t.Context(), "UPDATE orders SET status = zeroblob(2000000)"),
			os.CopyFS(crashed, os.DirFS(dir)))
	})
	if err != nil {
		t.Fatal(err)
	}
	open(t, "sqlite:"+filepath.Join(crashed, name)).wantRows(`[{"n":2}]`, countOpen)
}

func TestTables(t *testing.T) {
	eachDatabase(t, func(f fixture) {
		f.setUp("CREATE TABLE " + f.db.Quote("注文 `\"") + " (day date, id bigint PRIMARY KEY)")
		got, err := f.db.Tables(f.Context())
		want := []Table{{"注文 `\"", []Column{{"day", "date", false}, {"id", "bigint", true}}}}
		if err != nil || !reflect.DeepEqual(got, want) {
			f.Errorf("got %v, %v", got, err)
		}
	})
}

func TestBadURLsAreNotQuoted(t *testing.T) {
	for _, url := range []string{"oracle://u:secret@h/d", "postgres://u:secret#@h/d", "mysql://u:secret/x@h/d", "mysql://u:secret@tcp(h:1)/d", "u:secret@h", "sqlite:"} {
		if _, err := Open(url, ""); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}
