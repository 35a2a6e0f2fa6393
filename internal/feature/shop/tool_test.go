package shop

import (
	"fmt"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
)

func shopAt(t *testing.T, entry, now string) *shop {
	t.Helper()
	c, err := config.Parse(config.FileName, []byte("shop: "+entry))
	if err != nil {
		t.Fatal(err)
	}
	s, err := newShop(c, calendar.BuiltIn(calendar.Holidays{}))
	if err != nil {
		t.Fatal(err)
	}
	instant, err := time.Parse(time.RFC3339, now)
	if err != nil {
		t.Fatal(err)
	}
	s.now = func() time.Time { return instant }
	return s
}

// January 8, 2027 is a Friday.
func TestOpenNowAndNext(t *testing.T) {
	const bar = `{hours: {月-木: ["11:00-14:00", "17:00-23:00"], 金: "17:00-26:00"}}`
	for _, c := range []struct{ entry, now, date, want string }{
		{bar, "2027-01-07T12:00:00+09:00", "", "2027-01-07 true [11:00-14:00 17:00-23:00] 2027-01-07T17:00:00+09:00"},
		{bar, "2027-01-07T14:00:00+09:00", "", "2027-01-07 false [11:00-14:00 17:00-23:00] 2027-01-07T17:00:00+09:00"},
		{bar, "2027-01-07T17:00:00+09:00", "", "2027-01-07 true [11:00-14:00 17:00-23:00] 2027-01-08T17:00:00+09:00"},
		{bar, "2027-01-08T16:30:00Z", "", "2027-01-09 true [] 2027-01-11T11:00:00+09:00"}, // 01:30 on Saturday in Japan
		{bar, "2027-01-04T09:00:00+09:00", "金曜", "2027-01-08 false [17:00-26:00] 2027-01-08T17:00:00+09:00"},
		{bar, "2027-01-04T09:00:00+09:00", "1/9", "2027-01-09 false [] 2027-01-11T11:00:00+09:00"},
		{`{hours: {毎日: 24時間}}`, "2027-01-04T09:00:00+09:00", "明日", "2027-01-05 true [00:00-24:00] "},
	} {
		got, err := shopAt(t, c.entry, c.now).info(t.Context(), arguments{Date: c.date})
		if err != nil {
			t.Fatal(err)
		}
		if said := fmt.Sprintf("%s %t %v %s", got.Date, *got.OpenNow, got.Hours, got.NextOpen); said != c.want || got.Hours == nil {
			t.Errorf("at %s, about %q: got %s, want %s", c.now, c.date, said, c.want)
		}
	}
}

func TestUnknownHoursAreNotCalledClosed(t *testing.T) {
	got, err := shopAt(t, "{phone: 03-0000-0000}", "2027-01-04T12:00:00+09:00").info(t.Context(), arguments{})
	if err != nil || got.OpenNow != nil || got.Hours != nil || got.Open != nil || got.Hint == "" || got.TodayWeekday != "Monday" {
		t.Errorf("got %+v, %v", got, err)
	}
}
