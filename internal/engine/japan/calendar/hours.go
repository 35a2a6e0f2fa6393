package calendar

import (
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// AlwaysOpen returns a calendar with no closed day, not even a holiday.
func AlwaysOpen(holidays Holidays) *Calendar {
	return &Calendar{holidays: holidays, openOnHolidays: true, openWeekdays: everyWeekday}
}

// WithWeek returns the calendar of a business that also keeps to a week's hours:
// a day needs hours to be open. It replaces any week that c has.
func (c *Calendar) WithWeek(week *Week) *Calendar {
	with := *c
	with.week = week
	return &with
}

// Week returns the week that WithWeek gave, or nil.
func (c *Calendar) Week() *Week { return c.week }

// ClosesOnHolidays reports whether holidays are closed whatever the week says.
func (c *Calendar) ClosesOnHolidays() bool { return !c.openOnHolidays }

// Hours returns the hours of a business day, which the caller must not change.
// They are empty if the day is closed, or if the calendar knows no hours for it.
//
// A date's special hours beat those of a holiday's eve, those beat a holiday's,
// and those beat the weekday's.
func (c *Calendar) Hours(day date.Date) []Span {
	if !c.IsOpen(day) {
		return nil
	}
	for _, special := range slices.Backward(c.special) {
		if special.dates.has(day) {
			return special.spans
		}
	}
	if c.week == nil {
		return nil
	}
	for _, rule := range [...]struct {
		kind    DayKind
		applies bool
	}{
		{OnHolidayEve, c.week.named.Has(OnHolidayEve) && c.holidays.Name(day+1) != ""},
		{OnHoliday, c.week.named.Has(OnHoliday) && c.holidays.Name(day) != ""},
		{DayKind(day.Weekday()), true},
	} {
		if spans := c.week.spans[rule.kind]; rule.applies && len(spans) > 0 {
			return spans
		}
	}
	return c.week.usual() // the calendar has opened a day that is closed in other weeks
}

// HasSpecialHours reports whether the calendar gives a date hours of its own.
func (c *Calendar) HasSpecialHours(day date.Date) bool {
	for _, special := range c.special {
		if special.dates.has(day) {
			return true
		}
	}
	return false
}

// UsualHours returns the week's hours for a kind of day, unless the calendar
// closes every such day.
func (c *Calendar) UsualHours(kind DayKind) []Span {
	closedWeekday := kind < OnHoliday && c.openWeekdays>>kind&1 == 0
	if c.week == nil || closedWeekday || kind == OnHoliday && !c.openOnHolidays {
		return nil
	}
	return c.week.spans[kind]
}

// searchDays bounds the search for an opening. Every yearly rule comes round in it.
const searchDays = 400

// An Opening is a stretch of time in which a business is open without a break.
type Opening struct{ From, To time.Time }

// OpeningAfter returns the first opening that ends after an instant, and so is
// under way if it began by then. Hours that touch across midnight are one opening;
// its To is zero if it never ends. ok is false if the business never opens again.
func (c *Calendar) OpeningAfter(t time.Time) (opening Opening, ok bool) {
	first := date.Today(t) - 1 // yesterday's hours may pass midnight
	for day := first; day < min(first+searchDays, date.Max); day++ {
		if ok && day.Start().After(opening.To) {
			return opening, true
		}
		for _, span := range c.Hours(day) {
			switch from, to := span.From.On(day), span.To.On(day); {
			case !to.After(t):
			case !ok:
				opening, ok = Opening{from, to}, true
			case !from.After(opening.To) && to.After(opening.To):
				opening.To = to
			}
		}
	}
	return Opening{From: opening.From}, ok
}
