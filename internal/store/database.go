package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrations embed.FS

// schemaVersion names the tables that this program expects. Raise it by one with
// every new migration, ours or River's, and never lower it. A store at this version
// is not migrated, and one above it is refused.
const schemaVersion = 22

// A database is an open engine, with all that differs between the two.
type database struct {
	writer, reader *sql.DB
	dialect        goose.Dialect
	river          riverdriver.Driver[*sql.Tx]
	client         lazy[*river.Client[*sql.Tx]] // runs no jobs

	// group shares commits among concurrent transactions. It is nil where the
	// engine does that itself.
	group *commitGroup
	// lockSQL holds the name $1 until the transaction ends. It is empty where
	// transactions never overlap.
	lockSQL string
	// prepare excludes other migrating processes until release is called.
	prepare func(ctx context.Context) (release func() error, err error)
	// establish runs after migrating. It is nil where there is nothing more to do.
	establish func(ctx context.Context) error
}

func (db *database) close() error {
	return errors.Join(db.reader.Close(), db.writer.Close())
}

// migrate brings the tables up to date. When they are, it costs one query.
// With onlyCheck, it only refuses a store that is too new.
func (db *database) migrate(ctx context.Context, onlyCheck bool) (err error) {
	if have := db.version(ctx); have >= schemaVersion || onlyCheck {
		return checkVersion(have)
	}

	release, err := db.prepare(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	if have := db.version(ctx); have >= schemaVersion { // another process came first
		return checkVersion(have)
	}
	if err := db.runMigrations(ctx); err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	_, err = db.writer.ExecContext(ctx, `UPDATE schema_version SET version = $1`, schemaVersion)
	return err
}

func checkVersion(have int) error {
	if have > schemaVersion {
		return fmt.Errorf("it was written by a newer madoguchi (schema %d, this one knows %d); upgrade this one", have, schemaVersion)
	}
	return nil
}

func lacksTable(err error) bool {
	return postgresCode(err) == noTable || sqliteCode(err) != 0 && strings.Contains(err.Error(), "no such table")
}

// version is zero for a database that is new or cannot be read. Migrating the
// latter reports the cause.
func (db *database) version(ctx context.Context) int {
	var version int
	if err := db.reader.QueryRowContext(ctx, `SELECT version FROM schema_version`).Scan(&version); err != nil {
		return 0
	}
	return version
}

func (db *database) runMigrations(ctx context.Context) error {
	migrator, err := rivermigrate.New(db.river, &rivermigrate.Config{Logger: quiet()})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	dir, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.dialect, db.writer, dir,
		goose.WithDisableGlobalRegistry(true), goose.WithAllowOutofOrder(true))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
