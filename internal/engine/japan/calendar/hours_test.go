package calendar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func TestHoursAsOwnersWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"10:00-20:00": "[10:00-20:00]", "１０：００～２０：００": "[10:00-20:00]", "9時半〜18時": "[09:30-18:00]", "午前9時から午後5時30分まで": "[09:00-17:30]",
		"9am - 5:30 pm": "[09:00-17:30]", "9:00-13:00、14:00-18:00": "[09:00-13:00 14:00-18:00]", "9-12 13-17": "[09:00-12:00 13:00-17:00]",
		"13:00-18:00/9:00-13:00": "[09:00-18:00]", "17:00-26:00": "[17:00-26:00]", "17:00〜翌2:00": "[17:00-26:00]", "17:00-2:00": "[17:00-26:00]",
		"10:00-24:00": "[10:00-24:00]", "10:00-0:00": "[10:00-24:00]", "10:00-23:59": "[10:00-24:00]", "24時間": "[00:00-24:00]", "定休日": "[]",
		"9:00-5:00": "", "10:00": "", "10:00-10:00": "", "10:61-12:00": "", "1:00-26:00": "", "11:00-22:00 (L.O. 21:30)": "", "": "",
	} {
		spans, err := ParseSpans(text)
		if (err != nil) != (want == "") || err == nil && fmt.Sprint(spans) != want {
			t.Errorf("%s: got %v, %v; want %q", text, spans, err, want)
		}
	}
}

func TestDaysAsOwnersWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"月-金": "月火水木金", "月曜日〜水曜日": "月火水", "金〜月": "日月金土", "平日": "月火水木金", "土日祝": "日土祝日", "土・祝日": "土祝日", "日曜・祝祭日": "日祝日",
		"月水-金": "月水木金", "金土祝前日": "金土祝前日", "毎日": "日月火水木金土", "Mon-Wed, Sat": "月火水土", "weekends and": "", "sun & holidays": "日祝日",
		"月-": "", "-金": "", "平日-祝": "", "第2火曜": "", "": "",
	} {
		days, err := ParseDays(text)
		var got string
		for kind := range dayKinds {
			if days.Has(kind) {
				got += kind.Name().JA
			}
		}
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

// shopOf makes a calendar from hours such as "平日 10-20; 土 10-15".
func shopOf(t *testing.T, def *Definition, hours string) *Calendar {
	t.Helper()
	byDays := map[string][]string{}
	for line := range strings.SplitSeq(hours, "; ") {
		days, spans, _ := strings.Cut(line, " ")
		byDays[days] = []string{spans}
	}
	week, _, err := ParseWeek(byDays)
	days := AlwaysOpen(Holidays{})
	if def != nil && err == nil {
		days, err = New(*def, Holidays{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return days.WithWeek(week)
}

// In 2027, January 11 is a holiday and a Monday, and so is May 3, before two more.
func TestHoursOfADay(t *testing.T) {
	closedOn := func(weekdays ...string) *Definition {
		return &Definition{ClosedWeekdays: weekdays, OpenOnHolidays: true}
	}
	special := &Definition{ClosedDates: []string{"12-29..01-03"}, SpecialHours: map[string][]string{
		"12-28..12-30": {"10-17"}, "12-30": {"10-15"}, "2027-12-28": {"休み"},
	}}
	for _, c := range []struct {
		def   *Definition
		hours string
		want  map[string]string
	}{
		{nil, "平日 10-20", map[string]string{"01-11": "10:00-20:00", "01-09": ""}},
		{nil, "平日 10-20; 水 10-12; 土日祝 9-13", map[string]string{"01-11": "09:00-13:00", "01-12": "10:00-20:00", "01-13": "10:00-12:00"}},
		{nil, "毎日 10-20; 祝 休み", map[string]string{"01-11": "", "01-10": "10:00-20:00"}},
		{nil, "日-木 17-23; 金土祝前日 17-26", map[string]string{"01-10": "17:00-26:00", "01-11": "17:00-23:00", "12-31": "17:00-26:00"}},
		{&Definition{}, "毎日 10-20", map[string]string{"01-11": ""}},
		{closedOn("月曜"), "平日 10-20; 祝 9-13", map[string]string{"01-11": "", "02-11": "09:00-13:00"}},
		{closedOn("第2・第4火曜"), "毎日 10-20", map[string]string{"01-05": "10:00-20:00", "01-12": "", "01-26": ""}},
		{closedOn("月曜（祝日の場合は翌日休）"), "火-日 10-20", map[string]string{"01-04": "", "01-11": "10:00-20:00", "01-12": "", "01-13": "10:00-20:00"}},
		{closedOn("第1,3月曜", "祝日の場合は翌平日休"), "毎日 10-20", map[string]string{"05-03": "10:00-20:00", "05-04": "10:00-20:00", "05-06": "", "01-12": "10:00-20:00"}},
		{closedOn("mon (if a holiday, open)"), "毎日 10-20", map[string]string{"01-11": "10:00-20:00", "01-12": "10:00-20:00", "01-18": ""}},
		{special, "毎日 10-20", map[string]string{"12-27": "10:00-20:00", "12-28": "", "12-29": "10:00-17:00", "12-30": "10:00-15:00", "12-31": "", "01-02": ""}},
	} {
		shop := shopOf(t, c.def, c.hours)
		for monthDay, want := range c.want {
			day, _ := date.Parse("2027-" + monthDay)
			if got := strings.Trim(fmt.Sprint(shop.Hours(day)), "[]"); got != want || shop.IsOpen(day) != (want != "") {
				t.Errorf("%s, %+v, on %s: got %q, want %q", c.hours, c.def, day, got, want)
			}
		}
	}
}

func TestKeysThatDisagreeAreRefused(t *testing.T) {
	if _, key, err := ParseWeek(map[string][]string{"月火": {"9-17"}, "火水": {"9-18"}}); err == nil || key == "" {
		t.Errorf("got %q, %v", key, err)
	}
}

// The reference looks at each half hour of the business days around an instant.
func TestOpeningsAgreeWithAPlainScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var lines []string
		for _, days := range []string{"月火", "水", "金土", "祝"} {
			from := Clock(random.IntN(48) * 30)
			lines = append(lines, days+" "+Span{from, from + Clock(1+random.IntN(48))*30}.String())
		}
		shop := shopOf(t, nil, strings.Join(lines, "; "))
		isOpen := func(at time.Time) bool {
			return slices.ContainsFunc([]date.Date{date.Today(at) - 1, date.Today(at)}, func(day date.Date) bool {
				return slices.ContainsFunc(shop.Hours(day), func(s Span) bool { return !at.Before(s.From.On(day)) && at.Before(s.To.On(day)) })
			})
		}
		now := Clock(random.IntN(48) * 30).On(date.Of(2027, 1, 1) + date.Date(random.IntN(365)))
		from := now
		for !isOpen(from) {
			from = from.Add(30 * time.Minute)
		}
		to := from
		for isOpen(to) {
			to = to.Add(30 * time.Minute)
		}
		got, ok := shop.OpeningAfter(now)
		startsRight := got.From.Equal(from) || isOpen(now) && !got.From.After(now)
		if !ok || !startsRight || !got.To.Equal(to) {
			t.Fatalf("%v at %v: got %v, want %v to %v", lines, now, got, from, to)
		}
	}
}

func FuzzHours(f *testing.F) {
	f.Add("月-金", "9時半〜13:00、14:00-翌2時", "第2・第4火曜（祝日の場合は翌日休）")
	f.Fuzz(func(t *testing.T, days, hours, closed string) {
		_, _ = New(Definition{ClosedWeekdays: []string{closed}}, Holidays{})
		_, _ = ParseDays(days)
		spans, _ := ParseSpans(hours)
		for i, span := range spans {
			if span.From >= span.To || span.To > maxClock || i > 0 && spans[i-1].To >= span.From {
				t.Fatalf("%q gave %v", hours, spans)
			}
		}
	})
}
