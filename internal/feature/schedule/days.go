package schedule

import (
	"context"
	"sync"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// A view is a schedule as one call sees it.
type view struct {
	*Schedule
	busy   busyTimes
	now    booking.Minutes
	except string // a booking that is left out, because it is being moved
	// revision, if not empty, lets the view share days with others of that revision.
	revision string
}

// keptDays are the days that have been laid out for one revision of a schedule.
type keptDays struct {
	mu       sync.Mutex
	revision string
	days     map[date.Date]*booking.Day
}

func (k *keptDays) get(revision string, day date.Date) *booking.Day {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.revision != revision {
		return nil
	}
	return k.days[day]
}

func (k *keptDays) put(revision string, day *booking.Day) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.revision != revision {
		k.revision, k.days = revision, map[date.Date]*booking.Day{}
	}
	k.days[day.Date] = day
}

// exactView reads the store for each day. It is the only kind that decides a change.
func (s *Schedule) exactView(busy busyTimes, except string) *view {
	return &view{Schedule: s, busy: busy, now: s.now(), except: except}
}

// quickView costs one small read while nothing changes. It reads the revision
// before any day, so a kept day is never older than its revision.
func (s *Schedule) quickView(ctx context.Context, busy busyTimes) (v *view, err error) {
	v = s.exactView(busy, "")
	if s.store.Exists() {
		v.revision, err = s.store.Setting(ctx, revisionSetting(s.entry.Key))
	}
	v.revision += " " + busy.revision
	return v, err
}

func (v *view) day(ctx context.Context, day date.Date) (*booking.Day, error) {
	if v.revision != "" {
		if kept := v.kept.get(v.revision, day); kept != nil {
			return kept, nil
		}
	}
	laidOut, err := v.rules.Day(day, func(window booking.Interval) ([]booking.Hold, error) {
		holds := v.busy.within(window)
		bookings, err := v.holding(ctx, window)
		for _, b := range bookings {
			if b.ID != v.except {
				holds = append(holds, booking.Hold{Interval: booking.Interval{From: b.Start, To: b.freeAt}, Staff: b.Staff, Party: b.Party})
			}
		}
		return holds, err
	})
	if err == nil && v.revision != "" && v.canBook(day) {
		v.kept.put(v.revision, laidOut)
	}
	return laidOut, err
}

// firstDay is yesterday, whose hours may pass midnight.
func (v *view) firstDay() date.Date { return v.now.Date() - 1 }

func (v *view) lastDay() date.Date { return v.now.Date() + date.Date(v.rules.Horizon) }

func (v *view) canBook(day date.Date) bool { return v.firstDay() <= day && day <= v.lastDay() }
