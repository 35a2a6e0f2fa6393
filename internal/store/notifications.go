package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	notifyJob = "notify"
	// notifyAttempts lasts about eight days.
	notifyAttempts = 200
	// MaxDigest is how many requests a digest carries; it counts the rest.
	MaxDigest = 1000
)

// A Notification is a message to the owner that has not been delivered yet.
type Notification struct {
	ID        string    `json:"id"`
	Form      string    `json:"form"`
	Receipt   string    `json:"receipt,omitzero"` // of its request, or else
	Digest    string    `json:"digest,omitzero"`  // the day whose requests past the cap it reports
	Target    string    `json:"target"`
	Place     int       `json:"-"` // of Target among the form's targets at the time
	FillsCap  bool      `json:"-"` // its request was the day's last to be notified singly
	Created   time.Time `json:"created_at"`
	Attempts  int       `json:"attempts"`
	LastError string    `json:"error,omitzero"` // empty until an attempt fails
}

// GaveUp reports whether only RetryNotifications will try it again.
func (n Notification) GaveUp() bool { return n.Attempts >= notifyAttempts }

// Covers reports whether n is about r, alone or in a digest.
func (n Notification) Covers(r Request) bool {
	return n.Receipt == r.Receipt || n.Digest != "" && n.Digest == r.Digest && n.Form == r.Form
}

const notificationColumns = `id, form, receipt, digest, target, place, fills_cap, created_at, attempts, last_error`

func (n *Notification) columns() []any {
	return []any{&n.ID, &n.Form, &n.Receipt, &n.Digest, &n.Target, &n.Place, &n.FillsCap, Micros(&n.Created), &n.Attempts, &n.LastError}
}

// addNotification queues n, unless it is a digest that is queued already.
func (s *Store) addNotification(ctx context.Context, n Notification, due time.Time) error {
	id, fillsCap := fmt.Sprintf("%s-%d", n.Receipt, n.Place+1), 0
	if n.Digest != "" {
		id = fmt.Sprintf("%s-%s-%d", n.Form, n.Digest, n.Place+1)
	}
	if n.FillsCap {
		fillsCap = 1
	}
	added, err := s.Exec(ctx, `INSERT INTO notifications (`+notificationColumns+`)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, '') ON CONFLICT DO NOTHING`,
		id, n.Form, n.Receipt, n.Digest, n.Target, n.Place, fillsCap, s.Now().UnixMicro())
	if err != nil || added == 0 {
		return err
	}
	return s.Enqueue(ctx, Job{Kind: notifyJob, Ref: id, At: due, MaxAttempts: notifyAttempts})
}

// Notifications returns those not yet delivered, oldest first.
func (s *Store) Notifications(ctx context.Context) ([]Notification, error) {
	if !s.Exists() {
		return nil, nil
	}
	return Collect(ctx, s, `SELECT `+notificationColumns+` FROM notifications ORDER BY created_at, id`, nil, (*Notification).columns)
}

// Undelivered finds the notifications that requests are waiting for.
type Undelivered map[[3]string][]Notification

// Of returns a request's own notifications, or those of its digest.
func (u Undelivered) Of(r Request) []Notification {
	if r.Digest != "" {
		return u[[3]string{r.Form, "", r.Digest}]
	}
	return u[[3]string{r.Form, r.Receipt, ""}]
}

// Undelivered returns what Notifications does, by request.
func (s *Store) Undelivered(ctx context.Context) (Undelivered, error) {
	notifications, err := s.Notifications(ctx)
	u := Undelivered{}
	for _, n := range notifications {
		key := [3]string{n.Form, n.Receipt, n.Digest}
		u[key] = append(u[key], n)
	}
	return u, err
}

