package activity

import (
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Bounds of what is kept about calls.
const (
	MaxMisses    = 1000
	MissLifetime = 30 * 24 * time.Hour // after the last time
	activityDays = 90
)

// Counts say how calls ended.
type Counts struct {
	Calls   int64 `json:"calls,omitzero"`
	Misses  int64 `json:"misses,omitzero"`
	Errors  int64 `json:"errors,omitzero"`
	Limited int64 `json:"limited,omitzero"`
}

// A Miss is a search that found nothing.
type Miss struct {
	Catalog string    `json:"catalog"`
	Query   string    `json:"query"`
	Hits    int64     `json:"hits"`
	Last    time.Time `json:"last"`
}

// A Tally is some of one day's activity.
type Tally struct {
	Day date.Date `json:"day"`
	Counts
	Queries     []Miss   `json:"queries,omitempty"`
	LimitedTags []uint16 `json:"limited_tags,omitempty"` // one for each caller that was limited
}

// Add adds tallies to those stored, all or none.
func (r *Recorder) Add(ctx context.Context, tallies []Tally) error {
	return r.store.Transact(ctx, func(ctx context.Context) error {
		if err := r.store.Lock(ctx, "activity"); err != nil {
			return err
		}
		missed := false
		for _, t := range tallies {
			if err := r.addTally(ctx, t); err != nil {
				return err
			}
			missed = missed || len(t.Queries) > 0
		}
		if !missed {
			return nil
		}
		_, err := r.store.Exec(ctx, `DELETE FROM misses WHERE (catalog, query) NOT IN (
			SELECT catalog, query FROM misses WHERE last_at > $1 ORDER BY hits DESC, last_at DESC LIMIT $2)`, missesSince(r.store), MaxMisses)
		return err
	})
}

func missesSince(s *store.Store) int64 { return s.Now().Add(-MissLifetime).UnixMicro() }

func (r *Recorder) addTally(ctx context.Context, t Tally) error {
	_, err := r.store.Exec(ctx, `INSERT INTO activity (day, calls, misses, errors, limited) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (day) DO UPDATE SET calls = activity.calls + excluded.calls, misses = activity.misses + excluded.misses,
			errors = activity.errors + excluded.errors, limited = activity.limited + excluded.limited`,
		int64(t.Day), t.Calls, t.Misses, t.Errors, t.Limited)
	if err != nil {
		return err
	}
	for _, tag := range t.LimitedTags {
		if _, err := r.store.Exec(ctx, `INSERT INTO limited_callers (day, tag) VALUES ($1, $2) ON CONFLICT DO NOTHING`, int64(t.Day), int64(tag)); err != nil {
			return err
		}
	}
	for _, m := range t.Queries {
		_, err := r.store.Exec(ctx, `INSERT INTO misses (catalog, query, hits, last_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (catalog, query) DO UPDATE SET hits = misses.hits + excluded.hits,
				last_at = CASE WHEN excluded.last_at > misses.last_at THEN excluded.last_at ELSE misses.last_at END`,
			m.Catalog, m.Query, m.Hits, m.Last.UnixMicro())
		if err != nil {
			return err
		}
	}
	return nil
}

// Misses returns every miss that is kept, the commonest first.
func (r *Recorder) Misses(ctx context.Context) ([]Miss, error) {
	return store.Collect(ctx, r.store, `SELECT catalog, query, hits, last_at FROM misses WHERE last_at > $1 ORDER BY hits DESC, last_at DESC, query`,
		store.Args{missesSince(r.store)}, func(m *Miss) []any { return []any{&m.Catalog, &m.Query, &m.Hits, store.Micros(&m.Last)} })
}

// ForgetMiss takes a miss off the list, until it happens again.
func (r *Recorder) ForgetMiss(ctx context.Context, catalog, query string) error {
	_, err := r.store.Exec(ctx, `DELETE FROM misses WHERE catalog = $1 AND query = $2`, catalog, query)
	return err
}

// A Day is what happened on one day in Japan.
type Day struct {
	Date date.Date
	Counts
	LimitedCallers int64
}

// Days returns each of the last n days, today last.
func (r *Recorder) Days(ctx context.Context, n int) ([]Day, error) {
	today := date.Today(r.store.Now())
	first := today - date.Date(n-1)
	days := make([]Day, n)
	for i := range days {
		days[i].Date = first + date.Date(i)
	}
	// A later day may come from a machine whose clock is ahead.
	counted, err := store.Collect(ctx, r.store, `SELECT day, calls, misses, errors, limited,
			(SELECT count(*) FROM limited_callers WHERE limited_callers.day = activity.day)
		FROM activity WHERE day BETWEEN $1 AND $2`, store.Args{int64(first), int64(today)},
		func(d *Day) []any {
			return []any{&d.Date, &d.Calls, &d.Misses, &d.Errors, &d.Limited, &d.LimitedCallers}
		})
	for _, day := range counted {
		days[day.Date-first] = day
	}
	return days, err
}

// StorePart is the counts and misses that are kept in the store.
type StorePart struct{}

// Clean deletes what the console will not show again.
func (StorePart) Clean(ctx context.Context, s *store.Store) error {
	oldestDay := int64(date.Today(s.Now())) - activityDays
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "activity"); err != nil {
			return err
		}
		for rows, bound := range map[string]int64{
			`misses WHERE last_at <= $1`:     missesSince(s),
			`activity WHERE day < $1`:        oldestDay,
			`limited_callers WHERE day < $1`: oldestDay,
		} {
			if _, err := s.Exec(ctx, `DELETE FROM `+rows, bound); err != nil {
				return err
			}
		}
		return nil
	})
}

// Erase does nothing: phone numbers and mail addresses are masked before a miss is stored.
func (StorePart) Erase(context.Context, *store.Store, store.Actor, string) ([]string, error) {
	return nil, nil
}

// HasRecords is false: counts are not worth refusing a restore for.
func (StorePart) HasRecords(context.Context, *store.Store) (bool, error) { return false, nil }

// CarryOver does nothing, for the same reason.
func (StorePart) CarryOver(_ context.Context, _, _ *store.Store) error { return nil }
