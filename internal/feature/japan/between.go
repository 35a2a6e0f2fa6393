package japan

import (
	"cmp"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// maxListedHolidays keeps the result of a long span within what assistants take.
const maxListedHolidays = 200

func (t *toolset) daysBetweenTool() madoguchi.Tool {
	return madoguchi.Tool{
		Name:  "days_between",
		Title: t.Language.Pick("Days between two dates", "日数・営業日数の計算"),
		Description: t.Language.Pick(
			"Counts the days, weeks, months, weekdays and Japanese business days between two dates, and names the national holidays among them. Dates may be Western or Japanese-era, like 2027-01-04, 令和9年1月4日 or today.",
			"2つの日付の間の日数、週数、年月日、平日数、営業日数を数え、その間の祝日を示します。日付は 2027-01-04、令和9年1月4日、今日 などと書けます。"),
	}
}

type daysBetweenInput struct {
	Start           string `json:"start" format:"date" title:"Start date" ja:"開始日"`
	End             string `json:"end" format:"date" title:"End date" jsonschema:"Always counted. If it is before the start, the counts are negative." ja:"終了日: 常に数える。開始日より前なら結果は負になる。"`
	IncludeStartDay bool   `json:"include_start_day" default:"false" title:"Count the start day" ja:"開始日も数える"`
	dateRules
}

type daysBetweenResult struct {
	Start           string          `json:"start" ja:"開始日"`
	End             string          `json:"end" ja:"終了日"`
	Days            int             `json:"days" ja:"日数"`
	WeeksAndDays    weeksAndDays    `json:"weeks_and_days" ja:"週と日"`
	YearsMonthsDays yearsMonthsDays `json:"years_months_days" title:"Years, months and days" ja:"年月日"`
	Weekdays        int             `json:"weekdays" jsonschema:"Mondays to Fridays, holidays included." ja:"平日数: 月曜〜金曜。祝日を含む。"`
	BusinessDays    int             `json:"business_days" ja:"営業日数"`
	HolidayCount    int             `json:"holiday_count" title:"Number of holidays" ja:"祝日の数"`
	Holidays        []holiday       `json:"holidays" ja:"祝日"`
	Rule            string          `json:"rule" ja:"計算方法"`
	businessRule
	Note string `json:"note,omitempty" ja:"注意"`
}

type weeksAndDays struct {
	Weeks int `json:"weeks" ja:"週"`
	Days  int `json:"days" ja:"日"`
}

type yearsMonthsDays struct {
	Years  int `json:"years" ja:"年"`
	Months int `json:"months" ja:"か月"`
	Days   int `json:"days" ja:"日"`
}

type holiday struct {
	Date string `json:"date" ja:"日付"`
	Name string `json:"name" ja:"名前"`
}

func (t *toolset) daysBetween(in daysBetweenInput) (*daysBetweenResult, error) {
	start, startErr := t.date("start", in.Start)
	end, endErr := t.date("end", in.End)
	if err := cmp.Or(startErr, endErr); err != nil {
		return nil, err
	}
	first, last, sign := countedDays(start, end, in.IncludeStartDay)
	days, span := sign*int(last-first+1), calendarSpan(start, end, in)
	c := t.Calendars[in.Calendar]
	out := &daysBetweenResult{
		Start:           start.String(),
		End:             end.String(),
		Days:            days,
		WeeksAndDays:    weeksAndDays{days / 7, days % 7},
		YearsMonthsDays: yearsMonthsDays{sign * span.Years, sign * span.Months, sign * span.Days},
		Weekdays:        sign * calendar.Weekdays(first, last),
		BusinessDays:    sign * c.Count(first, last),
		Rule:            t.countingRule(in.IncludeStartDay) + t.monthRule(in.method()),
		businessRule:    t.businessRule(in.Calendar, first, last),
	}
	for h := range c.Holidays().Between(first, last) {
		if out.HolidayCount++; out.HolidayCount <= maxListedHolidays {
			out.Holidays = append(out.Holidays, holiday{h.Date.String(), h.Name})
		}
	}
	if out.HolidayCount > maxListedHolidays {
		out.Note = t.Language.Sprintf("Only the first %d holidays are listed; the counts cover them all. Ask for a shorter span to see the rest.",
			"祝日の一覧は最初の%d件だけです（日数はすべてを反映しています）。続きは期間を短くして調べてください。", maxListedHolidays)
	}
	return out, nil
}

// countedDays returns the earliest and latest day that count, and -1 if the
// span runs backward.
func countedDays(start, end date.Date, includeStart bool) (first, last date.Date, sign int) {
	skip := date.Date(1)
	if includeStart {
		skip = 0
	}
	if end < start {
		return end, start - skip, -1
	}
	return start + skip, end, 1
}

func calendarSpan(start, end date.Date, in daysBetweenInput) date.Span {
	from, to := min(start, end), max(start, end)
	switch {
	case in.IncludeStartDay && in.method() == date.CivilCode:
		from--
	case in.IncludeStartDay: // so that the 1st to the 31st is one month
		to++
	}
	return date.Between(from, to, in.method())
}

func (t *toolset) countingRule(includeStart bool) string {
	if includeStart {
		return t.Language.Pick("The start day and the end day are both counted. ", "開始日と終了日の両方を数えます。")
	}
	return t.Language.Pick("The start day is left out and the end day is counted. ", "開始日は数えず、終了日は数えます。")
}
