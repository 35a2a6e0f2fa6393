package store

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
)

// A Job is a piece of background work. It only refers to its data, so that the
// queue holds nothing personal.
type Job struct {
	Kind        string // names a JobHandler: lower-case letters and underscores
	Ref         string // the row to work on
	At          time.Time
	MaxAttempts int
	Attempt     int // set for a JobHandler: 1 the first time
}

// A JobHandler works the jobs of one kind. A job runs again if Work fails or its
// process dies, so Work must be safe to repeat.
type JobHandler struct {
	Work    func(ctx context.Context, job Job) error
	Workers int           // how many run at once in one process
	Timeout time.Duration // for one attempt; negative for none
	// Urgent jobs that are due and untried get one attempt when a worker stops,
	// because the next worker may be a long time coming. They must be short.
	Urgent bool
}

// Handle sets the handler for a kind of job. Call it before Work or Drain;
// calling it again, as a reload does, replaces Work and Timeout.
func (s *Store) Handle(kind string, h JobHandler) { s.handlers.Store(kind, h) }

// task is the one kind of job that River sees. Each of our kinds is a River
// queue, so that slow work cannot hold up notifications.
type task struct {
	Ref string `json:"ref"`
}

func (task) Kind() string { return "task" }

// Enqueue adds a job, within the transaction in ctx if any. A zero At means now.
func (s *Store) Enqueue(ctx context.Context, job Job) error {
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	client, err := db.inserter.get(func() (*river.Client[*sql.Tx], error) {
		return river.NewClient(db.river, &river.Config{Logger: quiet()})
	})
	if err != nil {
		return err
	}
	return s.Transact(ctx, func(ctx context.Context) error {
		_, err := client.InsertManyFastTx(ctx, s.transaction(ctx), []river.InsertManyParams{{
			Args:       task{job.Ref},
			InsertOpts: &river.InsertOpts{Queue: job.Kind, ScheduledAt: job.At, MaxAttempts: job.MaxAttempts},
		}})
		select {
		case s.enqueued <- struct{}{}:
		default:
		}
		return s.failure(err)
	})
}

// The states of a River job that is still to run.
const waitingStates = `('available', 'retryable', 'scheduled')`

// Dequeue removes the waiting jobs of a kind whose Ref is among the results of a
// subquery.
func (s *Store) Dequeue(ctx context.Context, kind, refsQuery string, params ...any) error {
	_, err := s.Exec(ctx, `DELETE FROM river_job WHERE state IN `+waitingStates+`
		AND queue = '`+kind+`' AND args ->> 'ref' IN (`+refsQuery+`)`, params...)
	return err
}

// Backoff is the wait after a failed attempt: a second, doubling up to an hour.
func Backoff(attempt int) time.Duration {
	return min(time.Second<<min(max(attempt-1, 0), 12), time.Hour)
}

// RetryIn returns the error with which Work asks to run again after wait. That
// does not use up an attempt.
func RetryIn(wait time.Duration) error { return river.JobSnooze(wait) }

func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }
