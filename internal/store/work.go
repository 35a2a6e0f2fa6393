package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const (
	upkeepInterval = time.Second
	// A running job is stamped every heartbeat, and rescued after orphanAge without one.
	heartbeat = 4 * time.Second
	orphanAge = 20 * time.Second
	// clockTolerance is how far a stored time may lie ahead before it counts as wrong.
	clockTolerance = 5 * time.Minute
	// stopGrace is how long running jobs may go on once the worker is told to stop.
	stopGrace = 3 * time.Second
	// helpLimit is how long Drain starts jobs while another process is draining too.
	// It is shorter than cron's interval, so that slow jobs pile up no processes.
	helpLimit = time.Minute
	// nearTime is how long a CGI request's worker waits for a job's first attempt.
	// Some hosts allow cron only hourly, and a digest must not wait for that.
	nearTime = 5 * time.Minute
)

// Work runs jobs as they fall due, and does the hourly cleaning, until ctx ends.
// It makes no store: until there is something to do, it only looks now and then.
// Failures are logged and tried again.
func (s *Store) Work(ctx context.Context) {
	defer s.lastDrain(ctx)
	go s.expireOwnBackups(ctx)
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
	err := s.runIfDue(ctx, func(w *session, ctx context.Context) error {
		w.onlyUrgent = true
		return w.drain(ctx)
	})
	if err != nil && ctx.Err() == nil {
		s.Log().Error("background work was left undone", "error", err)
	}
}

// Drain runs the jobs that are due, does the hourly cleaning, and returns when
// nothing more is due or ctx ends. It makes no store. A job that fails is no error
// of Drain's. Beside another process that drains, it starts jobs for helpLimit only.
func (s *Store) Drain(ctx context.Context) error {
	return s.runIfDue(ctx, func(w *session, ctx context.Context) error {
		if drained, err := w.drainAlone(ctx); drained || err != nil {
			return err
		}
		w.startUntil = time.Now().Add(helpLimit)
		return errors.Join(w.drain(ctx), s.cleanIfDue(ctx))
	})
}

// DrainAlone is Drain for a process that a CGI request started. If another process
// on this machine is draining, it leaves the work to that one.
func (s *Store) DrainAlone(ctx context.Context) error {
	return s.runIfDue(ctx, func(w *session, ctx context.Context) error {
		_, err := w.drainAlone(ctx)
		return err
	})
}

// DrainAndWait is DrainAlone, which then stays for the jobs that are due within
// nearTime. One process on a machine waits, by the rule of drainAlone.
func (s *Store) DrainAndWait(ctx context.Context) error {
	err := s.DrainAlone(ctx)
	for ctx.Err() == nil {
		if near, _ := s.anyJobIsNear(ctx); !near { // the next drain reports a failure
			return errors.Join(err, s.DrainAlone(ctx))
		}
		unlock, locked := s.lockWaiting()
		if !locked {
			break
		}
		for near := true; near && sleep(ctx, upkeepInterval); {
			near, _ = s.anyJobIsNear(ctx)
			err = cmp.Or(err, s.DrainAlone(ctx))
		}
		unlock()
	}
	return err
}

// NeedsWorker reports whether something is due, or soon will be, that no process
// on this machine sees to. It makes no store. A caller who is told true must start
// a process that calls DrainAndWait.
func (s *Store) NeedsWorker(ctx context.Context) (bool, error) {
	near, err := s.anyJobIsNear(ctx) // first, so that a job that falls due meanwhile is seen
	if err != nil || near && isFree(s.lockWaiting) {
		return err == nil, err
	}
	due, err := s.Due(ctx)
	return due && isFree(s.lockDraining), err
}

func isFree(lock func() (unlock func(), locked bool)) bool {
	unlock, locked := lock()
	unlock()
	return locked
}

// lockWaiting does not wait. Where no lock can be had, nobody holds it, or else
// every request would leave a process behind.
func (s *Store) lockWaiting() (unlock func(), locked bool) {
	_ = os.MkdirAll(s.opts.Dir, 0o700) // with PostgreSQL, nothing else may have made it
	lock := flock.New(s.file(waitingLock))
	locked, _ = lock.TryLock()
	return func() { _ = lock.Close() }, locked
}

// drainAlone drains under the machine's lock, and reports whether it got that.
//
// No job is left behind. Whoever finds the lock taken has stored their job before
// looking, and the holder looks for jobs once more after it has let go.
func (w *session) drainAlone(ctx context.Context) (drained bool, err error) {
	for more := true; more && err == nil && ctx.Err() == nil; {
		unlock, locked := w.store.lockDraining()
		if !locked {
			break
		}
		drained = true
		err = w.drain(ctx)
		unlock()
		if err == nil && ctx.Err() == nil {
			more, err = w.busy(ctx)
		}
	}
	if drained && ctx.Err() == nil {
		err = errors.Join(err, w.store.cleanIfDue(ctx))
	}
	return drained, err
}

// lockDraining does not wait. Where no lock can be had at all, as in a folder that
// cannot be written, everybody is told that they hold it: the work matters more.
func (s *Store) lockDraining() (unlock func(), locked bool) {
	_ = os.MkdirAll(s.opts.Dir, 0o700) // with PostgreSQL, nothing else may have made it
	lock := flock.New(s.file(drainingLock))
	locked, err := lock.TryLock()
	return func() { _ = lock.Close() }, locked || err != nil
}

// Due reports whether Drain has anything to do. It makes no store.
func (s *Store) Due(ctx context.Context) (bool, error) { return s.due(ctx, s.Now().Add(-orphanAge)) }

// due takes a running job last heard of before silentSince for an orphan.
func (s *Store) due(ctx context.Context, silentSince time.Time) (bool, error) {
	if !s.Exists() {
		return false, nil
	}
	if due, err := s.anyJobIsDue(ctx, silentSince); due || err != nil {
		return due, err
	}
	if due, err := s.cleanIsDue(ctx); due || err != nil {
		return due, err
	}
	overdue, err := s.overdueUpkeep(ctx)
	return len(overdue) > 0, err
}

// anyRunning is the silentSince that takes in every running job.
func (s *Store) anyRunning() time.Time { return s.Now().AddDate(100, 0, 0) }

func (s *Store) runIfDue(ctx context.Context, run func(*session, context.Context) error) error {
	// A session may be able to tell at once that a running job's process has died.
	if due, err := s.due(ctx, s.anyRunning()); err != nil || !due {
		return err
	}
	session, err := s.newSession(ctx)
	if err != nil {
		return err
	}
	return errors.Join(run(session, ctx), session.close())
}

// upkeep lets River fetch what has fallen due, and cleans the parts that cannot wait.
func (s *Store) upkeep(ctx context.Context) error {
	if err := s.releaseJobs(ctx, s.Now().Add(-orphanAge)); err != nil {
		return err
	}
	overdue, err := s.overdueUpkeep(ctx)
	if err != nil {
		return err
	}
	return cleanEach(ctx, s, overdue)
}
