package calendar

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func day(t *testing.T, s string) date.Date {
	t.Helper()
	d, err := date.Parse(s)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEveryDayEqualsTheCabinetOfficeList(t *testing.T) {
	raw, err := os.ReadFile(testenv.Shared(t, "japan/syukujitsu.csv"))
	if err != nil {
		t.Fatal(err)
	}
	text, err := japanese.ShiftJIS.NewDecoder().String(string(raw))
	if err != nil {
		t.Fatal(err)
	}
	official := map[date.Date]string{}
	for _, row := range strings.Fields(text)[1:] {
		when, name, _ := strings.Cut(row, ",")
		official[day(t, when)] = name
	}
	ourNames := map[string][]string{
		"休日": {substituteName, citizensName}, "休日（祝日扱い）": {"天皇の即位の日", "即位礼正殿の儀"}, "体育の日（スポーツの日）": {"体育の日"},
	}
	for d := day(t, "1955-01-01"); d <= date.Of(lastAnnouncedYear, time.December, 31); d++ {
		if got, want := (Holidays{}).Name(d), official[d]; got != want && !slices.Contains(ourNames[want], got) {
			t.Errorf("%v is %q, want %q", d, got, want)
		}
	}
}

func TestHolidayRules(t *testing.T) {
	for name, days := range map[string]string{
		substituteName: "1973-04-30 2021-08-09 2026-05-06 2027-03-22",
		citizensName:   "1988-05-04 2009-09-22 2015-09-22 2019-04-30 2019-05-02 2026-09-22",
		"":             "1973-02-12 1992-05-06 1998-05-06 1997-05-04 2003-05-04 2019-02-23 2019-12-23 2020-10-12 2021-10-11 2027-01-02 2027-01-03 2027-08-13 1948-05-03",
		"結婚の儀":         "1959-04-10 1993-06-09",
		"大喪の礼":         "1989-02-24",
		"即位礼正殿の儀":      "1990-11-12 2019-10-22",
		"天皇の即位の日":      "2019-05-01",
		"天皇誕生日":        "2018-12-23 2020-02-23",
		"海の日":          "2020-07-23 2021-07-22",
		"スポーツの日":       "2020-07-24 2021-07-23",
		"山の日":          "2020-08-10 2021-08-08",
		"春分の日":         "2028-03-20 2029-03-20 2030-03-20 2031-03-21 2032-03-20",
		"秋分の日":         "2028-09-22 2029-09-23 2030-09-23 2031-09-23 2032-09-22",
	} {
		for s := range strings.FieldsSeq(days) {
			if got := (Holidays{}).Name(day(t, s)); got != name {
				t.Errorf("%s is %q, want %q", s, got, name)
			}
		}
	}
	var got []string
	for h := range (Holidays{}).Between(day(t, "2028-01-01"), day(t, "2028-12-31")) {
		got = append(got, h.Date.String()[5:])
	}
	if want := "01-01 01-10 02-11 02-23 03-20 04-29 05-03 05-04 05-05 07-17 08-11 09-18 09-22 10-09 11-03 11-23"; strings.Join(got, " ") != want {
		t.Errorf("2028 has %v, want %s", got, want)
	}
}

func TestBuiltInCalendars(t *testing.T) {
	for name, want := range map[string]struct {
		fifthDay string
		in2026   int
	}{Standard: {"2027-01-04", 244}, "bank": {"2027-01-05", 242}, "government": {"2027-01-07", 240}} {
		c := BuiltIn(Holidays{})[name]
		if got, err := c.Add(day(t, "2026-12-25"), 5); err != nil || got.String() != want.fifthDay {
			t.Errorf("%s: fifth day is %v, %v; want %s", name, got, err, want.fifthDay)
		}
		if got := c.Count(day(t, "2026-01-01"), day(t, "2026-12-31")); got != want.in2026 {
			t.Errorf("%s: 2026 has %d business days, want %d", name, got, want.in2026)
		}
	}
}

func TestAddStopsAtTheEndsOfTime(t *testing.T) {
	c := BuiltIn(Holidays{})[Standard]
	all := c.Count(date.Min+1, date.Max)
	if got, err := c.Add(date.Min, all); err != nil || got != date.Max {
		t.Errorf("the last business day is %v, %v", got, err)
	}
	for _, n := range []int{all + 1, -1, math.MaxInt, math.MinInt} {
		if got, err := c.Add(date.Min, n); err == nil {
			t.Errorf("Add(Min, %d) = %v, want an error", n, got)
		}
	}
}

func TestOwnersCalendar(t *testing.T) {
	c, err := New(Definition{
		ClosedWeekdays: []string{"水曜日", "第２火曜", "5th Friday"},
		ClosedDates:    []string{"12月30日〜1月2日", "2/29", "令和9年8月13日～2027-08-16"},
		OpenDates:      []string{"2027-05-05"},
	}, Holidays{})
	if err != nil {
		t.Fatal(err)
	}
	for open, days := range map[bool]string{
		true:  "2027-01-03 2027-01-05 2027-01-09 2027-02-28 2027-03-01 2027-03-05 2027-05-05 2028-08-14",
		false: "2027-01-02 2027-01-06 2027-01-11 2027-01-12 2027-01-29 2027-08-14 2027-12-30 2028-02-29",
	} {
		for s := range strings.FieldsSeq(days) {
			if c.IsOpen(day(t, s)) != open {
				t.Errorf("IsOpen(%s) is not %v", s, open)
			}
		}
	}
	want := "水曜日・第2火曜日・第5金曜日・祝日（振替休日と国民の休日を含む）・12月30日〜1月2日・2月29日・2027年8月13日〜2027年8月16日（ただし2027年5月5日は営業）"
	if got := c.ClosedDays().JA; got != want {
		t.Errorf("closed days are %s", got)
	}
}

func TestBadDefinitions(t *testing.T) {
	for why, def := range map[string]Definition{
		"not a weekday":    {ClosedWeekdays: []string{"第6火曜"}},
		"Every weekday":    {ClosedWeekdays: strings.Fields("日 月 火 水 木 金 土")},
		"no such day":      {ClosedDates: []string{"2027-02-29"}},
		"before it starts": {OpenDates: []string{"2027-08-16..2027-08-13"}},
		"at both ends":     {ClosedDates: []string{"2027-12-29..01-03"}},
	} {
		if _, err := New(def, Holidays{}); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%+v: %v, want %q", def, err, why)
		}
	}
}

