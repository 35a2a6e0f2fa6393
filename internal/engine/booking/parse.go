package booking

import (
	"strings"
	"time"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// ParseStart reads a day and a time: 2027-01-12 14:00, RFC 3339, 1月12日 午後2時半,
// 土曜14時 or tomorrow at 2pm. Without an offset it is the shop's time. The error
// does not quote the text.
func ParseStart(text string, today date.Date) (Minutes, error) {
	text = strings.TrimSpace(date.Fold(text))
	if start, ok := parseTimestamp(text); ok {
		return start, nil
	}
	for _, suffix := range []string{"から", "~", "〜", "jst"} {
		text = strings.TrimSpace(strings.TrimSuffix(text, suffix))
	}
	// The longest ending that is a time wins, so that 午後2時 is not read as 2時.
	var previous rune
	for i, r := range text {
		withinNumber := unicode.IsDigit(previous) && unicode.IsDigit(r)
		previous = r
		if i == 0 || withinNumber {
			continue
		}
		clock, ok := calendar.ParseClock(text[i:])
		if saysItIsATime := strings.ContainsAny(text[i:], ":時午m"); !ok || !saysItIsATime {
			continue
		}
		dayText := strings.TrimSuffix(strings.TrimRight(text[:i], " ,、の"), " at")
		if day, err := date.ParseAhead(dayText, today); err == nil {
			return On(day, clock), nil
		}
	}
	return 0, bilingual.Error("Please give a day and a time, such as %s 14:00.", "%s 14:00 のように、日付と時刻を指定してください。", (today + 1).String())
}

func parseTimestamp(text string) (Minutes, bool) {
	if _, clock, spaced := strings.Cut(text, " "); spaced && strings.Contains(clock, "-") {
		return 0, false // 14:00-15:00 is a span, not an offset
	}
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, date.Zone()); err == nil {
			return At(t), t.Second() == 0 && date.Today(t).Check() == nil
		}
	}
	return 0, false
}
