package date

import (
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// maxBytes is far more than any date needs.
const maxBytes = 200

// Precision says how much of a date was written.
type Precision int

// The precisions.
const (
	Day Precision = iota
	Month
	Year
	FiscalYear
)

// A Period is the day, month or year that somebody wrote.
type Period struct {
	First, Last Date
	Precision   Precision
	// Era is the era it was written in, or zero for a Western year.
	Era Era
}

// Overflows reports whether the period was written in an era that had already
// ended, as 平成32年 is.
func (p Period) Overflows() bool { return p.Era != 0 && p.First > p.Era.Last() }

// Parse reads one day as people write it: 2027-01-04, 2027/1/4, 20270104,
// 2027年1月4日(月), 令和9年1月4日, R9.1.4 or January 4, 2027, also in full-width
// digits or kanji numerals. An impossible or ambiguous date is an error.
func Parse(s string) (Date, error) {
	p, err := ParsePeriod(s)
	if err != nil {
		return 0, err
	}
	if p.Precision != Day {
		return 0, errIncomplete()
	}
	return p.First, nil
}

// ParseOn is Parse, and also reads words such as "today" and 明日.
func ParseOn(s string, today Date) (Date, error) {
	if d, ok := Relative(s, today); ok {
		return d, nil
	}
	return Parse(s)
}

// Relative reads the words that name a day by its distance from today.
func Relative(s string, today Date) (Date, bool) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "一昨日", "おととい":
		return today - 2, true
	case "yesterday", "昨日", "きのう":
		return today - 1, true
	case "today", "今日", "本日", "きょう":
		return today, true
	case "tomorrow", "明日", "あした", "あす":
		return today + 1, true
	case "明後日", "あさって":
		return today + 2, true
	}
	return 0, false
}

// ParsePeriod is Parse, and also reads a bare month, year or fiscal year.
func ParsePeriod(s string) (Period, error) {
	if len(s) > maxBytes {
		return Period{}, errUnreadable()
	}
	s, remarks := cutRemarks(Fold(s))
	s, clock := cutClock(s)
	w, err := scan(s)
	if err != nil {
		return Period{}, err
	}
	p, err := w.period()
	if err != nil {
		return Period{}, err
	}
	for _, remark := range remarks {
		if err := checkRemark(p, remark); err != nil {
			return Period{}, err
		}
	}
	if clock != "" {
		if err := checkClock(p, clock); err != nil {
			return Period{}, err
		}
	}
	return p, nil
}

// Fold removes the differences that do not matter in a date: width, case,
// ligatures such as ㋿, kinds of dash, invisible marks and outer spaces.
func Fold(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r < unicode.MaxASCII:
		case r == '−' || r == 'ー' || r != '〜' && unicode.Is(unicode.Pd, r):
			return '-'
		case r == 'ō' || r == 'Ō':
			return 'o'
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(s)))
}

// written is a date's parts before they are checked against the calendar.
type written struct {
	era              Era
	year, month, day int
	precision        Precision
}

// lastDay is the day of a month that was written as 末日.
const lastDay = -1

func (w written) westernYear() (int, error) {
	switch {
	case w.era == 0:
		return w.year, nil
	case w.year == 0:
		return 0, bilingual.Error("An era has no year 0: its first year is 1, or 元年.", "元号に0年はありません。最初の年は元年（1年）です。")
	case w.era != Reiwa && w.year > 999:
		return 0, errUnreadable()
	}
	return w.era.facts().year + w.year - 1, nil
}

func (w written) period() (Period, error) {
	year, err := w.westernYear()
	if err != nil {
		return Period{}, err
	}
	month, day := time.Month(w.month), w.day
	switch w.precision {
	case FiscalYear:
		month, day = time.April, 1
	case Year:
		month, day = time.January, 1
	case Month:
		day = 1
	case Day:
		if day == lastDay {
			_, _, day = (Of(year, month+1, 1) - 1).Parts()
		}
	}
	first, err := New(year, month, day)
	if err != nil {
		return Period{}, err
	}
	p := Period{First: first, Last: first, Precision: w.precision, Era: w.era}
	switch w.precision {
	case FiscalYear:
		p.Last = min(Of(year+1, time.March, 31), Max)
	case Year:
		p.Last = Of(year, time.December, 31)
	case Month:
		p.Last = Of(year, month, DaysIn(year, month))
	}
	if w.era != 0 && p.Last < w.era.First() {
		return Period{}, bilingual.Error("%s began on %s, so there is no such date; that time is in %s.",
			"%sは%sからのため、その日付はありません。その時点は%sです。",
			w.era, w.era.First().Text(), p.Last.Era().YearName(year))
	}
	return p, nil
}

func errUnreadable() error {
	return bilingual.Error("This is not a date that can be read. Write it like 2027-01-04, 2027年1月4日 or 令和9年1月4日.",
		"日付として読み取れません。2027-01-04、2027年1月4日、令和9年1月4日のように書いてください。")
}

func errAmbiguous() error {
	return bilingual.Error("This date is ambiguous. Start with a four-digit year or an era, then the month and day, like 2027-01-04 or R9.1.4.",
		"日付があいまいです。2027-01-04 や R9.1.4 のように、西暦4桁または元号から年、月、日の順に書いてください。")
}

func errIncomplete() error {
	return bilingual.Error("A year, a month and a day are all needed, like 2027-01-04.",
		"年、月、日がすべて必要です。2027年1月4日のように書いてください。")
}
