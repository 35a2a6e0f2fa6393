package store

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
)

// Deleting cannot be undone, so nothing that expires believes a clock that has just
// jumped. A jump looks the same as a server that was off, and both are believed
// once the new time has held for clockProbation.
const (
	clockStep      = 2 * time.Hour // the store is cleaned hourly, so a longer gap is a jump
	clockProbation = 24 * time.Hour
	clockSetting   = "clock"
)

// A clockRecord is what the store remembers of the time.
type clockRecord struct {
	Trusted time.Time `json:"trusted"`
	Jumped  time.Time `json:"jumped,omitzero"` // the first reading that is not believed yet
}

// after returns the record once the clock has read now.
func (r clockRecord) after(now time.Time, probation time.Duration) clockRecord {
	held := now.Sub(r.Jumped)
	switch {
	case r.Trusted.IsZero(), now.Sub(r.Trusted).Abs() <= clockStep:
		return clockRecord{Trusted: now}
	case r.Jumped.IsZero(), held < 0:
		return clockRecord{Trusted: r.Trusted, Jumped: now}
	case held < probation:
		return r
	case held <= probation+clockStep:
		return clockRecord{Trusted: now}
	default: // the earlier reading has held, but this one is a jump of its own
		return clockRecord{Trusted: r.Jumped, Jumped: now}
	}
}

// Present is the span in which the true time lies. It is one moment unless the clock has jumped.
type Present struct{ Earliest, Latest time.Time }

// readClock returns the present, and the record to store if that has changed enough.
func (s *Store) readClock(ctx context.Context) (Present, *clockRecord, error) {
	text, err := s.Setting(ctx, clockSetting)
	if err != nil {
		return Present{}, nil, err
	}
	var old clockRecord
	_ = json.Unmarshal([]byte(text), &old) // there is none at first
	now := s.Now()
	// A period that is shorter than the probation has passed by then, whatever the date is.
	record := old.after(now, min(clockProbation, s.Retention()))
	span := Present{record.Trusted, now}
	if now.Before(record.Trusted) {
		span = Present{now, record.Trusted}
	}
	if record.Jumped.Equal(old.Jumped) && record.Trusted.Sub(old.Trusted).Abs() < time.Minute {
		return span, nil, nil
	}
	return span, &record, nil
}

// ReadClock returns the present, and writes nothing.
func (s *Store) ReadClock(ctx context.Context) (Present, error) {
	span, _, err := s.readClock(ctx)
	return span, err
}

// ObserveClock returns the present, and remembers this reading.
func (s *Store) ObserveClock(ctx context.Context) (Present, error) {
	span, record, err := s.readClock(ctx)
	if record == nil {
		return span, err
	}
	text, err := json.Marshal(record)
	if err != nil {
		return span, err
	}
	return span, s.SetSetting(ctx, clockSetting, string(text))
}
