package outbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A notice is in one of these states. Its column job names the one job that may
// send it, so a job that no row names has nothing to do.
//
// At most sendersPerTarget notices of one target are being sent, in all processes
// together. A job that finds them taken leaves its notice waiting and ends, and a
// job that has finished a notice takes on the next that waits. So a target that
// hangs holds few workers, and delays no other. Both steps lock the target.
type state string

const (
	queued  state = "queued"  // its job is still to run
	sending state = "sending" // its job is running, or died and will run again
	waiting state = "waiting" // for a job that is sending to the same target
	parked  state = "parked"  // its target is gone; see upkeep.go
	gaveUp  state = "gave up" // until Retry
)

const (
	// jobKind is also in the queues of stores from earlier releases.
	jobKind          = "notify"
	sendersPerTarget = 4
	workers          = 16 * sendersPerTarget
	// maxAttempts lasts about eight days.
	maxAttempts = 200
)

// Serve has the store's workers deliver through this outbox from now on.
func (o *Outbox) Serve() {
	o.store.Handle(jobKind, store.JobHandler{Work: o.work, Workers: workers, Timeout: -1, Urgent: true, Upkeep: upkeep{o}})
}

// newJob returns a job that is repeated only if the store fails or its process dies.
func newJob(at time.Time) store.Job {
	return store.Job{Kind: jobKind, Ref: rand.Text(), At: at, MaxAttempts: maxAttempts}
}

func (o *Outbox) work(ctx context.Context, job store.Job) error {
	for {
		p, err := o.claim(ctx, job.Ref)
		if p == nil || err != nil {
			return err
		}
		sent, failure := o.attempt(ctx, *p)
		if failure != nil && ctx.Err() != nil {
			return ctx.Err() // the process is stopping, which is no fault of the target's
		}
		var more bool
		err = o.store.Transact(context.WithoutCancel(ctx), func(ctx context.Context) (err error) {
			more, err = o.finish(ctx, *p, sent, failure)
			return err
		})
		if !more || err != nil {
			return err
		}
	}
}

func (o *Outbox) lock(ctx context.Context, target string) error {
	return o.store.Lock(ctx, "notices to "+target)
}

// claim returns the notice that a job is to send now, if any.
func (o *Outbox) claim(ctx context.Context, job string) (*Pending, error) {
	found, err := o.selectNotices(ctx, `job = $1 AND state IN ('queued', 'sending')`, job)
	if len(found) == 0 || err != nil {
		return nil, err
	}
	p := &found[0]
	if p.state == sending {
		return p, nil
	}
	if target, err := o.resolve(*p); err == nil { // else the attempt reports it
		p.Target = target.Name()
	}
	err = o.store.Transact(ctx, func(ctx context.Context) error {
		if err := o.lock(ctx, p.Target); err != nil {
			return err
		}
		var senders int
		var whyGone string
		err := o.store.Scan(ctx, `SELECT (SELECT count(*) FROM notices WHERE target = $1 AND state = 'sending'),
			coalesce((SELECT last_error FROM notices WHERE target = $1 AND state = 'parked' LIMIT 1), '')`,
			store.Args{p.Target}, &senders, &whyGone)
		switch {
		case err != nil:
			return err
		case whyGone != "":
			p.state, p.LastError = parked, whyGone
		case senders >= sendersPerTarget:
			p.state = waiting
		default:
			p.state = sending
		}
		saved, err := o.save(ctx, *p, job)
		if !saved {
			p.state = queued
		}
		return err
	})
	if p.state != sending || err != nil {
		return nil, err
	}
	return p, nil
}

