package store

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

func newJob(id string) *madoguchi.Job {
	return &madoguchi.Job{ID: id, Status: madoguchi.JobWorking, Expires: time.Now().Add(24 * time.Hour)}
}

func TestJobsAreUpdatedAtomicallyAndExpire(t *testing.T) {
	onBothEngines(t, func(t *site) {
		var runs atomic.Int32
		run := func(context.Context, string) error { runs.Add(1); return nil }
		s, ctx := t.open(), t.Context()
		jobs := []Jobs{s.Jobs(run), t.open().Jobs(run)}
		t.ok(jobs[0].Add(ctx, newJob("a")))
		t.atOnce(20, func(i int) error {
			_, err := jobs[i%2].Update(ctx, "a", func(job *madoguchi.Job) bool { job.Progress++; return i == 0 })
			return err
		})
		t.ok(s.Drain(ctx))
		if job, err := jobs[1].Get(ctx, "a"); err != nil || job.Progress != 20 || runs.Load() != 2 {
			t.Errorf("got %+v, %v after %d runs", job, err, runs.Load())
		}
		t.elapse(s, 25*time.Hour)
		for _, id := range []string{"a", "none", "\x00"} {
			if job, err := jobs[1].Get(ctx, id); job != nil || err != nil {
				t.Errorf("%q: got %+v, %v", id, job, err)
			}
		}
		t.ok(s.Drain(ctx))
		t.wantRows(s, "jobs", 0)
	})
}

func TestAJobCommitsWithItsConfirmation(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s := t.open()
		_, err := s.Once(t.Context(), madoguchi.Use{Key: "k", Transactional: true}, func(ctx context.Context) ([]byte, error) {
			t.ok(s.Jobs(nil).Add(ctx, newJob("a")))
			return nil, errors.ErrUnsupported
		})
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("got %v", err)
		}
		t.wantRows(s, "jobs", 0)
		t.wantRows(s, "river_job", 0)
	})
}

func TestRunHereTakesOneJobOnce(t *testing.T) {
	onBothEngines(t, func(t *site) {
		var ran []string
		s := t.open()
		jobs := s.Jobs(func(_ context.Context, id string) error { ran = append(ran, id); return nil })
		t.ok(errors.Join(jobs.Add(t.Context(), newJob("other")), jobs.Add(t.Context(), newJob("own"))))
		t.ok(errors.Join(jobs.RunHere(t.Context(), "own"), jobs.RunHere(t.Context(), "own")))
		if len(ran) != 1 || ran[0] != "own" {
			t.Errorf("ran %v", ran)
		}
		t.wantRows(s, "river_job", 1)
	})
}
