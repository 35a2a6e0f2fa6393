package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrNotEmpty means that a restore would replace requests.
var ErrNotEmpty = errors.New("the store already holds requests")

// Restore fills the store from a backup, which either engine and any earlier
// version may have written. It changes everything or nothing. Unless replace is
// set, it returns ErrNotEmpty rather than drop a request.
//
// If the SQLite file is lost or damaged, what is left of it is kept under another
// name, and s is closed.
func (s *Store) Restore(ctx context.Context, by Actor, path string, replace bool) error {
	if err := os.MkdirAll(s.opts.Dir, 0o700); err != nil {
		return err
	}
	return s.withScratch(s.opts.Dir, func(backup *Store) error {
		if err := backup.load(ctx, path); err != nil {
			return err
		}
		if !s.isBroken(ctx) {
			return s.restoreFrom(ctx, by, backup, replace)
		}
		_ = s.Close() // it may well fail on such a file
		if err := s.setAside(); err != nil {
			return err
		}
		fresh := New(s.opts)
		return errors.Join(fresh.restoreFrom(ctx, by, backup, replace), fresh.Close())
	})
}

// isBroken reports whether the SQLite file is lost or damaged.
func (s *Store) isBroken(ctx context.Context) bool {
	if s.opts.URL != "" || !s.Exists() {
		return false
	}
	verdict := "ok"
	err := s.Ping(ctx)
	if err == nil {
		err = s.Scan(ctx, `PRAGMA quick_check`, nil, &verdict)
	}
	return errors.Is(err, ErrLost) || damaged(err) || verdict != "ok"
}

func (s *Store) restoreFrom(ctx context.Context, by Actor, backup *Store, replace bool) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		held, err := s.hasRecords(ctx)
		if err != nil {
			return err
		}
		if held && !replace {
			return ErrNotEmpty
		}
		if err := s.carryOver(ctx, backup); err != nil {
			return err
		}
		if err := s.replaceWith(ctx, backup, backup); err != nil {
			return err
		}
		return s.Audit(ctx, by, "restore", "")
	})
}

// carryOver writes into a backup what restoring it must not undo.
func (s *Store) carryOver(ctx context.Context, backup *Store) error {
	return backup.Transact(ctx, func(ctx context.Context) error {
		for _, part := range s.opts.Parts {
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

// load makes an unopened store a copy of a backup, so that the backup itself is
// never migrated.
func (s *Store) load(ctx context.Context, path string) error {
	if info, err := os.Stat(path + "-wal"); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s is a store in use, and part of it is in %[1]s-wal; make a file with `madoguchi backup`", path)
	}
	if err := copyFile(s.file(storeFile), path); err != nil {
		return err
	}
	db, err := s.connectSQLite(ctx)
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
