// Package invoice makes a 見積書, 請求書 or 領収書 that shows all that a
// qualified invoice (適格請求書) must.
//
// Each item is rounded to a whole yen, and then the tax once for each rate. What no
// seller could mean is refused; what is only a likely slip becomes a warning.
package invoice

import (
	"math/big"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Kind is the kind of document.
type Kind string

// The kinds.
const (
	Quotation Kind = "quotation"
	Bill      Kind = "invoice"
	Receipt   Kind = "receipt"
)

// maxYen keeps every figure within its column.
const maxYen = 999_999_999_999

// Invoice is what goes on the paper. Empty strings and nil dates are left out.
type Invoice struct {
	Kind    Kind
	Number  string
	Subject string
	Issued  date.Date
	// Traded is the day of the transaction, or the first day of a period that ends on TradedUntil.
	Traded, TradedUntil *date.Date
	// Due is the last day to pay, or to accept a quotation.
	Due *date.Date

	Issuer           Issuer
	Recipient        string
	RecipientAddress string

	Items     []Item
	Rates     tax.Schedule
	Direction tax.Direction
	Rounding  tax.Rounding
	Notes     string
}

// Issuer is the seller.
type Issuer struct {
	Name, Address, Phone, Email string
	// Registration comes from ParseRegistration.
	Registration string
	Bank         string
}

// Item is one line. A negative price makes it a discount.
type Item struct {
	Date                *date.Date
	Description, Unit   string
	Quantity, UnitPrice *big.Rat
	Rate                tax.Rate
	// RateAssumed says that no rate was given.
	RateAssumed bool
}

func (item Item) sign() int { return item.Quantity.Sign() * item.UnitPrice.Sign() }

func (item Item) isUnratedDiscount() bool { return item.RateAssumed && item.sign() < 0 }

// taxedRates returns the rates of the taxed goods, or only 0 if no goods are taxed.
func (inv Invoice) taxedRates() []tax.Rate {
	var rates []tax.Rate
	for _, item := range inv.Items {
		if item.sign() > 0 {
			rates = append(rates, item.Rate)
		}
	}
	slices.Sort(rates)
	if rates = slices.Compact(rates); len(rates) > 1 && rates[0] == 0 {
		return rates[1:]
	}
	return rates
}

// MatchDiscounts gives a discount with no rate that of the goods, if they have
// only one: 500 yen off food must lower the tax by 40 yen, not by 50.
func (inv Invoice) MatchDiscounts() {
	rates := inv.taxedRates()
	for i, item := range inv.Items {
		if len(rates) == 1 && item.isUnratedDiscount() {
			inv.Items[i].Rate = rates[0]
		}
	}
}

// totals returns the amount of each item, and the tax, rounded once per rate.
func (inv Invoice) totals() ([]tax.Line, tax.Invoice, error) {
	tooLarge := refusal.New(refusal.Invalid,
		"Quantities, prices and totals must stay below 1,000,000,000,000.", "数量・単価・合計は1兆未満にしてください。")
	lines := make([]tax.Line, len(inv.Items))
	for i, item := range inv.Items {
		amount := new(big.Rat).Mul(item.Quantity, item.UnitPrice)
		if !inRange(item.Quantity) || !inRange(item.UnitPrice) || !inRange(amount) {
			return nil, tax.Invoice{}, tooLarge
		}
		if !printable(item.Quantity) || !printable(item.UnitPrice) {
			return nil, tax.Invoice{}, refusal.New(refusal.Invalid,
				"Item %d: give the quantity and the price with at most %d decimals.",
				"明細 %d: 数量と単価は小数 %d 桁までにしてください。", i+1, maxDecimals)
		}
		lines[i] = tax.Line{Amount: wholeYen(amount, inv.Rounding), Rate: item.Rate}
	}
	totals, err := tax.Calculate(lines, inv.Direction, inv.Rounding)
	if err != nil || !inRange(big.NewRat(totals.Including, 1)) {
		return nil, tax.Invoice{}, tooLarge
	}
	return lines, totals, nil
}

func inRange(r *big.Rat) bool { return new(big.Rat).Abs(r).Cmp(big.NewRat(maxYen, 1)) <= 0 }

// wholeYen rounds by magnitude, as the tax is rounded.
func wholeYen(amount *big.Rat, rounding tax.Rounding) int64 {
	whole, rest := new(big.Int).QuoRem(amount.Num(), amount.Denom(), new(big.Int))
	if rounding == tax.Ceil && rest.Sign() != 0 || rounding == tax.Round && rest.Lsh(rest, 1).CmpAbs(amount.Denom()) >= 0 {
		return whole.Int64() + int64(amount.Sign())
	}
	return whole.Int64()
}

// TaxDay returns the day whose rates apply to an item of the given date, which may be nil.
func (inv Invoice) TaxDay(item *date.Date) date.Date {
	for _, day := range []*date.Date{item, inv.TradedUntil, inv.Traded} {
		if day != nil {
			return *day
		}
	}
	return inv.Issued
}

// isReduced reports whether an item is taxed below the standard rate of its day.
func (inv Invoice) isReduced(item Item) bool {
	return item.Rate > 0 && item.Rate < inv.Rates.On(inv.TaxDay(item.Date), tax.Standard)
}

// dated reports whether the day of each item's transaction was given.
func (inv Invoice) dated() bool {
	return inv.Traded != nil || !slices.ContainsFunc(inv.Items, func(item Item) bool { return item.Date == nil })
}
