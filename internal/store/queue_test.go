package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"
)

// A receiver records the jobs that it works, or fails them.
type receiver struct {
	mu    sync.Mutex
	got   []string
	tries int
	down  error
}

func (t *site) receive(stores ...*Store) *receiver {
	r := &receiver{}
	for _, s := range stores {
		s.Handle(recordJob, JobHandler{Workers: 4, Timeout: time.Minute, Work: func(_ context.Context, job Job) error {
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.tries++; r.down == nil {
				r.got = append(r.got, job.Ref)
			}
			return r.down
		}})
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

func (t *site) work(s *Store) {
	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	wg.Go(func() { s.Work(ctx) })
	t.Cleanup(func() { stop(); wg.Wait() })
}

func TestProcessesThatEachEnqueueAndDrainRunAJobOnce(t *testing.T) {
	onBothEngines(t, func(t *site) {
		stores := []*Store{t.open(), t.open(), t.open(), t.open(), t.open()}
		r := t.receive(stores...)
		t.atOnce(len(stores), func(i int) error {
			for n := range 3 {
				if err := addRecord(t.Context(), stores[i], fmt.Sprint(i, n)); err != nil {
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
		t.wantRows(stores[0], `river_job WHERE state <> 'completed'`, 0)
	})
}

func TestWorkRetriesAJobThatFails(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		r := t.receive(s)
		r.fail(errors.New("connection refused"))
		t.work(s)
		t.record(t.open(), "taro")
		t.eventually("a failure", func() bool {
			r.mu.Lock()
			defer r.mu.Unlock()
			return r.tries > 0
		})
		r.fail(nil)
		t.eventually("success", func() bool { return r.count() == 1 })
	})
}

func TestDeadWorkersJobIsRescued(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		r := t.receive(s)
		t.record(s, "taro")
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
			t.record(s, "hana")
			strand()
			wantDelivered(2, "when no other worker lives")
		}
	})
}
