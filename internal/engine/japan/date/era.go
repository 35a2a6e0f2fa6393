package date

import (
	"strconv"
	"time"
)

// Era is an imperial era, from Meiji on.
type Era int

// The eras, oldest first. The zero Era stands for the Western calendar.
const (
	Meiji Era = iota + 1
	Taisho
	Showa
	Heisei
	Reiwa
)

type eraFacts struct {
	kanji, latin string
	year         int
	month        time.Month
	day          int
}

var eras = [...]eraFacts{
	Meiji:  {"明治", "Meiji", 1868, time.October, 23},
	Taisho: {"大正", "Taisho", 1912, time.July, 30},
	Showa:  {"昭和", "Showa", 1926, time.December, 25},
	Heisei: {"平成", "Heisei", 1989, time.January, 8},
	Reiwa:  {"令和", "Reiwa", 2019, time.May, 1},
}

func (e Era) facts() *eraFacts { return &eras[e] }

// String returns the era's name in kanji.
func (e Era) String() string { return e.facts().kanji }

// Latin returns the era's name in Latin letters.
func (e Era) Latin() string { return e.facts().latin }

// First returns the era's first day.
func (e Era) First() Date {
	f := e.facts()
	return Of(f.year, f.month, f.day)
}

// Last returns the era's last day, which for the present era is Max.
func (e Era) Last() Date {
	if e == Reiwa {
		return Max
	}
	return (e + 1).First() - 1
}

// Year returns the number that the era gives to a Western year.
func (e Era) Year(western int) int { return western - e.facts().year + 1 }

// YearName writes a Western year in the era: 令和元年, 令和9年.
func (e Era) YearName(western int) string {
	if e.Year(western) == 1 {
		return e.String() + "元年"
	}
	return e.String() + strconv.Itoa(e.Year(western)) + "年"
}

// Era returns the era in which d falls.
func (d Date) Era() Era {
	e := Reiwa
	for e > Meiji && d < e.First() {
		e--
	}
	return e
}

// Wareki returns the date as 令和元年5月1日.
func (d Date) Wareki() string { return d.Era().YearName(d.Year()) + d.monthAndDay() }
