package calendar

import (
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

const (
	// FirstYear is the year of the Act on National Holidays, in force from July 20.
	FirstYear = 1948
	// lastAnnouncedYear is the last year for which the rules below have been
	// compared with the Cabinet Office's list.
	lastAnnouncedYear = 2027

	open = 9999 // a rule that is still in force

	substituteName = "振替休日"
	citizensName   = "国民の休日"
)

// A rule gives one holiday for the years in which it was in force.
type rule struct {
	name     string
	from, to int
	month    time.Month
	day      int // a day of the month, or one of the constants below
}

const (
	equinox      = 0
	secondMonday = -2
	thirdMonday  = -3
)

// rules are in the order of the year. They include the days that special laws
// set for ceremonies and for the Tokyo Olympics.
var rules = [...]rule{
	{"元日", 1949, open, time.January, 1},
	{"成人の日", 1949, 1999, time.January, 15},
	{"成人の日", 2000, open, time.January, secondMonday},
	{"建国記念の日", 1967, open, time.February, 11},
	{"天皇誕生日", 2020, open, time.February, 23},
	{"大喪の礼", 1989, 1989, time.February, 24},
	{"春分の日", 1949, open, time.March, equinox},
	{"結婚の儀", 1959, 1959, time.April, 10},
	{"天皇誕生日", 1949, 1988, time.April, 29},
	{"みどりの日", 1989, 2006, time.April, 29},
	{"昭和の日", 2007, open, time.April, 29},
	{"天皇の即位の日", 2019, 2019, time.May, 1},
	{"憲法記念日", 1949, open, time.May, 3},
	{"みどりの日", 2007, open, time.May, 4},
	{"こどもの日", 1949, open, time.May, 5},
	{"結婚の儀", 1993, 1993, time.June, 9},
	{"海の日", 1996, 2002, time.July, 20},
	{"海の日", 2003, 2019, time.July, thirdMonday},
	{"海の日", 2020, 2020, time.July, 23},
	{"海の日", 2021, 2021, time.July, 22},
	{"海の日", 2022, open, time.July, thirdMonday},
	{"スポーツの日", 2020, 2020, time.July, 24},
	{"スポーツの日", 2021, 2021, time.July, 23},
	{"山の日", 2016, 2019, time.August, 11},
	{"山の日", 2020, 2020, time.August, 10},
	{"山の日", 2021, 2021, time.August, 8},
	{"山の日", 2022, open, time.August, 11},
	{"敬老の日", 1966, 2002, time.September, 15},
	{"敬老の日", 2003, open, time.September, thirdMonday},
	{"秋分の日", 1948, open, time.September, equinox},
	{"体育の日", 1966, 1999, time.October, 10},
	{"体育の日", 2000, 2019, time.October, secondMonday},
	{"スポーツの日", 2022, open, time.October, secondMonday},
	{"即位礼正殿の儀", 2019, 2019, time.October, 22},
	{"文化の日", 1948, open, time.November, 3},
	{"即位礼正殿の儀", 1990, 1990, time.November, 12},
	{"勤労感謝の日", 1948, open, time.November, 23},
	{"天皇誕生日", 1989, 2018, time.December, 23},
}

func (r *rule) in(year int) date.Date {
	switch {
	case r.day == equinox:
		return equinoxDay(year, r.month)
	case r.day < 0:
		return nthWeekday(year, r.month, -r.day, time.Monday)
	}
	return date.Of(year, r.month, r.day)
}

func nthWeekday(year int, month time.Month, n int, weekday time.Weekday) date.Date {
	first := date.Of(year, month, 1)
	return first + date.Date((weekday-first.Weekday()+7)%7) + date.Date(7*(n-1))
}

// equinoxDay steps from the equinoxes of 1980 by the mean tropical year, in
// millionths of a day. That is right for 1948 to 2099, and near after that.
func equinoxDay(year int, month time.Month) date.Date {
	const million, tropicalYear = 1_000_000, 365_242_194
	dayIn1980 := int64(20_843_100)
	if month == time.September {
		dayIn1980 = 23_248_800
	}
	sinceMin := int64(date.Of(1980, month, 1)-1-date.Min)*million + dayIn1980 + int64(year-1980)*tropicalYear
	return date.Min + date.Date(sinceMin/million)
}

// appendByAct appends a year's holidays in order.
func appendByAct(days []Holiday, year int) []Holiday {
	named := make([]Holiday, 0, maxPerYear)
	for i := range rules {
		if r := &rules[i]; r.from <= year && year <= r.to {
			named = append(named, Holiday{r.in(year), r.name})
		}
	}
	substituteOwed := false
	for i, holiday := range named {
		days = append(days, holiday)
		if holiday.Date.Weekday() == time.Sunday && holiday.Date >= date.Of(1973, time.April, 12) {
			substituteOwed = true
		}
		next := holiday.Date + 1
		isNamed := func(d date.Date) bool { return i+1 < len(named) && named[i+1].Date == d }
		switch {
		case isNamed(next):
			// No two named holidays were adjacent before 2007, when the substitute
			// day became the next free day instead of the Monday.
		case substituteOwed:
			days, substituteOwed = append(days, Holiday{next, substituteName}), false
		case isNamed(next+1) && year >= 1986 && (year >= 2007 || next.Weekday() != time.Sunday):
			days = append(days, Holiday{next, citizensName})
		}
	}
	return days
}
