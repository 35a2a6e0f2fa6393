package order_test

import (
	"bytes"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// A referenceOrder is one line of what test/node/totals.mjs prints.
type referenceOrder struct {
	Tax, Rounding, Day, Surcharge string
	Shipping, FreeFrom            int64
	PerItem                       bool
	Lines                         []struct {
		Price, Rate, Per string
		Quantity, Pieces int64
		Between          order.Between
		Lots             []int
		Prices           []string
	}
	Want  string
	Wrong map[string]string
}

func (o referenceOrder) totals() (string, error) {
	rules := order.Rules{
		Tax: map[string]tax.Direction{"add": tax.Add, "included": tax.Extract}[o.Tax], Rounding: tax.Rounding(o.Rounding),
		Shipping: o.Shipping, FreeFrom: o.FreeFrom,
		Rates: tax.Schedule{{Class: tax.Reduced, Rate: tax.Percent, From: date.Of(2027, time.April, 1), Until: new(date.Of(2029, time.March, 31))}},
	}
	if price, ok := order.ReadPrice(o.Surcharge, ""); ok {
		isWeekend := func(day date.Date) bool { return day.Weekday() == time.Saturday || day.Weekday() == time.Sunday }
		rules.Surcharges = []order.Surcharge{{On: isWeekend, Price: price, PerItem: o.PerItem}}
	}
	var lines []order.Line
	for i, given := range o.Lines {
		it, variant := item(strconv.Itoa(i), "", "価格", given.Price), ""
		if given.Lots != nil {
			var rows []string
			for n, lot := range given.Lots {
				rows = append(rows, fmt.Sprintf("%d|%s", lot, given.Prices[n]))
			}
			if it = item(it.ID, given.Between, "枚数*|価格", rows...); given.Between != order.Tiers {
				variant = fmt.Sprintf("%d枚", given.Pieces)
			}
		}
		for n := range it.Rows {
			it.Rows[n].TaxRate, it.Rows[n].Per = given.Rate, given.Per
		}
		line, err := it.Choose(variant, given.Quantity)
		if err != nil {
			return "", err
		}
		lines = append(lines, line)
	}
	day, _ := date.Parse(o.Day)
	bill, err := rules.Add(lines, day, true)
	if err != nil || bill.NeedsShop {
		return "needs the shop", err
	}
	return fmt.Sprint(bill.Subtotal, bill.Shipping, bill.Tax, bill.Including, bill.IsMinimum), nil
}

func TestTotalsAgreeWithAnIndependentReference(t *testing.T) {
	const orders = 5000
	printed, err := testenv.Node(t, "totals.mjs", "20270104", strconv.Itoa(orders)).Output()
	if err != nil || bytes.Count(printed, []byte("\n")) != orders {
		t.Fatalf("the reference failed: %v", err)
	}
	caught := map[string]int{}
	for line := range bytes.Lines(printed) {
		var o referenceOrder
		if err := json.Unmarshal(line, &o, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		got, err := o.totals()
		if got != o.Want || err != nil {
			t.Fatalf("got %s, %v for %s", got, err, line)
		}
		for mistake, wrong := range o.Wrong {
			if caught[mistake] += 0; wrong != got {
				caught[mistake]++
			}
		}
	}
	// The negative controls: the same comparison must tell each mistake from the truth.
	for mistake, count := range caught {
		if t.Logf("%s differs in %d orders", mistake, count); count < orders/50 {
			t.Errorf("the orders hardly show the mistake %q", mistake)
		}
	}
}
