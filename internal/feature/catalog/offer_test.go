package catalog

import (
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
)

func TestAWooCommercePriceIsYenOnlyIfTheShopSaysSo(t *testing.T) {
	cfg, err := config.Parse("madoguchi.yaml", []byte(`catalogs: {goods: {woocommerce: "https://shop.example", show: [price]}}`))
	if err != nil {
		t.Fatal(err)
	}
	c := New(cfg.Catalogs.Get("goods"), Options{})
	items, _, err := c.Try("goods.csv", []byte("id,name,sku,categories,price,currency\n1,Tea,,,1200,JPY\n2,Cake,,,12,USD\n"))
	if err != nil || len(items) != 2 {
		t.Fatal(items, err)
	}
	for _, item := range items {
		terms := c.terms(item)[0]
		if _, isYen := order.ReadPrice(terms.Price, terms.PriceUnit); isYen != (item.Name == "Tea") {
			t.Errorf("%s: %+v", item.Name, terms)
		}
	}
}
