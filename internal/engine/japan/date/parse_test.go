package date

import (
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

func day(t *testing.T, s string) Date {
	t.Helper()
	d, err := Parse(s)
	if err != nil {
		t.Fatalf("Parse(%q): %v", s, err)
	}
	return d
}

func TestParseReadsWhatPeopleWrite(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2027-01-04": {
			"2027-01-04", "2027/1/4", "2027.1.4", "2027.1.4.", "20270104", "2027年1月4日", "2027年01月04", " 2027 年 1 月 4 日 ", "2027 1 4",
			"令和9年1月4日", "R9.1.4", "r09/01/04", "R.9.1.4", "R090104", "令9.1.4", "㋿9年1月4日", "\uf9a8和9年1月4日", "Reiwa 9-1-4", "西暦2027年1月4日",
			"２０２７／１／４", "２０２７０１０４", "Ｒ９．１．４", "２０２７ー１ー４", "2027−01−04", "2027‐01‐04", "\ufeff2027-01-04\u200b", "2027-01-04\n",
			"二〇二七年一月四日", "二千二十七年一月四日", "令和九年一月四日", "弐千弐拾七年壱月四日",
			"2027年1月4日（月）", "2027/1/4(Mon)", "2027年1月4日月曜日", "2027年1月4日 ㈪", "令和9(2027)年1月4日", "2027年（令和9年）1月4日", "令和9年1月4日生まれ",
			"January 4, 2027", "4 Jan 2027", "Monday, January 4th, 2027", "04-Jan-2027",
			"2027/1/4 0:00", "2027-01-04T23:59:59.5+09:00", "2027-01-04T00:00:00Z",
		},
		"2027-01-11": {
			"2027年1月11日 10時30分", "2027年1月11日(月) 午後3時", "2027-01-11 10:00 JST", "2027-01-11 23:00:00 +0900", "2027-01-11 23:00:00+09", "Jan 11, 2027, 10:00 PM",
			"11th of January 2027", "Mon Jan 11 2027", "Mon, 11 Jan 2027 01:00:00 GMT", "2027年1月11日(祝)", "2027年1月11日(月祝)", "2027年1月11日(月・祝)", "令和9年1月11日現在",
		},
		"2028-02-29": {"2028年2月末日", "令和10年2月末"},
		"2027-12-31": {"2027年12月末日"},
		"2027-01-01": {"令和9年元日"},
		"2027-03-04": {"March 4, 2027", "Mar. 4 2027"},
		"2024-05-01": {"R06.05.01", "令和六年五月一日"},
		"2024-12-31": {"二〇二四年一二月三一日", "二千二十四年十二月三十一日", "令和六年拾弐月卅一日", "令和六年十二月参拾壱日"},
		"2024-12-20": {"令和六年十二月廿日", "令和六年十二月二〇日"},
		"2019-05-01": {"令和元年5月1日", "令和1年5月1日", "R1/5/1", "R元.5.1", "平成31年5月1日"},
		"2020-02-29": {"令和2年2月29日", "平成32年2月29日"},
		"1912-07-30": {"明治45年7月30日", "㍽元年7月30日"},
		"1926-12-25": {"大正15年12月25日", "Shōwa 1.12.25", "㍼1.12.25"},
		"1989-01-08": {"㍻元年1月8日", "S64.1.8"},
		"1873-01-01": {"㍾6年1月1日", "M6.1.1"},
	} {
		for _, s := range spellings {
			if got, err := Parse(s); err != nil || got.String() != want {
				t.Errorf("Parse(%q) = %v, %v; want %s", s, got, err, want)
			}
		}
	}
}

