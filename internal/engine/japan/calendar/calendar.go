// Package calendar knows Japan's holidays and counts business days.
//
// Holidays are computed from the dated rules of the Act, unless an official list
// covers the year. A [Calendar] applies a business's own rules on top, and gives
// a year's open days as one set, so that days are counted a year at a time.
package calendar

import (
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// Calendar says on which days a business is open. It is safe for concurrent use.
type Calendar struct {
	holidays       Holidays
	openOnHolidays bool
	openWeekdays   uint64 // bit 0 is Sunday
	closedWeekdays []closedWeekday
	closed, open   []dateRange
	special        []specialHours
	week           *Week // nil if only days are known
}

// Holidays returns the holidays that the calendar works from.
func (c *Calendar) Holidays() Holidays { return c.holidays }

// openDays applies the rules from the weakest to the strongest: the week, holidays,
// closed weekdays, and then dates.
func (c *Calendar) openDays(year int) daySet {
	days := weeklySet(year, c.openWeekdays)
	var buffer [maxPerYear]Holiday
	holidays := c.holidays.in(year, &buffer)
	if c.week != nil {
		days = c.daysWithHours(year)
	}
	if !c.openOnHolidays {
		for _, holiday := range holidays {
			days.remove(holiday.Date)
		}
	}
	for _, closed := range c.closedWeekdays {
		for month := time.January; closed.nth != 0 && month <= time.December; month++ {
			if d := nthWeekday(year, month, closed.nth, closed.weekday); d <= date.Of(year, month, date.DaysIn(year, month)) {
				days.remove(d)
			}
		}
	}
	for _, holiday := range holidays {
		for _, closed := range c.closedWeekdays {
			if closed.holiday != staysClosed && closed.fallsOn(holiday.Date) {
				closed.moveOff(holiday.Date, c.holidays, &days)
			}
		}
	}
	for _, r := range c.closed {
		r.apply(&days, year, false)
	}
	for _, r := range c.open {
		r.apply(&days, year, true)
	}
	for _, special := range c.special {
		special.dates.apply(&days, year, len(special.spans) > 0)
	}
	return days
}

// daysWithHours returns the days that the week gives hours, but for closed weekdays.
func (c *Calendar) daysWithHours(year int) daySet {
	open := c.week.open()
	days := weeklySet(year, c.openWeekdays&uint64(open))
	// Holidays come last, so that one which is named as closed stays so.
	for _, rule := range [...]struct {
		kind   DayKind
		before date.Date
	}{{OnHolidayEve, 1}, {OnHoliday, 0}} {
		if !c.week.named.Has(rule.kind) {
			continue
		}
		for holiday := range c.holidays.Between(days.first, days.last+1) {
			day := holiday.Date - rule.before
			days.set(day, day, open.Has(rule.kind) && c.openWeekdays>>day.Weekday()&1 != 0)
		}
	}
	return days
}

// IsOpen reports whether d is a business day.
func (c *Calendar) IsOpen(d date.Date) bool {
	days := c.openDays(d.Year())
	return days.has(d)
}

// Count returns the business days from first to last, both included.
func (c *Calendar) Count(first, last date.Date) int {
	n := 0
	for year, lastYear := first.Year(), last.Year(); year <= lastYear; year++ {
		days := c.openDays(year)
		n += days.count(first, last)
	}
	return n
}

// Add returns the nth business day after d, or before it if n is negative.
// It never counts d itself, and returns d if n is zero.
func (c *Calendar) Add(d date.Date, n int) (date.Date, error) {
	step := date.Date(1)
	if n < 0 {
		step, n = -1, -n
	}
	for n != 0 {
		next := d + step
		if err := next.Check(); err != nil {
			return 0, err
		}
		days := c.openDays(next.Year())
		edge := days.last
		if step < 0 {
			edge = days.first
		}
		if left := days.count(min(next, edge), max(next, edge)); uint(left) < uint(n) {
			d, n = edge, n-left
			continue
		}
		for n != 0 {
			if d += step; days.has(d) {
				n--
			}
		}
	}
	return d, nil
}

// NextOpen returns d if it is a business day, or else the first one after it.
func (c *Calendar) NextOpen(d date.Date) (date.Date, error) { return c.Add(d-1, 1) }

// Weekdays returns the Mondays to Fridays from first to last, both included.
func Weekdays(first, last date.Date) int {
	weeks := max(last-first+1, 0) / 7
	n := int(weeks) * 5
	for d := first + weeks*7; d <= last; d++ {
		if w := d.Weekday(); w != time.Saturday && w != time.Sunday {
			n++
		}
	}
	return n
}

// ClosedDays words the closed days for a sentence, such as "Saturdays,
// Sundays and national holidays" and "土曜日・日曜日・祝日".
func (c *Calendar) ClosedDays() bilingual.Text {
	var items []bilingual.Text
	for _, closed := range c.closedWeekdays {
		items = append(items, closed.text())
	}
	for weekday := time.Sunday; c.week != nil && weekday <= time.Saturday; weekday++ {
		if c.openWeekdays>>weekday&1 != 0 && !c.week.open().Has(DayKind(weekday)) {
			closed := closedWeekday{weekday: weekday}
			if len(c.UsualHours(OnHoliday)) > 0 {
				closed.holiday = opens
			}
			items = append(items, closed.text())
		}
	}
	closedByWeek := c.week != nil && c.week.named.Has(OnHoliday) && !c.week.open().Has(OnHoliday)
	if !c.openOnHolidays || closedByWeek {
		items = append(items, bilingual.Text{EN: "national holidays (with substitute and citizens' holidays)", JA: "祝日（振替休日と国民の休日を含む）"})
	}
	for _, r := range c.closed {
		items = append(items, r.text())
	}
	for _, special := range c.special {
		if len(special.spans) == 0 {
			items = append(items, special.dates.text())
		}
	}
	if len(items) == 0 {
		return bilingual.Text{EN: "none", JA: "なし"}
	}
	if len(c.open) == 0 {
		return join(items)
	}
	var exceptions []bilingual.Text
	for _, r := range c.open {
		exceptions = append(exceptions, r.text())
	}
	return bilingual.Sprintf("%s (but open on %s)", "%s（ただし%sは営業）", join(items), join(exceptions))
}

// join lists items, and counts those that would make a sentence too long.
func join(items []bilingual.Text) bilingual.Text {
	const most = 12
	if len(items) > most {
		items = append(items[:most-1:most-1], bilingual.Sprintf("%d more", "ほか%d件", len(items)-most+1))
	}
	all := items[0]
	for i, item := range items[1:] {
		separator := ", "
		if i == len(items)-2 {
			separator = " and "
		}
		all = bilingual.Text{EN: all.EN + separator + item.EN, JA: all.JA + "・" + item.JA}
	}
	return all
}
