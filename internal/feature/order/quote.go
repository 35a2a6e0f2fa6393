package order

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	engine "github.com/madoguchi-mcp/madoguchi/internal/engine/order"
)

// A Quote is an order added up, as callers get it and as it is stored. So a member
// may be added, but never changed. Amounts are in yen.
type Quote struct {
	Lines    []Line `json:"lines"`
	Subtotal *int64 `json:"subtotal,omitzero" jsonschema:"The sum of the lines, as priced."`
	Shipping *int64 `json:"shipping,omitzero"`
	Tax      *int64 `json:"tax,omitzero"`
	Total    *int64 `json:"total,omitzero" jsonschema:"With tax and shipping. Left out if a line needs the shop."`

	Minimum   bool     `json:"minimum,omitzero" jsonschema:"The real total may be higher."`
	NeedsShop []string `json:"needs_shop,omitempty" jsonschema:"The lines that only the shop can price."`

	TaxIncluded  bool              `json:"tax_included" jsonschema:"Whether the lines' amounts include the tax."`
	TaxByRate    []TaxOfRate       `json:"tax_by_rate,omitempty"`
	ShippingRate madoguchi.Decimal `json:"shipping_tax_rate,omitzero"`
	Rounding     string            `json:"rounding"`
	Date         string            `json:"date,omitzero" format:"date" jsonschema:"The day of supply, if one was given."`
	Notes        []string          `json:"notes,omitempty" jsonschema:"Conditions to tell the customer."`
}

// A Line is one line of a Quote.
type Line struct {
	Catalog   string            `json:"catalog,omitzero"`
	ID        string            `json:"id,omitzero" jsonschema:"Left out for a surcharge."`
	Name      string            `json:"name"`
	Variant   string            `json:"variant,omitzero"`
	Quantity  int64             `json:"quantity"`
	UnitPrice madoguchi.Decimal `json:"unit_price,omitzero"`
	Percent   madoguchi.Decimal `json:"percent,omitzero" jsonschema:"Of the goods."`
	Amount    *int64            `json:"amount,omitzero"`
	TaxRate   madoguchi.Decimal `json:"tax_rate,omitzero"`
	Minimum   bool              `json:"minimum,omitzero"`
	Option    bool              `json:"option,omitzero" jsonschema:"An option or a discount, and not the goods."`
	Row       jsontext.Value    `json:"row,omitzero" jsonschema:"What the catalog shows of it."`
}

// TaxOfRate is the part of a total that is taxed at one rate.
type TaxOfRate struct {
	Rate      madoguchi.Decimal `json:"rate"`
	Tax       int64             `json:"tax"`
	Including int64             `json:"including_tax"`
}

func (f *totalledForm) quoteOf(bill *engine.Bill) Quote {
	q := Quote{Lines: make([]Line, len(bill.Charges)), TaxIncluded: f.rules.Tax == tax.Extract, Rounding: string(f.rules.Rounding)}
	var minimums []string
	for i := range bill.Charges {
		c := &bill.Charges[i]
		line := Line{Name: c.Title, Quantity: c.Quantity}
		if from := c.Line; from != nil {
			line.Catalog, line.ID, line.Name, line.Variant, line.Row = from.Item.Catalog, from.Item.ID, from.Item.Name, from.Variant, from.Row.Shown
			line.Option = !c.IsGoods()
		}
		if c.NeedsShop {
			q.NeedsShop = append(q.NeedsShop, c.Title)
		} else {
			line.UnitPrice, line.Percent = madoguchi.Decimal(c.UnitPrice), madoguchi.Decimal(c.Percent)
			line.Amount, line.TaxRate, line.Minimum = &c.Amount, madoguchi.Decimal(c.Rate.String()), c.IsMinimum
		}
		if q.Lines[i] = line; line.Minimum && c.Percent == "" {
			minimums = append(minimums, c.Title)
		}
	}
	note := func(en, ja string, names []string) {
		if len(names) > 0 {
			q.Notes = append(q.Notes, f.lang.Sprintf(en, ja, strings.Join(names, f.lang.Pick(", ", "、"))))
		}
	}
	if bill.NeedsShop {
		note("There is no total, because only the shop can price: %s.", "次の品目はお店のお見積りが必要なため、合計は出せません: %s", q.NeedsShop)
		return q
	}
	note("The total is a minimum, because these may cost more: %s.", "次の品目は最低料金のため、合計は上がる場合があります: %s", minimums)
	note("Depending on the day, this is added: %s.", "日によっては次の料金が加わります: %s", bill.Possible)
	if bill.RateInDoubt {
		q.Notes = append(q.Notes, f.lang.Pick("The law may change the reduced tax rate by that day.", "法改正により、軽減税率が変わる可能性があります。"))
	}
	q.Subtotal, q.Shipping, q.Tax, q.Total, q.Minimum = &bill.Subtotal, &bill.Shipping, &bill.Tax, &bill.Including, bill.IsMinimum
	if bill.Shipping > 0 {
		q.ShippingRate = madoguchi.Decimal(bill.ShippingRate.String())
	}
	for _, part := range bill.ByRate {
		q.TaxByRate = append(q.TaxByRate, TaxOfRate{madoguchi.Decimal(part.Rate.String()), part.Tax, part.Including})
	}
	return q
}

