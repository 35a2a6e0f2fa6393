// Package store keeps what must outlive a process. Its own data are used tokens,
// keys, sign-ins, background jobs, limit counters and the audit trail. One set of
// SQL serves SQLite, for one machine, and PostgreSQL, for several.
//
// A transaction travels in the context, so whatever is called with that context
// joins it. Jobs run on River, in any process that calls [Store.Work] or
// [Store.Drain]; such a process also cleans hourly and makes the daily backup.
// Nothing is opened or made until it is first needed, because every CGI request
// makes a new Store.
//
// A feature keeps its SQL in its own folder. It adds a numbered file to
// migrations, uses [Store.Transact], [Store.Exec], [Store.Scan] and [Collect], and
// gives the store a [Part]. Background work uses [Store.Handle] and [Store.Enqueue].
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

// defaultRetention is how long personal fields are kept once a request has
// reached the owner.
const defaultRetention = 180 * 24 * time.Hour

// Options say where a store is.
type Options struct {
	Dir       string           // the state folder, which holds the SQLite files
	URL       string           // a PostgreSQL URL, used instead of Dir when set
	Retention time.Duration    // zero means defaultRetention
	Log       *slog.Logger     // nil discards
	Parts     []Part           // of every feature, whether or not the config uses it
	Now       func() time.Time // nil means time.Now
	// Language is that of the remedies in errors.
	Language madoguchi.Language
	// ReadOnly leaves the database as it is, for the sake of servers of another
	// version. Nothing is migrated, and a table that is missing reads as empty.
	ReadOnly bool
	// ReadAnyway is for a command. If the state folder is full or cannot be written,
	// the store is still read, and stays unwritable until it is closed.
	ReadAnyway bool
}

// Key returns a comparable value. Options with equal keys give equivalent stores,
// since a program's Parts never change.
func (o Options) Key() any {
	type key struct {
		dir, url  string
		retention time.Duration
		readOnly  bool
		language  madoguchi.Language
	}
	return key{o.Dir, o.URL, o.Retention, o.ReadOnly, o.Language}
}

// A Store is safe for use by many goroutines and many processes at once.
type Store struct {
	opts Options

	main     lazy[*database]
	counters lazy[*sql.DB]
	keys     sync.Map // purpose → []byte
	handlers sync.Map // kind of job → Handler
	enqueued chan struct{}
	leases   leases
}

// New returns a store that has touched nothing yet: files and tables are made
// on first need, and a failure to open them is tried again on the next.
func New(opts Options) *Store {
	opts.Retention = cmp.Or(opts.Retention, defaultRetention)
	opts.Log = cmp.Or(opts.Log, quiet())
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Store{opts: opts, enqueued: make(chan struct{}, 1)}
}

// Now returns the time by the store's clock. Columns hold it as UnixMicro.
func (s *Store) Now() time.Time { return s.opts.Now() }

// Log returns the logger for background work.
func (s *Store) Log() *slog.Logger { return s.opts.Log }

// Retention returns how long personal fields are kept once a request has
// reached the owner.
func (s *Store) Retention() time.Duration { return s.opts.Retention }

// Exists reports whether there can be anything to read, without making a store.
func (s *Store) Exists() bool {
	if s.opts.URL != "" || s.main.ready.Load() {
		return true
	}
	return s.hasFile(storeFile) || s.hasFile(idFile) // a lost store must fail, not read as empty
}

func (s *Store) hasFile(name string) bool {
	_, err := os.Stat(s.file(name))
	return !errors.Is(err, os.ErrNotExist)
}

// Ping opens the store, making it if need be, and checks that it answers and that
// its file is still in place.
func (s *Store) Ping(ctx context.Context) error {
	db, err := s.open(ctx)
	if err == nil && db.group != nil {
		err = s.failure(db.group.inPlace(ctx))
	}
	if err != nil {
		return err
	}
	var version int
	err = s.Scan(ctx, `SELECT version FROM schema_version`, nil, &version)
	if s.opts.ReadOnly && errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// Close releases the connections. The store must not be used afterwards.
func (s *Store) Close() error {
	var err error
	if s.counters.ready.Load() {
		err = s.counters.value.Close()
	}
	if s.main.ready.Load() {
		err = errors.Join(err, s.main.value.close())
	}
	return err
}

func (s *Store) file(name string) string { return filepath.Join(s.opts.Dir, name) }

// open returns the database, brought up to date unless it is read-only.
func (s *Store) open(ctx context.Context) (*database, error) {
	return s.main.get(func() (*database, error) {
		// Another caller may be waiting for this, and half a migration helps nobody.
		ctx := context.WithoutCancel(ctx)
		db, err := s.connect(ctx)
		if s.opts.ReadAnyway && s.opts.URL == "" && (diskIsFull(err) || folderIsReadOnly(err)) {
			if frozen := s.connectFrozen(ctx, err); frozen != nil {
				return frozen, nil
			}
		}
		return db, s.failure(err)
	})
}

func (s *Store) connect(ctx context.Context) (*database, error) {
	connect := s.connectSQLite
	if s.opts.URL != "" {
		connect = s.connectPostgres
	}
	db, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	err = db.migrate(ctx, s.opts.ReadOnly)
	if err == nil && db.establish != nil && !s.opts.ReadOnly {
		err = db.establish(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

// An Error means that the database could not be read or written. Its text
// names the place, and holds no stored value and no password.
type Error struct {
	Place string
	Err   error

	language madoguchi.Language
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the store in %s: %v", e.Place, e.Err)
	if remedy := remedyFor(e.Err).In(e.language); remedy != "" {
		text += "; " + remedy
	}
	return text
}

func (e *Error) Unwrap() error { return e.Err }

// failure wraps an error that came from the database.
func (s *Store) failure(err error) error {
	if _, wrapped := errors.AsType[*Error](err); wrapped || err == nil || errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if s.opts.ReadOnly && lacksTable(err) {
		return sql.ErrNoRows
	}
	if s.opts.URL != "" {
		return &Error{Place: "PostgreSQL", Err: err, language: s.opts.Language}
	}
	return &Error{Place: s.opts.Dir, Err: err, language: s.opts.Language}
}

// lazy is like sync.OnceValues, but does not remember a failure.
type lazy[T any] struct {
	mu    sync.Mutex
	ready atomic.Bool
	value T
}

func (l *lazy[T]) get(create func() (T, error)) (T, error) {
	if l.ready.Load() {
		return l.value, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.ready.Load() {
		value, err := create()
		if err != nil {
			return value, err
		}
		l.value = value
		l.ready.Store(true)
	}
	return l.value, nil
}
