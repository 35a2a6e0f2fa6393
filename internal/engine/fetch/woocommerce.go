package fetch

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/htmltext"
)

// productsRoute is part of the Store API, which needs no key and lists only what is published.
const productsRoute = "wc/store/v1/products"

const (
	// maxDescription is how many characters of a product's description are kept.
	maxDescription = 2000
	// maxVariationText bounds what is held in memory until the products come.
	maxVariationText = 64 << 20
)

// product is a product or a variation. Its texts are HTML.
type product struct {
	Entry
	Parent           int64  `json:"parent"`
	Name             string `json:"name"`
	SKU              string `json:"sku"`
	Variation        string `json:"variation"`
	Permalink        string `json:"permalink"`
	ShortDescription string `json:"short_description"`
	Description      string `json:"description"`
	Protected        bool   `json:"is_password_protected"`
	InStock          *bool  `json:"is_in_stock"`
	OnBackorder      bool   `json:"is_on_backorder"`
	Prices           prices `json:"prices"`
	Images           []struct {
		Source string `json:"src"`
	} `json:"images"`
	Categories []struct {
		Name string `json:"name"`
	} `json:"categories"`
	// Variations are those that the shop's own page offers.
	Variations []Entry `json:"variations"`
}

// prices are strings of minor units: with Decimals 2, "110000" is 1100.
type prices struct {
	Price    string `json:"price"`
	Regular  string `json:"regular_price"`
	Currency string `json:"currency_code"`
	Decimals int    `json:"currency_minor_unit"`
	Range    struct {
		Min string `json:"min_amount"`
		Max string `json:"max_amount"`
	} `json:"price_range"`
}

// offer is what can differ between the variations of a product, as plain text.
type offer struct {
	id                                                                             int64
	sku, variation, price, regularPrice, currency, stock, description, image, link string
}

// Products gives the table of a WooCommerce shop to row: first the names of the
// columns, and then a row for each product or each of its variations. Products
// that are hidden from the shop's catalog, or have a password, are left out.
func (c *Client) Products(ctx context.Context, address string, language bilingual.Language, row func([]string) error) error {
	shop, err := c.WordPress(ctx, address, productsRoute)
	if err != nil {
		return err
	}
	variations, size := map[int64][]offer{}, 0
	err = Walk(ctx, shop, productsRoute, url.Values{"type": {"variation"}}, func(v product) error {
		o := v.offer(language)
		if size += len(o.sku) + len(o.variation) + len(o.description) + len(o.image) + len(o.link); size > maxVariationText {
			return bilingual.Error("the variations hold more than %d MiB of text", "バリエーションの文字が %d MiB を超えています", maxVariationText>>20)
		}
		variations[v.Parent] = append(variations[v.Parent], o)
		return nil
	})
	if err != nil {
		return err
	}
	err = row([]string{
		"id", "name", "sku", "variation", "price", "regular_price", "currency", "stock", "categories", "description", "image", "link",
	})
	if err != nil {
		return err
	}
	return Walk(ctx, shop, productsRoute, url.Values{"catalog_visibility": {"catalog"}}, func(p product) error {
		if p.Protected {
			return nil
		}
		var categories []string
		for _, category := range p.Categories {
			categories = append(categories, htmltext.Plain(category.Name))
		}
		id, name := strconv.FormatInt(p.ID, 10), htmltext.Plain(p.Name)
		for _, o := range p.offers(variations[p.ID], language) {
			err := row([]string{
				id, name, o.sku, o.variation, o.price, o.regularPrice, o.currency, o.stock,
				strings.Join(categories, ", "), o.description, o.image, o.link,
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// offers returns a product's variations, or else the product itself. Only the
// first carries the product's description, which would else fill a result.
func (p product) offers(variations []offer, language bilingual.Language) []offer {
	whole := p.offer(language)
	if len(p.Variations) > 0 {
		variations = slices.DeleteFunc(variations, func(v offer) bool { return !slices.Contains(p.Variations, Entry{v.id}) })
	}
	if len(variations) == 0 {
		return []offer{whole}
	}
	for i := range variations {
		v := &variations[i]
		v.sku, v.image, v.link = cmp.Or(v.sku, whole.sku), cmp.Or(v.image, whole.image), cmp.Or(v.link, whole.link)
	}
	variations[0].description = strings.TrimSpace(whole.description + "\n" + variations[0].description)
	return variations
}

func (p product) offer(language bilingual.Language) offer {
	o := offer{
		id: p.ID, sku: htmltext.Plain(p.SKU), variation: htmltext.Plain(p.Variation), link: p.Permalink,
		price: p.Prices.amount(p.Prices.Price), currency: p.Prices.Currency, description: p.description(),
	}
	o.regularPrice = cmp.Or(p.Prices.amount(p.Prices.Regular), o.price)
	if r := p.Prices.Range; r.Min != r.Max { // Price is only the lowest of them
		o.price, o.regularPrice = p.Prices.amount(r.Min)+"～"+p.Prices.amount(r.Max), ""
	}
	switch {
	case p.OnBackorder:
		o.stock = language.Pick("on backorder", "お取り寄せ")
	case p.InStock == nil:
	case *p.InStock:
		o.stock = language.Pick("in stock", "在庫あり")
	default:
		o.stock = language.Pick("out of stock", "在庫切れ")
	}
	if len(p.Images) > 0 {
		o.image = p.Images[0].Source
	}
	return o
}

func (p product) description() string {
	short, long := htmltext.Plain(p.ShortDescription), htmltext.Plain(p.Description)
	if !strings.Contains(long, short) {
		long = strings.TrimSpace(short + "\n" + long)
	}
	if characters := []rune(long); len(characters) > maxDescription {
		return string(characters[:maxDescription]) + "…"
	}
	return long
}

// amount returns minor units as a decimal. It is "" for 0, which the API also
// sends for a product that has no price.
func (p prices) amount(minor string) string {
	const maxDecimals = 18
	digits := strings.TrimLeft(minor, "0")
	if digits == "" || strings.Trim(digits, "0123456789") != "" || p.Decimals < 0 || p.Decimals > maxDecimals {
		return ""
	}
	digits = strings.Repeat("0", max(0, p.Decimals+1-len(digits))) + digits
	point := len(digits) - p.Decimals
	return strings.TrimSuffix(digits[:point]+"."+strings.TrimRight(digits[point:], "0"), ".")
}
