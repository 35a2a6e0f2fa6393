package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
)

type transactionKey struct{ store *Store }

// transaction returns the transaction that ctx is inside, or nil.
func (s *Store) transaction(ctx context.Context) *sql.Tx {
	tx, _ := ctx.Value(transactionKey{s}).(*sql.Tx)
	return tx
}

// Transact runs work in a transaction, and returns nil only once that is
// durable. Whatever uses the context given to work joins the transaction, and
// so does a nested Transact. Other writers wait meanwhile, so work must not use
// the network.
func (s *Store) Transact(ctx context.Context, work func(ctx context.Context) error) error {
	if s.transaction(ctx) != nil {
		return work(ctx)
	}
	if s.opts.ReadOnly {
		return s.failure(errors.New("it is open for reading only"))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	// A caller that leaves does not end it: a commit cut short has no known outcome,
	// and an interrupt makes SQLite roll back the whole group. A deadline does end
	// the wait for a server that has gone silent.
	deadline, limited := ctx.Deadline()
	ctx = context.WithoutCancel(ctx)
	if limited && db.group == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	var workErr error
	run := func(tx *sql.Tx) error {
		workErr = work(context.WithValue(ctx, transactionKey{s}, tx))
		return workErr
	}
	if db.group != nil {
		err = db.group.commit(ctx, run)
	} else {
		err = commitAlone(ctx, db.writer, run)
	}
	if workErr != nil {
		return workErr
	}
	return s.failure(err)
}

// Lock makes other transactions that lock the same name wait for this one.
// Take it before reading what decides a write.
func (s *Store) Lock(ctx context.Context, name string) error {
	db, err := s.open(ctx)
	if err != nil || db.lockSQL == "" {
		return err
	}
	_, err = s.Exec(ctx, db.lockSQL, name)
	return err
}

func commitAlone(ctx context.Context, db *sql.DB, run func(*sql.Tx) error) error {
	// Whatever the server's default, what is read after a lock must be the latest.
	tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after Commit
	if err := run(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// maxBatch bounds how long a transaction waits for those behind it, and how
// long other processes are kept out.
const maxBatch = 64

// A commitGroup lets transactions that are waiting for SQLite's one writer share
// a sync to disk. Each runs in a savepoint of its own, the last one commits, and
// none returns before that. A lone transaction waits for nothing.
type commitGroup struct {
	db      *sql.DB
	inPlace func(context.Context) error // asked before each batch
	waiting atomic.Int32
	mu      sync.Mutex
	open    *batch
}

type batch struct {
	tx   *sql.Tx
	size int
	err  error
	done chan struct{}
}

func (g *commitGroup) commit(ctx context.Context, run func(*sql.Tx) error) error {
	b := g.join(ctx, run)
	<-b.done
	return b.err
}

func (g *commitGroup) join(ctx context.Context, run func(*sql.Tx) error) *batch {
	g.waiting.Add(1)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.waiting.Add(-1)

	if g.open == nil {
		g.open = &batch{done: make(chan struct{})}
		if g.open.err = g.inPlace(ctx); g.open.err == nil {
			g.open.tx, g.open.err = g.db.BeginTx(ctx, nil)
		}
	}
	b := g.open
	defer func() { // also when run panics, or the others would wait for ever
		if b.size++; b.err != nil || b.size == maxBatch || g.waiting.Load() == 0 {
			b.finish()
			g.open = nil
		}
	}()
	if b.err == nil {
		b.add(ctx, run)
	}
	return b
}

func (b *batch) add(ctx context.Context, run func(*sql.Tx) error) {
	if _, b.err = b.tx.ExecContext(ctx, `SAVEPOINT member`); b.err != nil {
		return
	}
	failure := errors.New("a transaction panicked")
	defer func() {
		// If SQLite has dropped the whole transaction, as a full disk can make it,
		// the savepoint is gone too, and its absence fails every member.
		if failure != nil {
			_, b.err = b.tx.ExecContext(ctx, `ROLLBACK TO member`)
		}
		if b.err == nil {
			_, b.err = b.tx.ExecContext(ctx, `RELEASE member`)
		} else if cause, ok := errors.AsType[*Error](failure); ok {
			b.err = cause
		}
	}()
	failure = run(b.tx)
}

func (b *batch) finish() {
	switch {
	case b.err == nil:
		b.err = b.tx.Commit()
	case b.tx != nil:
		_ = b.tx.Rollback() // fails if SQLite has done it already
	}
	close(b.done)
}
