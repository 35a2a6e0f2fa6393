package calendar

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// Standard names the default calendar: closed on weekends and holidays.
const Standard = "standard"

// Definition is a calendar as its owner writes it.
type Definition struct {
	// ClosedWeekdays are like "wed", 水曜, "2nd tue", 第2・第4火曜 or 月曜（祝日の場合は翌日休）.
	ClosedWeekdays []string
	// ClosedDates and OpenDates are dates, or months and days that return
	// every year, or ranges of either, like "12-29..01-03". OpenDates win.
	ClosedDates, OpenDates []string
	OpenOnHolidays         bool
	// SpecialHours are by dates, written like ClosedDates. They win over all else.
	SpecialHours map[string][]string
}

// Set holds calendars by name.
type Set map[string]*Calendar

// BuiltIn returns the calendars standard, bank and government.
func BuiltIn(holidays Holidays) Set {
	weekends := func(closed ...dateRange) *Calendar {
		c := &Calendar{holidays: holidays, openWeekdays: everyWeekday, closed: closed}
		c.closeOn(closedWeekday{weekday: time.Saturday})
		c.closeOn(closedWeekday{weekday: time.Sunday})
		return c
	}
	newYearFrom := func(day int) dateRange {
		return dateRange{date.Of(leapYear, time.December, day), date.Of(leapYear, time.January, 3), true}
	}
	return Set{Standard: weekends(), "bank": weekends(newYearFrom(31)), "government": weekends(newYearFrom(29))}
}

// Names returns the calendars' names, Standard first.
func (s Set) Names() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return name == Standard })
	return append([]string{Standard}, others...)
}

const everyWeekday = 1<<7 - 1

// New returns the calendar that an owner defined.
func New(def Definition, holidays Holidays) (*Calendar, error) {
	c := &Calendar{holidays: holidays, openOnHolidays: def.OpenOnHolidays, openWeekdays: everyWeekday}
	weekdays, err := parseClosedWeekdays(def.ClosedWeekdays)
	if err != nil {
		return nil, err
	}
	for _, closed := range weekdays {
		c.closeOn(closed)
	}
	if c.special, err = parseSpecialHours(def.SpecialHours); err != nil {
		return nil, err
	}
	if c.closed, err = parseRanges(def.ClosedDates); err != nil {
		return nil, err
	}
	if c.open, err = parseRanges(def.OpenDates); err != nil {
		return nil, err
	}
	if c.openWeekdays == 0 && len(c.open)+len(c.special) == 0 {
		return nil, bilingual.Error("Every weekday is closed. Leave at least one open.", "すべての曜日が休みになっています。営業する曜日を残してください。")
	}
	return c, nil
}

func (c *Calendar) closeOn(closed closedWeekday) {
	c.closedWeekdays = append(c.closedWeekdays, closed)
	if closed.nth == 0 {
		c.openWeekdays &^= 1 << closed.weekday
	}
}

// specialHours replace the hours of some dates. With no spans, they close them.
type specialHours struct {
	dates dateRange
	spans []Span
}

// parseSpecialHours puts last what wins: one year's dates over every year's, and
// then a shorter range over a longer.
func parseSpecialHours(byDates map[string][]string) ([]specialHours, error) {
	keys := slices.Sorted(maps.Keys(byDates))
	ranges, err := parseRanges(keys)
	if err != nil {
		return nil, err
	}
	special := make([]specialHours, len(keys))
	for i, key := range keys {
		special[i].dates = ranges[i]
		if special[i].spans, err = ParseSpans(byDates[key]...); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(special, func(a, b specialHours) int { return cmp.Compare(b.dates.breadth(), a.dates.breadth()) })
	return special, nil
}
