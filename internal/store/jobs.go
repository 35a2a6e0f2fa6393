package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	longJob        = "long"
	longJobWorkers = 8
	// With backoff, these attempts span more than a job's lifetime.
	longJobAttempts = 40
	maxQueuedJobs   = 1000
)

// Jobs implements madoguchi.Jobs.
type Jobs struct{ store *Store }

// Jobs returns the calls of long tools, and has run work them. They have a queue
// and workers of their own.
func (s *Store) Jobs(run func(ctx context.Context, id string) error) Jobs {
	s.Handle(longJob, JobHandler{
		Work:    func(ctx context.Context, job Job) error { return run(ctx, job.Ref) },
		Workers: longJobWorkers,
		Timeout: -1, // none: each tool has its own
	})
	return Jobs{s}
}

// Add implements madoguchi.Jobs.
func (j Jobs) Add(ctx context.Context, job *madoguchi.Job) error {
	encoded, err := json.Marshal(job)
	if err != nil {
		return err
	}
	return j.store.Transact(ctx, func(ctx context.Context) error {
		queued, err := j.store.countWaitingJobs(ctx, longJob)
		if err != nil {
			return err
		}
		if queued >= maxQueuedJobs {
			return fmt.Errorf("%d jobs are waiting already", queued)
		}
		_, err = j.store.Exec(ctx, `INSERT INTO jobs (id, job, expires_at) VALUES ($1, $2, $3)`,
			job.ID, encoded, job.Expires.UnixMicro())
		if err != nil {
			return err
		}
		return j.enqueue(ctx, job.ID)
	})
}

func (j Jobs) enqueue(ctx context.Context, id string) error {
	return j.store.Enqueue(ctx, Job{Kind: longJob, Ref: id, MaxAttempts: longJobAttempts})
}

// Get implements madoguchi.Jobs.
func (j Jobs) Get(ctx context.Context, id string) (*madoguchi.Job, error) {
	if !j.store.Exists() || strings.ContainsRune(id, 0) { // PostgreSQL's text cannot hold a NUL
		return nil, nil
	}
	var encoded []byte
	err := j.store.Scan(ctx, `SELECT job FROM jobs WHERE id = $1 AND expires_at > $2`,
		Args{id, j.store.Now().UnixMicro()}, &encoded)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	job := new(madoguchi.Job)
	return job, json.Unmarshal(encoded, job)
}

// Update implements madoguchi.Jobs.
func (j Jobs) Update(ctx context.Context, id string, change func(*madoguchi.Job) bool) (job *madoguchi.Job, err error) {
	err = j.store.Transact(ctx, func(ctx context.Context) (err error) {
		if err := j.store.Lock(ctx, "job "+id); err != nil {
			return err
		}
		if job, err = j.Get(ctx, id); job == nil || err != nil {
			return err
		}
		again := change(job)
		encoded, err := json.Marshal(job)
		if err != nil {
			return err
		}
		if _, err := j.store.Exec(ctx, `UPDATE jobs SET job = $1 WHERE id = $2`, encoded, id); err != nil || !again {
			return err
		}
		return j.enqueue(ctx, id)
	})
	return job, err
}

// RunHere works one job to its end, unless a living worker has it. It is for a
// command, which would cut short any other job that it took.
func (j Jobs) RunHere(ctx context.Context, id string) error {
	return j.store.runIfDue(ctx, func(w *session, ctx context.Context) error {
		if err := j.store.upkeep(ctx); err != nil {
			return err
		}
		job := Job{Kind: longJob, Ref: id}
		row, err := j.store.claimJob(ctx, job)
		if row == 0 || err != nil {
			return err
		}
		if err := w.run(ctx, row, job); err != nil {
			return err // it is an orphan now, for the next worker
		}
		return j.store.deleteJob(context.WithoutCancel(ctx), row)
	})
}
