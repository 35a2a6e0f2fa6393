package database

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // sets the library up
	lib "modernc.org/sqlite/lib"
)

const (
	maxPreparedStatements = 64 // each length of a list makes another
	lockPoll              = 5 * time.Millisecond
	pointerSize           = 8
)

var errUnfinishedWrite = errors.New("a crash left a write unfinished, and the file cannot be written to undo it")

// A sqliteConn calls SQLite's own interface. The database/sql driver would
// rewrite the text of DATE columns, and cannot stop a query after its first row.
type sqliteConn struct {
	tls      *libc.TLS
	db       uintptr
	prepared map[string]uintptr

	file     fs.FileInfo
	fileSeen time.Time
}

func openSQLiteConn(ctx context.Context, path string, writable bool) (*sqliteConn, error) {
	c := &sqliteConn{tls: libc.NewTLS(), prepared: map[string]uintptr{}}
	// Readers are many, and the system's cache serves them all: each keeps 256 KiB.
	flags, setting := int32(lib.SQLITE_OPEN_READONLY), "PRAGMA cache_size = -256"
	if writable {
		flags, setting = lib.SQLITE_OPEN_READWRITE, "PRAGMA foreign_keys = ON"
	}
	var code int32
	c.db, code = c.create(path, func(name, out uintptr) int32 {
		return lib.Xsqlite3_open_v2(c.tls, name, out, flags|lib.SQLITE_OPEN_NOMUTEX, 0)
	})
	err := c.failure(ctx, code)
	if err == nil {
		// ATTACH and VACUUM INTO would reach other files.
		lib.Xsqlite3_limit(c.tls, c.db, lib.SQLITE_LIMIT_ATTACHED, 0)
		err = c.exec(ctx, setting)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *sqliteConn) close() {
	c.forgetStatements()
	lib.Xsqlite3_close_v2(c.tls, c.db)
	c.tls.Close()
}

func (c *sqliteConn) forgetStatements() {
	for _, stmt := range c.prepared {
		lib.Xsqlite3_finalize(c.tls, stmt)
	}
	clear(c.prepared)
}

// withText calls use with a C copy of text.
func (c *sqliteConn) withText(text string, use func(uintptr) int32) int32 {
	copied, err := libc.CString(text)
	if err != nil {
		return lib.SQLITE_NOMEM
	}
	defer libc.Xfree(c.tls, copied)
	return use(copied)
}

// create calls a function that makes a handle from a text.
func (c *sqliteConn) create(text string, construct func(text, out uintptr) int32) (uintptr, int32) {
	out := libc.Xcalloc(c.tls, 1, pointerSize)
	if out == 0 {
		return 0, lib.SQLITE_NOMEM
	}
	defer libc.Xfree(c.tls, out)
	code := c.withText(text, func(text uintptr) int32 { return construct(text, out) })
	return libc.AtomicLoadPUintptr(out), code
}

// interruptWhenDone stops whatever runs once ctx ends. SQLite forgets an
// interrupt that comes between two statements, so it is repeated until stop.
func (c *sqliteConn) interruptWhenDone(ctx context.Context) (stop func() (interrupted bool)) {
	stopped := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		tls := libc.NewTLS()
		defer tls.Close()
		for {
			lib.Xsqlite3_interrupt(tls, c.db)
			select {
			case <-stopped:
				return
			case <-time.After(lockPoll):
			}
		}
	})
	return func() bool {
		if cancel() {
			return false
		}
		stopped <- struct{}{}
		return true
	}
}

// awaitLock repeats try while another connection holds the lock that it needs.
// SQLite's own waiting cannot be interrupted.
func awaitLock(ctx context.Context, try func() int32) int32 {
	for {
		if code := try(); code != lib.SQLITE_BUSY || ctx.Err() != nil {
			return code
		}
		time.Sleep(lockPoll)
	}
}

