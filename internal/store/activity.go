package store

import (
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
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

// AddActivity adds tallies to those stored, all or none.
func (s *Store) AddActivity(ctx context.Context, tallies []Tally) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "activity"); err != nil {
			return err
		}
		missed := false
		for _, t := range tallies {
			if err := s.addTally(ctx, t); err != nil {
				return err
			}
			missed = missed || len(t.Queries) > 0
		}
		if !missed {
			return nil
		}
		_, err := s.Exec(ctx, `DELETE FROM misses WHERE (catalog, query) NOT IN (
			SELECT catalog, query FROM misses WHERE last_at > $1 ORDER BY hits DESC, last_at DESC LIMIT $2)`, s.missesSince(), MaxMisses)
		return err
	})
}

func (s *Store) missesSince() int64 { return s.Now().Add(-MissLifetime).UnixMicro() }

func (s *Store) addTally(ctx context.Context, t Tally) error {
	_, err := s.Exec(ctx, `INSERT INTO activity (day, calls, misses, errors, limited) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (day) DO UPDATE SET calls = activity.calls + excluded.calls, misses = activity.misses + excluded.misses,
			errors = activity.errors + excluded.errors, limited = activity.limited + excluded.limited`,
		int64(t.Day), t.Calls, t.Misses, t.Errors, t.Limited)
	if err != nil {
		return err
	}
	for _, tag := range t.LimitedTags {
		if _, err := s.Exec(ctx, `INSERT INTO limited_callers (day, tag) VALUES ($1, $2) ON CONFLICT DO NOTHING`, int64(t.Day), int64(tag)); err != nil {
			return err
		}
	}
	for _, m := range t.Queries {
		_, err := s.Exec(ctx, `INSERT INTO misses (catalog, query, hits, last_at) VALUES ($1, $2, $3, $4)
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
func (s *Store) Misses(ctx context.Context) ([]Miss, error) {
	return Collect(ctx, s, `SELECT catalog, query, hits, last_at FROM misses WHERE last_at > $1 ORDER BY hits DESC, last_at DESC, query`,
		Args{s.missesSince()}, func(m *Miss) []any { return []any{&m.Catalog, &m.Query, &m.Hits, Micros(&m.Last)} })
}

// ForgetMiss takes a miss off the list, until it happens again.
func (s *Store) ForgetMiss(ctx context.Context, catalog, query string) error {
	_, err := s.Exec(ctx, `DELETE FROM misses WHERE catalog = $1 AND query = $2`, catalog, query)
	return err
}

// A Day is what happened on one day in Japan.
type Day struct {
	Date date.Date
	Counts
	LimitedCallers int64
	Requests       int64
}

// Days returns each of the last n days, today last.
func (s *Store) Days(ctx context.Context, n int) ([]Day, error) {
	const dayLength = int64(24 * time.Hour / time.Microsecond)
	first := date.Today(s.Now()) - date.Date(n-1)
	counted, err := Collect(ctx, s, `SELECT day, calls, misses, errors, limited,
			(SELECT count(*) FROM limited_callers WHERE limited_callers.day = activity.day), 0 FROM activity WHERE day >= $1
		UNION ALL SELECT $1 + (created_at - $2) / $3, 0, 0, 0, 0, 0, count(*) FROM requests WHERE created_at >= $2 GROUP BY 1`,
		Args{int64(first), first.Start().UnixMicro(), dayLength},
		func(d *Day) []any {
			return []any{&d.Date, &d.Calls, &d.Misses, &d.Errors, &d.Limited, &d.LimitedCallers, &d.Requests}
		})
	days := make([]Day, n)
	for i := range days {
		days[i].Date = first + date.Date(i)
	}
	for _, d := range counted {
		switch i := int(d.Date - first); {
		case i >= n: // from a machine whose clock is ahead
		case d.Requests > 0:
			days[i].Requests = d.Requests
		default:
			days[i].Counts, days[i].LimitedCallers = d.Counts, d.LimitedCallers
		}
	}
	return days, err
}

// cleanConsole deletes what the console will not show or accept again.
func (s *Store) cleanConsole(ctx context.Context) error {
	now, oldestDay := s.Now(), int64(date.Today(s.Now()))-activityDays
	if err := s.Lock(ctx, "activity"); err != nil {
		return err
	}
	for rows, bound := range map[string]int64{
		`console_sessions WHERE expires_at < $1`:    now.UnixMicro(),
		`console_invitations WHERE expires_at < $1`: now.UnixMicro(),
		`misses WHERE last_at <= $1`:                s.missesSince(),
		`activity WHERE day < $1`:                   oldestDay,
		`limited_callers WHERE day < $1`:            oldestDay,
	} {
		if _, err := s.Exec(ctx, `DELETE FROM `+rows, bound); err != nil {
			return err
		}
	}
	return nil
}
