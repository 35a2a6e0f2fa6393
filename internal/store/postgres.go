package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

const postgresLock = `SELECT pg_advisory_xact_lock(hashtextextended('madoguchi ' || $1, 0))`

func (s *Store) connectPostgres(context.Context) (*database, error) {
	pool, err := openPostgres(s.opts.URL, 10)
	if err != nil {
		return nil, err
	}
	return &database{
		writer:  pool,
		reader:  pool,
		dialect: goose.DialectPostgres,
		river:   riverdatabasesql.New(pool),
		lockSQL: postgresLock,
		prepare: func(ctx context.Context) (func() error, error) {
			tx, err := pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
			if err != nil {
				return nil, err
			}
			if _, err := tx.ExecContext(ctx, postgresLock, "migrations"); err != nil {
				return nil, errors.Join(err, tx.Rollback())
			}
			if err := markAsOwn(ctx, pool); err != nil {
				return nil, errors.Join(err, tx.Rollback())
			}
			// Counters are not worth a write to the log.
			if _, err := pool.ExecContext(ctx, `CREATE UNLOGGED TABLE `+countersTable); err != nil {
				return nil, errors.Join(err, tx.Rollback())
			}
			return tx.Rollback, nil
		},
	}, nil
}

// ownMark is the first thing that is made, so that even half a store is known.
const ownMark = "madoguchi_store"

// markAsOwn refuses a schema in which another program has a table of the same name
// as one of ours. Migrating would alter it, and upkeep would delete its rows.
func markAsOwn(ctx context.Context, db *sql.DB) error {
	names, created := []string{"limits", riverJobTable, "goose_db_version"}, regexp.MustCompile(`CREATE TABLE (\w+)`)
	files, _ := fs.Glob(migrations, "migrations/*") // the pattern is sound
	for _, file := range files {
		text, _ := migrations.ReadFile(file) // and the file is embedded
		for _, match := range created.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	var taken sql.NullString
	err := db.QueryRowContext(ctx, `SELECT string_agg(tablename, ', ') FROM pg_tables
		WHERE schemaname = current_schema() AND tablename = ANY($1)
		AND to_regclass(quote_ident(current_schema()) || '.`+ownMark+`') IS NULL`, names).Scan(&taken)
	if err != nil {
		return err
	}
	if taken.Valid {
		return fmt.Errorf("the database has another program's tables (%s); give the store a database of its own, "+
			"or a schema, by adding ?search_path=SCHEMA to `store:`", taken.String)
	}
	_, err = db.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS `+ownMark+` ()`)
	return err
}

func openPostgres(url string, connections int) (*sql.DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		// The parser's own message may quote the password.
		return nil, errors.New("`store:` is not a valid URL; write postgres://USER:PASSWORD@HOST/DATABASE")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 5*time.Second)
	// pgx would name its prepared statements. A pooler in transaction mode hands one
	// server connection to many clients, and their names would clash.
	if !strings.Contains(url, "default_query_exec_mode") {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

// The SQLSTATE codes that are told apart.
const (
	noTable  = "42P01"
	noSchema = "3F000"
)

// postgresCode returns the SQLSTATE in err, or "".
func postgresCode(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}
