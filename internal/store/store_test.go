package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

var owner = Actor{Name: "owner", Via: "test"}

// A site is one database. Each store opened on it stands for a process.
type site struct {
	*testing.T
	opts  Options
	ahead atomic.Int64 // how far its stores' clocks are ahead
}

func sqliteSite(t *testing.T) *site {
	return &site{T: t, opts: Options{Dir: filepath.Join(t.TempDir(), "state #1 状態"), Parts: []Part{records{}}}}
}

func postgresSite(t *testing.T) *site {
	return &site{T: t, opts: Options{Dir: t.TempDir(), URL: testenv.Postgres(t), Parts: []Part{records{}}}}
}

// onBothEngines runs a test on SQLite and on PostgreSQL.
func onBothEngines(t *testing.T, test func(t *site)) {
	t.Run("sqlite", func(t *testing.T) { test(sqliteSite(t)) })
	t.Run("postgres", func(t *testing.T) { test(postgresSite(t)) })
}

func (t *site) open() *Store {
	s := New(t.opts)
	s.opts.Now = func() time.Time { return time.Now().Add(time.Duration(t.ahead.Load())) }
	t.Cleanup(func() { t.ok(s.Close()) })
	return s
}

func (t *site) pass(d time.Duration) { t.ahead.Add(int64(d)) }

func (t *site) ok(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *site) wantRows(s *Store, from string, want int) {
	t.Helper()
	var got int
	t.ok(s.Scan(t.Context(), `SELECT count(*) FROM `+from, nil, &got))
	if got != want {
		t.Errorf("%s: %d rows, want %d", from, got, want)
	}
}

// atOnce runs n calls together, and fails the test if any fails.
func (t *site) atOnce(n int, call func(i int) error) {
	t.Helper()
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { errs[i] = call(i) })
	}
	wg.Wait()
	t.ok(errors.Join(errs...))
}

func (t *site) eventually(what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func TestNothingIsMadeUntilNeeded(t *testing.T) {
	site := sqliteSite(t)
	s := site.open()
	site.ok(s.Drain(t.Context()))
	if _, err := os.Stat(site.opts.Dir); s.Exists() || err == nil {
		t.Fatal("looking made a store")
	}

	site.ok(s.Ping(t.Context()))
	for _, name := range []string{"", storeFile, storeFile + "-wal"} {
		info, err := os.Stat(s.file(name))
		site.ok(err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%q has mode %v", name, info.Mode())
		}
	}
}

func TestManyProcessesMakeOneStoreAndOneKey(t *testing.T) {
	onBothEngines(t, func(t *site) {
		keys := make([][]byte, 8)
		t.atOnce(len(keys), func(i int) (err error) {
			keys[i], err = t.open().Key(t.Context(), "tokens")
			return err
		})
		for _, key := range keys {
			if len(key) != 32 || !bytes.Equal(key, keys[0]) {
				t.Fatalf("keys differ: %x, %x", key, keys[0])
			}
		}
		if other, _ := t.open().Key(t.Context(), "other"); bytes.Equal(other, keys[0]) {
			t.Error("two purposes share a key")
		}
	})
}

func TestOlderStoreIsMigratedAndNewerRefused(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		_, err := s.Exec(t.Context(), `UPDATE schema_version SET version = 1`)
		t.ok(err)
		t.ok(t.open().Ping(t.Context()))
		t.wantRows(s, `schema_version WHERE version > 1`, 1)

		_, err = s.Exec(t.Context(), `UPDATE schema_version SET version = 9999`)
		t.ok(err)
		if err := t.open().Ping(t.Context()); err == nil || !strings.Contains(err.Error(), "newer madoguchi") {
			t.Errorf("got %v", err)
		}
	})
}

func TestFailedTransactionsLeaveTheirNeighboursAlone(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, refused := t.open(), errors.New("refused")
		t.atOnce(150, func(i int) (err error) {
			defer func() { _ = recover() }()
			err = s.Transact(t.Context(), func(ctx context.Context) error {
				if err := s.SetSetting(ctx, fmt.Sprint("n", i), fmt.Sprint(i%3)); err != nil || i%3 == 0 {
					return err
				}
				if i%3 == 1 {
					panic("in a transaction")
				}
				return refused
			})
			if i%3 == 2 && errors.Is(err, refused) {
				return nil
			}
			return err
		})
		t.wantRows(s, `settings`, 50)
		t.wantRows(s, `settings WHERE value = '0'`, 50)
	})
}

