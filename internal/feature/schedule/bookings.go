package schedule

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A State is what has become of a booking. Every state but Cancelled holds its time.
type State string

// The states.
const (
	Booked    State = "booked"
	Pending   State = "pending" // the owner has yet to approve it
	NoShow    State = "no_show"
	Cancelled State = "cancelled"
	blocked   State = "blocked" // no booking, but time that the owner keeps free
)

// A Booking is a row of the table bookings.
type Booking struct {
	ID         string // the receipt of its request
	Schedule   string
	Start, End booking.Minutes
	Staff      string
	Party      int
	State      State

	freeAt   booking.Minutes // the end of its buffer
	askedFor string          // the staff whom the customer chose, if any
	version  int             // rises with each change
	changed  time.Time
}

func selectBookings(ctx context.Context, s *store.Store, where string, params ...any) ([]Booking, error) {
	if !s.Exists() {
		return nil, nil
	}
	const columns = `id, schedule, starts, ends, free_at, staff, asked_for, party, state, version, changed_at`
	return store.Collect(ctx, s, `SELECT `+columns+` FROM bookings WHERE `+where, params, func(b *Booking) []any {
		return []any{
			&b.ID, &b.Schedule, &b.Start, &b.End, &b.freeAt, &b.Staff, &b.askedFor, &b.Party, &b.State, &b.version,
			store.Micros(&b.changed),
		}
	})
}

// Booking returns the booking of a request, or nil if it has none.
func (set *Set) Booking(ctx context.Context, receipt string) (*Booking, error) {
	return findBooking(ctx, set.store, receipt)
}

func findBooking(ctx context.Context, s *store.Store, id string) (*Booking, error) {
	found, err := selectBookings(ctx, s, `id = $1`, id)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// maxHold bounds a booking with its buffer, and a block. So the index on starts
// finds all that overlaps a window, whatever buffer each was made with.
const maxHold = 2 * booking.MaxLength

// holding returns what takes time within a window, in order.
func (s *Schedule) holding(ctx context.Context, window booking.Interval) ([]Booking, error) {
	return selectBookings(ctx, s.store, `schedule = $1 AND starts > $2 AND starts < $3 AND free_at > $4 AND state <> 'cancelled'
		ORDER BY starts, staff, id`, s.entry.Key, int64(window.From-maxHold), int64(window.To), int64(window.From))
}

// lock makes all changes to a schedule take turns. Take it before any other lock
// but a form's, and before reading what decides a change.
func lock(ctx context.Context, s *store.Store, schedule string) error {
	return s.Lock(ctx, "schedule "+schedule)
}

// revisionSetting names a value that every change to a schedule replaces. It is
// random, so that neither a rollback nor a restore gives one value two meanings.
func revisionSetting(schedule string) string { return "schedule " + schedule }

// errChanged means that a booking is no longer as it was read.
var errChanged = errors.New("the booking has changed meanwhile")

// save stores a new booking, or the next version of one. The schedule must be locked.
func save(ctx context.Context, s *store.Store, b *Booking) error {
	b.version, b.changed = b.version+1, s.Now()
	saved, err := s.Exec(ctx, `INSERT INTO bookings
		(id, schedule, starts, ends, free_at, staff, asked_for, party, state, version, changed_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT (id) DO UPDATE
		SET starts = $3, ends = $4, free_at = $5, staff = $6, asked_for = $7, state = $9, version = $10, changed_at = $11
		WHERE bookings.version + 1 = $10`,
		b.ID, b.Schedule, int64(b.Start), int64(b.End), int64(b.freeAt), b.Staff, b.askedFor, b.Party, string(b.State),
		b.version, b.changed.UnixMicro())
	if err != nil {
		return err
	}
	if saved == 0 {
		return errChanged
	}
	return s.SetSetting(ctx, revisionSetting(b.Schedule), rand.Text())
}

// Release frees the time of a request, if it holds any. It is a form.Release.
func Release(ctx context.Context, s *store.Store, receipt string) error {
	b, err := findBooking(ctx, s, receipt)
	if b == nil {
		return err
	}
	if err := lock(ctx, s, b.Schedule); err != nil {
		return err
	}
	if b, err = findBooking(ctx, s, receipt); err != nil || b.State == Cancelled {
		return err
	}
	b.State = Cancelled
	if err := save(ctx, s, b); err != nil {
		return err
	}
	return outbox.Withdraw(ctx, s, reminderNotice, mailRef(receipt))
}
