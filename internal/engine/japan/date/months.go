package date

import "time"

// MonthMethod is a way of counting months, which differ in length.
type MonthMethod int

const (
	// SameDay keeps the day of the month, or takes the last day of a month
	// that is too short: February 28 plus one month is March 28.
	SameDay MonthMethod = iota
	// CivilCode follows Articles 140 and 143 of the Civil Code: the period
	// starts the next day and ends the day before the matching day, so
	// February 28, 2027 plus one month is March 31. It only counts forward.
	CivilCode
)

// AddMonths returns the date n months after d. The result may need Check.
func (d Date) AddMonths(n int, method MonthMethod) Date {
	if method == CivilCode {
		return (d + 1).anniversary(n) - 1
	}
	matching, _ := d.matchingDay(n)
	return matching
}

// matchingDay returns the same day of the month n months on, or that month's
// last day if it has no such day.
func (d Date) matchingDay(n int) (matching Date, exists bool) {
	year, month, day := d.Parts()
	months := year*12 + int(month) - 1 + n
	if months < 0 {
		return Min - 1, false
	}
	year, month = months/12, time.Month(months%12+1)
	last := DaysIn(year, month)
	return Of(year, month, min(day, last)), day <= last
}

// anniversary returns the first day after n whole months that began on d.
func (d Date) anniversary(n int) Date {
	matching, exists := d.matchingDay(n)
	if !exists {
		return matching + 1
	}
	return matching
}

// Span is a length of time in years, months and days.
type Span struct{ Years, Months, Days int }

// Between returns the whole years and months from one date to a later one,
// and the days left over.
func Between(from, to Date, method MonthMethod) Span {
	fromYear, fromMonth, _ := from.Parts()
	toYear, toMonth, _ := to.Parts()
	months := (toYear-fromYear)*12 + int(toMonth-fromMonth)
	if from.AddMonths(months, method) > to {
		months--
	}
	return Span{months / 12, months % 12, int(to - from.AddMonths(months, method))}
}
