package store

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"os"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

// Counters are written on every CGI request and are worth no sync to disk. On
// SQLite they have a file of their own, which is never synced: a power cut may
// damage that file, and then it is started afresh, but never the requests'.
const countersTable = `IF NOT EXISTS limits (name TEXT PRIMARY KEY, ends_at BIGINT NOT NULL, hits BIGINT NOT NULL)`

func (s *Store) openCounters(ctx context.Context) (*sql.DB, error) {
	return s.counters.get(func() (*sql.DB, error) {
		if s.opts.URL != "" {
			if _, err := s.open(ctx); err != nil {
				return nil, err
			}
			return openPostgres(s.opts.URL, 4)
		}
		db, err := s.openCountersFile(ctx)
		if damaged(err) && os.Remove(s.file(countersFile)) == nil {
			return s.openCountersFile(ctx)
		}
		return db, err
	})
}

func (s *Store) openCountersFile(ctx context.Context) (*sql.DB, error) {
	db, err := openSQLite(s.file(countersFile), "&_pragma=synchronous(off)&_pragma=journal_mode(persist)", 1)
	if err != nil {
		return nil, err
	}
	if _, err := db.ExecContext(ctx, `CREATE TABLE `+countersTable); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Allow implements madoguchi.Limiter, for every process that shares the store.
func (s *Store) Allow(ctx context.Context, key string, rate madoguchi.Rate) (wait time.Duration, err error) {
	now := s.Now()
	w, err := s.count(ctx, key, rate, 1, now)
	if err != nil || w.hits <= rate.Calls {
		return 0, err
	}
	return w.ends.Sub(now), nil
}

// Wait returns what Allow would, but counts nothing and makes no store.
func (s *Store) Wait(ctx context.Context, key string, rate madoguchi.Rate) (time.Duration, error) {
	if _, err := os.Stat(s.file(countersFile)); s.opts.URL == "" && errors.Is(err, os.ErrNotExist) {
		return 0, nil
	}
	db, err := s.openCounters(ctx)
	if err != nil {
		return 0, s.failure(err)
	}
	var ends time.Time
	err = db.QueryRowContext(ctx, `SELECT max(ends_at) FROM limits WHERE name = $1 AND hits >= $2`,
		key, rate.Calls).Scan(Micros(&ends))
	return max(0, ends.Sub(s.Now())), s.failure(err)
}

// A window is a caller's stretch of time, with the calls counted in it.
type window struct {
	ends time.Time
	hits int
}

// count adds calls to the window that is open under key, or opens one.
func (s *Store) count(ctx context.Context, key string, rate madoguchi.Rate, calls int, now time.Time) (w window, err error) {
	db, err := s.openCounters(ctx)
	if err != nil {
		return w, s.failure(err)
	}
	err = db.QueryRowContext(ctx, `INSERT INTO limits (name, ends_at, hits) VALUES ($1, $2, $4) ON CONFLICT (name) DO UPDATE SET
			hits    = CASE WHEN limits.ends_at <= $3 THEN 0 ELSE limits.hits END + excluded.hits,
			ends_at = CASE WHEN limits.ends_at <= $3 THEN excluded.ends_at ELSE limits.ends_at END
		RETURNING hits, ends_at`, key, now.Add(rate.Per).UnixMicro(), now.UnixMicro(), calls).Scan(&w.hits, Micros(&w.ends))
	if damaged(err) {
		err = errors.Join(err, os.Truncate(s.file(countersFile), 0)) // for the next process
	}
	if err != nil {
		return w, s.failure(err)
	}
	// Finished windows are deleted now and then. A failure leaves them for next time.
	if w.hits == calls && rand.N(16) == 0 {
		_, _ = db.ExecContext(ctx, `DELETE FROM limits WHERE ends_at <= $1`, now.UnixMicro())
	}
	return w, nil
}
