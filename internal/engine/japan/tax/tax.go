// Package tax works out Japanese consumption tax in whole yen, with no
// floating point. Its errors are worded for callers; see bilingual.Of.
package tax

import (
	"cmp"
	"math"
	"math/bits"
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

func (s *sum) add(amount int64) {
	s.high += amount >> 32
	s.low += amount & math.MaxUint32
}

func (s *sum) value() (total int64, fits bool) {
	high := s.high + s.low>>32
	return high<<32 | s.low&math.MaxUint32, math.MinInt32 <= high && high <= math.MaxInt32
}

// Add adds a line. Its rate must be from 0 to 100%.
func (s Sums) Add(line Line) {
	total := s[line.Rate]
	if total == nil {
		total = new(sum)
		s[line.Rate] = total
	}
	total.add(line.Amount)
}

// Invoice rounds the tax of each rate once, as a qualified invoice requires. It
// fails if a result does not fit an int64.
func (s Sums) Invoice(direction Direction, rounding Rounding) (invoice Invoice, err error) {
	var allPrices, allTax sum
	for rate, total := range s {
		price, priceFits := total.value()
		tax := taxOn(price, rate, direction, rounding)
		amounts, fits := split(price, tax, direction)
		if !priceFits || !fits {
			return Invoice{}, tooLarge()
		}
		invoice.ByRate = append(invoice.ByRate, Subtotal{rate, amounts})
		allPrices.add(price)
		allTax.add(tax)
	}
	slices.SortFunc(invoice.ByRate, func(a, b Subtotal) int { return cmp.Compare(b.Rate, a.Rate) })
	price, priceFits := allPrices.value()
	tax, taxFits := allTax.value()
	amounts, fits := split(price, tax, direction)
	if !priceFits || !taxFits || !fits {
		return Invoice{}, tooLarge()
	}
	invoice.Amounts = amounts
	return invoice, nil
}

// taxOn multiplies in 128 bits. A rate is at most 100%, so the tax is never larger than the price.
func taxOn(price int64, rate Rate, direction Direction, rounding Rounding) int64 {
	divisor := uint64(100 * Percent)
	if direction == Extract {
		divisor += uint64(rate)
	}
	size := uint64(price)
	if price < 0 {
		size = -size
	}
	high, low := bits.Mul64(size, uint64(rate))
	tax, rest := bits.Div64(high, low, divisor)
	if rounding == Ceil && rest > 0 || rounding == Round && 2*rest >= divisor {
		tax++
	}
	if price < 0 {
		tax = -tax
	}
	return int64(tax)
}

// split derives the other price from the given one; the tax is never worked
// out again from a rounded price.
func split(price, tax int64, direction Direction) (amounts Amounts, fits bool) {
	if direction == Extract {
		excluding := price - tax
		return Amounts{excluding, tax, price}, (excluding <= price) == (tax >= 0)
	}
	including := price + tax
	return Amounts{price, tax, including}, (including >= price) == (tax >= 0)
}

func tooLarge() error {
	return bilingual.Error("The amount is too large: totals must stay within 9,223,372,036,854,775,807 yen.",
		"金額が大きすぎます。合計は 9,223,372,036,854,775,807 円までです。")
}
