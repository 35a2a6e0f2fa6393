package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

// settleTimeout is the time given to recording an outcome, which is owed even
// when the call has used up its own.
const settleTimeout = 10 * time.Second

// Once implements madoguchi.Ledger.
func (s *Store) Once(ctx context.Context, use madoguchi.Use, act func(context.Context) ([]byte, error)) (ran bool, err error) {
	if !use.Transactional {
		return s.onceOutside(ctx, use, act)
	}
	err = s.Transact(ctx, func(ctx context.Context) (err error) {
		if ran, err = s.Claim(ctx, use); !ran {
			return err
		}
		record, err := act(ctx)
		if err != nil {
			return err
		}
		return s.settle(ctx, use, record)
	})
	return ran, err
}

// onceOutside is for a call that writes elsewhere. Its claim is durable first, so
// that after a crash it is known to have begun.
func (s *Store) onceOutside(ctx context.Context, use madoguchi.Use, act func(context.Context) ([]byte, error)) (bool, error) {
	var claimed bool
	err := s.Transact(ctx, func(ctx context.Context) (err error) {
		if claimed, err = s.Claim(ctx, use); !claimed {
			return err
		}
		return s.Audit(ctx, ActorOf(ctx), use.Tool, "")
	})
	if err != nil || !claimed {
		return false, err
	}
	record, failure := act(ctx)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	if failure == nil {
		return true, s.settle(ctx, use, record)
	}
	return true, errors.Join(failure, s.Transact(ctx, func(ctx context.Context) error {
		if _, err := s.Exec(ctx, `DELETE FROM used_tokens WHERE id = $1`, use.Key); err != nil {
			return err
		}
		return s.Audit(ctx, ActorOf(ctx), use.Tool+" failed", "")
	}))
}

// Claim marks a key as used until it expires, and reports whether it was unused. It
// waits for a transaction that has claimed the same key to end.
func (s *Store) Claim(ctx context.Context, use madoguchi.Use) (bool, error) {
	added, err := s.Exec(ctx, `INSERT INTO used_tokens (id, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
		use.Key, use.Expires.UnixMicro())
	return added == 1 && err == nil, err
}

func (s *Store) settle(ctx context.Context, use madoguchi.Use, record []byte) error {
	_, err := s.Exec(ctx, `UPDATE used_tokens SET record = $1 WHERE id = $2`, record, use.Key)
	return err
}

// Recall implements madoguchi.Ledger.
func (s *Store) Recall(ctx context.Context, key string) (record []byte, claimed bool, err error) {
	err = s.Scan(ctx, `SELECT record FROM used_tokens WHERE id = $1`, Args{key}, &record)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, false, nil
	}
	return record, err == nil, err
}