func (c *sqliteConn) prepare(ctx context.Context, sql string) (uintptr, error) {
	stmt, ok := c.prepared[sql]
	if ok {
		return stmt, nil
	}
	if len(c.prepared) == maxPreparedStatements {
		c.forgetStatements()
	}
	code := awaitLock(ctx, func() (code int32) {
		stmt, code = c.create(sql, func(sql, out uintptr) int32 { return lib.Xsqlite3_prepare_v2(c.tls, c.db, sql, -1, out, 0) })
		return code
	})
	if code == lib.SQLITE_OK {
		c.prepared[sql] = stmt
	}
	return stmt, c.failure(ctx, code)
}

func (c *sqliteConn) prepareCall(ctx context.Context, call *call) (uintptr, []Value, error) {
	sql, values := call.expand(func(Value) string { return "?" }, "")
	stmt, err := c.prepare(ctx, sql)
	if err == nil && !call.options.Write && lib.Xsqlite3_stmt_readonly(c.tls, stmt) == 0 {
		err = failf(NotReadOnly, undeclaredWrite)
	}
	return stmt, values, err
}

func (c *sqliteConn) step(ctx context.Context, stmt uintptr) int32 {
	return awaitLock(ctx, func() int32 { return lib.Xsqlite3_step(c.tls, stmt) })
}

func (c *sqliteConn) exec(ctx context.Context, sql string) error {
	stmt, err := c.prepare(ctx, sql)
	if err != nil {
		return err
	}
	defer lib.Xsqlite3_reset(c.tls, stmt)
	return c.failure(ctx, c.step(ctx, stmt))
}

func (c *sqliteConn) run(ctx context.Context, call *call) error {
	stmt, values, err := c.prepareCall(ctx, call)
	if err != nil {
		return err
	}
	defer lib.Xsqlite3_reset(c.tls, stmt)
	for i, value := range values {
		if code := c.bind(stmt, int32(i+1), value); code != lib.SQLITE_OK {
			return c.failure(ctx, code)
		}
	}
	code := c.step(ctx, stmt)
	if err := c.stepFailure(ctx, stmt, code); err != nil {
		return err
	}
	// Only now are the columns known: a step notices that a table was altered.
	if err := call.setColumns(c.columnNames(stmt)); err != nil {
		return err
	}
	cell := func(column int) Value { return c.cell(stmt, int32(column)) }
	for code == lib.SQLITE_ROW && (call.addRow(cell) || call.options.Write) {
		code = c.step(ctx, stmt)
	}
	if code == lib.SQLITE_ROW && call.options.CountRest {
		c.countRest(ctx, stmt, call)
	}
	return c.stepFailure(ctx, stmt, code)
}

// countRest passes over any failure, since it is in rows that are not wanted.
func (c *sqliteConn) countRest(ctx context.Context, stmt uintptr, call *call) {
	ctx, cancel := context.WithTimeout(ctx, drainGrace)
	defer cancel()
	defer c.interruptWhenDone(ctx)() // SQLite forgets the interrupt once the statement is reset
	var code int32
	call.countRest(func() bool {
		code = c.step(ctx, stmt)
		return code == lib.SQLITE_ROW
	})
	if code == lib.SQLITE_DONE {
		call.Total = call.seen
	}
}

// stepFailure is failure for a statement at work. What a function or a trigger
// says may quote the data, and is left out. An expired statement never ran: its
// message tells what has changed in the schema.
func (c *sqliteConn) stepFailure(ctx context.Context, stmt uintptr, code int32) error {
	err := c.failure(ctx, code)
	switch {
	case code == lib.SQLITE_ERROR && lib.Xsqlite3_expired(c.tls, stmt) == 0:
		return failf(ReasonOf(err), "a function or MATCH in the statement refused a value, such as JSON that is malformed")
	case code == lib.SQLITE_CONSTRAINT && lib.Xsqlite3_extended_errcode(c.tls, c.db) == lib.SQLITE_CONSTRAINT_TRIGGER:
		return failf(ReasonOf(err), "a trigger refused the change")
	}
	return err
}

