package calendar

import (
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// leapYear holds the ends of yearly ranges, since it has every month and day.
const leapYear = 2000

// A dateRange includes both its ends. A yearly one may run over New Year.
type dateRange struct {
	first, last date.Date
	yearly      bool
}

func parseRanges(texts []string) ([]dateRange, error) {
	ranges := make([]dateRange, len(texts))
	for i, s := range texts {
		var err error
		if ranges[i], err = parseRange(s); err != nil {
			return nil, bilingual.Error("%q: %s Without a year, 12-31 means every year; a range is like 12-29..01-03.",
				"%q: %s毎年の日付は 12-31、期間は 12-29..01-03 のように書きます。", s, err)
		}
	}
	return ranges, nil
}

func parseRange(s string) (dateRange, error) {
	s = date.Fold(s)
	from, to := s, s
	for _, separator := range [...]string{"..", "~", "〜", " to "} {
		if before, after, ok := strings.Cut(s, separator); ok {
			from, to = before, after
		}
	}
	first, firstYearly, err := parseEnd(from)
	if err != nil {
		return dateRange{}, err
	}
	last, lastYearly, err := parseEnd(to)
	switch {
	case err != nil:
		return dateRange{}, err
	case firstYearly != lastYearly:
		return dateRange{}, bilingual.Error("Give a year at both ends of the range, or at neither.", "年は期間の両端に書くか、どちらにも書かないでください。")
	case !firstYearly && last < first:
		return dateRange{}, bilingual.Error("The range ends before it starts.", "期間の終わりが始まりより前です。")
	}
	return dateRange{first, last, firstYearly}, nil
}

func parseEnd(s string) (d date.Date, yearly bool, err error) {
	if d, err := date.Parse(strconv.Itoa(leapYear) + "-" + s); err == nil {
		return d, true, nil
	}
	d, err = date.Parse(s)
	return d, false, err
}

// apply marks the range's days in one year as open or closed.
func (r dateRange) apply(days *daySet, year int, open bool) {
	if !r.yearly {
		days.set(r.first, r.last, open)
		return
	}
	// In a common year, a range starts after a missing February 29 and ends before it.
	_, month, day := r.first.Parts()
	first := date.Of(year, month, 1) + date.Date(day-1)
	_, month, day = r.last.Parts()
	last := date.Of(year, month, min(day, date.DaysIn(year, month)))
	if r.first <= r.last {
		days.set(first, last, open)
		return
	}
	days.set(date.Of(year, time.January, 1), last, open)
	days.set(first, date.Of(year, time.December, 31), open)
}

func (r dateRange) text() bilingual.Text {
	end := func(d date.Date) bilingual.Text {
		if !r.yearly {
			return d.Text()
		}
		_, month, day := d.Parts()
		return bilingual.Sprintf("%s %d", "%d月%d日", month, day)
	}
	if r.first == r.last {
		return end(r.first)
	}
	return bilingual.Sprintf("%s to %s", "%s〜%s", end(r.first), end(r.last))
}

func (r dateRange) has(d date.Date) bool {
	days := weeklySet(d.Year(), 0)
	r.apply(&days, d.Year(), true)
	return days.has(d)
}

// breadth orders ranges by how many days they cover, a yearly one in all years.
func (r dateRange) breadth() date.Date {
	const leapYearDays = 366
	if r.yearly {
		return date.Max - date.Min + 1 + (r.last-r.first+leapYearDays)%leapYearDays
	}
	return r.last - r.first
}
