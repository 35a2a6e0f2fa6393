package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/xuri/nfp"
)

const (
	secondsPerDay = 24 * 60 * 60
	// lastDay is 9999-12-31, after which a spreadsheet shows no date.
	lastDay = 2958465
	// unixDay is 1970-01-01 as a workbook counts days, and unixDay1904 as one that counts from 1904 does.
	unixDay, unixDay1904 = 25569, 24107
)

// Days returns the number that a workbook holds for a moment.
func Days(moment time.Time, from1904 bool) float64 {
	return float64(moment.Unix())/secondsPerDay + float64(epoch(from1904))
}

func epoch(from1904 bool) int64 {
	if from1904 {
		return unixDay1904
	}
	return unixDay
}

// moment shows a count of days as a date, a time of day or a length of time.
func (s section) moment(days float64, from1904 bool) string {
	if math.Abs(days) > lastDay {
		return general(days)
	}
	if days < 0 {
		return "-" + s.moment(-days, from1904)
	}
	seconds := int64(math.Round(days * secondsPerDay))
	at := time.Unix(seconds-epoch(from1904)*secondsPerDay, 0).UTC()
	const march1900 = 61
	if !from1904 && days < march1900 {
		at = at.AddDate(0, 0, 1) // the count includes a 29 February that 1900 did not have
	}
	var codes []string
	for _, token := range s.tokens {
		if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
			codes = append(codes, strings.ToLower(token.TValue))
		}
	}
	hasAny := func(wanted ...string) bool {
		return slices.ContainsFunc(codes, func(code string) bool { return slices.Contains(wanted, code) })
	}
	// A format such as d"日間" shows a number of days, which is no date.
	if hasAny("d", "dd") && (days >= march1900 || hasAny("yy", "yyyy")) {
		if hasAny("h", "hh") {
			return at.Format("2006-01-02 15:04")
		}
		return at.Format(time.DateOnly)
	}
	var shown strings.Builder
	next := 0
	for _, token := range s.tokens {
		switch token.TType {
		case nfp.TokenTypeElapsedDateTimes:
			shown.WriteString(elapsed(codes[next], seconds))
			next++
		case nfp.TokenTypeDateTimes:
			shown.WriteString(part(codes, next, at, hasAny("am/pm", "a/p")))
			next++
		case nfp.TokenTypeLiteral:
			shown.WriteString(token.TValue)
		}
	}
	return shown.String()
}

// elapsed shows a length of time as [h], [m] or [s] does.
func elapsed(code string, seconds int64) string {
	switch {
	case strings.HasPrefix(code, "h"):
		seconds /= 60 * 60
	case strings.HasPrefix(code, "m"):
		seconds /= 60
	}
	return fmt.Sprintf("%0*d", len(code), seconds)
}

// part shows what one of a section's codes stands for. The year of an era is shown as the Western year.
func part(codes []string, i int, at time.Time, twelveHours bool) string {
	padded := func(n int) string { return fmt.Sprintf("%0*d", len(codes[i]), n) }
	switch codes[i] {
	case "yy", "y":
		return at.Format("06")
	case "yyyy", "yyy", "e", "ee":
		return at.Format("2006")
	case "m", "mm":
		afterHours := i > 0 && strings.HasPrefix(codes[i-1], "h")
		beforeSeconds := i+1 < len(codes) && strings.HasPrefix(codes[i+1], "s")
		if afterHours || beforeSeconds {
			return padded(at.Minute())
		}
		return padded(int(at.Month()))
	case "mmm", "mmmmm":
		return at.Format("Jan")
	case "mmmm":
		return at.Format("January")
	case "d", "dd":
		return padded(at.Day())
	case "ddd":
		return at.Format("Mon")
	case "dddd":
		return at.Format("Monday")
	case "aaa":
		return string([]rune("日月火水木金土")[at.Weekday()])
	case "aaaa":
		return string([]rune("日月火水木金土")[at.Weekday()]) + "曜日"
	case "h", "hh":
		if twelveHours {
			return padded((at.Hour()+11)%12 + 1)
		}
		return padded(at.Hour())
	case "s", "ss":
		return padded(at.Second())
	case "am/pm", "a/p":
		return at.Format("PM")
	}
	return ""
}