func (c *sqliteConn) bind(stmt uintptr, at int32, v Value) int32 {
	switch v.Kind {
	case Null:
		return lib.Xsqlite3_bind_null(c.tls, stmt, at)
	case Boolean:
		return lib.Xsqlite3_bind_int(c.tls, stmt, at, libc.Bool32(v.Text == "true"))
	case Integer, Decimal:
		if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
			return lib.Xsqlite3_bind_int64(c.tls, stmt, at, n)
		}
		// SQLite has no decimals. One that a float would round stays text.
		f, _ := strconv.ParseFloat(v.Text, 64)
		if strings.Trim(strconv.FormatFloat(f, 'f', -1, 64), "0.") == strings.Trim(v.Text, "0.") {
			return lib.Xsqlite3_bind_double(c.tls, stmt, at, f)
		}
	}
	return c.withText(v.Text, func(text uintptr) int32 {
		return lib.Xsqlite3_bind_text(c.tls, stmt, at, text, int32(len(v.Text)), lib.SQLITE_TRANSIENT)
	})
}

func (c *sqliteConn) columnNames(stmt uintptr) []string {
	names := make([]string, lib.Xsqlite3_column_count(c.tls, stmt))
	for i := range names {
		names[i] = libc.GoString(lib.Xsqlite3_column_name(c.tls, stmt, int32(i)))
	}
	return names
}

func (c *sqliteConn) cell(stmt uintptr, column int32) Value {
	declared := func(names ...string) bool {
		return slices.Contains(names, strings.ToUpper(libc.GoString(lib.Xsqlite3_column_decltype(c.tls, stmt, column))))
	}
	content := func(start uintptr) string {
		return string(libc.GoBytes(start, int(lib.Xsqlite3_column_bytes(c.tls, stmt, column))))
	}
	switch lib.Xsqlite3_column_type(c.tls, stmt, column) {
	case lib.SQLITE_INTEGER:
		n := lib.Xsqlite3_column_int64(c.tls, stmt, column)
		if (n == 0 || n == 1) && declared("BOOLEAN", "BOOL") {
			return Value{Boolean, strconv.FormatBool(n == 1)}
		}
		return Value{Integer, strconv.FormatInt(n, 10)}
	case lib.SQLITE_FLOAT:
		return floatValue(lib.Xsqlite3_column_double(c.tls, stmt, column), 64)
	case lib.SQLITE_BLOB:
		return Value{Bytes, content(lib.Xsqlite3_column_blob(c.tls, stmt, column))}
	case lib.SQLITE_TEXT:
		text := content(lib.Xsqlite3_column_text(c.tls, stmt, column))
		if declared("JSON", "JSONB") {
			return jsonValue(text)
		}
		return textValue(text)
	}
	return Value{}
}

// changes counts the rows changed by the last write itself, and by all writes
// with their triggers.
func (c *sqliteConn) changes() (last, total int64) {
	return lib.Xsqlite3_changes64(c.tls, c.db), lib.Xsqlite3_total_changes64(c.tls, c.db)
}

func (c *sqliteConn) inTransaction() bool { return lib.Xsqlite3_get_autocommit(c.tls, c.db) == 0 }

// failure returns the error for a result code, or nil for success.
func (c *sqliteConn) failure(ctx context.Context, code int32) error {
	reason := Unavailable
	switch code {
	case lib.SQLITE_OK, lib.SQLITE_ROW, lib.SQLITE_DONE:
		return nil
	case lib.SQLITE_READONLY:
		if lib.Xsqlite3_extended_errcode(c.tls, c.db) == lib.SQLITE_READONLY_ROLLBACK {
			return &Error{Unavailable, errUnfinishedWrite}
		}
	case lib.SQLITE_ERROR:
		reason = Faulty
	case lib.SQLITE_CONSTRAINT:
		reason = Constraint
	case lib.SQLITE_MISMATCH, lib.SQLITE_TOOBIG:
		reason = BadValue
	}
	if ctx.Err() != nil {
		reason = TimedOut
	}
	return &Error{reason, errors.New(libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db)))}
}