func TestAListWinsForItsYears(t *testing.T) {
	list := []Holiday{{day(t, "2028-11-23"), "勤労感謝の日"}, {day(t, "2028-01-01"), "元日"}, {day(t, "2028-06-01"), "新しい祝日"}}
	h, err := Listed(list)
	if err != nil {
		t.Fatal(err)
	}
	for s, want := range map[string]string{"2028-06-01": "新しい祝日", "2028-05-05": "", "2029-05-05": "こどもの日"} {
		if got := h.Name(day(t, s)); got != want {
			t.Errorf("%s is %q, want %q", s, got, want)
		}
	}
	if got := h.AnnouncedThrough(); got != 2028 {
		t.Errorf("announced through %d, want 2028", got)
	}
	if _, err := Listed(list[1:]); err == nil || !strings.Contains(err.Error(), "part of 2028") {
		t.Errorf("a cut list gave %v", err)
	}
}

func FuzzDefinition(f *testing.F) {
	f.Add("第2火曜", "12-29..01-03", "2027-05-05")
	f.Fuzz(func(t *testing.T, weekday, closed, open string) {
		c, err := New(Definition{ClosedWeekdays: []string{weekday}, ClosedDates: []string{closed}, OpenDates: []string{open}}, Holidays{})
		if err != nil {
			return
		}
		from := day(t, "2027-01-01")
		if to, err := c.Add(from, 300); err == nil && (c.Count(from+1, to) != 300 || !c.IsOpen(to)) {
			t.Errorf("300 business days after %v is not %v", from, to)
		}
	})
}
