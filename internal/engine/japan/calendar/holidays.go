package calendar

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// maxPerYear sizes buffers; the fullest year so far, 2019, had 22 holidays.
const maxPerYear = 24

// Holiday is a national holiday, a substitute day or a citizens' holiday.
type Holiday struct {
	Date date.Date
	Name string
}

// Holidays knows Japan's holidays. The zero value computes them from the
// dated rules of the Act on National Holidays.
type Holidays struct {
	listed map[int][]Holiday // by year; these replace the rules
}

// Listed returns holidays in which a Cabinet Office list wins for every year
// that it covers. A list that stops in the middle of a year is refused, since
// it would silently turn the rest of that year's holidays into working days.
func Listed(list []Holiday) (Holidays, error) {
	if len(list) == 0 {
		return Holidays{}, bilingual.Error("The file lists no holidays. Each row needs a date and a name.", "ファイルに祝日が1件もありません。各行に日付と名前が必要です。")
	}
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b Holiday) int { return cmp.Compare(a.Date, b.Date) })
	listed := make(map[int][]Holiday)
	for _, holiday := range slices.CompactFunc(list, func(a, b Holiday) bool { return a.Date == b.Date }) {
		year := holiday.Date.Year()
		listed[year] = append(listed[year], holiday)
	}
	for _, year := range slices.Sorted(maps.Keys(listed)) {
		days := listed[year]
		if days[0].Date != date.Of(year, time.January, 1) || days[len(days)-1].Date < date.Of(year, time.November, 23) {
			return Holidays{}, bilingual.Error(
				"The file covers only part of %d. Use the Cabinet Office's whole list; a business's own days off belong under calendars.",
				"%d年の祝日が一部しかありません。内閣府の一覧をそのまま使ってください。独自の休業日は calendars に書きます。", year)
		}
		useActNames(days, appendByAct(nil, year))
	}
	return Holidays{listed}, nil
}

// useActNames tells apart the days that the Cabinet Office just calls 休日.
func useActNames(listed, byAct []Holiday) {
	for i, holiday := range listed {
		same := slices.IndexFunc(byAct, func(h Holiday) bool { return h.Date == holiday.Date })
		if same >= 0 && (holiday.Name == "休日" || holiday.Name == "休日（祝日扱い）") {
			listed[i].Name = byAct[same].Name
		}
	}
}

// Announced reports whether a year's holidays are official, not estimated.
func (h Holidays) Announced(year int) bool {
	return year <= lastAnnouncedYear || h.listed[year] != nil
}

// AnnouncedThrough returns the year up to which every holiday is official.
// The government announces each year on February 1 of the year before.
func (h Holidays) AnnouncedThrough() int {
	year := lastAnnouncedYear
	for h.Announced(year + 1) {
		year++
	}
	return year
}

// in returns a year's holidays in order, using buffer if it must compute them.
func (h Holidays) in(year int, buffer *[maxPerYear]Holiday) []Holiday {
	if days, ok := h.listed[year]; ok {
		return days
	}
	return appendByAct(buffer[:0], year)
}

// Between yields the holidays from first to last, both included, in order.
func (h Holidays) Between(first, last date.Date) iter.Seq[Holiday] {
	return func(yield func(Holiday) bool) {
		var buffer [maxPerYear]Holiday
		for year, lastYear := first.Year(), last.Year(); year <= lastYear; year++ {
			for _, holiday := range h.in(year, &buffer) {
				if first <= holiday.Date && holiday.Date <= last && !yield(holiday) {
					return
				}
			}
		}
	}
}

// Name returns the name of the holiday on d, or "" if d is not one.
func (h Holidays) Name(d date.Date) string {
	for holiday := range h.Between(d, d) {
		return holiday.Name
	}
	return ""
}
