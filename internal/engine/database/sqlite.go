package database

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// sqliteEngine keeps readers apart from the writer: they open the file read-only.
type sqliteEngine struct {
	readers, writer sqlitePool
}

func openSQLite(path, dir string) (*sqliteEngine, error) {
	path = strings.TrimPrefix(path, "//")
	if path == "" || path == ":memory:" || strings.Contains(path, "?") {
		return nil, bilingual.Error("a SQLite URL names a file and takes no options, as in sqlite:shop.db",
			"SQLite の URL は sqlite:shop.db のようにファイル名だけを書いてください")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return &sqliteEngine{
		readers: sqlitePool{path: path, turns: make(chan struct{}, maxConnections)},
		writer:  sqlitePool{path: path, turns: make(chan struct{}, 1), writable: true},
	}, nil
}

func (e *sqliteEngine) read(ctx context.Context, c *call) error {
	run := func(conn *sqliteConn) error { return conn.run(ctx, c) }
	err := e.readers.use(ctx, run)
	if !errors.Is(err, errUnfinishedWrite) {
		return err
	}
	// Any read by a connection that may write undoes what a crash left half done.
	if err := e.writer.use(ctx, func(conn *sqliteConn) error { return conn.exec(ctx, "PRAGMA schema_version") }); err != nil {
		return err
	}
	return e.readers.use(ctx, run)
}

func (e *sqliteEngine) prepare(ctx context.Context, c *call) error {
	return e.readers.use(ctx, func(conn *sqliteConn) error {
		stmt, _, err := conn.prepareCall(ctx, c)
		if err != nil {
			return err
		}
		return c.setColumns(conn.columnNames(stmt))
	})
}

// write leaves a failed transaction open: the pool then closes the connection,
// which rolls it back.
func (e *sqliteEngine) write(ctx context.Context, c *call) error {
	return e.writer.use(ctx, func(conn *sqliteConn) error {
		if err := conn.exec(ctx, "BEGIN IMMEDIATE"); err != nil {
			return err
		}
		_, before := conn.changes()
		if err := conn.run(ctx, c); err != nil {
			return err
		}
		// A write through a view's triggers shows only in the total.
		affected, total := conn.changes()
		if affected == 0 || total == before {
			affected = total - before
		}
		if err := c.setAffected(affected); err != nil {
			return err
		}
		err := conn.exec(ctx, "COMMIT")
		if err != nil && !conn.inTransaction() {
			return &Error{OutcomeUnknown, err}
		}
		return err
	})
}

func (e *sqliteEngine) close() {
	e.readers.close()
	e.writer.close()
}

type sqlitePool struct {
	path     string
	writable bool
	turns    chan struct{}

	mu     sync.Mutex
	idle   []*sqliteConn
	closed bool
}

func (p *sqlitePool) use(ctx context.Context, work func(*sqliteConn) error) error {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return &Error{TimedOut, ctx.Err()}
	}
	conn, err := p.take(ctx)
	if err != nil {
		return err
	}
	stop := conn.interruptWhenDone(ctx)
	err = work(conn)
	interrupted := stop()

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || interrupted || conn.inTransaction() {
		conn.close()
	} else {
		p.idle = append(p.idle, conn)
	}
	return err
}

func (p *sqlitePool) take(ctx context.Context) (*sqliteConn, error) {
	var conn *sqliteConn
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		conn, p.idle = p.idle[last], p.idle[:last]
	}
	p.mu.Unlock()

	// An owner may upload a new file in place of the one that is open.
	if conn != nil && !p.writable && time.Since(conn.fileSeen) < time.Second {
		return conn, nil
	}
	file, err := os.Stat(p.path)
	if conn != nil && (err != nil || !os.SameFile(file, conn.file)) {
		conn.close()
		conn = nil
	}
	if err != nil {
		return nil, &Error{Unavailable, err}
	}
	if conn == nil {
		if conn, err = openSQLiteConn(ctx, p.path, p.writable); err != nil {
			return nil, err
		}
	}
	conn.file, conn.fileSeen = file, time.Now()
	return conn, nil
}

func (p *sqlitePool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.idle {
		conn.close()
	}
	p.idle, p.closed = nil, true
}
