package japan

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func (t *toolset) addDaysTool() madoguchi.Tool {
	return madoguchi.Tool{
		Name:  "add_days",
		Title: t.Language.Pick("Add days to a date", "○日後・○営業日後の日付"),
		Description: t.Language.Pick(
			"Finds the date some days, Japanese business days, months or years after or before a date, with its weekday, era date and holiday. Dates may be Western or Japanese-era, like 2027-01-04, 令和9年1月4日 or today.",
			"ある日の○日後、○営業日後、○か月後、○年後（または前）の日付を、曜日、和暦、祝日とともに求めます。日付は 2027-01-04、令和9年1月4日、今日 などと書けます。"),
	}
}

type addDaysInput struct {
	Date         string `json:"date" format:"date" title:"Date" jsonschema:"The day to count from. It is not counted itself." ja:"基準日: この日は数えない。"`
	Days         int    `json:"days" default:"0" min:"-3000000" max:"3000000" title:"Days" jsonschema:"Negative goes back." ja:"日数: 負の数で過去にさかのぼる。"`
	BusinessDays bool   `json:"business_days" default:"false" title:"Count business days only" ja:"営業日で数える"`
	Months       int    `json:"months" default:"0" min:"-100000" max:"100000" title:"Months" jsonschema:"Added before the days." ja:"月数: 日数より先に足す。"`
	Years        int    `json:"years" default:"0" min:"-9000" max:"9000" title:"Years" ja:"年数"`
	IfClosed     string `json:"if_closed" default:"keep" enum:"keep,next,previous" title:"If the result is a closed day" jsonschema:"Keep it, or move to the next or previous business day." ja:"休業日に当たるとき: keep はそのまま、next は翌営業日、previous は前営業日にする。"`
	dateRules
}

type addDaysResult struct {
	Date            string `json:"date" ja:"日付"`
	Weekday         string `json:"weekday" ja:"曜日（英語）"`
	JapaneseWeekday string `json:"weekday_ja" ja:"曜日"`
	Wareki          string `json:"wareki" title:"Japanese era date" ja:"和暦"`
	IsBusinessDay   bool   `json:"is_business_day" title:"A business day" ja:"営業日かどうか"`
	Holiday         string `json:"holiday,omitempty" ja:"祝日"`
	Rule            string `json:"rule" ja:"計算方法"`
	businessRule
}

func (t *toolset) addDays(in addDaysInput) (*addDaysResult, error) {
	start, err := t.date("date", in.Date)
	if err != nil {
		return nil, err
	}
	w := walk{toolset: t, in: in, at: start}
	w.explain(t.Language.Sprintf("Counted from %s, which is left out.", "%sの当日は数えません。", start.Text().In(t.Language)))
	if err := w.addMonths(); err != nil {
		return nil, t.invalid("months", err)
	}
	calendarFrom := w.at
	if err := w.addDays(); err != nil {
		return nil, t.invalid("days", err)
	}
	if !in.BusinessDays {
		calendarFrom = w.at
	}
	if err := w.leaveClosedDay(); err != nil {
		return nil, t.invalid("if_closed", err)
	}
	c := t.Calendars[in.Calendar]
	return &addDaysResult{
		Date:            w.at.String(),
		Weekday:         w.at.Weekday().String(),
		JapaneseWeekday: japaneseWeekday(w.at),
		Wareki:          w.at.Wareki(),
		IsBusinessDay:   c.IsOpen(w.at),
		Holiday:         c.Holidays().Name(w.at),
		Rule:            strings.Join(w.steps, t.Language.Pick(" ", "")),
		businessRule:    t.businessRule(in.Calendar, min(calendarFrom, w.at), max(calendarFrom, w.at)),
	}, nil
}

// A walk moves a date step by step, and keeps a sentence for each step.
type walk struct {
	*toolset
	in    addDaysInput
	at    date.Date
	steps []string
}

func (w *walk) explain(sentence string) { w.steps = append(w.steps, sentence) }

func (w *walk) addMonths() error {
	months, method := 12*w.in.Years+w.in.Months, w.in.method()
	switch {
	case months == 0:
		return nil
	case months < 0 && method == date.CivilCode:
		return bilingual.Error("The Civil Code only defines periods that run forward. Use month_method same_day to go back.",
			"民法の期間計算は将来に向かう場合だけです。さかのぼるには month_method を same_day にしてください。")
	}
	sameDay, civilCode := w.at.AddMonths(months, date.SameDay), w.at.AddMonths(months, date.CivilCode)
	w.at = w.at.AddMonths(months, method)
	w.explain(w.monthRule(method))
	if months > 0 && sameDay != civilCode {
		w.explain(w.Language.Sprintf("Here the methods differ: the months end on %s by same_day, and on %s by civil_code.",
			"この場合は数え方で結果が異なり、same_day では%s、civil_code では%sです。", sameDay.Text(), civilCode.Text()))
	}
	return w.at.Check()
}

func (w *walk) addDays() (err error) {
	switch {
	case w.in.Days == 0:
		return nil
	case w.in.BusinessDays:
		w.explain(w.Language.Pick("Only business days are counted.", "営業日だけを数えます。"))
		w.at, err = w.Calendars[w.in.Calendar].Add(w.at, w.in.Days)
		return err
	}
	w.explain(w.Language.Pick("Every day is counted, weekends and holidays too.", "土日や祝日も含めて数えます。"))
	w.at += date.Date(w.in.Days)
	return w.at.Check()
}

func (w *walk) leaveClosedDay() (err error) {
	c := w.Calendars[w.in.Calendar]
	if w.in.IfClosed == "keep" || c.IsOpen(w.at) {
		return nil
	}
	step, direction := 1, w.Language.Pick("next", "翌")
	if w.in.IfClosed == "previous" {
		step, direction = -1, w.Language.Pick("previous", "前")
	}
	w.explain(w.Language.Sprintf("%s is closed, so the result moves to the %s business day.", "%sは休業日のため、%s営業日にしました。", w.at.Text(), direction))
	w.at, err = c.Add(w.at, step)
	return err
}