// attempt returns nil and no error if there was nothing to send.
func (o *Outbox) attempt(ctx context.Context, p Pending) (*Composed, error) {
	ctx, cancel := context.WithTimeout(ctx, notify.Timeout)
	defer cancel()
	target, err := o.resolve(p)
	if err != nil {
		return nil, err
	}
	compose := o.composers[p.Kind]
	if compose == nil {
		return nil, bilingual.Error("this process cannot write a notice of the kind %q", "このプロセスは %q の通知を作成できません", p.Kind)
	}
	c, err := compose(ctx, p.Notice, target.Holds)
	if c == nil || err != nil {
		return nil, err
	}
	c.ID, c.Time = cmp.Or(c.ID, p.ID), cmp.Or(c.Time, p.Created)
	if p.To == Customer {
		return c, o.mailCustomer(ctx, c)
	}
	return c, target.Send(ctx, c.Message)
}

// finish records an attempt, and reports whether its job has another notice to send.
func (o *Outbox) finish(ctx context.Context, p Pending, sent *Composed, failure error) (more bool, err error) {
	if err := o.lock(ctx, p.Target); err != nil {
		return false, err
	}
	if failure != nil {
		err = o.failed(ctx, p, failure)
	} else {
		err = o.delivered(ctx, p, cmp.Or(sent, &Composed{}))
	}
	if err != nil {
		return false, err
	}
	taken, err := o.store.Exec(ctx, `UPDATE notices SET state = 'sending', job = $1, changed_at = $2 WHERE id =
		(SELECT id FROM notices WHERE target = $3 AND state = 'waiting' ORDER BY changed_at LIMIT 1)`,
		p.job, o.store.Now().UnixMicro(), p.Target)
	return taken > 0, err
}

func (o *Outbox) delivered(ctx context.Context, p Pending, sent *Composed) error {
	if sent.OnSent != nil {
		if err := sent.OnSent(ctx); err != nil {
			return err
		}
	}
	if sent.Next == "" {
		_, err := o.store.Exec(ctx, `DELETE FROM notices WHERE id = $1 AND job = $2`, p.ID, p.job)
		return err
	}
	// The next part takes its turn behind the notices that wait already.
	p.state, p.Data, p.Attempts, p.LastError = waiting, sent.Next, 0, ""
	_, err := o.save(ctx, p, "")
	return err
}

func (o *Outbox) failed(ctx context.Context, p Pending, cause error) error {
	p.Attempts++
	p.LastError = bilingual.Of(cause).In(o.cfg.Language)
	o.store.Log().Warn("a notification failed", "id", p.ID, "target", p.Target, "attempt", p.Attempts, "error", p.LastError)
	refusal, _ := errors.AsType[*notify.Refusal](cause)
	refusal = cmp.Or(refusal, &notify.Refusal{})
	switch {
	case refusal.Gone:
		_, err := o.store.Exec(ctx, `UPDATE notices SET state = 'parked', last_error = $1, changed_at = $2
			WHERE target = $3 AND state = 'waiting'`, p.LastError, o.store.Now().UnixMicro(), p.Target)
		if err != nil {
			return err
		}
		p.state = parked
	case p.Attempts >= maxAttempts:
		p.state = gaveUp
	default:
		return o.schedule(ctx, p, o.store.Now().Add(max(store.Backoff(p.Attempts), refusal.RetryAfter)))
	}
	_, err := o.save(ctx, p, "")
	return err
}

// schedule gives a notice a new job. A zero time means now.
func (o *Outbox) schedule(ctx context.Context, p Pending, at time.Time) error {
	job := newJob(at)
	p.state = queued
	saved, err := o.save(ctx, p, job.Ref)
	if !saved {
		return err
	}
	return o.store.Enqueue(ctx, job)
}

// save writes p and hands it to a job. It does nothing if the notice has been
// withdrawn or handed to another job since p was read.
func (o *Outbox) save(ctx context.Context, p Pending, job string) (saved bool, err error) {
	changed, err := o.store.Exec(ctx, `UPDATE notices SET job = $3, state = $4, target = $5, data = $6,
		attempts = $7, last_error = $8, changed_at = $9 WHERE id = $1 AND job = $2`,
		p.ID, p.job, job, string(p.state), p.Target, p.Data, p.Attempts, p.LastError, o.store.Now().UnixMicro())
	return changed > 0, err
}
