// Package outbox delivers notices to the owner, and mail to customers, for any feature.
//
// A feature queues a [Notice] inside the transaction that makes it true, so that
// neither exists without the other. A notice only refers to its data. Its text is
// written at each attempt by the [Composer] of its kind, so the outbox holds
// nothing personal, and what has been erased is never sent. For a plain sentence
// to the owner, [Outbox.Tell] needs no composer.
//
// Each target gets its own copy, which is a row of the table notices until it has
// been delivered. Delivery is at least once. All state is in the store, so any
// number of processes may send; deliver.go says how they share the work.
package outbox

import (
	"context"
	"fmt"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// An Outbox is one reading of the config's targets. Features call AddList and
// Handle during their setup. After that it is safe for use by many goroutines.
type Outbox struct {
	cfg       *config.Config
	store     *store.Store
	made      time.Time
	lists     map[string][]notify.Target
	composers map[string]Composer
}

// New checks the config's `mail:` and `notify:`. It opens and sends nothing.
func New(cfg *config.Config, st *store.Store) (*Outbox, error) {
	o := &Outbox{
		cfg: cfg, store: st, made: st.Now(),
		lists: map[string][]notify.Target{}, composers: map[string]Composer{},
	}
	if _, _, err := notify.SplitSMTP(cfg.Mail.SMTP); err != nil {
		return nil, cfg.Mail.At("smtp").Explain(err)
	}
	o.Handle(announcementKind, o.composeAnnouncement)
	return o, o.AddList(Owner, cfg.Notify)
}

// A Notice is something to send.
type Notice struct {
	// ID is unique among all notices, and fit for a Message-ID. While a notice
	// waits, queuing its ID again does nothing.
	ID   string
	Kind string // names its Composer
	Ref  string // the record that it is about, such as a receipt
	Data string // whatever else its Composer needs; nothing personal
	To   string // Owner, Customer, or a name given to AddList

	At    time.Time     // it is not sent before this time of the calendar, as for a reminder
	Delay time.Duration // nor before this much time has passed, even if the clock is then put back
}

// A Composer writes a notice's message for one target. It returns nil if there is
// nothing to send any more. holds reports whether the target has room for a message.
// Its errors are stored, logged and shown, so they must hold nothing personal.
type Composer func(ctx context.Context, n Notice, holds func(notify.Message) bool) (*Composed, error)

// Composed is a message that is ready to be sent.
type Composed struct {
	notify.Message // an empty ID or Time is filled in from the notice

	MailTo string // the address, for a notice to Customer
	// Next, if not empty, says that this is only a part. Once it has been sent, the
	// notice is composed again with Next as its Data.
	Next string
	// OnSent, if not nil, runs in the transaction that records the delivery.
	OnSent func(context.Context) error
}

// Handle sets the composer for a kind of notice. Call it even if the config no
// longer uses the feature, since its notices may still be waiting.
func (o *Outbox) Handle(kind string, compose Composer) { o.composers[kind] = compose }

// Queue adds a copy of n for each of its targets, within the transaction in ctx if any.
func (o *Outbox) Queue(ctx context.Context, n Notice) error {
	now := o.store.Now()
	var notBefore *int64
	var due time.Time
	if n.Delay > 0 {
		due = now.Add(n.Delay)
	}
	if !n.At.IsZero() {
		notBefore = new(n.At.UnixMicro())
	}
	if n.At.After(due) {
		due = n.At
	}
	return o.store.Transact(ctx, func(ctx context.Context) error {
		for place, target := range o.Targets(n.To) {
			job := newJob(due)
			added, err := o.store.Exec(ctx, `INSERT INTO notices
				(id, kind, ref, data, list, target, place, state, job, created_at, changed_at, not_before, attempts, last_error)
				VALUES ($1, $2, $3, $4, $5, $6, $7, 'queued', $8, $9, $9, $10, 0, '') ON CONFLICT DO NOTHING`,
				fmt.Sprintf("%s-%d", n.ID, place+1), n.Kind, n.Ref, n.Data, n.To, target.Name(), place, job.Ref, now.UnixMicro(), notBefore)
			if added > 0 {
				err = o.store.Enqueue(ctx, job)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Withdraw drops the undelivered notices of a kind that are about ref. It takes
// a store, so that a [store.Part], which has no config, can call it.
func Withdraw(ctx context.Context, s *store.Store, kind, ref string) error {
	_, err := s.Exec(ctx, `DELETE FROM notices WHERE ref = $1 AND kind = $2`, ref, kind)
	return err
}
