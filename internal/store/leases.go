package store

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	// A lease is this share of what was last known to be left of an allowance.
	leaseShare = 16
	// A call waits leaseTimeout for the store, which after a failure is left
	// alone for leaseRest.
	leaseTimeout = 2 * time.Second
	leaseRest    = 5 * time.Second
	maxLeases    = 100_000
)

// leases counts calls for a resident process. It takes them from the shared
// counter in blocks before it allows them, so all processes together never allow
// more than the rate, and most calls need no database.
type leases struct {
	mu      sync.Mutex
	held    map[leaseKey]*lease
	sweepAt int // the size at which ended leases are next dropped

	restUntil atomic.Int64 // Unix nanoseconds; 0 while the store answers
}

type leaseKey struct {
	caller string
	rate   madoguchi.Rate
}

type lease struct {
	mu sync.Mutex
	window
	left int // calls that are counted and not yet allowed
}

type leasingLimiter struct{ store *Store }

// Leases returns a limiter that shares its counts with Allow, and asks the
// database for only a few of the calls.
func (s *Store) Leases() madoguchi.Limiter { return leasingLimiter{s} }

func (l leasingLimiter) Allow(ctx context.Context, key string, rate madoguchi.Rate) (time.Duration, error) {
	held := l.store.leases.find(leaseKey{key, rate}, l.store.Now())
	held.mu.Lock()
	defer held.mu.Unlock()
	now := l.store.Now()
	if !now.Before(held.ends) {
		held.window, held.left = window{ends: now.Add(rate.Per)}, 0
	}
	if held.left == 0 && held.hits < rate.Calls {
		block := max(1, (rate.Calls-held.hits)/leaseShare)
		if shared, ok := l.take(ctx, key, rate, block, now); ok {
			held.window = shared
		} else {
			held.hits += block
		}
		held.left = max(0, block-max(0, held.hits-rate.Calls))
	}
	if held.left == 0 {
		return held.ends.Sub(now), nil
	}
	held.left--
	return 0, nil
}

// take counts a block in the store. A store that is down must not close the
// shop, so one call tries it now and then while the others go on without it.
func (l leasingLimiter) take(ctx context.Context, key string, rate madoguchi.Rate, block int, now time.Time) (window, bool) {
	rest := &l.store.leases.restUntil
	if until := rest.Load(); until != 0 && (now.UnixNano() < until || !rest.CompareAndSwap(until, now.Add(leaseRest).UnixNano())) {
		return window{}, false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseTimeout)
	defer cancel()
	shared, err := l.store.count(ctx, key, rate, block, now)
	if err == nil {
		rest.Store(0)
	} else if rest.Swap(l.store.Now().Add(leaseRest).UnixNano()) == 0 {
		l.store.Log().Warn("this process counts calls alone until the store answers", "cause", err)
	}
	return shared, err == nil
}

func (l *leases) find(key leaseKey, now time.Time) *lease {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.held) >= l.sweepAt {
		l.sweep(now)
	}
	held := l.held[key]
	if held == nil {
		held = new(lease)
		l.held[key] = held
	}
	return held
}

// sweep drops ended leases, or all if too many are left: the store has the counts.
func (l *leases) sweep(now time.Time) {
	maps.DeleteFunc(l.held, func(_ leaseKey, held *lease) bool {
		if !held.mu.TryLock() {
			return false
		}
		defer held.mu.Unlock()
		return !now.Before(held.ends)
	})
	if l.held == nil || len(l.held) > maxLeases/2 {
		l.held = map[leaseKey]*lease{}
	}
	l.sweepAt = max(1024, 2*len(l.held))
}
