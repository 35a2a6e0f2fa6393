package discovery

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

type product struct {
	Context string `json:"@context"`
	Type    string `json:"@type"`
	Name    string `json:"name"`
	URL     string `json:"url"`
	Image   string `json:"image,omitempty"`
	Offers  *offer `json:"offers"`
}

// An offer has a Price, or as an AggregateOffer, the other three numbers.
type offer struct {
	Type     string  `json:"@type"`
	Currency string  `json:"priceCurrency"`
	Price    float64 `json:"price,omitempty"`
	Low      float64 `json:"lowPrice,omitempty"`
	High     float64 `json:"highPrice,omitempty"`
	Count    int     `json:"offerCount,omitempty"`
}

// product returns nil unless the item is for sale at a price that its page shows.
func (d *discovery) product(r *http.Request, item catalog.ShownItem) *product {
	entry := item.Catalog
	if !entry.IsForSale() || !item.Whole {
		return nil
	}
	listing, err := d.Catalogs.Get(entry.Key).Listing(r.Context())
	offered := offerOf(entry, item.Rows, listing.PriceUnit)
	if err != nil || offered == nil {
		return nil
	}
	return &product{
		Context: schemaOrg, Type: "Product", Name: item.Name, URL: d.Address(r) + itemLink(entry, item.ID),
		Image: cellOf(item.Rows[0], entry.Image).Text, Offers: offered,
	}
}

func cellOf(row catalog.Row, column string) catalog.Cell {
	if at := indexOfColumn(row, column); at >= 0 {
		return row[at]
	}
	return catalog.Cell{}
}

// offerOf leaves out the rows whose price is not one amount, such as 応相談 or 3,000円〜.
func offerOf(entry *config.Catalog, rows []catalog.Row, unit string) *offer {
	var prices []float64
	currency := "JPY"
	for _, row := range rows {
		cell := cellOf(row, entry.Price)
		price, isKnown := yen(cell, unit)
		if entry.WooCommerce != "" { // which may trade in any currency
			currency = cellOf(row, "currency").Text
			price, _ = strconv.ParseFloat(cell.Text, 64) // 0 if there is none
			isKnown = currency != ""
		}
		if isKnown && price > 0 {
			prices = append(prices, price)
		}
	}
	if len(prices) == 0 {
		return nil
	}
	low, high := slices.Min(prices), slices.Max(prices)
	if low == high && len(prices) == len(rows) {
		return &offer{Type: "Offer", Currency: currency, Price: low}
	}
	return &offer{Type: "AggregateOffer", Currency: currency, Low: low, High: high, Count: len(prices)}
}

// yen reads a cell as a whole amount. unit is that of the column's bare numbers.
func yen(cell catalog.Cell, unit string) (amount float64, ok bool) {
	text := cell.Text
	if cell.Number {
		text += cmp.Or(unit, "円")
	}
	q, ok := quantity.Parse(text)
	if ok {
		q, ok = q.In("円")
	}
	return q.Min, ok && q.Min == q.Max && q.Min == math.Trunc(q.Min)
}
