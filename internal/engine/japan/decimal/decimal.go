// Package decimal turns decimal numbers into exact fractions and back.
package decimal

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// These limits keep a short input such as 1e999999999 from costing much.
const (
	maxLength   = 100
	maxExponent = 400
)

// Parse reads a number in JSON's notation, exactly.
func Parse(s string) (*big.Rat, error) {
	exponent := 0
	var err error
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		exponent, err = strconv.Atoi(s[i+1:])
	}
	if err == nil && len(s) <= maxLength && -maxExponent <= exponent && exponent <= maxExponent && strings.Trim(s, "0123456789+-.eE") == "" {
		if r, ok := new(big.Rat).SetString(s); ok {
			return r, nil
		}
	}
	return nil, bilingual.Error("Give a decimal number of at most %d characters, with an exponent of at most %d.",
		"数値は%d文字以内、指数は%d以内で指定してください。", maxLength, maxExponent)
}

// Round writes r to a number of significant digits, rounding halves away from
// zero, and reports whether nothing was lost. The text is a JSON number.
func Round(r *big.Rat, digits int) (text string, exact bool) {
	if r.Sign() == 0 {
		return "0", true
	}
	// Scale so that the quotient has more digits than are wanted. Halves go up,
	// so the first dropped digit alone decides.
	numerator, denominator := new(big.Int).Abs(r.Num()), r.Denom()
	const digitsPerBit = 0.30103
	shift := max(digits+3+int(float64(denominator.BitLen()-numerator.BitLen())*digitsPerBit), 0)
	numerator.Mul(numerator, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(shift)), nil))
	quotient, remainder := numerator.QuoRem(numerator, denominator, new(big.Int))
	all := quotient.String()
	kept, dropped := all[:digits], all[digits:]
	if dropped[0] >= '5' {
		quotient.SetString(kept, 10)
		kept = quotient.Add(quotient, big.NewInt(1)).String()
	}
	text = place(strings.TrimRight(kept, "0"), len(kept)+len(dropped)-shift)
	if r.Sign() < 0 {
		text = "-" + text
	}
	return text, remainder.Sign() == 0 && strings.Trim(dropped, "0") == ""
}

// place puts the decimal point after the given number of digits.
func place(digits string, point int) string {
	const longestRunOfZeros = 20
	switch {
	case point > len(digits)+longestRunOfZeros || point < -longestRunOfZeros:
		return place(digits, 1) + "e" + strconv.Itoa(point-1)
	case point <= 0:
		return "0." + strings.Repeat("0", -point) + digits
	case point >= len(digits):
		return digits + strings.Repeat("0", point-len(digits))
	}
	return digits[:point] + "." + digits[point:]
}

// GroupDigits puts commas into the whole part of a decimal number. It works on
// the text, so that no digit is lost.
func GroupDigits(number string) string {
	rest := strings.TrimPrefix(number, "-")
	start := len(number) - len(rest)
	end := len(number) - len(strings.TrimLeft(rest, "0123456789"))
	if end-start <= 3 {
		return number
	}
	grouped := make([]byte, 0, len(number)*4/3)
	for i := range len(number) {
		if start < i && i < end && (end-i)%3 == 0 {
			grouped = append(grouped, ',')
		}
		grouped = append(grouped, number[i])
	}
	return string(grouped)
}
