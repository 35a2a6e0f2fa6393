package store

import (
	"context"
	"errors"
	"time"
)

// River leaves retries, dead workers' jobs and cleaning to an elected leader,
// which a process that lives for one request never becomes. So River only
// fetches and runs jobs here, and every worker does that upkeep itself.
const (
	upkeepInterval = time.Second
	cleanInterval  = time.Hour
	// A running job is stamped every heartbeat, and rescued after orphanAge without one.
	heartbeat = 4 * time.Second
	orphanAge = 20 * time.Second
	// stopGrace is how long running jobs may go on once the worker is told to stop.
	stopGrace = 3 * time.Second
)

// Work runs jobs as they fall due, and expires personal data, until ctx ends.
// It makes no store: until there is something to do, it only looks now and then.
// Failures are logged and tried again.
func (s *Store) Work(ctx context.Context) {
	defer s.lastDrain(ctx)
	for failures := 0; ctx.Err() == nil; {
		wait := upkeepInterval
		if err := s.runIfDue(ctx, (*session).serve); err != nil && ctx.Err() == nil {
			s.Log().Error("background work has stopped and will be tried again", "error", err)
			failures++
			wait = min(Backoff(failures), time.Minute)
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		case <-s.enqueued:
			// An empty transaction ends no sooner than the one that enqueued. Should
			// it fail, so does the next look, which is logged.
			_ = s.Transact(ctx, func(context.Context) error { return nil })
		}
	}
}

// lastDrain gives urgent jobs their first attempt.
func (s *Store) lastDrain(ctx context.Context) {
	if !s.main.ready.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	untried, err := s.hasUntriedUrgentJob(ctx)
	if untried {
		err = s.runIfDue(ctx, func(w *session, ctx context.Context) error {
			w.onlyUrgent = true
			return w.drain(ctx)
		})
	}
	if err != nil && ctx.Err() == nil {
		s.Log().Error("background work was left undone", "error", err)
	}
}

func (s *Store) hasUntriedUrgentJob(ctx context.Context) (untried bool, err error) {
	for kind, handler := range s.handlers.Range {
		if handler.(JobHandler).Urgent && !untried && err == nil {
			err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM river_job WHERE state = 'available' AND queue = $1)`, Args{kind}, &untried)
		}
	}
	return untried, err
}

// Drain runs the jobs that are due, expires personal data, and returns when
// nothing more is due or ctx ends. It makes no store. A job that fails is no
// error of Drain's.
func (s *Store) Drain(ctx context.Context) error {
	return s.runIfDue(ctx, (*session).drain)
}

// Due reports whether Drain has anything to do. It costs one query, and makes no store.
func (s *Store) Due(ctx context.Context) (bool, error) { return s.due(ctx, s.Now().Add(-orphanAge)) }

// due takes a running job last heard of before silentSince for an orphan.
func (s *Store) due(ctx context.Context, silentSince time.Time) (due bool, err error) {
	if !s.Exists() {
		return false, nil
	}
	db, err := s.open(ctx)
	if err != nil {
		return false, err
	}
	now := s.Now()
	err = s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM river_job WHERE state IN `+waitingStates+` AND scheduled_at <= $1)
		OR EXISTS (SELECT 1 FROM river_job WHERE state = 'running' AND attempted_at <= $2)
		OR NOT EXISTS (SELECT 1 FROM settings WHERE name = 'cleaned' AND value > $3)`,
		Args{db.riverTime(now), db.riverTime(silentSince), sortable(now.Add(-cleanInterval))}, &due)
	if due || err != nil {
		return due, err
	}
	overdue, err := s.overdueParts(ctx)
	return len(overdue) > 0, err
}

// anyRunning is the silentSince that takes in every running job.
func (s *Store) anyRunning() time.Time { return s.Now().Add(time.Hour) }

func (s *Store) runIfDue(ctx context.Context, run func(*session, context.Context) error) error {
	// A session may be able to tell at once that a running job's process has died.
	if due, err := s.due(ctx, s.anyRunning()); err != nil || !due {
		return err
	}
	db, err := s.open(ctx)
	if err != nil {
		return err
	}
	session, err := s.newSession(ctx, db)
	if err != nil {
		return err
	}
	return errors.Join(run(session, ctx), session.close())
}

// upkeep makes due and orphaned jobs available, and expires personal data. A
// running job last heard of before silentSince is an orphan.
func (s *Store) upkeep(ctx context.Context, db *database, silentSince time.Time) error {
	now, silent := db.riverTime(s.Now()), db.riverTime(silentSince)
	const (
		due      = `state IN ('retryable', 'scheduled') AND scheduled_at <= $1`
		orphaned = `state = 'running' AND attempted_at <= $2`
	)
	var needed bool
	err := s.Scan(ctx, `SELECT EXISTS (SELECT 1 FROM river_job WHERE `+due+`)
		OR EXISTS (SELECT 1 FROM river_job WHERE `+orphaned+`)`, Args{now, silent}, &needed)
	if err == nil && needed {
		// An orphan with no attempts left runs too, with Attempt above MaxAttempts,
		// so that its handler can record the loss.
		_, err = s.Exec(ctx, `UPDATE river_job SET state = 'available' WHERE (`+due+`) OR (`+orphaned+`)`, now, silent)
	}
	if err != nil {
		return err
	}
	overdue, err := s.overdueParts(ctx)
	if err != nil {
		return err
	}
	return s.cleanParts(ctx, overdue)
}

// clean deletes rows that nothing will read again.
func (s *Store) clean(ctx context.Context) error {
	if err := s.cleanParts(ctx, s.parts()); err != nil {
		return err
	}
	return s.Transact(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, "clean"); err != nil {
			return err
		}
		for _, old := range []struct {
			query  string
			params Args
		}{
			{`DELETE FROM river_job WHERE state IN ('completed', 'cancelled', 'discarded')`, nil},
			{`DELETE FROM river_notification`, nil},
			{`DELETE FROM used_tokens WHERE expires_at < $1`, Args{s.Now().UnixMicro()}},
			{`DELETE FROM files WHERE expires_at < $1`, Args{s.Now().UnixMicro()}},
			{`DELETE FROM jobs WHERE expires_at < $1`, Args{s.Now().UnixMicro()}},
			{`DELETE FROM links WHERE expires_at < $1`, Args{s.Now().UnixMicro()}},
			{`DELETE FROM audit WHERE at < $1`, Args{s.Now().Add(-max(auditLifetime, s.opts.Retention)).UnixMicro()}},
		} {
			if _, err := s.Exec(ctx, old.query, old.params...); err != nil {
				return err
			}
		}
		if err := s.cleanConsole(ctx); err != nil {
			return err
		}
		return s.SetSetting(ctx, "cleaned", sortable(s.Now()))
	})
}

func sortable(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// cleanIfDue cleans if no process has done so lately.
func (s *Store) cleanIfDue(ctx context.Context) error {
	last, err := s.Setting(ctx, "cleaned")
	if err != nil || last > sortable(s.Now().Add(-cleanInterval)) {
		return err
	}
	return s.clean(ctx)
}
