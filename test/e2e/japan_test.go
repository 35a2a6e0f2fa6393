package e2e

import (
	"strings"
	"testing"
	"time"
)

func TestJapanToolsAreServedWithNoConfig(t *testing.T) {
	t.Parallel()
	srv := newShop(t, "").serve()
	tools := decode[struct {
		Result struct {
			Tools []struct {
				Annotations struct {
					ReadOnly   bool `json:"readOnlyHint"`
					Idempotent bool `json:"idempotentHint"`
					OpenWorld  bool `json:"openWorldHint"`
				} `json:"annotations"`
			} `json:"tools"`
		} `json:"result"`
	}](t, srv.rpc("tools/list", `{}`).body).Result.Tools
	for _, tool := range tools {
		if hints := tool.Annotations; !hints.ReadOnly || !hints.Idempotent || hints.OpenWorld {
			t.Errorf("a tool has the hints %+v", hints)
		}
	}
	calls := []struct{ tool, arguments, want string }{
		{"count_characters", `{"text":"` + strings.Repeat("秘密", 166_667) + `"}`, `"graphemes":333334`},
		{"days_between", `{"start":"R8.4.20","end":"２０２６年５月２０日"}`, `"business_days":18`},
		{"add_days", `{"date":"20261225","days":5,"business_days":true,"calendar":"government"}`, `"date":"2027-01-07"`},
		{"calculate_age", `{"birth_date":"昭和三十六年七月十三日","on":"2027/1/4"}`, `"age":65`},
		{"convert_japanese_era", `{"date":"2019-05-01"}`, `"wareki":"令和元年5月1日"`},
		{"consumption_tax", `{"amount":9007199254740993}`, `"including_tax":9907919180215092`},
		{"convert_units", `{"value":30,"from":"坪","to":"㎡"}`, `"value":99.173553719`},
	}
	for _, c := range calls {
		holds(t, srv.call(c.tool, c.arguments).body, c.want)
	}
	if len(tools) != len(calls) {
		t.Errorf("%d tools are listed, want %d", len(tools), len(calls))
	}
	srv.log.await(t, `"tool":"convert_units"`)
	holds(t, srv.log.String(), `!"arguments"`, "!秘密", "!昭和")
}

func TestJapanTodayIgnoresTheServersZone(t *testing.T) {
	t.Parallel()
	inJapan := func() string { return time.Now().In(time.FixedZone("", 9*60*60)).Format(time.DateOnly) }
	// At any hour, one of these zones is on another day than Japan.
	for _, zone := range []string{"Etc/GMT+12", "Etc/GMT-14"} {
		s := newShop(t, "")
		s.env = []string{"TZ=" + zone}
		before := inJapan()
		got := decode[struct {
			On string `json:"on"`
		}](t, s.run("call", "calculate_age", "birth_date=2000-01-01")).On
		if got != before && got != inJapan() {
			t.Errorf("in %s, today is %s; want %s", zone, got, before)
		}
	}
}

func TestJapanOwnCalendarAndNewerHolidays(t *testing.T) {
	t.Parallel()
	s := newShop(t, `
language: ja
toolsets: [japan]
holidays: syukujitsu.csv
calendars:
  shop:
    closed_weekdays: [水曜, 第2火曜]
    closed_dates: [12-29..01-03, 2028-06-02]
`)
	const list = "国民の祝日・休日月日,国民の祝日・休日名称\r\n2028/1/1,元日\r\n2028/11/23,勤労感謝の日\r\n"
	s.write("syukujitsu.csv", list)
	srv := s.serve()
	next := func(day string) string {
		return srv.call("add_days", `{"date":"`+day+`","days":1,"business_days":true,"calendar":"shop"}`).body
	}
	holds(t, next("2028-05-30"), `"date":"2028-06-01"`, `"holidays_announced":true`, "水曜日・第2火曜日")
	holds(t, next("2028-12-28"), `"date":"2029-01-04"`, "2029年以降の祝日は未公表")

	s.write("syukujitsu.csv", list+"2028/6/1,新しい祝日\r\n")
	eventually(t, "the new holiday", func() bool { return strings.Contains(next("2028-05-30"), `"date":"2028-06-03"`) })
}

func TestJapanConfigMistakesNameTheirLine(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		"calendars:\n  shop: {closed_weekdays: [someday]}": `madoguchi.yaml:2: calendars.shop: "someday" is not a weekday`,
		"calendars:\n  bank: {closed_weekdays: [sun]}":     "built-in calendar",
		"name: shop\nholidays: cut.csv":                    "madoguchi.yaml:2: holidays: The file covers only part of 2028",
		"holidays: missing.csv":                            "missing.csv",
	} {
		s := newShop(t, config)
		s.write("cut.csv", "2028/1/1,元日\n2028/1/10,成人の日\n")
		holds(t, s.try("call", "add_days", "date=today").stderr, want)
	}
}

func TestTaxFollowsTheConfigsDatedRates(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\ntax_rates: [{from: 2027-04-01, until: 2029-03-31, reduced: 1}]\n")
	for day, want := range map[string]string{"2027-03-31": "1080", "2027-04-01": "1010", "2029-03-31": "1010", "2029-04-01": "1080"} {
		holds(t, s.run("call", "consumption_tax", "amount=1000", "reduced=true", "date="+day), want, "!A bill")
	}
	holds(t, s.run("call", "consumption_tax", "amount=1000", "rate=8", "date=2027-04-01"), "1080", "newspapers 8%")
	holds(t, s.serve().rpc("tools/list", "{}").body, "food and drink 1% from 2027-04-01")

	for rates, want := range map[string]string{
		"{from: 2027-04-01}":                                "give a rate",
		"{from: 2027-04-01, reduced: 0.08}":                 "in percent",
		"{from: 2027-04-01, until: 2027-03-31, reduced: 1}": "before",
	} {
		got := newShop(t, "tax_rates: ["+rates+"]\n").try("check")
		holds(t, got.stdout+got.stderr, want)
	}
}
