package store

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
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
	// Urgent jobs that are due get one more attempt when a worker stops,
	// because the next worker may be a long time coming. They must be short.
	Urgent bool
	// Upkeep, if not nil, queues work that has no job. Unlike a Part, it may know the config.
	Upkeep Upkeep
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

func (s *Store) riverClient(ctx context.Context) (*river.Client[*sql.Tx], error) {
	db, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return db.client.get(func() (*river.Client[*sql.Tx], error) {
		return river.NewClient(db.river, &river.Config{Logger: quiet()})
	})
}

// Enqueue adds a job, within the transaction in ctx if any. A zero At means now.
func (s *Store) Enqueue(ctx context.Context, job Job) error {
	client, err := s.riverClient(ctx)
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

// unfinishedJobs returns the jobs that are waiting or running, oldest first, as the
// transaction in ctx sees them.
func (s *Store) unfinishedJobs(ctx context.Context) ([]Job, error) {
	const pageSize = 1000
	client, err := s.riverClient(ctx)
	if err != nil {
		return nil, err
	}
	params := river.NewJobListParams().First(pageSize).OrderBy(river.JobListOrderByID, river.SortOrderAsc).
		States(rivertype.JobStateAvailable, rivertype.JobStateRetryable, rivertype.JobStateScheduled, rivertype.JobStateRunning)
	var jobs []Job
	for {
		page, err := client.JobListTx(ctx, s.transaction(ctx), params)
		if err != nil {
			return nil, s.failure(err)
		}
		for _, row := range page.Jobs {
			var args task
			if err := json.Unmarshal(row.EncodedArgs, &args); err != nil {
				return nil, s.failure(err)
			}
			jobs = append(jobs, Job{Kind: row.Queue, Ref: args.Ref, At: row.ScheduledAt, MaxAttempts: row.MaxAttempts})
		}
		if len(page.Jobs) < pageSize {
			return jobs, nil
		}
		params = params.After(page.LastCursor)
	}
}

// Backoff is the wait after a failed attempt: a second, doubling up to an hour.
func Backoff(attempt int) time.Duration {
	return min(time.Second<<min(max(attempt-1, 0), 12), time.Hour)
}

// RetryIn returns the error with which Work asks to run again after wait. That
// does not use up an attempt.
func RetryIn(wait time.Duration) error { return river.JobSnooze(wait) }

func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }
