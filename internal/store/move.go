package store

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// ErrInUse means that another process has the SQLite store open.
var ErrInUse = errors.New("the SQLite store is in use")

// LeftBehind reports whether this store is PostgreSQL while its folder still
// holds a SQLite one.
func (s *Store) LeftBehind() bool {
	return s.opts.URL != "" && s.hasFile(storeFile)
}

// MoveIn copies the SQLite store that was left behind into this one, all or
// nothing, and then gives its file another name, which it returns. It returns
// ErrNotEmpty rather than replace data, and ErrInUse rather than miss a write.
func (s *Store) MoveIn(ctx context.Context, by Actor) (keptAs string, err error) {
	if err := s.withLeftBehind(func(old *Store) error { return old.Ping(ctx) }); err != nil {
		return "", err
	}
	// The last process to close a SQLite file removes its log.
	if _, err := os.Stat(s.file(storeFile + "-wal")); err == nil {
		return "", ErrInUse
	}
	err = s.withLeftBehind(func(old *Store) error {
		return s.Transact(ctx, func(ctx context.Context) error {
			if err := s.needEmpty(ctx, old); err != nil {
				return err
			}
			if err := s.replaceWith(ctx, old, old); err != nil {
				return err
			}
			return s.Audit(ctx, by, "store move", "")
		})
	})
	if err != nil {
		return "", err
	}
	keptAs = s.file(s.Now().Format("store-moved-20060102-150405.db"))
	if err := os.Rename(s.file(storeFile), keptAs); err != nil {
		return "", fmt.Errorf("everything was copied, but the old file keeps its name: %w", err)
	}
	return keptAs, s.forgetIdentity()
}

func (s *Store) withLeftBehind(use func(*Store) error) error {
	old := New(Options{Dir: s.opts.Dir, Log: s.opts.Log})
	return errors.Join(use(old), old.Close())
}

// needEmpty keeps writers out of this PostgreSQL store until the transaction
// ends, and checks that it holds only what any running server writes.
func (s *Store) needEmpty(ctx context.Context, local *Store) error {
	tables, err := local.tables(ctx)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if _, err := s.Exec(ctx, `LOCK TABLE `+quoteName(table)+` IN EXCLUSIVE MODE`); err != nil {
			return err
		}
	}
	// What a person does leaves a record in one of these.
	var used bool
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM audit) OR EXISTS (SELECT 1 FROM api_keys)
		OR EXISTS (SELECT 1 FROM jobs) OR EXISTS (SELECT 1 FROM used_tokens)`, nil, &used)
	if err == nil && !used {
		used, err = s.hasRecords(ctx)
	}
	if used {
		return ErrNotEmpty
	}
	return err
}
