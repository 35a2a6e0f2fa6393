package database

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

type fixture struct {
	*testing.T
	db *DB
}

func eachDatabase(t *testing.T, test func(fixture)) {
	t.Run("sqlite", func(t *testing.T) { test(open(t, sqliteURL(t))) })
	t.Run("postgres", func(t *testing.T) { test(open(t, testenv.Postgres(t))) })
	t.Run("mariadb", func(t *testing.T) { test(open(t, testenv.MariaDB(t))) })
}

func sqliteURL(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "店 #1.db")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return "sqlite:" + path
}

func open(t *testing.T, url string) fixture {
	db, err := Open(url, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return fixture{t, db}
}

func reading() Options { return Options{MaxRows: 100, MaxBytes: 1 << 20, Timeout: time.Minute} }

func writing(maxAffected int) Options {
	options := reading()
	options.Write, options.MaxAffected = true, maxAffected
	return options
}

// setUp runs statements that a tool may not, such as CREATE TABLE.
func (f fixture) setUp(statements ...string) {
	f.Helper()
	for _, sql := range statements {
		s := &Statement{template: template{tail: sql}, db: f.db, options: writing(1 << 30)}
		if _, err := s.Run(f.Context(), nil); err != nil {
			f.Fatalf("%s: %v", sql, err)
		}
	}
}

func (f fixture) withOrders() fixture {
	f.Helper()
	f.setUp("CREATE TABLE orders (id integer PRIMARY KEY, status varchar(20) NOT NULL, total decimal(10,2), placed date, paid boolean)",
		`INSERT INTO orders VALUES (1, 'open', 10.5, '2026-01-02', true), (2, 'open', 20, '2026-02-03', false), (3, 'a"b,c', 30, NULL, NULL)`)
	return f
}

func (f fixture) statement(sql string, options Options) *Statement {
	f.Helper()
	s, err := f.db.Statement(sql, options)
	if err != nil {
		f.Fatalf("%s: %v", sql, err)
	}
	return s
}

func (f fixture) run(sql string, options Options, args ...Arg) *Result {
	f.Helper()
	result, err := f.statement(sql, options).Run(f.Context(), args)
	if err != nil {
		f.Fatalf("%s: %v", sql, err)
	}
	return result
}

func (f fixture) wantRows(want, sql string, args ...Arg) {
	f.Helper()
	if got := string(f.run(sql, reading(), args...).JSON()); got != want {
		f.Errorf("%s %v\n got %s\nwant %s", sql, args, got, want)
	}
}

func (f fixture) wantFailure(want Reason, sql string, options Options, args ...Arg) error {
	f.Helper()
	_, err := f.statement(sql, options).Run(f.Context(), args)
	if err == nil || ReasonOf(err) != want {
		f.Fatalf("%s: got reason %d (%v), want %d", sql, ReasonOf(err), err, want)
	}
	return err
}

func one(kind Kind, text string) Arg      { return Arg{Kind: kind, Texts: []string{text}} }
func list(kind Kind, texts ...string) Arg { return Arg{Kind: kind, List: true, Texts: texts} }
