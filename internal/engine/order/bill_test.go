package order_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
)

// subtotal returns that of some lines with tax added, or why there is none.
func subtotal(lines ...order.Line) string {
	bill, err := order.Rules{Tax: tax.Add}.Add(lines, date.Of(2027, time.January, 4), true)
	switch {
	case err != nil:
		return err.Error()
	case bill.NeedsShop:
		return "needs the shop"
	case bill.IsMinimum:
		return fmt.Sprint(bill.Subtotal, "～")
	}
	return fmt.Sprint(bill.Subtotal)
}

func lineOf(t *testing.T, catalog string, terms order.Terms, quantity int64) order.Line {
	it := &order.Item{Catalog: catalog, ID: terms.Price, Name: "it", Rows: []order.Row{{Terms: terms}}}
	line, err := it.Choose("", quantity)
	if err != nil {
		t.Fatal(err)
	}
	return line
}

func TestAPriceIsReadForCertainOrNotAtAll(t *testing.T) {
	const no = "needs the shop"
	for _, c := range [][3]string{
		{"1,980円", "", "1980"}, {"￥１，９８０-", "", "1980"}, {"1.5万円", "", "15000"}, {"89.8", "万円", "898000"}, {"12～", "万円", "120000～"},
		{"+550", "", "550"}, {"無料", "", "0"}, {"6,600～", "円", "6600～"}, {"5,000〜8,000円", "", "5000～"}, {"3000円から", "", "3000～"},
		{"4,500円（税別）", "", "4500"}, {"4,950円（税込）", "", no}, {"3,000円(2名まで)", "", no}, {"約5000円", "", no}, {"～5000", "", no},
		{"応相談", "", no}, {"", "", no}, {"$5", "", no}, {"5", "USD", no}, {"500円/kg", "", no}, {"1万5", "", no}, {"1000/2000", "", no},
	} {
		if got := subtotal(lineOf(t, "goods", order.Terms{Price: c[0], PriceUnit: c[1]}, 0)); got != c[2] {
			t.Errorf("%s in %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestOptionsAndLimits(t *testing.T) {
	option := func(price, per string, quantity int64) order.Line {
		return lineOf(t, "options", order.Terms{Price: price, Per: per}, quantity)
	}
	goods := func(price string, quantity int64) order.Line {
		return lineOf(t, "goods", order.Terms{Price: price}, quantity)
	}
	flyers, _ := flyer("").Choose("両面カラー 1000部", 0)
	uncounted, _ := item("A4", "", "部数|価格", "100|2000", "1000|4800").Choose("1000", 0)
	tooMany, _ := flyer(order.Next).Choose("両面カラー 9000部", 0)
	for i, c := range []struct {
		want  string
		lines []order.Line
	}{
		{"10736", []order.Line{flyers, option("2", "1枚あたり", 0), option("30%増", "印刷代に対して", 0)}},
		{"8720", []order.Line{flyers, option("2", "piece", 1)}},
		{"7720", []order.Line{flyers, option("2", "piece", 500)}},
		{"more pieces than the order has", []order.Line{flyers, option("2", "piece", 1001)}},
		{"Give how many", []order.Line{flyers, goods("100", 3), option("2", "piece", 0)}},
		{"Give how many", []order.Line{uncounted, option("2", "piece", 0)}},
		{"Give how many", []order.Line{flyers, option("200", "100枚あたり", 0)}},
		{"applies once", []order.Line{flyers, option("15000", "1件", 2)}},
		{"applies once", []order.Line{flyers, goods("▲500", 0), goods("▲500", 0)}},
		{"applies once", []order.Line{flyers, goods("10%OFF", 2)}},
		{"6220", []order.Line{flyers, goods("500円引き", 0)}},
		{"discount is more", []order.Line{goods("100", 0), goods("-500", 0)}},
		{"goes with something else", []order.Line{option("30%増", "", 0)}},
		{"8736", []order.Line{flyers, option("30%増", "", 0)}},
		{"needs the shop", []order.Line{flyers, option("2", "", 1000), option("30%増", "", 0)}}, // of the folding too, or not?
		{"needs the shop", []order.Line{tooMany}},
		{"needs the shop", []order.Line{lineOf(t, "goods", order.Terms{Price: "100", TaxRate: "0.08"}, 0)}},
		{"too large", []order.Line{goods("999999999999", order.MaxQuantity)}},
		{"too large", []order.Line{goods("999999999999999", 0)}},
		{"too large", slices.Repeat([]order.Line{goods("999999999999", 0)}, order.MaxLines)},
		{"at most 1000 lines", slices.Repeat([]order.Line{goods("1", 0)}, order.MaxLines+1)},
	} {
		if got := subtotal(c.lines...); got != c.want && (c.want[0] <= '9' || !strings.Contains(got, c.want)) {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
}