// isFinal reports whether the total is all that the customer will pay.
func (q Quote) isFinal() bool { return q.Total != nil && !q.Minimum }

// A Figure is one line of a Quote as people read it.
type Figure struct{ Name, Amount string }

// Title names the line, with its percentage if it has one.
func (l Line) Title() string {
	title := strings.Join(strings.Fields(l.Name+" "+l.Variant), " ")
	if l.Percent != "" {
		title += " (" + string(l.Percent) + "%)"
	}
	return title
}

// figures returns the lines, and then the sums that lead to the total.
func (q Quote) figures(lang madoguchi.Language) (figures []Figure) {
	for _, line := range q.Lines {
		figure := Figure{line.Title(), lang.Pick("ask the shop", "要お見積り")}
		if line.Quantity > 1 {
			figure.Name += " × " + digits(line.Quantity)
		}
		if line.Amount != nil {
			figure.Amount = yen(lang, *line.Amount, line.Minimum)
		}
		figures = append(figures, figure)
	}
	if q.Total == nil {
		return figures
	}
	if !q.TaxIncluded || *q.Shipping > 0 {
		figures = append(figures, Figure{lang.Pick("Subtotal", "小計"), yen(lang, *q.Subtotal, false)})
	}
	if *q.Shipping > 0 {
		figures = append(figures, Figure{lang.Pick("Shipping", "送料"), yen(lang, *q.Shipping, false)})
	}
	for _, part := range q.TaxByRate {
		name := lang.Sprintf("Tax at %s%%", "消費税（%s%%）", part.Rate)
		if q.TaxIncluded {
			name = lang.Sprintf("Of which tax at %s%%", "うち消費税（%s%%）", part.Rate)
		}
		if part.Rate != "0" {
			figures = append(figures, Figure{name, yen(lang, part.Tax, false)})
		}
	}
	return figures
}

func (q Quote) breakdown(lang madoguchi.Language) string {
	var lines []string
	for _, figure := range q.figures(lang) {
		lines = append(lines, figure.Name+": "+figure.Amount)
	}
	return strings.Join(lines, "\n")
}

func (q Quote) totalText(lang madoguchi.Language) string {
	if q.Total == nil {
		return lang.Pick("the shop will say", "お店からお見積りします")
	}
	return yen(lang, *q.Total, q.Minimum)
}

func digits(n int64) string { return decimal.GroupDigits(strconv.FormatInt(n, 10)) }

func yen(lang madoguchi.Language, amount int64, isMinimum bool) string {
	if isMinimum {
		return lang.Sprintf("%s yen or more", "%s円～", digits(amount))
	}
	return lang.Sprintf("%s yen", "%s円", digits(amount))
}
