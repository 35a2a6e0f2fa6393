package japan

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// dateRules are the arguments that days_between and add_days share.
type dateRules struct {
	Calendar    string `json:"calendar" default:"standard" title:"Calendar" jsonschema:"Which days are closed. standard: weekends and holidays; bank: also Dec 31 to Jan 3; government: also Dec 29 to Jan 3." ja:"営業日カレンダー: standard は土日祝、bank は加えて12月31日〜1月3日、government は加えて12月29日〜1月3日が休み。"`
	MonthMethod string `json:"month_method" default:"same_day" enum:"same_day,civil_code" title:"Month method" jsonschema:"same_day: Feb 28 + 1 month is Mar 28. civil_code, for legal periods: it is Mar 31." ja:"月の数え方: same_day は2月28日の1か月後を3月28日、civil_code（民法の期間計算）は3月31日とする。"`
}

func (r dateRules) method() date.MonthMethod {
	if r.MonthMethod == "civil_code" {
		return date.CivilCode
	}
	return date.SameDay
}

func (t *toolset) monthRule(method date.MonthMethod) string {
	if method == date.CivilCode {
		return t.Language.Pick("Months follow Civil Code Articles 140 and 143 (civil_code): a period ends the day before the day that matches its first day.",
			"月は民法140条・143条により、起算日に応当する日の前日で満了とします（civil_code）。")
	}
	return t.Language.Pick("A month runs to the same day of the month, or to the last day of a shorter month (same_day).",
		"月は同じ日付まで（その日がない月は末日まで）を1か月とします（same_day）。")
}

// businessRule is the part of a result that says which days were closed.
type businessRule struct {
	BusinessDaysRule  string `json:"business_days_rule" title:"Rule for business days" ja:"営業日の定義"`
	HolidaysAnnounced bool   `json:"holidays_announced" title:"Holidays officially announced" ja:"祝日は公表済み"`
}

// businessRule words a calendar, and what is uncertain about it from first to last.
func (t *toolset) businessRule(name string, first, last date.Date) businessRule {
	const lastExactEquinox, lastWorkingSaturdays = 2099, 1992
	rule := t.Language.Sprintf("Closed days in the %s calendar: %s. Every other day is a business day.",
		"%s カレンダーの休業日: %s。それ以外の日を営業日とします。", name, t.closedDays[name])
	firstYear, lastYear := first.Year(), last.Year()
	estimated := firstYear
	for holidays := t.Calendars[name].Holidays(); estimated <= lastYear && holidays.Announced(estimated); {
		estimated++
	}
	if estimated <= lastYear {
		rule += t.Language.Sprintf(" Holidays from %d on are not yet announced; they are estimated from the present law.",
			"%d年以降の祝日は未公表のため、現行法からの推定です。", estimated)
	}
	if lastYear > lastExactEquinox {
		rule += t.Language.Pick(" Equinox days after 2099 may be a day off.", "2100年以降の春分の日・秋分の日は1日ずれることがあります。")
	}
	if firstYear <= calendar.FirstYear {
		rule += t.Language.Pick(" Holidays before the Act of July 1948 are not counted.", "1948年7月の祝日法より前の祝祭日は含みません。")
	}
	if firstYear <= lastWorkingSaturdays {
		rule += t.Language.Pick(" These closed days are applied to every year, though Saturday was a usual working day until about 1992.",
			"1992年頃までは土曜日の営業が一般的でしたが、同じ休業日を当てはめています。")
	}
	return businessRule{rule, estimated > lastYear}
}
