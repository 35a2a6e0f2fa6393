// Package tax works out Japanese consumption tax in whole yen, with no
// floating point. Its errors are worded for callers; see bilingual.Of.
package tax

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// Direction says whether prices are given without tax or with it.
type Direction string

// The directions.
const (
	Add     Direction = "add"     // prices exclude tax
	Extract Direction = "extract" // prices include tax
)

// Rounding says what happens to a fraction of a yen. It applies to the
// magnitude, so that a refund cancels its sale.
type Rounding string

// The roundings.
const (
	Floor Rounding = "floor"
	Round Rounding = "round" // halves go up
	Ceil  Rounding = "ceil"
)

// Amounts is a price with and without its tax.
type Amounts struct{ Excluding, Tax, Including int64 }

// Line is one line of an invoice: its whole amount, negative for a discount.
type Line struct {
	Amount int64
	Rate   Rate
}

// Subtotal is the part of an invoice that is taxed at one rate.
type Subtotal struct {
	Rate Rate
	Amounts
}

// Invoice is the tax on some lines, in all and by rate, highest rate first.
type Invoice struct {
	Amounts
	ByRate []Subtotal
}

// Calculate returns the invoice of some lines, as [Sums.Invoice] does.
func Calculate(lines []Line, direction Direction, rounding Rounding) (Invoice, error) {
	sums := Sums{}
	for _, line := range lines {
		sums.Add(line)
	}
	return sums.Invoice(direction, rounding)
}

// Sums adds up lines by their rate.
type Sums map[Rate]*sum

// sum is high×2³² + low, so that billions of lines cannot overflow it.
type sum struct{ high, low int64 }

// Add adds a line.
func (s Sums) Add(line Line) {
	total := s[line.Rate]
	if total == nil {
		total = new(sum)
		s[line.Rate] = total
	}
	total.high += line.Amount >> 32
	total.low += line.Amount & math.MaxUint32
}

// Invoice rounds the tax of each rate once, as a qualified invoice requires. It
// fails if a result does not fit an int64.
func (s Sums) Invoice(direction Direction, rounding Rounding) (invoice Invoice, err error) {
	var price, allPrices, allTax big.Int
	for rate, total := range s {
		price.Add(price.Lsh(price.SetInt64(total.high), 32), big.NewInt(total.low))
		tax := taxOn(&price, rate, direction, rounding)
		amounts, err := split(&price, tax, direction)
		if err != nil {
			return Invoice{}, err
		}
		invoice.ByRate = append(invoice.ByRate, Subtotal{rate, amounts})
		allPrices.Add(&allPrices, &price)
		allTax.Add(&allTax, tax)
	}
	slices.SortFunc(invoice.ByRate, func(a, b Subtotal) int { return cmp.Compare(b.Rate, a.Rate) })
	invoice.Amounts, err = split(&allPrices, &allTax, direction)
	return invoice, err
}

func taxOn(price *big.Int, rate Rate, direction Direction, rounding Rounding) *big.Int {
	divisor := int64(100 * Percent)
	if direction == Extract {
		divisor += int64(rate)
	}
	var bias int64
	switch rounding {
	case Round:
		bias = divisor / 2
	case Ceil:
		bias = divisor - 1
	}
	tax := new(big.Int).Mul(price, big.NewInt(int64(rate)))
	tax.Add(tax, big.NewInt(bias*int64(price.Sign())))
	return tax.Quo(tax, big.NewInt(divisor))
}

// split derives the other price from the given one; the tax is never worked
// out again from a rounded price.
func split(price, tax *big.Int, direction Direction) (Amounts, error) {
	excluding, including := price, price
	if direction == Extract {
		excluding = new(big.Int).Sub(price, tax)
	} else {
		including = new(big.Int).Add(price, tax)
	}
	if !excluding.IsInt64() || !tax.IsInt64() || !including.IsInt64() {
		return Amounts{}, bilingual.Error("The amount is too large: totals must stay within 9,223,372,036,854,775,807 yen.",
			"金額が大きすぎます。合計は 9,223,372,036,854,775,807 円までです。")
	}
	return Amounts{excluding.Int64(), tax.Int64(), including.Int64()}, nil
}
