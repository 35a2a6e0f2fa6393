package activity

import (
	"maps"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// A batch sums tallies by day.
type batch map[date.Date]*daySum

type daySum struct {
	Counts
	misses  map[missKey]Miss
	limited map[uint16]bool
}

type missKey struct{ catalog, query string }

func (b batch) add(t Tally) {
	if t.Counts == (Counts{}) && len(t.Queries)+len(t.LimitedTags) == 0 {
		return
	}
	sum := b[t.Day]
	if sum == nil {
		sum = &daySum{misses: map[missKey]Miss{}, limited: map[uint16]bool{}}
		b[t.Day] = sum
	}
	sum.Calls += t.Calls
	sum.Misses += t.Misses
	sum.Errors += t.Errors
	sum.Limited += t.Limited
	for _, tag := range t.LimitedTags {
		sum.limited[tag] = true
	}
	for _, m := range t.Queries {
		key := missKey{m.Catalog, m.Query}
		if before, known := sum.misses[key]; known || len(sum.misses) < MaxMisses {
			m.Hits += before.Hits
			sum.misses[key] = m
		}
	}
}

func (b batch) tallies() []Tally {
	var tallies []Tally
	for day, sum := range b {
		tallies = append(tallies, Tally{
			Day: day, Counts: sum.Counts, Queries: slices.Collect(maps.Values(sum.misses)), LimitedTags: slices.Collect(maps.Keys(sum.limited)),
		})
	}
	return tallies
}
