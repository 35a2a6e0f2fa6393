package japan

import (
	"bytes"
	"fmt"
	"io"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
)

// newServer serves the toolset when it is 2027-01-02 in Japan, but not yet in UTC.
func newServer(t testing.TB, language madoguchi.Language, audit io.Writer) *madoguchi.Server {
	t.Helper()
	calendars := calendar.BuiltIn(calendar.Holidays{})
	var err error
	calendars["shop"], err = calendar.New(calendar.Definition{
		ClosedWeekdays: []string{"wed", "2nd tue"},
		ClosedDates:    []string{"12-30..01-03", "08-13..08-16"},
		OpenDates:      []string{"08-14"},
		OpenOnHolidays: true,
	}, calendar.Holidays{})
	if err != nil {
		t.Fatal(err)
	}
	s := madoguchi.NewServer(madoguchi.Options{Language: language, Audit: audit})
	now := func() time.Time { return time.Date(2027, time.January, 1, 15, 0, 0, 0, time.UTC) }
	if err := Add(s, Options{Language: language, Calendars: calendars, Now: now}); err != nil {
		t.Fatal(err)
	}
	return s
}

func call(t testing.TB, s *madoguchi.Server, tool, arguments string) (jsontext.Value, error) {
	result, err := s.Call(t.Context(), &madoguchi.Request{Name: tool, Arguments: jsontext.Value(arguments), Caller: madoguchi.Caller{Local: true}})
	if err != nil {
		return nil, err
	}
	return result.Structured, nil
}

// difference names a member of want that got lacks or has otherwise. A null
// in want means that the member must be absent.
func difference(got, want []byte) error {
	var gotMembers, wantMembers map[string]jsontext.Value
	if err := json.Unmarshal(got, &gotMembers); err != nil {
		return err
	}
	if err := json.Unmarshal(want, &wantMembers); err != nil {
		return err
	}
	for name, w := range wantMembers {
		if g := gotMembers[name]; !bytes.Equal(g, w) && (g != nil || w.Kind() != 'n') && !sameNumber(g, w) {
			return fmt.Errorf("%s is %s, want %s", name, g, w)
		}
	}
	return nil
}

func sameNumber(a, b jsontext.Value) bool {
	x, xOK := new(big.Rat).SetString(string(a))
	y, yOK := new(big.Rat).SetString(string(b))
	return xOK && yOK && x.Cmp(y) == 0
}

