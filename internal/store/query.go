package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// The helpers here join the transaction in ctx, if there is one. Statements
// number their parameters: $1, $2.

// Args are the parameters of a statement.
type Args []any

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func (s *Store) querier(ctx context.Context) (querier, error) {
	if tx := s.transaction(ctx); tx != nil {
		return tx, nil
	}
	db, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return db.reader, nil
}

// Exec runs a statement that writes, and returns how many rows it changed.
func (s *Store) Exec(ctx context.Context, query string, params ...any) (changed int64, err error) {
	err = s.Transact(ctx, func(ctx context.Context) error {
		result, err := s.transaction(ctx).ExecContext(ctx, query, params...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return s.failure(err)
	})
	return changed, err
}

// Scan reads one row, or returns sql.ErrNoRows. A statement that also writes
// belongs inside Transact.
func (s *Store) Scan(ctx context.Context, query string, params Args, into ...any) error {
	q, err := s.querier(ctx)
	if err != nil {
		return err
	}
	return s.failure(q.QueryRowContext(ctx, query, params...).Scan(into...))
}

// Collect reads every row. columns says where a row's columns go in a T.
func Collect[T any](ctx context.Context, s *Store, query string, params Args, columns func(*T) []any) ([]T, error) {
	q, err := s.querier(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := q.QueryContext(ctx, query, params...)
	if err = s.failure(err); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var item T
		if err := rows.Scan(columns(&item)...); err != nil {
			return nil, s.failure(err)
		}
		all = append(all, item)
	}
	return all, s.failure(rows.Err())
}

// Column is Collect's columns for rows of one column.
func Column[T any](item *T) []any { return []any{item} }

// Micros scans a column of Unix microseconds. NULL leaves the zero time.
func Micros(into *time.Time) sql.Scanner { return micros{into} }

type micros struct{ into *time.Time }

func (m micros) Scan(value any) error {
	var n sql.NullInt64
	err := n.Scan(value)
	if n.Valid {
		*m.into = time.UnixMicro(n.Int64).UTC()
	}
	return err
}
