package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river"
)

// A session is a stretch of time in which this process works the queue.
type session struct {
	river.WorkerDefaults[task]
	store      *Store
	db         *database
	running    atomic.Int32
	onlyUrgent bool
	startUntil time.Time // when drain stops starting jobs; zero for never
	// presence is shared by all sessions on a SQLite store, and nil on PostgreSQL.
	presence *flock.Flock
}

func (s *Store) newSession(ctx context.Context) (*session, error) {
	db, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	w := &session{store: s, db: db}
	if s.opts.URL != "" {
		return w, nil
	}
	// The system frees a dead process's lock. Whoever can have it alone knows
	// that every running job is an orphan, without waiting for orphanAge.
	w.presence = flock.New(s.file(workingLock))
	alone, err := w.presence.TryLock()
	if alone {
		err = errors.Join(s.releaseJobs(ctx, s.anyRunning()), w.presence.Unlock())
	}
	if err == nil {
		err = w.presence.RLock()
	}
	return w, s.failure(err)
}

func (w *session) close() error {
	if w.presence == nil {
		return nil
	}
	return w.presence.Unlock()
}

// serve works until ctx ends.
func (w *session) serve(ctx context.Context) error {
	stop, err := w.start(ctx, 200*time.Millisecond)
	if err != nil {
		return err
	}
	defer stop()
	for failures := 0; ; {
		if err := w.tend(ctx); err == nil {
			failures = 0
		} else if ctx.Err() == nil {
			failures++
			w.store.Log().Error("the queue's upkeep failed", "error", err)
		}
		if !sleep(ctx, min(max(upkeepInterval, Backoff(failures)), time.Minute)) {
			return nil
		}
	}
}

func (w *session) tend(ctx context.Context) error {
	if err := w.store.upkeep(ctx); err != nil {
		return err
	}
	return w.store.cleanIfDue(ctx)
}

// drain works until nothing is due or running here. While a slow job keeps it
// going, it also takes up the retries of others as they fall due.
func (w *session) drain(ctx context.Context) error {
	if err := w.store.upkeep(ctx); err != nil {
		return err
	}
	busy, err := w.busy(ctx)
	if err != nil || !busy {
		return err
	}
	stop, err := w.start(ctx, 50*time.Millisecond)
	if err != nil {
		return err
	}
	defer stop()
	lastUpkeep := time.Now()
	for wait := time.Millisecond; busy && err == nil && sleep(ctx, wait); wait = min(2*wait, 50*time.Millisecond) {
		if !w.startUntil.IsZero() && time.Now().After(w.startUntil) {
			break
		}
		if time.Since(lastUpkeep) >= upkeepInterval {
			err, lastUpkeep = w.store.upkeep(ctx), time.Now()
		}
		if err == nil {
			busy, err = w.busy(ctx)
		}
	}
	if ctx.Err() != nil {
		return nil // a query that was cut short is no failure
	}
	return err
}

// busy reports whether a job is running here, or could be.
func (w *session) busy(ctx context.Context) (bool, error) {
	if w.running.Load() > 0 {
		return true, nil
	}
	for kind := range w.queues() {
		if found, err := w.store.canFetchJob(ctx, kind); found || err != nil {
			return found, err
		}
	}
	return w.running.Load() > 0, nil
}

// start has River fetch and run jobs. stop waits for those that are running;
// they are cancelled stopGrace after ctx ends.
func (w *session) start(ctx context.Context, poll time.Duration) (stop func(), err error) {
	queues := w.queues()
	if len(queues) == 0 {
		return func() {}, nil
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, w)
	var client *river.Client[*sql.Tx]
	client, err = river.NewClient(w.db.river, &river.Config{
		Queues:                 queues,
		Workers:                workers,
		LeaderElectionDisabled: true,
		PollOnly:               true,
		FetchCooldown:          5 * time.Millisecond,
		FetchPollInterval:      poll,
		Logger:                 slog.New(&riverLog{Handler: w.store.Log().Handler()}),
	})
	if err != nil {
		return nil, err
	}
	jobs, cancelJobs := context.WithCancel(context.WithoutCancel(ctx))
	if err := client.Start(jobs); err != nil {
		cancelJobs()
		return nil, w.store.failure(err)
	}
	return func() {
		defer cancelJobs()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancelJobs) })()
		_ = client.Stop(context.WithoutCancel(ctx)) // fails only when its context ends
	}, nil
}

func (w *session) queues() map[string]river.QueueConfig {
	queues := map[string]river.QueueConfig{}
	for kind, handler := range w.store.handlers.Range {
		if !w.onlyUrgent || handler.(JobHandler).Urgent {
			queues[kind.(string)] = river.QueueConfig{MaxWorkers: handler.(JobHandler).Workers}
		}
	}
	return queues
}

func (w *session) handler(kind string) JobHandler {
	handler, _ := w.store.handlers.Load(kind) // only handled queues are fetched
	return handler.(JobHandler)
}

// Work implements river.Worker.
func (w *session) Work(ctx context.Context, job *river.Job[task]) error {
	return w.run(ctx, job.ID, Job{
		Kind: job.Queue, Ref: job.Args.Ref, At: job.ScheduledAt, MaxAttempts: job.MaxAttempts, Attempt: job.Attempt,
	})
}

// run works a job whose row in River's table this process has claimed.
func (w *session) run(ctx context.Context, row int64, job Job) error {
	w.running.Add(1)
	defer w.running.Add(-1)
	alive, done := context.WithCancel(context.WithoutCancel(ctx))
	defer done()
	go w.stamp(alive, row)
	return w.handler(job.Kind).Work(ctx, job)
}

// Timeout implements river.Worker.
func (w *session) Timeout(job *river.Job[task]) time.Duration { return w.handler(job.Queue).Timeout }

// NextRetry implements river.Worker.
func (w *session) NextRetry(job *river.Job[task]) time.Time {
	return time.Now().Add(Backoff(job.Attempt))
}

// stamp shows other processes that a job's worker lives, until ctx ends.
func (w *session) stamp(ctx context.Context, id int64) {
	for sleep(ctx, heartbeat) {
		if err := w.store.stampJob(ctx, id); err != nil && ctx.Err() == nil {
			w.store.Log().Error("a running job could not be stamped, and may run twice", "error", err)
		}
	}
}

// sleep reports whether ctx lasted for d.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// riverLog passes on only River's errors, and at most one a minute, since it
// reports a database that is down at every poll. Handlers log their own failures.
type riverLog struct {
	slog.Handler
	minute atomic.Int64
}

func (h *riverLog) Enabled(_ context.Context, level slog.Level) bool {
	now := time.Now().Unix() / 60
	return level >= slog.LevelError && h.minute.Swap(now) != now
}
