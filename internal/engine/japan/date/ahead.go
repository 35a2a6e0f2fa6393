package date

import (
	"strconv"
	"strings"
)

// ParseAhead is ParseOn for someone who is making plans. It also reads a month and
// day (1月15日, 1/15) or a weekday (土曜) as the first such day from today on, and
// a weekday of this week or the next (来週の火曜). Weeks start on Monday.
func ParseAhead(text string, today Date) (Date, error) {
	day, err := ParseOn(text, today)
	if err == nil {
		return day, nil
	}
	if day, ok := comingWeekday(Fold(text), today); ok {
		return day, nil
	}
	if day, ok := comingMonthDay(Fold(text), today); ok {
		return day, nil
	}
	return 0, err
}

func comingWeekday(text string, today Date) (Date, bool) {
	for weeks, prefix := range [...]string{"今週", "来週", "再来週"} {
		if rest, found := strings.CutPrefix(text, prefix); found {
			weekday, ok := ParseWeekday(strings.TrimPrefix(rest, "の"))
			monday := today - Date((today.Weekday()+6)%7)
			return monday + Date(7*weeks) + Date((weekday+6)%7), ok
		}
	}
	weekday, ok := ParseWeekday(text)
	return today + Date((weekday-today.Weekday()+7)%7), ok
}

func comingMonthDay(text string, today Date) (Date, bool) {
	for _, year := range []int{today.Year(), today.Year() + 1} {
		dated := text + ", " + strconv.Itoa(year)
		if strings.Contains(text, "/") {
			dated = strconv.Itoa(year) + "/" + text
		} else if strings.Contains(text, "月") {
			dated = strconv.Itoa(year) + "年" + text
		}
		if day, err := Parse(dated); err == nil && day >= today {
			return day, true
		}
	}
	return 0, false
}
