// Package storetest opens stores for the tests of features that keep data.
package storetest

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// A Database is one empty database. Each store opened on it stands for a process.
type Database struct {
	*testing.T
	Options store.Options
	ahead   atomic.Int64 // how far its stores' clocks are ahead
}

// SQLite returns a database in a temporary folder.
func SQLite(t *testing.T, parts ...store.Part) *Database {
	return &Database{T: t, Options: store.Options{Dir: t.TempDir(), Parts: parts}}
}

// Postgres returns a database on a test server, or skips the test.
func Postgres(t *testing.T, parts ...store.Part) *Database {
	return &Database{T: t, Options: store.Options{Dir: t.TempDir(), URL: testenv.Postgres(t), Parts: parts}}
}

// OnBothEngines runs a test on SQLite and on PostgreSQL.
func OnBothEngines(t *testing.T, test func(*Database), parts ...store.Part) {
	t.Run("sqlite", func(t *testing.T) { test(SQLite(t, parts...)) })
	t.Run("postgres", func(t *testing.T) { test(Postgres(t, parts...)) })
}

// Open returns a store that is closed when the test ends.
func (d *Database) Open() *store.Store {
	options := d.Options
	if options.Now == nil {
		options.Now = func() time.Time { return time.Now().Add(time.Duration(d.ahead.Load())) }
	}
	s := store.New(options)
	d.Cleanup(func() { d.OK(s.Close()) })
	return s
}

// Pass moves the clocks of the database's stores forward.
func (d *Database) Pass(by time.Duration) { d.ahead.Add(int64(by)) }

// OK ends the test if err is not nil.
func (d *Database) OK(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// WantRows checks a count. from is what follows FROM in a query.
func (d *Database) WantRows(s *store.Store, from string, want int) {
	d.Helper()
	var got int
	d.OK(s.Scan(d.Context(), `SELECT count(*) FROM `+from, nil, &got))
	if got != want {
		d.Errorf("%s: %d rows, want %d", from, got, want)
	}
}
