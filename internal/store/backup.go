package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// scratchPrefix starts the name of a folder in which a copy is being made.
const scratchPrefix = ".madoguchi-copy-"

// Backup writes the store, as it was at one moment, to a new SQLite file. Other
// processes may go on writing meanwhile.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already; give another name", path)
	}
	return s.withScratch(filepath.Dir(path), func(scratch *Store) error {
		if err := scratch.replaceWith(ctx, s, scratch); err != nil {
			return err
		}
		// Closing would do this too, but would not say if the disk were full.
		if err := errors.Join(scratch.EmptyLog(ctx), scratch.Close()); err != nil {
			return err
		}
		return os.Rename(scratch.file(storeFile), path)
	})
}

// withScratch lends a new SQLite store in a private folder inside dir.
func (s *Store) withScratch(dir string, use func(*Store) error) error {
	dir, err := os.MkdirTemp(dir, scratchPrefix)
	if err != nil {
		return err
	}
	scratch := New(Options{Dir: dir, Log: s.opts.Log, Now: s.opts.Now})
	return errors.Join(use(scratch), scratch.Close(), os.RemoveAll(dir))
}

// replaceWith replaces all that s holds with a snapshot of source. The tables are
// those of local, whichever of the two is on SQLite.
func (s *Store) replaceWith(ctx context.Context, source, local *Store) error {
	tables, err := local.tables(ctx)
	if err != nil {
		return err
	}
	db, err := source.open(ctx)
	if err != nil {
		return err
	}
	snapshot, err := db.reader.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return source.failure(err)
	}
	defer snapshot.Rollback() //nolint:errcheck // it wrote nothing
	return s.Transact(context.WithValue(ctx, transactionKey{source}, snapshot), func(ctx context.Context) error {
		for _, table := range tables {
			if err := s.copyTable(ctx, snapshot, table); err != nil {
				return fmt.Errorf("copying %s: %w", table, err)
			}
		}
		return s.copyJobs(ctx, source)
	})
}

// tables names the tables of a SQLite store that hold our own data.
func (s *Store) tables(ctx context.Context) ([]string, error) {
	return Collect(ctx, s, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'schema_version'
		AND name NOT GLOB '`+riverTables+`' AND name NOT GLOB 'goose_*' AND name NOT GLOB 'sqlite_*'`, nil, Column[string])
}

func (s *Store) copyTable(ctx context.Context, source *sql.Tx, table string) error {
	if _, err := s.Exec(ctx, `DELETE FROM `+quoteName(table)); err != nil {
		return err
	}
	rows, err := source.QueryContext(ctx, `SELECT * FROM `+quoteName(table))
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, pointers, marks := make([]any, len(names)), make([]any, len(names)), make([]string, len(names))
	for i := range names {
		names[i], pointers[i], marks[i] = quoteName(names[i]), &values[i], fmt.Sprintf("$%d", i+1)
	}
	insert := fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, quoteName(table), strings.Join(names, ", "), strings.Join(marks, ", "))
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		if _, err := s.Exec(ctx, insert, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// copyJobs queues the unfinished jobs afresh, since River's own rows differ
// between the engines.
func (s *Store) copyJobs(ctx context.Context, source *Store) error {
	jobs, err := source.unfinishedJobs(ctx)
	if err != nil {
		return err
	}
	if err := s.deleteAllJobs(ctx); err != nil {
		return err
	}
	for _, job := range jobs {
		if err := s.Enqueue(ctx, job); err != nil {
			return err
		}
	}
	return nil
}
