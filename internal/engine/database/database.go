// Package database runs fixed SQL statements with named parameters on SQLite,
// PostgreSQL and MySQL or MariaDB, within limits, and returns exact values.
//
// [DB.Statement] splits the SQL at its :name parameters once, and each run binds
// the arguments, which never become part of the SQL. A read runs where the database
// itself refuses any change. A write runs in a transaction, which is rolled back if
// it fails or touches too many rows. Each kind of database is one engine, and
// reports a failure as an [Error] whose [Reason] is safe to show a caller.
package database

import (
	"context"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const (
	maxConnections = 8
	connectTimeout = 5 * time.Second
	// A commit or rollback is not cut short by the caller's leaving, which
	// would make the outcome unknown for no reason.
	finishTimeout = 30 * time.Second
	// Rows past a limit are skipped for this long; after that, dropping the
	// connection is the cheaper way to be rid of them.
	drainGrace = 100 * time.Millisecond
)

type dialect int

const (
	sqlite dialect = iota
	postgres
	mysql
)

// An engine is one kind of database. Its methods return *Error.
type engine interface {
	read(ctx context.Context, c *call) error
	write(ctx context.Context, c *call) error
	prepare(ctx context.Context, c *call) error
	close()
}

// DB is a database. It connects on first use, and again after a failure.
type DB struct {
	dialect dialect
	engine  engine
}

// Open reads a database's URL, and does not connect. A SQLite path is relative
// to dir. An error never quotes the URL, which may hold a password.
func Open(url, dir string) (*DB, error) {
	var (
		db  DB
		err error
	)
	switch scheme, rest, _ := strings.Cut(url, ":"); scheme {
	case "sqlite":
		db.dialect = sqlite
		db.engine, err = openSQLite(rest, dir)
	case "postgres", "postgresql":
		db.dialect = postgres
		db.engine, err = openPostgres(url)
	case "mysql", "mariadb":
		db.dialect = mysql
		db.engine, err = openMySQL(url)
	default:
		err = bilingual.Error("a database URL starts with sqlite:, postgres:// or mysql://",
			"データベースの URL は sqlite:、postgres://、mysql:// のどれかで始めてください")
	}
	if err != nil {
		return nil, err
	}
	return &db, nil
}

func malformedURL() error {
	return bilingual.Error("the URL is not of the form %s; in a password, write %s",
		"URL が %s の形ではありません。パスワードの記号は次のように書いてください: %s",
		"scheme://user:password@host:port/database", "# → %23, / → %2F, ? → %3F, % → %25")
}

// Close closes the connections, once the statements under way have ended.
func (db *DB) Close() error {
	db.engine.close()
	return nil
}

// Ping connects and reads the database's list of tables.
func (db *DB) Ping(ctx context.Context) error {
	_, err := db.tableColumns(ctx, 1)
	return err
}

func finishing(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), finishTimeout)
}
