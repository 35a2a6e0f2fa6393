package date

import (
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// cutRemarks takes out what people write beside a date: its weekday, or its
// year in the other calendar, as in 令和9(2027)年1月4日(月).
func cutRemarks(s string) (rest string, remarks []string) {
	for _, suffix := range [...]string{"生まれ", "生", "付け", "付", "現在", "時点"} {
		s = strings.TrimSuffix(s, suffix)
	}
	for {
		before, inside, _ := strings.Cut(s, "(")
		remark, after, closed := strings.Cut(inside, ")")
		if !closed {
			break
		}
		if _, _, runsOn := cutNumber(after); runsOn {
			before += " " // keep the digits on either side apart
		}
		s, remarks = before+after, append(remarks, strings.TrimSpace(remark))
	}
	if i := strings.LastIndex(s, "曜") - len("月"); i >= 0 {
		s, remarks = s[:i], append(remarks, s[i:])
	}
	if i := strings.IndexAny(s, ", "); i > 0 && s[0] > '9' {
		if _, ok := ParseWeekday(s[:i]); ok {
			s, remarks = s[i+1:], append(remarks, s[:i])
		}
	}
	return strings.TrimSpace(s), remarks
}

// checkRemark refuses a remark that contradicts the date, since either of the
// two may be the mistake.
func checkRemark(p Period, remark string) error {
	remark, isHoliday := strings.CutSuffix(remark, "祝")
	if isHoliday && remark == "" {
		return nil
	}
	if weekday, ok := ParseWeekday(strings.TrimSuffix(remark, "・")); ok && p.Precision == Day {
		if actual := p.First.Weekday(); actual != weekday {
			return bilingual.Error("The date and the weekday disagree: that date is a %s.", "日付と曜日が合いません。その日は%s曜日です。",
				bilingual.Text{EN: actual.String(), JA: WeekdayKanji(actual)})
		}
		return nil
	}
	w, err := scan(remark)
	if err != nil || w.precision != Year {
		return errUnreadable()
	}
	if year, err := w.westernYear(); err != nil || year != p.First.Year() {
		return bilingual.Error("The Western year and the era year disagree. Give only one of them.", "西暦と和暦の年が合いません。どちらか一方だけを書いてください。")
	}
	return nil
}

// cutClock takes off the time of day that programs and spreadsheets append.
func cutClock(s string) (day, clock string) {
	if !strings.Contains(s, ":") && !strings.Contains(s, "時") { // much quicker than IndexAny
		return s, ""
	}
	mark := strings.IndexAny(s, ":時")
	hour := len(strings.TrimRight(s[:mark], "0123456789"))
	day = strings.TrimSuffix(strings.TrimSuffix(s[:hour], "午前"), "午後")
	plain := strings.NewReplacer(" ", "", "jst", "", "utc+", "+", "gmt+", "+", "utc", "z", "gmt", "z")
	return strings.TrimRight(day, "t, "), strings.ToUpper(plain.Replace(s[hour:]))
}

// checkClock refuses a time in another zone that is a different day in Japan.
func checkClock(p Period, clock string) error {
	japan := Zone()
	for _, layout := range [...]string{
		"15:04", "15:04:05", "15:04Z07:00", "15:04:05Z07:00", "15:04Z0700", "15:04:05Z0700", "15:04:05Z07",
		"3:04PM", "3:04:05PM", "15時", "15時半", "15時4分", "15時4分5秒",
	} {
		t, err := time.ParseInLocation(time.DateOnly+" "+layout, p.First.String()+" "+clock, japan)
		if err != nil {
			continue
		}
		if Today(t) != p.First {
			return bilingual.Error("This is ambiguous: at that time it is another day in Japan. Give the date without a time.",
				"その時刻は日本では別の日付になります。時刻を付けずに日付だけを書いてください。")
		}
		return nil
	}
	return errUnreadable()
}
