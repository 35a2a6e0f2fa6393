package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	driver "github.com/go-sql-driver/mysql"
)

const mysqlIncompleteRollback = 1196

type mysqlEngine struct{ pool *sql.DB }

func openMySQL(address string) (*mysqlEngine, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Opaque != "" || parsed.Fragment != "" {
		return nil, malformedURL()
	}
	options := parsed.Query()
	network, place := "tcp", net.JoinHostPort(cmp.Or(parsed.Hostname(), "localhost"), cmp.Or(parsed.Port(), "3306"))
	if options.Has("socket") {
		network, place = "unix", options.Get("socket")
		options.Del("socket")
	} else if !options.Has("tls") {
		options.Set("tls", "preferred")
	}
	if !options.Has("charset") && !options.Has("collation") {
		options.Set("charset", "utf8mb4") // a server may be set to ignore what the handshake asks for
	}
	config, err := driver.ParseDSN(network + "(" + place + ")/?" + options.Encode())
	if err != nil {
		return nil, fmt.Errorf("the URL's options cannot be used: %w", err)
	}
	config.User, config.DBName = parsed.User.Username(), strings.TrimPrefix(parsed.Path, "/")
	config.Passwd, _ = parsed.User.Password()
	config.Timeout = cmp.Or(config.Timeout, connectTimeout)
	config.Logger = &driver.NopLogger{}
	config.ClientFoundRows = true // count matched rows, as the other databases do
	config.ParseTime, config.MultiStatements, config.InterpolateParams, config.AllowAllFiles = false, false, false, false
	allowOldCiphers(config)
	connector, err := driver.NewConnector(config)
	if err != nil {
		return nil, fmt.Errorf("the URL's options cannot be used: %w", err)
	}
	pool := sql.OpenDB(explainingConnector{connector})
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	pool.SetConnMaxIdleTime(time.Minute) // shared hosts allow few connections
	return &mysqlEngine{pool}, nil
}

func (e *mysqlEngine) close() { _ = e.pool.Close() }

// use runs work on a connection. The driver drops a dead one beforehand.
func (e *mysqlEngine) use(ctx context.Context, c *call, work func(*sql.Conn) error) error {
	conn, err := e.pool.Conn(ctx)
	if err != nil {
		return &Error{Unavailable, err}
	}
	defer conn.Close()
	if err := work(conn); err != nil {
		return mysqlError(ctx, c, err)
	}
	return nil
}

