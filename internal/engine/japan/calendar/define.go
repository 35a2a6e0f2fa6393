package calendar

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// Standard names the default calendar: closed on weekends and holidays.
const Standard = "standard"

// Definition is a calendar as its owner writes it.
type Definition struct {
	// ClosedWeekdays are like "wed", 水曜, "2nd tue" or 第2火曜.
	ClosedWeekdays []string
	// ClosedDates and OpenDates are dates, or months and days that return
	// every year, or ranges of either, like "12-29..01-03". OpenDates win.
	ClosedDates, OpenDates []string
	OpenOnHolidays         bool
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
	for _, s := range def.ClosedWeekdays {
		closed, ok := parseClosedWeekday(s)
		if !ok {
			return nil, bilingual.Error("%q is not a weekday. Write each like wed, 水曜, 2nd tue or 第2火曜.",
				"%q は曜日として読み取れません。水曜、第2火曜、wed のように1つずつ書いてください。", s)
		}
		c.closeOn(closed)
	}
	var err error
	if c.closed, err = parseRanges(def.ClosedDates); err != nil {
		return nil, err
	}
	if c.open, err = parseRanges(def.OpenDates); err != nil {
		return nil, err
	}
	if c.openWeekdays == 0 && len(c.open) == 0 {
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

// A closedWeekday is the nth such weekday of each month, or every one if nth is 0.
type closedWeekday struct {
	weekday time.Weekday
	nth     int
}

func ordinal(n int) string { return [...]string{1: "1st", "2nd", "3rd", "4th", "5th"}[n] }

func parseClosedWeekday(s string) (closed closedWeekday, ok bool) {
	s = strings.TrimPrefix(date.Fold(s), "毎週")
	for i, kanji := range [...]string{"一", "二", "三", "四", "五"} {
		for _, prefix := range [...]string{ordinal(i + 1), "第" + strconv.Itoa(i+1), "第" + kanji} {
			if rest, found := strings.CutPrefix(s, prefix); found {
				weekday, ok := date.ParseWeekday(rest)
				return closedWeekday{weekday, i + 1}, ok
			}
		}
	}
	closed.weekday, ok = date.ParseWeekday(s)
	return closed, ok
}

func (w closedWeekday) text() bilingual.Text {
	en, ja := w.weekday.String(), date.WeekdayKanji(w.weekday)+"曜日"
	if w.nth == 0 {
		return bilingual.Text{EN: en + "s", JA: ja}
	}
	return bilingual.Text{EN: "the " + ordinal(w.nth) + " " + en + " of each month", JA: "第" + strconv.Itoa(w.nth) + ja}
}
