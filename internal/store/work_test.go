package store

import (
	"context"
	"errors"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

// hang gives s a kind of job, "hung", that runs until release is closed.
func hang(s *Store, release <-chan struct{}) (started *atomic.Int32) {
	started = new(atomic.Int32)
	s.Handle("hung", JobHandler{Workers: 1, Timeout: -1, Work: func(context.Context, Job) error {
		started.Add(1)
		<-release
		return nil
	}})
	return started
}

func TestCGIRequestsShareOneWorker(t *testing.T) {
	onBothEngines(t, func(t *site) {
		ctx, release, done := t.Context(), make(chan struct{}), make(chan error)
		worker, request := t.open(), t.open()
		started, startedByOthers := hang(worker, release), hang(request, release)
		for range 3 {
			t.ok(request.Enqueue(ctx, Job{Kind: "hung"}))
		}
		if needed, err := request.NeedsWorker(ctx); !needed {
			t.Fatalf("no worker is needed: %v", err)
		}
		go func() { done <- worker.DrainAlone(ctx) }()
		t.eventually("the first job", func() bool { return started.Load() == 1 })

		if needed, err := request.NeedsWorker(ctx); needed || err != nil {
			t.Errorf("a second worker is needed: %v", err)
		}
		t.ok(request.DrainAlone(ctx))
		t.ok(request.Enqueue(ctx, Job{Kind: "hung"}))
		close(release)
		t.ok(<-done)
		if started.Load() != 4 || startedByOthers.Load() != 0 {
			t.Errorf("the worker ran %d jobs, and the other process %d", started.Load(), startedByOthers.Load())
		}
	})
}

func TestOneCGIWorkerWaitsForAJobThatIsNear(t *testing.T) {
	onBothEngines(t, func(t *site) {
		ctx, release, done := t.Context(), make(chan struct{}), make(chan error)
		close(release)
		worker, request := t.open(), t.open()
		started := hang(worker, release)
		wantNeeded := func(want bool) bool {
			needed, err := request.NeedsWorker(ctx)
			t.ok(err)
			return needed == want
		}
		t.ok(request.Enqueue(ctx, Job{Kind: "hung", At: time.Now().Add(time.Hour)}))
		t.ok(worker.DrainAndWait(ctx))
		if !wantNeeded(false) {
			t.Error("a job that is an hour off needs a worker")
		}
		t.ok(request.Enqueue(ctx, Job{Kind: "hung", Ref: "near", At: time.Now().Add(4 * time.Minute)}))
		if !wantNeeded(true) {
			t.Error("a job that is minutes off needs no worker")
		}
		go func() { done <- worker.DrainAndWait(ctx) }()
		t.eventually("one worker to be enough", func() bool { return wantNeeded(false) })
		_, err := request.Exec(ctx, `UPDATE river_job SET scheduled_at = $1 WHERE args ->> 'ref' = 'near'`, request.riverTime(time.Now()))
		t.ok(err)
		t.ok(<-done)
		if started.Load() != 1 {
			t.Errorf("%d jobs ran", started.Load())
		}
	})
}

func TestAHungJobHoldsUpNoOtherThatFallsDue(t *testing.T) {
	site, ctx := sqliteSite(t), t.Context()
	s, release := site.open(), make(chan struct{})
	hang(s, release)
	s.Handle("later", JobHandler{Workers: 1, Work: func(context.Context, Job) error { close(release); return nil }})
	site.ok(s.Enqueue(ctx, Job{Kind: "hung"}))
	site.ok(s.Enqueue(ctx, Job{Kind: "later", At: time.Now().Add(500 * time.Millisecond)}))
	site.ok(s.Drain(ctx))
	site.wantRows(s, "river_job WHERE finalized_at IS NULL", 0)
}

func TestTimesFromAClockThatWasAheadAreNotWaitedFor(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx := t.open(), t.Context()
		t.ok(s.Ping(ctx))
		t.pass(9 * time.Hour)
		t.ok(s.Drain(ctx))
		t.ok(s.Enqueue(ctx, Job{Kind: "failed", At: s.Now().Add(time.Minute)}))
		_, err := s.Exec(ctx, `UPDATE river_job SET state = 'retryable', attempted_at = $1`, s.riverTime(s.Now()))
		t.ok(err)
		t.pass(-9 * time.Hour)

		if due, err := s.cleanIsDue(ctx); !due {
			t.Errorf("cleaning is not due: %v", err)
		}
		var ran atomic.Bool
		s.Handle("failed", JobHandler{Workers: 1, Work: func(context.Context, Job) error { ran.Store(true); return nil }})
		t.eventually("the retry", func() bool { t.ok(s.Drain(ctx)); return ran.Load() })
	})
}

func TestABackupHoldsMoreThanOnePageOfJobs(t *testing.T) {
	site, path := sqliteSite(t), filepath.Join(t.TempDir(), "backup.db")
	s := site.open()
	site.ok(s.Transact(t.Context(), func(ctx context.Context) (err error) {
		for range 1001 {
			err = errors.Join(err, s.Enqueue(ctx, Job{Kind: "waiting", Ref: "r"}))
		}
		return err
	}))
	site.ok(s.Backup(t.Context(), path))
	site.ok(s.Restore(t.Context(), owner, path, true))
	site.wantRows(s, `river_job WHERE queue = 'waiting' AND args ->> 'ref' = 'r'`, 1001)
}

func TestNoStatementIsPreparedUnderAName(t *testing.T) {
	site := postgresSite(t) // behind a pooler, the names of two processes would clash
	s := site.open()
	site.ok(s.Transact(t.Context(), func(ctx context.Context) error {
		var named int
		err := errors.Join(s.SetSetting(ctx, "a", "b"), s.Scan(ctx, `SELECT count(*) FROM pg_prepared_statements`, nil, &named))
		if named > 0 {
			t.Errorf("%d statements have names", named)
		}
		return err
	}))
}
