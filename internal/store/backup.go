package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// ErrNotEmpty means that a restore would replace requests.
var ErrNotEmpty = errors.New("the store already holds requests")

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

// Restore fills the store from a backup, which either engine and any earlier
// version may have written. It changes everything or nothing. Unless replace is
// set, it returns ErrNotEmpty rather than drop a request.
func (s *Store) Restore(ctx context.Context, by Actor, path string, replace bool) error {
	if err := os.MkdirAll(s.opts.Dir, 0o700); err != nil {
		return err
	}
	return s.withScratch(s.opts.Dir, func(scratch *Store) error {
		if err := scratch.load(ctx, path); err != nil {
			return err
		}
		return s.Transact(ctx, func(ctx context.Context) error {
			held, err := s.hasRecords(ctx)
			if err != nil {
				return err
			}
			if held && !replace {
				return ErrNotEmpty
			}
			if err := s.carryOver(ctx, scratch); err != nil {
				return err
			}
			if err := s.replaceWith(ctx, scratch, scratch); err != nil {
				return err
			}
			return s.Audit(ctx, by, "restore", "")
		})
	})
}

// carryOver writes into a backup what restoring it must not undo.
func (s *Store) carryOver(ctx context.Context, backup *Store) error {
	return backup.Transact(ctx, func(ctx context.Context) error {
		for _, part := range s.parts() {
			if err := part.CarryOver(ctx, s, backup); err != nil {
				return err
			}
		}
		return s.RepeatIn(ctx, backup, []string{"key revoke"}, func(r AuditRecord) error {
			// A later key may have taken the name.
			_, err := backup.Exec(ctx, `DELETE FROM api_keys WHERE name = $1 AND created_at <= $2`, r.Subject, r.Time.UnixMicro())
			return err
		})
	})
}

// withScratch lends a new SQLite store in a private folder inside dir.
func (s *Store) withScratch(dir string, use func(*Store) error) error {
	dir, err := os.MkdirTemp(dir, ".madoguchi-copy-")
	if err != nil {
		return err
	}
	scratch := New(Options{Dir: dir, Log: s.opts.Log, Now: s.opts.Now})
	return errors.Join(use(scratch), scratch.Close(), os.RemoveAll(dir))
}

// load makes an unopened store a copy of a backup, so that the backup itself is
// never migrated.
func (s *Store) load(ctx context.Context, path string) error {
	if info, err := os.Stat(path + "-wal"); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s is a store in use, and part of it is in %[1]s-wal; make a file with `madoguchi backup`", path)
	}
	if err := copyFile(s.file(storeFile), path); err != nil {
		return err
	}
	db, err := s.connectSQLite()
	if err != nil {
		return err
	}
	var verdict string
	err = db.reader.QueryRowContext(ctx, `PRAGMA integrity_check`).Scan(&verdict)
	if err != nil || verdict != "ok" || db.version(ctx) == 0 {
		err = fmt.Errorf("%s is not a madoguchi backup, or is damaged or cut short; nothing was changed", path)
	}
	return errors.Join(err, db.close())
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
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
		AND name NOT GLOB 'river_*' AND name NOT GLOB 'goose_*' AND name NOT GLOB 'sqlite_*'`, nil, Column[string])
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
	jobs, err := Collect(ctx, source, `SELECT queue, args ->> 'ref', scheduled_at, max_attempts FROM river_job
		WHERE finalized_at IS NULL ORDER BY id`, nil, func(j *Job) []any { return []any{&j.Kind, &j.Ref, &j.At, &j.MaxAttempts} })
	if err != nil {
		return err
	}
	if _, err := s.Exec(ctx, `DELETE FROM river_job`); err != nil {
		return err
	}
	for _, job := range jobs {
		if err := s.Enqueue(ctx, job); err != nil {
			return err
		}
	}
	return nil
}