func TestFullDiskGivesNoReceipt(t *testing.T) {
	site := sqliteSite(t)
	s := site.open()
	site.ok(s.Ping(t.Context()))
	_, err := s.main.value.writer.ExecContext(t.Context(), `PRAGMA max_page_count = 80`)
	site.ok(err)

	var receipts, refusals atomic.Int32
	site.atOnce(16, func(worker int) error {
		for i := range 20 {
			switch err := addRecord(t.Context(), s, fmt.Sprint(worker, "-", i, strings.Repeat("x", 200))); {
			case err == nil:
				receipts.Add(1)
			case strings.Contains(err.Error(), "free some space"):
				refusals.Add(1)
			default:
				return err
			}
		}
		return nil
	})
	if refusals.Load() == 0 {
		t.Fatal("the disk never filled")
	}
	for _, table := range []string{"requests", "audit", "river_job"} {
		site.wantRows(s, table, int(receipts.Load()))
	}

	_, err = s.main.value.writer.ExecContext(t.Context(), `PRAGMA max_page_count = 100000`)
	site.ok(err)
	site.record(s, "after space was freed")
}

func TestDeletedStoreGivesNoReceipt(t *testing.T) {
	site := sqliteSite(t)
	s := site.open()
	site.record(s, "taro")
	if os.RemoveAll(site.opts.Dir) != nil {
		t.Skip("this system does not let an open file be deleted")
	}
	if err := addRecord(t.Context(), s, "hana"); err == nil || !strings.Contains(err.Error(), "restart") {
		t.Errorf("got %v", err)
	}
}

func TestOpeningIsTriedAgain(t *testing.T) {
	site := sqliteSite(t)
	site.ok(os.WriteFile(site.opts.Dir, nil, 0o600))
	s := site.open()
	if err := s.Ping(t.Context()); err == nil || !strings.Contains(err.Error(), site.opts.Dir) {
		t.Fatalf("got %v", err)
	}
	site.ok(os.Remove(site.opts.Dir))
	site.ok(s.Ping(t.Context()))
}

func TestBadURLKeepsItsPassword(t *testing.T) {
	err := New(Options{URL: "postgres://shop:hunter2%zz@127.0.0.1:x/db"}).Ping(t.Context())
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAReadOnlyStoreIsLeftAsItIs(t *testing.T) {
	onBothEngines(t, func(t *site) {
		writer := t.open()
		t.opts.ReadOnly = true
		unmade := t.open()
		t.ok(unmade.Ping(t.Context()))
		if rows := t.records(unmade); rows != nil {
			t.Errorf("records of a store without tables: %v", rows)
		}
		if version := unmade.main.value.version(t.Context()); version != 0 {
			t.Errorf("it was migrated to %d", version)
		}

		t.ok(writer.SetSetting(t.Context(), "paused", "yes"))
		_, err := writer.Exec(t.Context(), `UPDATE schema_version SET version = 1`)
		t.ok(err)
		older := t.open()
		if paused, err := older.Setting(t.Context(), "paused"); paused != "yes" || err != nil {
			t.Errorf("paused: %v, %v", paused, err)
		}
		if older.SetSetting(t.Context(), "paused", "") == nil {
			t.Error("it took a write")
		}
		t.wantRows(writer, `schema_version WHERE version = 1`, 1)
	})
}

func TestAnotherProgramsTablesAreLeftAlone(t *testing.T) {
	site := postgresSite(t)
	db, err := openPostgres(site.opts.URL, 1)
	site.ok(err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE files (expires_at bigint); CREATE TABLE orders (); CREATE SCHEMA own`)
	site.ok(err)
	if err := site.open().Ping(t.Context()); err == nil || !strings.Contains(err.Error(), "another program's tables (files)") {
		t.Errorf("got %v", err)
	}
	site.opts.URL += "?search_path=own&default_transaction_isolation=serializable"
	site.atOnce(8, func(int) error { return addRecord(t.Context(), site.open(), "taro") })
	s := site.open()
	site.wantRows(s, "own.requests", 1)
	site.wantRows(s, "pg_tables WHERE schemaname = 'public'", 2)
}
