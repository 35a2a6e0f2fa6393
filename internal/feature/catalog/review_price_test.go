package catalog

import (
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

func TestASlipInAPrivatePriceIsRisky(t *testing.T) {
	for _, show := range [][]string{nil, {"size"}} {
		c := New(&config.Catalog{File: "a.csv", Name: "name", Price: "price", Show: show}, Options{})
		for price, risky := range map[string]bool{"330": false, "3000": true} {
			next := job{Name: "a.csv", Table: blob{Data: []byte("name,size,price\nTea,S," + price + "\n")}}
			if r, err := c.review(next, []byte("name,size,price\nTea,S,300\n")); err != nil || r.Risky != risky || r.Prices.Total != 1 {
				t.Errorf("showing %q, %s: %+v, %v", show, price, r, err)
			}
		}
	}
}
