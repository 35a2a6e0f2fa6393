package japan

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func (t *toolset) convertEraTool() madoguchi.Tool {
	return madoguchi.Tool{
		Name:  "convert_japanese_era",
		Title: t.Language.Pick("Convert Japanese era dates", "和暦・西暦の変換"),
		Description: t.Language.Pick(
			"Converts a date, month, year or fiscal year between the Western calendar and Japanese eras (和暦), either way, from 1873 (Meiji 6) to Reiwa.",
			"日付、年月、年、年度を、西暦と和暦（明治6年〜令和）の間で相互に変換します。"),
	}
}

type eraInput struct {
	Date string `json:"date" title:"Date or year" jsonschema:"In either calendar, like 2019-05-01, 令和元年5月1日, R1.5.1, 1989, 平成32年 or today." ja:"日付または年: 2019-05-01、令和元年5月1日、R1.5.1、1989、平成32年、今日 など。"`
}

type eraResult struct {
	Date            string    `json:"date" jsonschema:"Like 2019-05-01, or 2019-05 or 2019 if that is all that was given." ja:"西暦"`
	Wareki          string    `json:"wareki" title:"Japanese era date" ja:"和暦"`
	Year            int       `json:"year" ja:"西暦の年"`
	Weekday         string    `json:"weekday,omitempty" ja:"曜日（英語）"`
	JapaneseWeekday string    `json:"weekday_ja,omitempty" ja:"曜日"`
	Eras            []eraPart `json:"eras" ja:"入力した日付・期間の元号"`
	Rule            string    `json:"rule" ja:"計算方法"`
	Note            string    `json:"note,omitempty" ja:"注意"`
}

// An eraPart is the part of a period that lies in one era.
type eraPart struct {
	Era   string `json:"era" ja:"元号"`
	Latin string `json:"era_latin" ja:"ローマ字"`
	Year  int    `json:"era_year" ja:"年"`
	From  string `json:"from" ja:"この範囲の始め"`
	To    string `json:"to" ja:"この範囲の終わり"`
}

func (t *toolset) convertEra(in eraInput) (*eraResult, error) {
	p, err := date.ParsePeriod(in.Date)
	if day, ok := date.Relative(in.Date, t.today()); ok {
		p = date.Period{First: day, Last: day}
	} else if err != nil {
		return nil, t.invalid("date", err)
	}
	out := &eraResult{Date: westernName(p), Year: p.First.Year()}
	var eras []date.Era
	var rules []string
	for era := p.First.Era(); era <= p.Last.Era(); era++ {
		from, to := max(p.First, era.First()), min(p.Last, era.Last())
		eras = append(eras, era)
		out.Eras = append(out.Eras, eraPart{era.String(), era.Latin(), era.Year(from.Year()), from.String(), to.String()})
		rules = append(rules, t.eraRules[era])
	}
	out.Rule = strings.Join(rules, t.Language.Pick(" ", ""))
	out.Wareki = warekiName(p, eras)
	if p.Precision == date.Day {
		out.Weekday, out.JapaneseWeekday = p.First.Weekday().String(), japaneseWeekday(p.First)
	}
	switch {
	case p.Overflows():
		out.Note = t.Language.Sprintf("%s ended on %s, so this is properly %s. Papers that go on counting in an old era stay valid.",
			"%sは%sで終わったため、正しくは%sです。旧元号のままの書類も有効です。", p.Era, p.Era.Last().Text().In(t.Language), out.Wareki)
	case len(eras) > 1:
		out.Note = t.Language.Sprintf("The era changed in this period: %s is up to %s, and %s follows.", "この期間に改元がありました。%sは%sまでで、その後は%sです。",
			eras[0], eras[0].Last().Text().In(t.Language), eras[1])
	}
	return out, nil
}

func (t *toolset) eraRule(era date.Era) string {
	return t.Language.Sprintf("%s began on %s, and its year n is %d + n.", "%sは%sからで、西暦は%d＋和暦の年です。",
		era, era.First().Text().In(t.Language), era.First().Year()-1)
}

func westernName(p date.Period) string {
	switch p.Precision {
	case date.Day:
		return p.First.String()
	case date.Month:
		return p.First.String()[:len("2019-05")]
	default:
		return strconv.Itoa(p.First.Year())
	}
}

// warekiName names a period in each of its eras, unless it was written in one of them.
func warekiName(p date.Period, eras []date.Era) string {
	year, month, _ := p.First.Parts()
	suffix := ""
	switch p.Precision {
	case date.Day:
		return p.First.Wareki()
	case date.FiscalYear: // 2019 is 令和元年度 as a whole, and 1988 is 昭和63年度
		return date.Of(year, time.December, 31).Era().YearName(year) + "度"
	case date.Month:
		suffix = strconv.Itoa(int(month)) + "月"
	case date.Year:
	}
	if slices.Contains(eras, p.Era) {
		eras = []date.Era{p.Era}
	}
	names := make([]string, len(eras))
	for i, era := range eras {
		names[i] = era.YearName(year) + suffix
	}
	return strings.Join(names, " / ")
}
