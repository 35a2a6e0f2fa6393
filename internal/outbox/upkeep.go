package outbox

import (
	"context"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	// clockSkew is how far the clocks of healthy machines may differ.
	clockSkew = 5 * time.Minute
	// parkedFor keeps a 404 that lasted a minute from ending all notices for good.
	parkedFor = 24 * time.Hour
	// lostAfter is far longer than an attempt, and than the rescue of a dead process's job.
	lostAfter = 10 * time.Minute
	// announcementKept bounds how long an undelivered announcement is stored. It may
	// quote a write's arguments, and belongs to no record whose erasure would remove it.
	announcementKept = 30 * 24 * time.Hour
)

// expiredAnnouncements takes the arguments of [upkeep.expiry].
const expiredAnnouncements = `FROM notices WHERE state IN ('gave up', 'parked') AND kind = $1 AND created_at < $2`

func (u upkeep) expiry() store.Args {
	return store.Args{announcementKind, u.store.Now().Add(-announcementKept).UnixMicro()}
}

// upkeep finds the notices that no job is going to send in time, and queues them again.
// It also deletes the announcements that have expired.
type upkeep struct{ *Outbox }

// A group is the notices of one list and target that are in one state.
type group struct {
	state          state
	list, target   string
	oldest, newest time.Time // when they last changed
}

// CleanDue implements store.Upkeep.
func (u upkeep) CleanDue(ctx context.Context, _ *store.Store) (bool, error) {
	stuck, err := u.stuckGroups(ctx)
	due := len(stuck) > 0
	if !due && err == nil {
		err = u.store.Scan(ctx, `SELECT EXISTS (SELECT 1 `+expiredAnnouncements+`)`, u.expiry(), &due)
	}
	return due, err
}

// Clean implements store.Upkeep.
func (u upkeep) Clean(ctx context.Context, _ *store.Store) error {
	if _, err := u.store.Exec(ctx, `DELETE `+expiredAnnouncements, u.expiry()...); err != nil {
		return err
	}
	stuck, err := u.stuckGroups(ctx)
	for i := 0; i < len(stuck) && err == nil; i++ {
		_, err = u.requeue(ctx, `state = $1 AND target = $2`, string(stuck[i].state), stuck[i].target)
	}
	return err
}

func (u upkeep) stuckGroups(ctx context.Context) (stuck []group, err error) {
	now := u.store.Now()
	groups, err := store.Collect(ctx, u.store, `SELECT state, list, target, min(changed_at), max(changed_at) FROM notices
		WHERE state IN ('sending', 'waiting', 'parked') OR state = 'queued' AND changed_at > $1 GROUP BY state, list, target`,
		store.Args{now.Add(clockSkew).UnixMicro()},
		func(g *group) []any {
			return []any{&g.state, &g.list, &g.target, store.Micros(&g.oldest), store.Micros(&g.newest)}
		})
	for _, g := range groups {
		if u.isStuck(g, groups, now) {
			stuck = append(stuck, g)
		}
	}
	return stuck, err
}

func (u upkeep) isStuck(g group, all []group, now time.Time) bool {
	if clockWentBack := g.newest.After(now.Add(clockSkew)); clockWentBack {
		return true
	}
	switch g.state {
	case parked:
		targets := u.Targets(g.list)
		// A config that is older than the failure may have yet to learn of the target.
		upToDate := u.made.After(g.oldest) || now.Sub(g.oldest) > reloadWait
		replaced := len(targets) > 0 && indexOf(targets, g.target) < 0 && upToDate
		return replaced || now.Sub(g.oldest) > parkedFor
	case waiting: // its senders were withdrawn, or given new jobs
		return !slices.ContainsFunc(all, func(other group) bool { return other.target == g.target && other.state == sending })
	case sending:
		return now.Sub(g.oldest) > lostAfter
	default:
		return false
	}
}
