package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// postgresSettings last for one transaction, so they also hold behind a pooler.
const postgresSettings = `SELECT set_config('statement_timeout', $1, true), set_config('DateStyle', 'ISO', true),
	set_config('IntervalStyle', 'iso_8601', true), set_config('bytea_output', 'hex', true),
	set_config('extra_float_digits', '1', true), set_config('standard_conforming_strings', 'on', true)`

// postgresChanges counts the rows that the connection has lately changed, by
// whatever means.
const postgresChanges = `SELECT coalesce(sum(n_tup_ins + n_tup_upd + n_tup_del), 0) FROM pg_stat_xact_user_tables`

// SQLSTATEs.
const (
	postgresForbidden = "42501"
	postgresUntyped   = "42P18"
)

type postgresEngine struct {
	pool func() (*pgxpool.Pool, error)
	// untyped holds a placeholder for each text whose type the server cannot infer.
	untyped sync.Map
}

func openPostgres(address string) (*postgresEngine, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Opaque != "" || parsed.Fragment != "" {
		return nil, malformedURL()
	}
	return &postgresEngine{pool: sync.OnceValues(func() (*pgxpool.Pool, error) {
		config, err := pgxpool.ParseConfig(address)
		if err != nil {
			return nil, fmt.Errorf("the URL's options cannot be used: %w", errors.Unwrap(err))
		}
		if !parsed.Query().Has("pool_max_conns") {
			config.MaxConns = maxConnections
		}
		if config.ConnConfig.ConnectTimeout == 0 {
			config.ConnConfig.ConnectTimeout = connectTimeout
		}
		config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"
		return pgxpool.NewWithConfig(context.Background(), config)
	})}, nil
}

func (e *postgresEngine) close() {
	if pool, err := e.pool(); err == nil {
		pool.Close()
	}
}

// use runs work on a connection, and repeats work when that is sure to help and
// nothing was written: the connection had died, or a parameter needs a type.
func (e *postgresEngine) use(ctx context.Context, c *call, work func(*pgx.Conn, postgresQuery) error) error {
	pool, err := e.pool()
	if err != nil {
		return &Error{Unavailable, err}
	}
	for reconnected := false; ; {
		conn, err := pool.Acquire(ctx)
		if err != nil {
			return &Error{Unavailable, err}
		}
		q := e.query(c)
		err = work(conn.Conn(), q)
		dead := conn.Conn().IsClosed()
		if !dead && conn.Conn().PgConn().TxStatus() != 'I' {
			_ = conn.Conn().PgConn().Exec(ctx, "ROLLBACK").Close() // failing that, the pool closes it
		}
		conn.Release()
		if err == nil {
			return nil
		}
		if e.learnType(c, q, err) {
			continue
		}
		if err = postgresError(ctx, c, err); !dead || reconnected || ReasonOf(err) != Unavailable {
			return err
		}
		reconnected = true
		pool.Reset()
	}
}

func (e *postgresEngine) read(ctx context.Context, c *call) error {
	return e.use(ctx, c, func(conn *pgx.Conn, q postgresQuery) error {
		ctx, drop := context.WithCancel(ctx)
		defer drop()
		batch := postgresBegin(c, "BEGIN READ ONLY")
		batch.ExecParams(q.sql, q.values, q.types, nil, nil)
		batch.ExecParams("ROLLBACK", nil, nil, nil, nil)
		results := conn.PgConn().ExecBatch(ctx, batch)
		for range 2 { // BEGIN and the settings
			if results.NextResult() {
				_, _ = results.ResultReader().Close() // results.Close has the same error
			}
		}
		if !results.NextResult() {
			return results.Close()
		}
		unfit := collectPostgres(conn, results.ResultReader(), c)
		if unfit == nil && c.Cut == Whole {
			return results.Close()
		}
		defer time.AfterFunc(drainGrace, drop).Stop()
		counted := unfit == nil && c.countRest(results.ResultReader().NextRow)
		if results.Close() == nil && counted { // any error is in rows that are not wanted
			c.Total = c.seen
		}
		return unfit
	})
}

