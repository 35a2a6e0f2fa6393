package pdf

import (
	"errors"
	"strings"
	"testing"
)

func TestDiscountWithoutARate(t *testing.T) {
	const food, goods, stamp = `{"description":"茶","unit_price":1000,"tax_rate":8},`, `{"description":"器","unit_price":1000},`,
		`{"description":"印紙","unit_price":1000,"tax_rate":0},`
	s := newShop(t, "name: shop")
	for _, c := range []struct {
		items, price, warning string
		tax                   int64
	}{
		{items: food, price: "-500", tax: 40},
		{items: food + stamp, price: "-500", tax: 40},
		{items: stamp, price: "-500", tax: 0},
		{items: food + goods, price: "-500", tax: 130, warning: "no tax rate"},
		{items: food + goods, price: `-500,"tax_rate":8`, tax: 140},
		{items: food + goods, price: `-1500,"tax_rate":10`, tax: 30, warning: "negative"},
	} {
		r := s.call("create_invoice", `{"kind":"quotation","date":"2027-01-04","issuer":{"name":"店"},"recipient":"客",
			"items":[%s{"description":"値引き","unit_price":%s}]}`, c.items, c.price)
		if warnings := strings.Join(r.Warnings, ""); r.Tax != c.tax || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s %s: tax %d, warnings %q", c.items, c.price, r.Tax, r.Warnings)
		}
	}
}

func TestInvoicesFollowTheConfigsRates(t *testing.T) {
	s := newShop(t, "tax_rates: [{from: 2027-04-01, until: 2029-03-31, reduced: 1}]")
	for _, c := range []struct {
		day, rate, warning string
		tax                int64
	}{
		{day: "2027-03-31", rate: `"reduced":true`, tax: 80},
		{day: "2027-04-01", rate: `"reduced":true`, tax: 10},
		{day: "2027-04-01", rate: `"tax_rate":8`, tax: 80, warning: "newspapers"},
		{day: "2029-04-01", rate: `"reduced":true`, tax: 80},
	} {
		r := s.call("create_invoice", `{"kind":"quotation","date":%q,"issuer":{"name":"店"},"recipient":"客",
			"items":[{"description":"茶","unit_price":1000,%s}]}`, c.day, c.rate)
		warnings := strings.Join(r.Warnings, "")
		if r.Tax != c.tax || !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("%+v: tax %d, warnings %q", c, r.Tax, r.Warnings)
		}
	}
	if text := s.server.Listing().Tool(invoiceTool).Description; !strings.Contains(text, "food and drink 1% from 2027-04-01 to 2029-03-31") {
		t.Error(text)
	}
}

func TestNoDocumentIsIssuedWithoutItsRecord(t *testing.T) {
	s := newShop(t, "pdf: {issuer: {name: 店}}")
	s.trailError = errors.New("the disk is full")
	s.refuses("not issued", "create_invoice", `{"recipient":"客","items":[{"description":"茶","unit_price":1000}]}`)
}