// beginMySQL sets the mode on the session: a statement such as DROP TABLE ends
// the transaction first, and would escape the mode of the transaction alone.
func beginMySQL(ctx context.Context, conn *sql.Conn, c *call) error {
	mode, limit := "READ ONLY", fmt.Sprint(c.rowsNeeded())
	if c.options.Write {
		// Unless it is strict, the server stores what it can of a value that does not fit.
		mode, limit = "READ WRITE", "DEFAULT, sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_TRANS_TABLES')"
	}
	// MariaDB runs the first comment and skips the second; MySQL does the opposite.
	limits := fmt.Sprintf("SET SESSION sql_select_limit = %s /*M!100101 , max_statement_time = %.3f */ /*!50708 , max_execution_time = %d */",
		limit, c.timeout.Seconds(), c.timeout.Milliseconds())
	for _, statement := range []string{limits, "SET SESSION TRANSACTION " + mode, "START TRANSACTION"} {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// withRollback runs work in a transaction that is then rolled back.
func (e *mysqlEngine) withRollback(ctx context.Context, c *call, work func(*sql.Conn) error) error {
	return e.use(ctx, c, func(conn *sql.Conn) error {
		if err := beginMySQL(ctx, conn, c); err != nil {
			return err
		}
		defer rollBackMySQL(ctx, conn)
		return work(conn)
	})
}

func (e *mysqlEngine) read(ctx context.Context, c *call) error {
	var reply mysqlReply
	complete := func(conn *sql.Conn) error {
		return cmp.Or(markJSON(ctx, conn, len(reply.types), c), addOffsets(ctx, conn, reply.types, c))
	}
	err := e.withRollback(ctx, c, func(conn *sql.Conn) (err error) {
		if reply, err = queryMySQL(ctx, conn, c); err != nil || reply.abandoned {
			return err
		}
		return complete(conn)
	})
	if err == nil && reply.abandoned {
		return e.withRollback(ctx, c, complete)
	}
	return err
}

func (e *mysqlEngine) write(ctx context.Context, c *call) error {
	return e.use(ctx, c, func(conn *sql.Conn) error {
		if err := needTransactions(ctx, conn, c); err != nil {
			return err
		}
		if err := beginMySQL(ctx, conn, c); err != nil {
			return err
		}
		// The server enforces the time limit, and the connection outlives it, to
		// learn whether the rollback was whole.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.timeout+time.Second)
		defer cancel()
		if err := changeMySQL(ctx, conn, c); err != nil {
			if !rollBackMySQL(ctx, conn) {
				return failf(OutcomeUnknown, "the write may not be rolled back, as in a MyISAM table: %w", mysqlError(ctx, c, err))
			}
			return err
		}
		ctx, cancel = finishing(ctx)
		defer cancel()
		if _, err := conn.ExecContext(ctx, "COMMIT"); err != nil {
			return &Error{OutcomeUnknown, mysqlError(ctx, c, err)}
		}
		return nil
	})
}

// needTransactions refuses a write to a table that could not be rolled back at
// the cap, such as the MyISAM tables of an old WordPress site.
func needTransactions(ctx context.Context, conn *sql.Conn, c *call) error {
	if !c.options.Write || len(c.head) == 0 {
		return nil
	}
	words := make([]any, len(c.head))
	for i, word := range c.head {
		words[i] = word
	}
	var table string
	err := conn.QueryRowContext(ctx, `SELECT t.table_name FROM information_schema.tables t JOIN information_schema.engines e USING (engine)
		WHERE t.table_schema = DATABASE() AND e.transactions <> 'YES' AND t.table_name IN (?`+strings.Repeat(", ?", len(words)-1)+")", words...).Scan(&table)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return cmp.Or(err, failf(Faulty, "table %[1]s has no transactions; convert it with ALTER TABLE %[1]s ENGINE=InnoDB", table))
}

// rollBackMySQL reports whether the server says that every change is undone.
func rollBackMySQL(ctx context.Context, conn *sql.Conn) bool {
	ctx, cancel := finishing(ctx)
	defer cancel()
	if _, err := conn.ExecContext(ctx, "ROLLBACK"); err != nil {
		return false
	}
	warnings, err := conn.QueryContext(ctx, "SHOW WARNINGS")
	if err != nil {
		return false
	}
	defer warnings.Close()
	for warnings.Next() {
		var level, message string
		var code int
		if warnings.Scan(&level, &code, &message) != nil || code == mysqlIncompleteRollback {
			return false
		}
	}
	return warnings.Err() == nil
}

type mysqlReply struct {
	types []*sql.ColumnType
	rows  int64
	// abandoned says that the connection was dropped, to be rid of rows past the limits.
	abandoned bool
}

func queryMySQL(ctx context.Context, conn *sql.Conn, c *call) (reply mysqlReply, err error) {
	text, args := mysqlQuery(c)
	// Always prepared: otherwise the server rounds floats for display.
	stmt, err := conn.PrepareContext(ctx, text)
	if err != nil {
		return reply, err
	}
	defer stmt.Close()
	ctx, drop := context.WithCancel(ctx)
	defer drop()
	rows, err := stmt.QueryContext(ctx, args...)
	if err != nil {
		return reply, err
	}
	defer rows.Close()
	if reply.types, err = rows.ColumnTypes(); err != nil {
		return reply, err
	}
	width := len(reply.types)
	names, cells, targets := make([]string, width), make([]any, width), make([]any, width)
	for i, column := range reply.types {
		names[i], targets[i] = column.Name(), &cells[i]
	}
	if err := c.setColumns(names); err != nil {
		return reply, err
	}
	cell := func(i int) Value { return mysqlValue(reply.types[i].DatabaseTypeName(), cells[i]) }
	for ; rows.Next(); reply.rows++ {
		if err := rows.Scan(targets...); err != nil {
			return reply, err
		}
		if !c.addRow(cell) && !c.options.Write { // a LIMIT of the statement's own overrides sql_select_limit
			grace := time.AfterFunc(drainGrace, drop)
			counted := c.countRest(rows.Next)
			for more := true; more; {
				more = rows.Next() // unlike Close, it heeds the context
			}
			if reply.abandoned = !grace.Stop() || rows.Err() != nil; counted && !reply.abandoned {
				c.Total = c.seen
			}
			return reply, nil
		}
	}
	return reply, rows.Err()
}

// changeMySQL runs a write, and holds it to its cap.
func changeMySQL(ctx context.Context, conn *sql.Conn, c *call) error {
	reply, err := queryMySQL(ctx, conn, c)
	if err == nil && len(reply.types) == 0 {
		err = conn.QueryRowContext(ctx, "SELECT ROW_COUNT()").Scan(&reply.rows)
	}
	if err != nil {
		return err
	}
	return cmp.Or(c.setAffected(reply.rows), addOffsets(ctx, conn, reply.types, c))
}

// prepare begins a transaction, since a session that a read has left read-only
// would refuse to prepare a write.
func (e *mysqlEngine) prepare(ctx context.Context, c *call) error {
	return e.withRollback(ctx, c, func(conn *sql.Conn) error {
		text, _ := mysqlQuery(c)
		stmt, err := conn.PrepareContext(ctx, text)
		if err != nil {
			return err
		}
		return cmp.Or(stmt.Close(), needTransactions(ctx, conn, c))
	})
}

func mysqlError(ctx context.Context, c *call, err error) error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	refusal, ok := errors.AsType[*driver.MySQLError](err)
	if !ok {
		return connectionError(ctx, err)
	}
	reason := stateReason(string(refusal.SQLState[:]))
	switch refusal.Number { // those whose SQLSTATE is a general one
	case 1205, 3024: // waited too long for a lock; ran too long
		reason = TimedOut
	case 1265, 1366, 1267, 1270, 1271, 3988: // not of the column's type; not in its character set
		reason = BadValue
	case 3819: // a CHECK
		reason = Constraint
	case 1364:
		return failf(Faulty, "the statement leaves out a column that has no default (error %d)", refusal.Number)
	}
	return c.refusal(reason, fmt.Sprintf("error %d, SQLSTATE %s", refusal.Number, refusal.SQLState), err)
}
