package discovery

import (
	"fmt"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

func TestOffers(t *testing.T) {
	for _, c := range []struct{ prices, unit, want string }{
		{"1200", "", "&{Offer JPY 1200 0 0 0}"},
		{"6.5", "万円", "&{Offer JPY 65000 0 0 0}"},
		{"500 応相談 900", "円", "&{AggregateOffer JPY 0 500 900 2}"},
		{"応相談 3,000円〜 1000〜2000円 0 -5", "", "<nil>"},
		{"12.5", "", "<nil>"},
		{"12", "$", "<nil>"},
	} {
		var rows []catalog.Row
		for text := range strings.FieldsSeq(c.prices) {
			_, isNumber := quantity.Number(text)
			rows = append(rows, catalog.Row{{Column: "price", Text: text, Number: isNumber}})
		}
		if got := fmt.Sprint(offerOf(&config.Catalog{Price: "price"}, rows, c.unit)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if got := offerOf(&config.Catalog{Price: "price"}, []catalog.Row{{{Column: "weight", Text: "5", Number: true}}}, ""); got != nil {
		t.Errorf("a price that is not shown gives %v", got)
	}
}

func TestHours(t *testing.T) {
	week, _, err := calendar.ParseWeek(map[string][]string{"月-木": {"10:00-24:00"}, "金": {"17:00-26:00"}, "土": {"0:00-24:00"}})
	if err != nil {
		t.Fatal(err)
	}
	today, err := date.ParseAhead("2027-01-04", 0)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(hoursOf(calendar.BuiltIn(calendar.Holidays{})[calendar.Standard].WithWeek(week), today))
	for _, want := range []string{"[Monday Tuesday Wednesday Thursday] 10:00 23:59", "[Friday] 17:00 02:00", "00:00 00:00 2027-01-11 2027-01-11"} {
		if !strings.Contains(got, want) || strings.Contains(got, "Saturday") { // which the calendar closes
			t.Errorf("%s is not in %s", want, got)
		}
	}
	if allDay := clockHours(calendar.Span{To: midnight}); allDay.Opens != "00:00" || allDay.Closes != "23:59" {
		t.Errorf("all day: %v", allDay)
	}
}
