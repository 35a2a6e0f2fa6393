package date

import "testing"

func TestParseAheadTakesTheComingDay(t *testing.T) {
	wednesday := Of(2027, 1, 6)
	for text, want := range map[string]string{
		"明日": "2027-01-07", "2026-12-01": "2026-12-01", "1/6": "2027-01-06", "1月5日": "2028-01-05", "１／１５": "2027-01-15", "Jan 15": "2027-01-15",
		"土曜": "2027-01-09", "水曜日": "2027-01-06", "tue": "2027-01-12", "今週の日曜": "2027-01-10", "来週月曜": "2027-01-11", "再来週の水曜日": "2027-01-20",
		"来週": "", "そのうち": "", "13/45": "",
	} {
		day, err := ParseAhead(text, wednesday)
		if (err != nil) != (want == "") || err == nil && day.String() != want {
			t.Errorf("%s: got %s, %v; want %q", text, day, err, want)
		}
	}
}