// RetryNotifications makes every failed notification due now, or only those of
// one request, or of its digest, if receipt is not empty. It returns how many there were.
func (s *Store) RetryNotifications(ctx context.Context, by Actor, receipt string) (retried int, err error) {
	const failed = `last_error <> '' AND ($1 = '' OR receipt = $1 OR (form, digest) IN (SELECT form, digest FROM requests WHERE receipt = $1))`
	err = s.Transact(ctx, func(ctx context.Context) error {
		ids, err := Collect(ctx, s, `UPDATE notifications SET attempts = 0 WHERE `+failed+` RETURNING id`, Args{receipt}, Column[string])
		if retried = len(ids); err != nil || retried == 0 {
			return err
		}
		if err := s.Dequeue(ctx, notifyJob, `SELECT id FROM notifications WHERE `+failed, receipt); err != nil {
			return err
		}
		for _, id := range ids {
			if err := s.Enqueue(ctx, Job{Kind: notifyJob, Ref: id, MaxAttempts: notifyAttempts}); err != nil {
				return err
			}
		}
		return s.Audit(ctx, by, "retry", receipt)
	})
	return retried, err
}

// A Delivery is a notification with what it reports.
type Delivery struct {
	Notification
	Requests []Request // one, or a digest's oldest MaxDigest
	Total    int
}

// HandleNotifications sets the function that delivers. Its errors are stored,
// logged and shown, so they must hold nothing personal. One with a method
// RetryAfter() time.Duration can ask for a longer wait. It drops from a digest
// the requests that it does not carry, and those have not reached the owner.
func (s *Store) HandleNotifications(deliver func(context.Context, *Delivery) error) {
	s.Handle(notifyJob, JobHandler{Workers: 4, Urgent: true, Timeout: 30 * time.Second, Work: func(ctx context.Context, job Job) error {
		d, err := s.delivery(ctx, job.Ref)
		if err != nil || d.ID == "" {
			return err
		}
		if d.Total > 0 {
			err = deliver(ctx, &d)
		}
		if ctx = context.WithoutCancel(ctx); err != nil {
			return s.deliveryFailed(ctx, d.Notification, job, err)
		}
		return s.delivered(ctx, d)
	}})
}

// delivery is empty if the notification has been delivered or erased.
func (s *Store) delivery(ctx context.Context, id string) (Delivery, error) {
	found, err := Collect(ctx, s, `SELECT `+notificationColumns+` FROM notifications WHERE id = $1`, Args{id}, (*Notification).columns)
	if err != nil || len(found) == 0 {
		return Delivery{}, err
	}
	d := Delivery{Notification: found[0]}
	if d.Digest == "" {
		d.Requests, err = s.selectRequests(ctx, `receipt = $1 AND erased_at IS NULL`, d.Receipt)
		d.Total = len(d.Requests)
		return d, err
	}
	const inDigest = `form = $1 AND digest = $2 AND erased_at IS NULL`
	if err := s.Scan(ctx, `SELECT count(*) FROM requests WHERE `+inDigest, Args{d.Form, d.Digest}, &d.Total); err != nil {
		return d, err
	}
	d.Requests, err = s.selectRequests(ctx, inDigest+` ORDER BY created_at LIMIT $3`, d.Form, d.Digest, MaxDigest)
	return d, err
}

// delivered starts the retention period of the requests that were carried.
func (s *Store) delivered(ctx context.Context, d Delivery) error {
	return s.Transact(ctx, func(ctx context.Context) error {
		for _, r := range d.Requests {
			_, err := s.Exec(ctx, `UPDATE requests SET reached_at = $1 WHERE receipt = $2 AND reached_at IS NULL`, s.Now().UnixMicro(), r.Receipt)
			if err != nil {
				return err
			}
		}
		_, err := s.Exec(ctx, `DELETE FROM notifications WHERE id = $1`, d.ID)
		return err
	})
}

type retryAfterError interface {
	error
	RetryAfter() time.Duration
}

func (s *Store) deliveryFailed(ctx context.Context, n Notification, job Job, cause error) error {
	s.Log().Warn("a notification failed", "id", n.ID, "target", n.Target, "attempt", job.Attempt, "error", cause.Error())
	_, err := s.Exec(ctx, `UPDATE notifications SET attempts = $1, last_error = $2 WHERE id = $3`, job.Attempt, cause.Error(), n.ID)
	if err != nil {
		return err
	}
	if e, ok := errors.AsType[retryAfterError](cause); ok && e.RetryAfter() > Backoff(job.Attempt) && job.Attempt < job.MaxAttempts {
		return RetryIn(e.RetryAfter())
	}
	return errors.New("not delivered") // River keeps the text of every attempt
}
