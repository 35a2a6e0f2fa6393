package order

import (
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
)

// Rules are the owner's terms for a whole order.
type Rules struct {
	Tax      tax.Direction
	Rounding tax.Rounding // of tax, and of each line whose amount has a fraction
	Rates    tax.Schedule
	Shipping int64
	FreeFrom int64 // the subtotal from which shipping is free; 0 for none

	Surcharges []Surcharge
}

// A Surcharge is added on some days. Its Price is no discount.
type Surcharge struct {
	Name    string
	On      func(date.Date) bool
	Price   Price
	PerItem bool // a sum of yen is charged for each of the goods, not once
}

// A Charge is one line of a bill.
type Charge struct {
	Line     *Line // nil for a surcharge
	Title    string
	Quantity int64
	// UnitPrice is an exact decimal of yen, or "" if the amount is no multiple of one.
	UnitPrice string
	Percent   string // of the goods, if that is the price
	Amount    int64
	Rate      tax.Rate
	IsMinimum bool
	NeedsShop bool // it has no amount

	price Price
	basis basis
}

// A Bill is an order added up. If it NeedsShop, only its Charges hold figures.
type Bill struct {
	Charges            []Charge
	Subtotal, Shipping int64
	ShippingRate       tax.Rate
	tax.Invoice        // of both

	NeedsShop bool
	IsMinimum bool
	// Possible are the surcharges that were left out because the day is not known.
	Possible []string
	// RateInDoubt says that a law may change the reduced rate that was used.
	RateInDoubt bool
}

// A LineError is a mistake in the quantity of one line.
type LineError struct {
	Path string
	error
}

func (e LineError) Unwrap() error { return e.error }

// adder is one run of [Rules.Add].
type adder struct {
	Rules
	Bill
	day date.Date
	// goods are the charges that options and surcharges are worked out from.
	goods []Charge
}

// Add adds up lines at the rates of the day of supply. If that is not known, day
// is today, and surcharges only make the total a minimum.
func (r Rules) Add(lines []Line, day date.Date, isDayKnown bool) (*Bill, error) {
	if len(lines) > MaxLines {
		return nil, bilingual.Error("An order has at most %d lines.", "ご注文は %d 行までです。", MaxLines)
	}
	a := &adder{Rules: r, day: day}
	charges := make([]Charge, len(lines))
	for i := range lines {
		if charges[i] = a.read(&lines[i]); charges[i].IsGoods() {
			if err := a.multiply(&charges[i]); err != nil {
				return nil, err
			}
			a.goods = append(a.goods, charges[i])
		}
	}
	a.Charges = make([]Charge, 0, len(charges))
	for _, c := range charges {
		if c.IsGoods() {
			a.Charges = append(a.Charges, c)
		} else if err := a.addOption(c); err != nil {
			return nil, LineError{c.Line.Path, err}
		}
	}
	return a.finish(isDayKnown)
}

// Move adds up again, for the day to, the charges that were priced for the day from.
// They keep their amounts and hold no surcharge, and goods are those of them that are
// goods. A charge does not say whether its tax rate follows the date, so one at a
// rate that changes between the days needs the shop.
func (r Rules) Move(charges, goods []Charge, from, to date.Date) (*Bill, error) {
	a := &adder{Rules: r, day: to, goods: goods, Bill: Bill{Charges: slices.Clone(charges)}}
	for i, c := range charges {
		for _, class := range []tax.Class{tax.Standard, tax.Reduced} {
			if c.Rate == r.Rates.On(from, class) && c.Rate != r.Rates.On(to, class) {
				a.Charges[i].NeedsShop = true
			}
		}
		a.RateInDoubt = a.RateInDoubt || c.Rate == r.Rates.On(to, tax.Reduced) && r.Rates.ReducedInDoubt(to)
	}
	return a.finish(true)
}

func (a *adder) finish(isDayKnown bool) (*Bill, error) {
	for _, s := range a.Surcharges {
		if !isDayKnown {
			a.Possible = append(a.Possible, s.Name)
		} else if err := a.addSurcharge(s); err != nil {
			return nil, err
		}
	}
	return &a.Bill, a.sum()
}

// read returns a line's charge without its amount.
func (a *adder) read(line *Line) Charge {
	price, isPriced := ReadPrice(line.Row.Price, line.Row.PriceUnit)
	rate, isRated := ReadTaxRate(line.Row.TaxRate)
	c := Charge{
		Line: line, Title: line.Title(), Quantity: line.Quantity, Rate: rate.on(a.day, a.Rates),
		NeedsShop: !isPriced || !isRated || line.unpriced || price.tax != "" && price.tax != a.Rules.Tax,
		basis:     readBasis(line.Row.Per),
	}
	if !c.NeedsShop {
		c.price, c.IsMinimum = price, price.IsMinimum
	}
	a.RateInDoubt = a.RateInDoubt || rate.class == tax.Reduced && a.Rates.ReducedInDoubt(a.day)
	return c
}

