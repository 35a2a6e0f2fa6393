package store

import (
	"context"
	"errors"
	"time"
)

const (
	cleanInterval  = time.Hour
	cleanedSetting = "cleaned"
)

// lastCleaned returns the zero time if the store has never been cleaned.
func (s *Store) lastCleaned(ctx context.Context) (time.Time, error) {
	text, err := s.Setting(ctx, cleanedSetting)
	last, _ := time.Parse(time.RFC3339, text)
	return last, err
}

// cleanIsDue reports whether no process has cleaned lately. A time in the future
// came from a wrong clock, and does not count.
func (s *Store) cleanIsDue(ctx context.Context) (bool, error) {
	last, err := s.lastCleaned(ctx)
	age := s.Now().Sub(last)
	return err == nil && (age >= cleanInterval || age < -clockTolerance), err
}

// cleanIfDue cleans, and makes the day's backup. The process that notes the time
// first does the work, so a step that fails is tried again only in an hour.
func (s *Store) cleanIfDue(ctx context.Context) error {
	due, err := s.cleanIsDue(ctx)
	if !due {
		return err
	}
	err = s.Transact(ctx, func(ctx context.Context) (err error) {
		if err := s.Lock(ctx, "clean"); err != nil {
			return err
		}
		if due, err = s.cleanIsDue(ctx); !due {
			return err
		}
		return s.SetSetting(ctx, cleanedSetting, s.Now().UTC().Format(time.RFC3339))
	})
	if err != nil || !due {
		return err
	}
	// The backup comes last, so that it holds nothing that has expired.
	return errors.Join(s.clean(ctx), s.backUpDaily(ctx))
}

// clean deletes rows that nothing will read again.
func (s *Store) clean(ctx context.Context) error {
	present, err := s.ObserveClock(ctx)
	if err != nil {
		return err
	}
	now := present.Earliest
	ownErr := s.Transact(ctx, func(ctx context.Context) error {
		for _, table := range []string{"used_tokens", "jobs", "links"} {
			if _, err := s.Exec(ctx, `DELETE FROM `+table+` WHERE expires_at < $1`, now.UnixMicro()); err != nil {
				return err
			}
		}
		oldestAudit := now.Add(-max(auditLifetime, s.opts.Retention))
		if _, err := s.Exec(ctx, `DELETE FROM audit WHERE at < $1`, oldestAudit.UnixMicro()); err != nil {
			return err
		}
		return s.cleanRiver(ctx)
	})
	return errors.Join(ownErr, cleanEach(ctx, s, s.opts.Parts))
}