func TestAnswers(t *testing.T) {
	english, japanese := newServer(t, madoguchi.English, io.Discard), newServer(t, madoguchi.Japanese, io.Discard)
	for _, c := range []struct{ tool, arguments, want, says string }{
		{"count_characters", `{"text":""}`, `{"graphemes":0,"lines":0,"shift_jis_bytes":0}`, "does not hang"},
		{"count_characters", `{"text":"𠮷　é"}`, `{"graphemes_without_spaces":2,"utf8_bytes":9,"shift_jis_bytes":null}`, `{"character":"𠮷","code_point":"U+20BB7"}`},
		{"days_between", `{"start":"2026-01-01","end":"2026-12-31","include_start_day":true}`, `{"days":365,"weekdays":261,"business_days":244,"holidays_announced":true}`, "both counted"},
		{"days_between", `{"start":"2027-12-31","end":"2027-12-31"}`, `{"days":0,"business_days":0,"holidays":[],"holidays_announced":true}`, "left out"},
		{"days_between", `{"start":"today","end":"2028-01-01"}`, `{"days":364,"holidays_announced":false}`, "from 2028 on are not yet announced"},
		{"days_between", `{"start":"1873-01-01","end":"9999-12-31"}`, `{"days":2968324}`, "first 200 holidays"},
		{"add_days", `{"date":"2026-12-25","days":5,"business_days":true,"calendar":"bank"}`, `{"date":"2027-01-05","weekday":"Tuesday","weekday_ja":"火曜日"}`, "December 31 to January 3"},
		{"add_days", `{"date":"2027-02-28","months":1}`, `{"date":"2027-03-28"}`, "2027-03-31 by civil_code"},
		{"add_days", `{"date":"2027-01-01","days":10}`, `{"holiday":"成人の日","is_business_day":false}`, "Every day"},
		{"add_days", `{"date":"2027-01-01","days":10,"if_closed":"next"}`, `{"date":"2027-01-12"}`, "2027-01-11 is closed"},
		{"calculate_age", `{"birth_date":"2000-01-02"}`, `{"age":27,"on":"2027-01-02","is_birthday":true,"age_legally_reached_on":"2027-01-01"}`, "Dragon"},
		{"calculate_age", `{"birth_date":"2000-02-29","on":"2027-02-28"}`, `{"age":26,"next_birthday":"2027-03-01","next_age_legally_reached_on":"2027-02-28"}`, "庚辰"},
		{"calculate_age", `{"birth_date":"2000-03-01","on":"2027-01-01"}`, `{"next_age_legally_reached_on":"2027-02-28"}`, ""},
		{"calculate_age", `{"birth_date":"2000-03-01","on":"2028-01-01"}`, `{"next_age_legally_reached_on":"2028-02-29"}`, ""},
		{"calculate_age", `{"birth_date":"2020-04-01"}`, `{"school_entry":"2026-04-01"}`, "小学1年"},
		{"convert_japanese_era", `{"date":"今日"}`, `{"wareki":"令和9年1月2日","note":null}`, "2018 + n"},
		{"convert_japanese_era", `{"date":"1989"}`, `{"date":"1989","wareki":"昭和64年 / 平成元年"}`, "昭和 is up to 1989-01-07"},
		{"convert_japanese_era", `{"date":"1912年7月"}`, `{"date":"1912-07","wareki":"明治45年7月 / 大正元年7月"}`, ""},
		{"convert_japanese_era", `{"date":"平成32年"}`, `{"year":2020,"wareki":"令和2年"}`, "平成 ended on 2019-04-30"},
		{"convert_japanese_era", `{"date":"平成31年5月1日"}`, `{"date":"2019-05-01","wareki":"令和元年5月1日"}`, "stay valid"},
		{"convert_japanese_era", `{"date":"明治45年7月30日"}`, `{"wareki":"大正元年7月30日"}`, ""},
		{"convert_japanese_era", `{"date":"平成31年度"}`, `{"wareki":"令和元年度"}`, ""},
		{"convert_japanese_era", `{"date":"1988年度"}`, `{"wareki":"昭和63年度"}`, ""},
		{"consumption_tax", `{"amount":105}`, `{"excluding_tax":105,"tax":10,"including_tax":115,"notes":null}`, "rounded down"},
		{"consumption_tax", `{"amount":1000,"rate":0}`, `{"tax":0}`, ""},
		{"consumption_tax", `{"amount":1000,"rate":0.1}`, `{"tax":1}`, "For 10%, give 10"},
		{"consumption_tax", `{"amount":1000,"date":"H9.4.1"}`, `{"tax":50}`, ""},
		{"consumption_tax", `{"reduced":true,"lines":[{"amount":100},{"amount":1000,"reduced":false}]}`, `{"tax":108}`, "once per rate"},
		{"consumption_tax", `{"rate":5,"lines":[{"amount":100,"reduced":false}]}`, `{"tax":5}`, "once per rate"},
		{"consumption_tax", `{"amount":1000,"reduced":true,"date":"2027-04-01"}`, `{"tax":80}`, "at 1%"},
		{"consumption_tax", `{"lines":[{"amount":105},{"amount":105},{"amount":105},{"amount":100,"reduced":true}]}`, `{"tax":39,"notes":null}`, "once per rate"},
		{"convert_units", `{"value":1,"from":"坪","to":"畳","significant_digits":5}`, `{"value":2.0406,"exact":false,"fraction":"20000/9801"}`, "1 坪 = 400/121 m²; 1 畳 = 1.62 m²"},
		{"convert_units", `{"value":1,"from":"合","to":"mL","significant_digits":5}`, `{"value":180.39}`, ""},
		{"convert_units", `{"value":1,"from":"升","to":"L","significant_digits":9}`, `{"value":1.80390684}`, ""},
		{"convert_units", `{"value":6,"from":"畳","to":"平米"}`, `{"value":9.72,"exact":true}`, "round mats down"},
	} {
		for _, s := range []*madoguchi.Server{english, japanese} {
			got, err := call(t, s, c.tool, c.arguments)
			if err == nil {
				err = difference(got, []byte(c.want))
			}
			if err != nil || s == english && !strings.Contains(string(got), c.says) || strings.Contains(string(got), "%!") {
				t.Errorf("%s %s: %v; want %q in %.1000s", c.tool, c.arguments, err, c.says, got)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	s := newServer(t, madoguchi.English, io.Discard)
	for _, c := range []struct{ tool, arguments, says string }{
		{"days_between", `{"start":"2027-01-01","end":"2027-02-29"}`, "end: There is no such day"},
		{"days_between", `{"start":"2027-01-01","end":"2027-02-01","calendar":"school"}`, "government"},
		{"add_days", `{"date":"9999-12-31","days":1}`, "after 9999"},
		{"add_days", `{"date":"2027-01-01","years":-9000}`, "lunisolar"},
		{"add_days", `{"date":"2027-01-01","days":3000000,"business_days":true}`, "after 9999"},
		{"add_days", `{"date":"2027-01-01","months":-1,"month_method":"civil_code"}`, "run forward"},
		{"calculate_age", `{"birth_date":"2027-01-03"}`, "birth is after"},
		{"convert_japanese_era", `{"date":"明治5年"}`, "lunisolar"},
		{"consumption_tax", `{}`, "either amount or lines"},
		{"consumption_tax", `{"amount":1,"lines":[{"amount":1}]}`, "either amount or lines"},
		{"consumption_tax", `{"amount":9223372036854775807}`, "too large"},
		{"consumption_tax", `{"lines":[{"amount":1,"rate":1e-9}]}`, "lines[0].rate"},
		{"consumption_tax", `{"amount":1000,"rate":10,"reduced":true}`, "the reduced rate is 8%"},
		{"convert_units", `{"value":-274,"from":"C","to":"F"}`, "absolute zero"},
		{"convert_units", `{"value":1,"from":"坪","to":"kg"}`, "cannot be converted"},
	} {
		got, err := call(t, s, c.tool, c.arguments)
		if err == nil || madoguchi.AsError(err).Code != madoguchi.Invalid || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s %s: got %s, %v; want %q", c.tool, c.arguments, got, err, c.says)
		}
	}
}

func TestEveryArgumentHasATitleInBothLanguages(t *testing.T) {
	english, japanese := newServer(t, madoguchi.English, io.Discard), newServer(t, madoguchi.Japanese, io.Discard)
	var compare func(en, ja []madoguchi.Field)
	compare = func(en, ja []madoguchi.Field) {
		for i, f := range en {
			if f.Title == "" || ja[i].Title == "" || f.Title == ja[i].Title {
				t.Errorf("%s has the titles %q and %q", f.Name, f.Title, ja[i].Title)
			}
			if f.Items != nil {
				compare(f.Items.Fields, ja[i].Items.Fields)
			}
		}
	}
	for i, tool := range english.Listing().Tools {
		compare(tool.Fields, japanese.Listing().Tools[i].Fields)
	}
}

func TestInputIsNeverLogged(t *testing.T) {
	var audit bytes.Buffer
	s := newServer(t, madoguchi.English, &audit)
	for _, birth := range []string{"1961-07-13", "1961-07-32"} {
		_, _ = call(t, s, "calculate_age", `{"birth_date":"`+birth+`"}`)
	}
	s.Flush()
	if log := audit.String(); strings.Count(log, "calculate_age") != 2 || strings.Contains(log, "1961-07") {
		t.Errorf("the audit log is %s", log)
	}
}
