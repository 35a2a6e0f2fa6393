package japan

import (
	"cmp"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func (t *toolset) calculateAgeTool() madoguchi.Tool {
	return madoguchi.Tool{
		Name:  "calculate_age",
		Title: t.Language.Pick("Age from a birth date", "年齢の計算"),
		Description: t.Language.Pick(
			"Works out full age (満年齢), kazoe (数え年), next birthday, eto (干支), the day on which Japanese law says an age is reached, and school year. Dates may be Western or Japanese-era, like 1990-05-15 or 平成2年5月15日.",
			"生年月日から、満年齢、数え年、次の誕生日、干支、法律上その年齢に達する日、学年を求めます。日付は 1990-05-15、平成2年5月15日 などと書けます。"),
	}
}

type ageInput struct {
	BirthDate string `json:"birth_date" format:"date" personal:"true" title:"Date of birth" ja:"生年月日"`
	On        string `json:"on,omitempty" format:"date" title:"On" jsonschema:"The day for which to give the age. Default: today in Japan." ja:"基準日: 省略すると日本の今日。"`
}

type ageResult struct {
	Age                int             `json:"age" ja:"満年齢"`
	YearsMonthsDays    yearsMonthsDays `json:"years_months_days" title:"Years, months and days" ja:"生まれてからの年月日"`
	Kazoe              int             `json:"kazoe" title:"Traditional age (kazoe)" ja:"数え年"`
	BirthDate          string          `json:"birth_date" ja:"生年月日"`
	BirthWareki        string          `json:"birth_wareki" title:"Birth date by Japanese era" ja:"生年月日（和暦）"`
	On                 string          `json:"on" title:"As of" ja:"基準日"`
	IsBirthday         bool            `json:"is_birthday" title:"Birthday on that day" ja:"基準日が誕生日かどうか"`
	NextBirthday       string          `json:"next_birthday" ja:"次の誕生日"`
	DaysToNextBirthday int             `json:"days_to_next_birthday" ja:"次の誕生日までの日数"`
	ReachedOn          string          `json:"age_legally_reached_on,omitempty" ja:"法律上この年齢に達した日"`
	NextReachedOn      string          `json:"next_age_legally_reached_on" ja:"法律上次の年齢に達する日"`
	Eto                string          `json:"eto" title:"Sexagenary year (eto)" ja:"干支"`
	EtoReading         string          `json:"eto_reading" ja:"干支の読み"`
	ZodiacAnimal       string          `json:"zodiac_animal" ja:"十二支"`
	SchoolEntry        string          `json:"school_entry" jsonschema:"The day of starting elementary school." ja:"小学校入学"`
	SchoolYear         string          `json:"school_year,omitempty" ja:"学年"`
	Rule               string          `json:"rule" ja:"計算方法"`
}

func (t *toolset) calculateAge(in ageInput) (*ageResult, error) {
	birth, birthErr := t.date("birth_date", in.BirthDate)
	on, onErr := t.dateOrToday("on", in.On)
	if err := cmp.Or(birthErr, onErr); err != nil {
		return nil, err
	}
	if on < birth {
		return nil, t.invalid("birth_date", bilingual.Error("The birth is after the day for which the age is asked (on, by default today in Japan). Check both dates.",
			"生年月日が基準日（省略時は日本の今日）より後です。日付を確かめてください。"))
	}
	age, eto := date.AgeOn(birth, on), date.EtoOf(birth.Year())
	out := &ageResult{
		Age:                age.Years,
		YearsMonthsDays:    yearsMonthsDays(age.Span),
		Kazoe:              age.Kazoe,
		BirthDate:          birth.String(),
		BirthWareki:        birth.Wareki(),
		On:                 on.String(),
		IsBirthday:         on == age.LastBirthday,
		NextBirthday:       age.NextBirthday.String(),
		DaysToNextBirthday: int(age.NextBirthday - on),
		NextReachedOn:      (age.NextBirthday - 1).String(),
		Eto:                eto.Name,
		EtoReading:         eto.Reading,
		ZodiacAnimal:       eto.Animal.In(t.Language),
		SchoolEntry:        date.SchoolEntry(birth).String(),
		SchoolYear:         date.SchoolGrade(birth, on).In(t.Language),
		Rule: t.Language.Pick(
			"Age goes up on the birthday (March 1 in a common year, if born on February 29); in law it is reached as the day before ends (年齢計算ニ関スル法律). Kazoe and eto change on January 1. A school year group is born from April 2 to April 1.",
			"満年齢は誕生日（2月29日生まれは平年には3月1日）に増えます。法律上は誕生日の前日が終わる時に達します（年齢計算ニ関スル法律）。数え年と干支は1月1日に変わり、学年は4月2日〜翌4月1日生まれで区切ります。"),
	}
	if age.Years > 0 {
		out.ReachedOn = (age.LastBirthday - 1).String()
	}
	return out, nil
}
