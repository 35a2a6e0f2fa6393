// Package date reads, writes and counts Japanese civil dates. It works in
// whole days, so time zones and daylight saving cannot shift an answer.
//
// Its errors are worded for the person who wrote the date; see bilingual.Of.
package date

import (
	"strconv"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// Date is a civil day, counted from 1970-01-01. Add and subtract it as a
// number of days.
type Date int

const (
	// Min is 1873-01-01, when Japan adopted the Gregorian calendar.
	Min Date = -35428
	// Max is 9999-12-31.
	Max Date = 2932896

	minYear, maxYear = 1873, 9999

	secondsPerDay = 24 * 60 * 60
	japanOffset   = 9 * 60 * 60
)

// Of returns a date that is known to exist. Use New for one that may not.
func Of(year int, month time.Month, day int) Date {
	// Counting from March puts the leap day at the end of the year.
	m := int(month) - 3
	if m < 0 {
		year, m = year-1, m+12
	}
	const march1Year0 = -719468
	return Date(march1Year0 + year*365 + year/4 - year/100 + year/400 + (153*m+2)/5 + day - 1)
}

// New returns the date, or an error if there is no such day between Min and Max.
func New(year int, month time.Month, day int) (Date, error) {
	switch {
	case year < minYear:
		return 0, errTooEarly()
	case year > maxYear:
		return 0, errTooLate()
	case month < time.January || month > time.December:
		return 0, bilingual.Error("There is no such month: months run from 1 to 12, and come after the year and before the day.",
			"その月はありません。年、月（1〜12）、日の順に書いてください。")
	case day < 1 || day > DaysIn(year, month):
		return 0, bilingual.Error("There is no such day: that month has days 1 to %d.",
			"その日付はありません。その月は1日から%d日までです。", DaysIn(year, month))
	}
	return Of(year, month, day), nil
}

// Check returns an error if arithmetic has carried d before Min or after Max.
func (d Date) Check() error {
	switch {
	case d < Min:
		return errTooEarly()
	case d > Max:
		return errTooLate()
	}
	return nil
}

func errTooEarly() error {
	return bilingual.Error("Dates before 1873-01-01 (明治6年1月1日) are not supported: Japan then used a lunisolar calendar, whose months and days do not match the Gregorian ones.",
		"1873年（明治6年）1月1日より前の日付は扱えません。当時は旧暦（太陰太陽暦）で、月日が現在の暦と一致しないためです。")
}

func errTooLate() error {
	return bilingual.Error("Dates after 9999-12-31 are not supported.", "9999年12月31日より後の日付は扱えません。")
}

// Zone returns Japan's time zone, which needs no zone database on the host.
func Zone() *time.Location { return time.FixedZone("JST", japanOffset) }

// Start returns the instant at which the day begins in Japan.
func (d Date) Start() time.Time { return time.Unix(int64(d)*secondsPerDay-japanOffset, 0) }

// Today returns the date in Japan at the instant now, wherever the server is.
func Today(now time.Time) Date {
	utc := now.UTC().Add(japanOffset * time.Second)
	return Of(utc.Date())
}

// DaysIn returns the length of a month.
func DaysIn(year int, month time.Month) int {
	if month == time.December {
		return 31
	}
	return int(Of(year, month+1, 1) - Of(year, month, 1))
}

func (d Date) utc() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Parts returns the Western year, the month and the day of the month.
func (d Date) Parts() (year int, month time.Month, day int) { return d.utc().Date() }

// Year returns the Western year.
func (d Date) Year() int { return d.utc().Year() }

// FiscalYear returns the year in which d's April-to-March year began.
func (d Date) FiscalYear() int {
	year, month, _ := d.Parts()
	if month < time.April {
		return year - 1
	}
	return year
}

// Weekday returns the day of the week.
func (d Date) Weekday() time.Weekday { return time.Weekday((d%7 + 7 + Date(time.Thursday)) % 7) }

// String returns the date as 2027-01-04.
func (d Date) String() string {
	var text [len(time.RFC3339)]byte // time writes this layout three times as fast as DateOnly
	stamp := d.utc().AppendFormat(text[:0], time.RFC3339)
	return string(stamp[:len(stamp)-len("T00:00:00Z")])
}

// Japanese returns the date as 2027年1月4日.
func (d Date) Japanese() string { return strconv.Itoa(d.Year()) + "年" + d.monthAndDay() }

// Text returns the date for use in a bilingual message.
func (d Date) Text() bilingual.Text { return bilingual.Text{EN: d.String(), JA: d.Japanese()} }

func (d Date) monthAndDay() string {
	_, month, day := d.Parts()
	return strconv.Itoa(int(month)) + "月" + strconv.Itoa(day) + "日"
}