func TestParseRefusesAndSaysWhy(t *testing.T) {
	for why, spellings := range map[string][]string{
		"no such day":   {"2027-02-29", "令和4年2月29日", "2100-02-29", "2027-04-31", "2027-01-00", "20270132"},
		"no such month": {"2027-13-01", "2027-00-10", "2027年13月末日"},
		"ambiguous":     {"01/02/2027", "27/1/4", "9.1.4", "270104", "2027014", "R0901", "1/4", "9年1月4日", "2027-01-04T20:00:00Z", "2027-01-04 20:00 UTC"},
		"all needed":    {"2027", "2027-01", "令和9年", "1月4日", "2027年度", "May 2019"},
		"lunisolar":     {"1872-12-31", "明治5年12月2日", "明治元年10月23日", "慶応3年10月14日", "0001-01-01"},
		"no year 0":     {"令和0年1月1日", "令和〇年一月一日"},
		"began on":      {"令和元年4月30日", "平成元年1月7日", "昭和元年12月24日", "大正元年7月29日"},
		"disagree":      {"2027年1月4日(火)", "Tue Jan 4 2027", "2027年1月4日火曜日", "令和8(2027)年1月4日"},
		"can be read": {
			"", "soon", "2027-01-04-05", "2027-01-04x", "2027--1-4", "-2027-01-04", "2027-01-", "2027日1年4月", "2027-001-04", "令和三十二十年1月1日",
			"2027年1月十十日", "2027年1月2十日", "令和元2年1月1日", "2027-01-04 25:00", "2027年1月4日25時", "2027年度末", "2027年1月4日末", "2027-1-1(2027)4", "平成2020年1月1日", strings.Repeat("1", 1<<20),
		},
	} {
		for _, s := range spellings {
			got, err := Parse(s)
			if err == nil {
				t.Errorf("Parse(%.40q) = %v, want an error", s, got)
			} else if said := bilingual.Of(err); !strings.Contains(said.EN, why) || said.JA == said.EN || strings.Contains(said.EN+said.JA, "%!") {
				t.Errorf("Parse(%.40q): %q, %q; want %q in two languages", s, said.EN, said.JA, why)
			}
		}
	}
}

func TestParsePeriod(t *testing.T) {
	for _, c := range []struct {
		s, first, last string
		overflows      bool
	}{
		{"R6", "2024-01-01", "2024-12-31", false},
		{"r6", "2024-01-01", "2024-12-31", false},
		{"Ｒ６", "2024-01-01", "2024-12-31", false},
		{"令6", "2024-01-01", "2024-12-31", false},
		{"㋿6", "2024-01-01", "2024-12-31", false},
		{"令和六年", "2024-01-01", "2024-12-31", false},
		{"平成31年", "2019-01-01", "2019-12-31", false},
		{"平成32年", "2020-01-01", "2020-12-31", true},
		{"昭和100年", "2025-01-01", "2025-12-31", true},
		{"2024年2月", "2024-02-01", "2024-02-29", false},
		{"令和元年度", "2019-04-01", "2020-03-31", false},
	} {
		p, err := ParsePeriod(c.s)
		if err != nil || p.First.String() != c.first || p.Last.String() != c.last || p.Overflows() != c.overflows {
			t.Errorf("ParsePeriod(%q) = %+v, %v; want %+v", c.s, p, err, c)
		}
	}
}

func TestTodayIsJapans(t *testing.T) {
	newYork := time.FixedZone("", -5*60*60)
	for want, now := range map[string]time.Time{
		"2027-01-01": time.Date(2027, 1, 1, 9, 59, 59, 0, newYork),
		"2027-01-02": time.Date(2027, 1, 1, 10, 0, 0, 0, newYork),
		"1950-07-01": time.Date(1950, 7, 1, 14, 30, 0, 0, time.UTC), // daylight saving is ignored
	} {
		if got := Today(now); got.String() != want {
			t.Errorf("Today(%v) = %v, want %s", now, got, want)
		}
	}
	if got, err := ParseOn("明日", day(t, "2026-12-31")); err != nil || got.String() != "2027-01-01" {
		t.Errorf("明日 = %v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range []string{"2027-01-04", "令和元年五月一日(水)", "R090104", "Mon, 4 Jan 2027", "2027-01-04T10:00:00Z", "平成32年度"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		d, err := Parse(s)
		if err != nil {
			return
		}
		for _, again := range []string{d.String(), d.Japanese(), d.Wareki()} {
			if got := day(t, again); got != d {
				t.Errorf("%q is %v, but %q is %v", s, d, again, got)
			}
		}
	})
}