// IsGoods reports whether a line that [Rules.Add] has priced is neither an option nor a discount.
func (c *Charge) IsGoods() bool {
	return c.basis == notAnOption && !c.price.IsPercent && !c.price.IsDiscount()
}

// multiply fills in the amount of a charge that is priced in yen.
func (a *adder) multiply(c *Charge) (err error) {
	switch {
	case c.NeedsShop:
	case c.Line != nil && c.Line.pricedFor > 0:
		c.Amount, err = a.share(c.price.parts, c.Quantity*c.Line.pieces, scale*c.Line.pricedFor)
	default:
		c.UnitPrice = decimal(c.price.parts)
		c.Amount, err = a.share(c.price.parts, c.Quantity, scale)
	}
	return err
}

// share returns value × times ÷ divisor, rounded by its magnitude. times is not negative.
func (a *adder) share(value, times, divisor int64) (int64, error) {
	high, low := bits.Mul64(uint64(max(value, -value)), uint64(times))
	if high >= uint64(divisor) || max(value, -value) > MaxAmount*scale {
		return 0, tooLarge()
	}
	whole, rest := bits.Div64(high, low, uint64(divisor))
	if whole > MaxAmount {
		return 0, tooLarge()
	}
	if a.Rounding == tax.Ceil && rest > 0 || a.Rounding == tax.Round && 2*rest >= uint64(divisor) {
		whole++
	}
	if value < 0 {
		return -int64(whole), nil
	}
	return int64(whole), nil
}

func tooLarge() error {
	return bilingual.Error("The amount is too large to add up here. Please ask the shop.", "金額が大きすぎるため、計算できません。お店にご相談ください。")
}

// decimal spells a number of parts; see scale.
func decimal(parts int64) string {
	size := max(parts, -parts)
	text := strconv.FormatInt(size/scale, 10)
	if size%scale != 0 {
		text += "." + strings.TrimRight(strconv.FormatInt(scale+size%scale, 10)[1:], "0")
	}
	if parts < 0 {
		return "-" + text
	}
	return text
}

// addPercent adds a charge for each tax rate among the goods, since a percentage
// is taxed as they are.
func (a *adder) addPercent(c Charge) (err error) {
	c.Percent = decimal(c.price.parts)
	byRate := map[tax.Rate]int64{}
	for _, goods := range a.goods {
		byRate[goods.Rate] += goods.Amount
		c.IsMinimum = c.IsMinimum || goods.IsMinimum
		c.NeedsShop = c.NeedsShop || goods.NeedsShop
	}
	if c.NeedsShop {
		a.Charges = append(a.Charges, c)
		return nil
	}
	for _, rate := range slices.Backward(slices.Sorted(maps.Keys(byRate))) {
		if c.Amount, err = a.share(c.price.parts, byRate[rate], 100*scale); err != nil {
			return err
		}
		c.Rate = rate
		a.Charges = append(a.Charges, c)
	}
	return nil
}

func (a *adder) addSurcharge(s Surcharge) error {
	if !s.On(a.day) || len(a.goods) == 0 {
		return nil
	}
	c := Charge{Title: s.Name, Quantity: 1, Rate: a.Rates.On(a.day, tax.Standard), IsMinimum: s.Price.IsMinimum, price: s.Price}
	if s.Price.IsPercent {
		return a.addPercent(c)
	}
	if s.PerItem {
		c.Quantity = 0
		for _, goods := range a.goods {
			c.Quantity += goods.Quantity
		}
	}
	err := a.multiply(&c)
	a.Charges = append(a.Charges, c)
	return err
}

// sum works out shipping, and tax once for each rate.
func (a *adder) sum() (err error) {
	if a.NeedsShop = slices.ContainsFunc(a.Charges, func(c Charge) bool { return c.NeedsShop }); a.NeedsShop {
		return nil
	}
	sums := tax.Sums{}
	a.IsMinimum = len(a.Possible) > 0
	for _, c := range a.Charges {
		sums.Add(tax.Line{Amount: c.Amount, Rate: c.Rate})
		a.Subtotal += c.Amount
		a.IsMinimum = a.IsMinimum || c.IsMinimum
	}
	if isFree := a.FreeFrom > 0 && a.Subtotal >= a.FreeFrom; !isFree && a.Rules.Shipping > 0 {
		a.Bill.Shipping, a.ShippingRate = a.Rules.Shipping, a.Rates.On(a.day, tax.Standard)
		sums.Add(tax.Line{Amount: a.Bill.Shipping, Rate: a.ShippingRate})
	}
	a.Invoice, err = sums.Invoice(a.Rules.Tax, a.Rounding)
	switch {
	case err != nil || a.Including > MaxAmount:
		return tooLarge()
	case a.Subtotal < 0 || slices.ContainsFunc(a.ByRate, func(s tax.Subtotal) bool { return s.Including < 0 }):
		return bilingual.Error("The discount is more than what it applies to. Please ask the shop.", "割引が対象の金額を超えています。お店にご相談ください。")
	}
	return nil
}
