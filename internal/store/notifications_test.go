package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"
)

// A receiver records deliveries, or fails them.
type receiver struct {
	mu   sync.Mutex
	got  []Delivery
	down error
}

func (t *site) receive(stores ...*Store) *receiver {
	r := &receiver{}
	for _, s := range stores {
		s.HandleNotifications(func(_ context.Context, d *Delivery) error {
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.down == nil {
				r.got = append(r.got, *d)
			}
			return r.down
		})
	}
	return r
}

func (r *receiver) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = err
}

func (r *receiver) count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.got)
}

func (t *site) pending(s *Store) []Notification {
	t.Helper()
	pending, err := s.Notifications(t.Context())
	t.ok(err)
	return pending
}

// makeDue moves every job's time into the past.
func (t *site) makeDue(s *Store) {
	_, err := s.Exec(t.Context(), `UPDATE river_job SET scheduled_at = $1`, s.riverTime(time.Now().Add(-time.Minute)))
	t.ok(err)
}

func (t *site) work(s *Store) {
	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	wg.Go(func() { s.Work(ctx) })
	t.Cleanup(func() { stop(); wg.Wait() })
}

func TestProcessesThatEachSubmitAndDrainDeliverOnce(t *testing.T) {
	onBothEngines(t, func(t *site) {
		stores := []*Store{t.open(), t.open(), t.open(), t.open(), t.open()}
		r := t.receive(stores...)
		t.atOnce(len(stores), func(i int) error {
			for n := range 3 {
				if _, err := stores[i].Submit(t.Context(), submission(fmt.Sprint(i, n))); err != nil {
					return err
				}
				if err := stores[i].Drain(t.Context()); err != nil {
					return err
				}
			}
			return nil
		})
		if r.count() != 15 {
			t.Errorf("%d deliveries of 15", r.count())
		}
		t.wantRows(stores[0], `requests WHERE reached_at IS NULL`, 0)
		t.wantRows(stores[0], `river_job WHERE state <> 'completed'`, 0)
	})
}

func TestWorkRetriesUntilTheTargetIsBack(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		r := t.receive(s)
		r.fail(errors.New("connection refused"))
		t.work(s)
		receipt := t.submit(t.open(), submission("taro"))
		t.eventually("a visible failure", func() bool { return t.pending(s)[0].LastError == "connection refused" })
		if !t.request(s, receipt).Reached.IsZero() {
			t.Error("a failure counts as reaching the owner")
		}
		r.fail(nil)
		t.eventually("delivery", func() bool { return len(t.pending(s)) == 0 })
		if r.count() != 1 || r.got[0].Requests[0].Receipt != receipt {
			t.Errorf("got %+v", r.got)
		}
	})
}

type slowDownError struct{ error }

func (slowDownError) RetryAfter() time.Duration { return 10 * time.Minute }

func TestRetryAfterIsHonoured(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		r := t.receive(s)
		r.fail(slowDownError{errors.New("429")})
		t.submit(s, submission("taro"))
		t.ok(s.Drain(t.Context()))
		var next time.Time
		t.ok(s.Scan(t.Context(), `SELECT scheduled_at FROM river_job`, nil, &next))
		if time.Until(next) < 5*time.Minute {
			t.Errorf("next attempt at %v", next)
		}
		r.fail(nil)
		t.makeDue(s)
		t.ok(s.Drain(t.Context()))
		if r.count() != 1 {
			t.Error("not delivered when due")
		}
	})
}

func TestNotificationThatGaveUpStaysAndCanBeRetried(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx := t.open(), t.Context()
		r := t.receive(s)
		r.fail(errors.New("404"))
		t.submit(s, submission("taro"))
		_, err := s.Exec(ctx, `UPDATE river_job SET attempt = max_attempts - 1`)
		t.ok(err)
		t.ok(s.Drain(ctx))
		t.ok(s.clean(ctx))
		t.wantRows(s, "river_job", 0)
		if pending := t.pending(s); len(pending) != 1 || !pending[0].GaveUp() {
			t.Fatalf("got %+v", pending)
		}

		r.fail(nil)
		for range 2 {
			if retried, err := s.RetryNotifications(ctx, owner, ""); retried != 1 || err != nil {
				t.Fatalf("retried %d, %v", retried, err)
			}
		}
		t.wantRows(s, "river_job", 1)
		t.ok(s.Drain(ctx))
		if r.count() != 1 || len(t.pending(s)) != 0 {
			t.Errorf("%d deliveries", r.count())
		}
	})
}

func TestDeadWorkersJobIsRescued(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		r := t.receive(s)
		t.submit(s, submission("taro"))
		living, err := s.newSession(t.Context())
		t.ok(err)
		strand := func() {
			_, err := s.Exec(t.Context(), `UPDATE river_job SET state = 'running', attempted_at = $1 WHERE state = 'available'`,
				s.riverTime(s.Now()))
			t.ok(err)
		}
		wantDelivered := func(want int, when string) {
			t.ok(s.Drain(t.Context()))
			if r.count() != want {
				t.Fatalf("%s: %d deliveries, want %d", when, r.count(), want)
			}
		}
		strand()
		wantDelivered(0, "while its worker may be alive")
		t.pass(orphanAge + time.Second)
		wantDelivered(1, "after its worker fell silent")

		t.ok(living.close())
		if t.opts.URL == "" {
			t.submit(s, submission("hana"))
			strand()
			wantDelivered(2, "when no other worker lives")
		}
	})
}

func TestRequestsPastTheCapComeInOneDigest(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		r := t.receive(s)
		noon := time.FixedZone("", int(12*time.Hour-time.Since(time.Now().Truncate(day)))/int(time.Second))
		submit := func(name string) {
			sub := submission(name)
			sub.DailyCap, sub.Zone = 2, noon
			t.submit(s, sub)
			t.ok(s.Drain(t.Context()))
		}
		for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
			submit(name)
		}
		if r.count() != 2 || r.got[0].FillsCap || !r.got[1].FillsCap {
			t.Fatalf("before the day's end: %+v", r.got)
		}
		_, err := s.Erase(t.Context(), owner, "f@example.com")
		t.ok(err)

		t.pass(day)
		t.makeDue(s)
		r.fail(errors.New("down"))
		t.ok(s.Drain(t.Context()))
		r.fail(nil)
		inDigest, _ := s.selectRequests(t.Context(), `digest IS NOT NULL`)
		if retried, err := s.RetryNotifications(t.Context(), owner, inDigest[0].Receipt); retried != 1 || err != nil {
			t.Fatalf("retried %d, %v", retried, err)
		}
		t.ok(s.Drain(t.Context()))
		if r.count() != 3 || r.got[2].Total != 3 || r.got[2].Requests[0].Answers[0].Value != "c" {
			t.Fatalf("after the day's end: %+v", r.got)
		}
		t.wantRows(s, `requests WHERE reached_at IS NOT NULL`, 5)
		if submit("g"); r.count() != 4 {
			t.Error("the cap outlasted its day")
		}
	})
}
