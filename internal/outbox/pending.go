package outbox

import (
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Pending is one target's copy of a notice that has not been delivered.
type Pending struct {
	Notice
	Target    string
	Created   time.Time
	Attempts  int
	LastError string // empty until an attempt fails

	place int // of Target in its list, when it was queued
	state state
	job   string
}

// Failed reports whether the last attempt failed, or the target is known to be gone.
func (p Pending) Failed() bool { return p.LastError != "" }

// Parked reports whether it waits because its target has answered that it does not exist.
func (p Pending) Parked() bool { return p.state == parked }

// GaveUp reports whether only Retry will send it.
func (p Pending) GaveUp() bool { return p.state == gaveUp }

func (o *Outbox) selectNotices(ctx context.Context, where string, params ...any) ([]Pending, error) {
	const columns = `id, kind, ref, data, list, not_before, target, created_at, attempts, last_error, place, state, job`
	return store.Collect(ctx, o.store, `SELECT `+columns+` FROM notices WHERE `+where, params, func(p *Pending) []any {
		return []any{
			&p.ID, &p.Kind, &p.Ref, &p.Data, &p.To, store.Micros(&p.At),
			&p.Target, store.Micros(&p.Created), &p.Attempts, &p.LastError, &p.place, &p.state, &p.job,
		}
	})
}

// Undelivered returns every pending notice, oldest first. It makes no store.
func (o *Outbox) Undelivered(ctx context.Context) ([]Pending, error) {
	if !o.store.Exists() {
		return nil, nil
	}
	return o.selectNotices(ctx, `true ORDER BY created_at, id`)
}

// Retry makes the failed notices about ref due now, or all failed ones if ref is
// empty, and returns how many there were. The notices of a parked target all go
// together, since any one that stayed would park the others again.
func (o *Outbox) Retry(ctx context.Context, ref string) (retried int, err error) {
	return o.requeue(ctx, `last_error <> '' AND ($1 = '' OR ref = $1
		OR state = 'parked' AND target IN (SELECT target FROM notices WHERE ref = $1))`, ref)
}

// requeue gives the notices that where picks a fresh start.
func (o *Outbox) requeue(ctx context.Context, where string, params ...any) (count int, err error) {
	err = o.store.Transact(ctx, func(ctx context.Context) error {
		if err := o.store.Lock(ctx, "requeue notices"); err != nil {
			return err
		}
		found, err := o.selectNotices(ctx, where+` ORDER BY created_at, id`, params...)
		count = len(found)
		for i := 0; i < count && err == nil; i++ {
			found[i].Attempts = 0
			err = o.schedule(ctx, found[i], found[i].At)
		}
		return err
	})
	return count, err
}
