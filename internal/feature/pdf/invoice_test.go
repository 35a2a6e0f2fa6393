package pdf

import (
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
