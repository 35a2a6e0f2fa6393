package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// This is the only file that knows River's tables. Everything else goes through
// River's public API.
//
// River leaves retries, dead workers' jobs and cleaning to an elected leader, which
// a process that lives for one request never becomes. So River only inserts,
// fetches and runs jobs, and every worker does that upkeep with the SQL here. The
// other statements ask what River's API cannot, or cannot in one cheap query.
//
// TestRiversTablesAreAsWeKnowThem fails when an upgrade changes those tables. Read
// this file against the change before making that test pass.

const (
	riverJobTable = "river_job"
	riverTables   = "river_*" // as a GLOB pattern

	// jobIsWaiting holds for a job that is still to run.
	jobIsWaiting = `state IN ('available', 'retryable', 'scheduled')`

	// These three conditions share the parameters that upkeepTimes returns.
	jobIsDue = `state IN ('retryable', 'scheduled') AND scheduled_at <= $1`
	// jobIsOrphaned holds for a job whose worker has not been heard of.
	jobIsOrphaned = `state = 'running' AND attempted_at <= $2`
	// jobIsMisdated holds for a job that was last tried in the future. The clock was
	// wrong then, and so is the time of its next attempt.
	jobIsMisdated = jobIsWaiting + ` AND attempted_at > $3`

	anyJobNeedsUpkeep = `EXISTS (SELECT 1 FROM river_job WHERE ` + jobIsDue + `)
		OR EXISTS (SELECT 1 FROM river_job WHERE ` + jobIsOrphaned + `)
		OR EXISTS (SELECT 1 FROM river_job WHERE ` + jobIsMisdated + `)`
)

// riverTime returns a time as River's tables hold it.
func (s *Store) riverTime(t time.Time) any {
	if s.opts.URL != "" {
		return t
	}
	return t.UTC().Round(time.Millisecond).Format("2006-01-02 15:04:05.000")
}

func (s *Store) upkeepTimes(silentSince time.Time) Args {
	now := s.Now()
	return Args{s.riverTime(now), s.riverTime(silentSince), s.riverTime(now.Add(clockTolerance))}
}

// anyJobIsDue reports whether a job could run now. A running job that was last
// heard of before silentSince is an orphan, and counts.
func (s *Store) anyJobIsDue(ctx context.Context, silentSince time.Time) (due bool, err error) {
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM river_job WHERE state = 'available' AND scheduled_at <= $1)
		OR `+anyJobNeedsUpkeep, s.upkeepTimes(silentSince), &due)
	return due, err
}

// anyJobIsNear reports whether a job that was never tried falls due within nearTime.
// It makes no store.
func (s *Store) anyJobIsNear(ctx context.Context) (near bool, err error) {
	if !s.Exists() {
		return false, nil
	}
	now := s.Now()
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM river_job WHERE state IN ('available', 'scheduled')
		AND attempted_at IS NULL AND scheduled_at > $1 AND scheduled_at <= $2)`,
		Args{s.riverTime(now), s.riverTime(now.Add(nearTime))}, &near)
	return near, err
}

// releaseJobs lets River fetch the jobs that are due, orphaned or misdated. An
// orphan with no attempts left runs too, with Attempt above MaxAttempts, so that its
// handler can record the loss.
func (s *Store) releaseJobs(ctx context.Context, silentSince time.Time) error {
	times := s.upkeepTimes(silentSince)
	var needed bool
	if err := s.Scan(ctx, `SELECT `+anyJobNeedsUpkeep, times, &needed); err != nil || !needed {
		return err
	}
	_, err := s.Exec(ctx, `UPDATE river_job SET state = 'available',
			scheduled_at = CASE WHEN attempted_at > $3 THEN $1 ELSE scheduled_at END,
			attempted_at = CASE WHEN attempted_at > $3 THEN $1 ELSE attempted_at END
		WHERE (`+jobIsDue+`) OR (`+jobIsOrphaned+`) OR (`+jobIsMisdated+`)`, times...)
	return err
}

// canFetchJob reports whether River would find a job of this kind now.
func (s *Store) canFetchJob(ctx context.Context, kind string) (found bool, err error) {
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM river_job WHERE state = 'available' AND queue = $1 AND scheduled_at <= $2)`,
		Args{kind, s.riverTime(time.Now())}, &found) // River goes by the real clock
	return found, err
}

func (s *Store) countWaitingJobs(ctx context.Context, kind string) (count int, err error) {
	err = s.Scan(ctx, `SELECT count(*) FROM river_job WHERE `+jobIsWaiting+` AND queue = $1`, Args{kind}, &count)
	return count, err
}

// claimJob marks one job as running, as River's fetch would, and returns its row.
// It returns 0 if the job is not available.
func (s *Store) claimJob(ctx context.Context, job Job) (row int64, err error) {
	err = s.Transact(ctx, func(ctx context.Context) error {
		return s.Scan(ctx, `UPDATE river_job SET state = 'running', attempted_at = $1
			WHERE state = 'available' AND queue = $2 AND args ->> 'ref' = $3 RETURNING id`,
			Args{s.riverTime(time.Now()), job.Kind, job.Ref}, &row)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return row, err
}

// stampJob shows other processes that the worker of a running job lives.
func (s *Store) stampJob(ctx context.Context, row int64) error {
	_, err := s.Exec(ctx, `UPDATE river_job SET attempted_at = $1 WHERE id = $2 AND state = 'running'`, s.riverTime(time.Now()), row)
	return err
}

// deleteJob deletes a job even while it is running, which River refuses to do.
func (s *Store) deleteJob(ctx context.Context, row int64) error {
	_, err := s.Exec(ctx, `DELETE FROM river_job WHERE id = $1`, row)
	return err
}

// deleteAllJobs also deletes those that are running.
func (s *Store) deleteAllJobs(ctx context.Context) error {
	_, err := s.Exec(ctx, `DELETE FROM river_job`)
	return err
}

// Dequeue removes the waiting jobs of a kind whose Ref is among the results of a
// subquery. kind must be a constant.
func (s *Store) Dequeue(ctx context.Context, kind, refsQuery string, params ...any) error {
	_, err := s.Exec(ctx, `DELETE FROM river_job WHERE `+jobIsWaiting+`
		AND queue = '`+kind+`' AND args ->> 'ref' IN (`+refsQuery+`)`, params...)
	return err
}

// cleanRiver deletes what River's leader would: finished jobs, and the messages
// that River leaves for listeners, of which there are none.
func (s *Store) cleanRiver(ctx context.Context) error {
	if _, err := s.Exec(ctx, `DELETE FROM river_job WHERE state IN ('completed', 'cancelled', 'discarded')`); err != nil {
		return err
	}
	_, err := s.Exec(ctx, `DELETE FROM river_notification`)
	return err
}
