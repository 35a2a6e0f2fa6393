// Package booking decides which times of a schedule can be booked. It only
// computes: its caller supplies the present time and what is taken.
//
// [Rules.Day] lays out one business day. [Day.Place] is the one rule, and
// [Day.Times] lists the starts that pass it, so what is listed can be booked.
//
// Staff and seats are one idea: a resource has room for some number of people,
// which is one for a member of staff. A booking fits if the people already there,
// at the fullest moment of its length and its buffer, leave room for its party.
package booking

import (
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// Minutes is a length of time, or an instant counted from the Unix epoch.
type Minutes int64

// Limits that keep a day's work, and the look-up of what it overlaps, bounded.
const (
	MaxLength  Minutes = 24 * 60 // of a booking, and of a buffer
	MaxHorizon         = 730     // days; it holds for the owner too
)

// At returns the minute in which t falls.
func At(t time.Time) Minutes { return Minutes(t.Unix() / 60) }

// On returns the instant at which the clock of a business day shows c.
func On(day date.Date, c calendar.Clock) Minutes { return At(day.Start()) + Minutes(c) }

// Time returns an instant in the shop's zone.
func (m Minutes) Time() time.Time { return time.Unix(int64(m)*60, 0).In(date.Zone()) }

// Date returns the day of the calendar on which an instant falls.
func (m Minutes) Date() date.Date { return date.Today(time.Unix(int64(m)*60, 0)) }

// Clock returns an instant as the clock of a business day shows it.
func (m Minutes) Clock(day date.Date) calendar.Clock { return calendar.Clock(m - On(day, 0)) }

// String returns an instant as 2027-01-12 14:00, which ParseStart reads.
func (m Minutes) String() string { return m.Time().Format("2006-01-02 15:04") }

// An Interval includes From and excludes To.
type Interval struct{ From, To Minutes }

// Overlaps reports whether two intervals share a minute.
func (i Interval) Overlaps(other Interval) bool { return i.From < other.To && other.From < i.To }

// Hours returns the opening hours of a business day, in order.
type Hours func(date.Date) []calendar.Span

// Staff is a person or a room that takes one booking at a time.
type Staff struct {
	Name  string
	Hours Hours // within those of the schedule; nil for all of them
}

// Rules are what the owner has said of a schedule.
type Rules struct {
	Hours   Hours
	Staff   []Staff
	Seats   int     // if there is no Staff; at least 1
	Step    Minutes // between starts, counted from each opening
	Buffer  Minutes // kept free after a booking; it may pass closing time
	Notice  Minutes // the least time from now to a start
	Horizon int     // the last business day that can be booked, in days from today
}

// A Hold is time that is taken. For a booking it includes the buffer that the
// booking was made with.
type Hold struct {
	Interval
	// Staff is who is taken. An empty name takes everyone. So does a name that the
	// rules lack, since somebody must still serve that booking.
	Staff string
	Party int // the seats that are taken; 0 for all
}

// A Wish is what a customer asks for, apart from the time.
type Wish struct {
	Length Minutes
	Party  int    // at least 1
	Staff  string // empty for anyone
	Prefer string // who is tried first, if anyone will do
	// ByOwner lifts the notice, the horizon and the step, which are rules for
	// customers. The hours and the room hold for everyone.
	ByOwner bool
}

// A Verdict says whether a start can be booked, or why not.
type Verdict int

// The verdicts, from the furthest miss to success.
const (
	Closed   Verdict = iota // the start is outside the hours
	TooSoon                 // it has passed, or gives too little notice
	TooFar                  // it is past the horizon
	OffStep                 // it is between two starts
	Overruns                // it would not end by closing time
	Taken                   // nobody who is wanted is there and free, or the seats are too few
	Free
)

// DayStart returns when a business day takes over from the one before: at
// midnight, or later if the hours of that one pass it.
func (r *Rules) DayStart(day date.Date) Minutes {
	start := On(day, 0)
	if before := r.Hours(day - 1); len(before) > 0 {
		start = max(start, On(day-1, before[len(before)-1].To))
	}
	return start
}

// BusinessDay returns the business day to which an instant belongs.
func (r *Rules) BusinessDay(m Minutes) date.Date {
	day := m.Date()
	if m < r.DayStart(day) {
		return day - 1
	}
	return day
}