func (e *postgresEngine) write(ctx context.Context, c *call) error {
	return e.use(ctx, c, func(conn *pgx.Conn, q postgresQuery) error {
		if err := conn.PgConn().ExecBatch(ctx, postgresBegin(c, "BEGIN")).Close(); err != nil {
			return err
		}
		before, err := hiddenChanges(ctx, conn, c)
		if err != nil {
			return err
		}
		rows := conn.PgConn().ExecParams(ctx, q.sql, q.values, q.types, nil, nil)
		unfit := collectPostgres(conn, rows, c)
		tag, err := rows.Close()
		if err := cmp.Or(err, unfit); err != nil {
			return err
		}
		after, err := hiddenChanges(ctx, conn, c)
		if err != nil {
			return err
		}
		affected := after - before
		if !tag.Select() {
			affected = max(affected, tag.RowsAffected())
		}
		if err := c.setAffected(affected); err != nil {
			return err
		}
		return commitPostgres(ctx, conn, c)
	})
}

// hiddenChanges serves WITH, SELECT and CALL, whose reply does not count the
// rows that they change.
func hiddenChanges(ctx context.Context, conn *pgx.Conn, c *call) (rows int64, err error) {
	if !c.IsPlainWrite() {
		err = conn.QueryRow(ctx, postgresChanges, pgx.QueryExecModeExec).Scan(&rows)
	}
	return rows, err
}

func commitPostgres(ctx context.Context, conn *pgx.Conn, c *call) error {
	ctx, cancel := finishing(ctx)
	defer cancel()
	err := conn.PgConn().Exec(ctx, "COMMIT").Close()
	if err != nil && conn.IsClosed() {
		return &Error{OutcomeUnknown, postgresError(ctx, c, err)}
	}
	return err
}

func (e *postgresEngine) prepare(ctx context.Context, c *call) error {
	return e.use(ctx, c, func(conn *pgx.Conn, q postgresQuery) error {
		description, err := conn.PgConn().Prepare(ctx, "", q.sql, q.types)
		if err != nil {
			return err
		}
		return c.setColumns(fieldNames(description.Fields))
	})
}

func postgresBegin(c *call, begin string) *pgconn.Batch {
	batch := &pgconn.Batch{}
	batch.ExecParams(begin, nil, nil, nil, nil)
	batch.ExecParams(postgresSettings, [][]byte{strconv.AppendInt(nil, c.timeout.Milliseconds(), 10)}, nil, nil, nil)
	return batch
}

func collectPostgres(conn *pgx.Conn, rows *pgconn.ResultReader, c *call) error {
	fields := rows.FieldDescriptions()
	if err := c.setColumns(fieldNames(fields)); err != nil {
		return err
	}
	cell := func(column int) Value {
		return postgresValue(conn.TypeMap(), fields[column].DataTypeOID, rows.Values()[column])
	}
	for more := true; more; {
		more = rows.NextRow() && c.addRow(cell)
	}
	return nil
}

func fieldNames(fields []pgconn.FieldDescription) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

type placeholder struct {
	statement *Statement
	number    int
}

// learnType notes the parameter that err says has no type, as in
// concat(:word, '%'), and reports whether q lacked it.
func (e *postgresEngine) learnType(c *call, q postgresQuery, err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || refusal.Code != postgresUntyped {
		return false
	}
	// The message may be in any language, but names the parameter as $1.
	_, rest, _ := strings.Cut(refusal.Message, "$")
	var number int
	if _, err := fmt.Sscanf(rest, "%d", &number); err != nil || number < 1 || number > len(q.types) {
		return false
	}
	e.untyped.Store(placeholder{c.Statement, number}, true)
	return q.types[number-1] == inferredType
}

func postgresError(ctx context.Context, c *call, err error) error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return connectionError(ctx, err)
	}
	code := "SQLSTATE " + refusal.Code
	switch {
	case refusal.Code == postgresForbidden && !c.onlyPrepared: // rights are not checked in preparing
		return failf(Faulty, "the database's user lacks a right that the statement needs (%s)", code)
	case refusal.TableName != "" && refusal.Where == "": // a function's RAISE can put anything there
		code += ", at " + strings.TrimSpace(refusal.TableName+" "+cmp.Or(refusal.ConstraintName, refusal.ColumnName))
	}
	return c.refusal(stateReason(refusal.Code), code, refusal)
}
