package date

import "testing"

func TestOfAgreesWithTheStandardLibrary(t *testing.T) {
	for d := Min; d <= Max; d++ {
		if Of(d.Parts()) != d || d.Weekday() != d.utc().Weekday() {
			t.Fatalf("%v does not survive a round trip", d)
		}
	}
	if Min.String() != "1873-01-01" || Max.String() != "9999-12-31" {
		t.Errorf("dates run from %v to %v", Min, Max)
	}
}

func TestAddMonths(t *testing.T) {
	for _, c := range []struct {
		from               string
		months             int
		sameDay, civilCode string
	}{
		{"2027-01-27", 1, "2027-02-27", "2027-02-27"},
		{"2027-01-28", 1, "2027-02-28", "2027-02-28"},
		{"2027-01-29", 1, "2027-02-28", "2027-02-28"},
		{"2027-01-30", 1, "2027-02-28", "2027-02-28"},
		{"2027-01-31", 1, "2027-02-28", "2027-02-28"},
		{"2027-02-28", 1, "2027-03-28", "2027-03-31"},
		{"2027-04-30", 1, "2027-05-30", "2027-05-31"},
		{"2024-02-29", 12, "2025-02-28", "2025-02-28"},
	} {
		from := day(t, c.from)
		if sameDay, civilCode := from.AddMonths(c.months, SameDay), from.AddMonths(c.months, CivilCode); sameDay.String() != c.sameDay || civilCode.String() != c.civilCode {
			t.Errorf("%+v: got %v and %v", c, sameDay, civilCode)
		}
	}
}

func TestEraBoundaries(t *testing.T) {
	for s, want := range map[string]string{
		"1912-07-29": "明治45年7月29日", "1912-07-30": "大正元年7月30日", "1926-12-24": "大正15年12月24日", "1926-12-25": "昭和元年12月25日",
		"1989-01-07": "昭和64年1月7日", "1989-01-08": "平成元年1月8日", "2019-04-30": "平成31年4月30日", "2019-05-01": "令和元年5月1日",
		"2027-01-02": "令和9年1月2日",
	} {
		if got := day(t, s).Wareki(); got != want {
			t.Errorf("%s is %s, want %s", s, got, want)
		}
	}
}

func TestAge(t *testing.T) {
	for _, c := range []struct {
		birth, on    string
		age, kazoe   int
		nextBirthday string
	}{
		{"2000-02-29", "2027-02-28", 26, 28, "2027-03-01"},
		{"2000-02-29", "2027-03-01", 27, 28, "2028-02-29"},
		{"2000-03-01", "2028-02-29", 27, 29, "2028-03-01"},
		{"2026-12-31", "2027-01-01", 0, 2, "2027-12-31"},
		{"1873-01-01", "1873-01-01", 0, 1, "1874-01-01"},
	} {
		if got := AgeOn(day(t, c.birth), day(t, c.on)); got.Years != c.age || got.Kazoe != c.kazoe || got.NextBirthday.String() != c.nextBirthday {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestSchoolYearsRunFromAprilSecond(t *testing.T) {
	for birth, want := range map[string][2]string{
		"2020-04-01": {"2026-04-01", "小学1年"}, "2020-04-02": {"2027-04-01", "年長"}, "2022-04-02": {"2029-04-01", "年少"},
		"2013-04-02": {"2020-04-01", "中学1年"}, "2008-04-02": {"2015-04-01", "高校3年"}, "2008-04-01": {"2014-04-01", ""},
	} {
		b := day(t, birth)
		if got := [2]string{SchoolEntry(b).String(), SchoolGrade(b, day(t, "2027-01-02")).JA}; got != want {
			t.Errorf("born %s: %v, want %v", birth, got, want)
		}
	}
}

func TestEto(t *testing.T) {
	for year, want := range map[int]string{1984: "甲子きのえね", 2000: "庚辰かのえたつ", 2026: "丙午ひのえうま", 2027: "丁未ひのとひつじ"} {
		if got := EtoOf(year); got.Name+got.Reading != want {
			t.Errorf("%d is %+v, want %s", year, got, want)
		}
	}
}
