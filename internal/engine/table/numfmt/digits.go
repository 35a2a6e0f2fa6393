package numfmt

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/nfp"
)

// precision is the number of digits that a spreadsheet holds.
const precision = 15

// general shows all of a number's digits, without the noise of binary fractions.
func general(value float64) string {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', precision, 64), 64)
	if value == 0 {
		return "0" // not -0
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// round returns the digits of value × 10^shift, to some places. It rounds the
// decimal, as a spreadsheet does: in binary, 1.005 is a little less than that.
func round(value float64, shift, places int) (whole, fraction string) {
	exact, _ := new(big.Rat).SetString(general(value) + "e" + strconv.Itoa(shift))
	whole, fraction, _ = strings.Cut(exact.FloatString(places), ".") // halves go away from zero
	return strings.TrimLeft(whole, "0"), fraction
}

// pattern is what a section's tokens say about its digits.
type pattern struct {
	whole, fraction string // the placeholders on each side of the point
	shift           int    // the power of ten by which % and trailing commas scale the value
	grouped         bool
	// inMyriads is set for 万 or 千 between placeholders, which a small value would leave bare.
	inMyriads bool
}

func isPlaceholder(token nfp.Token) bool {
	return token.TType == nfp.TokenTypeZeroPlaceHolder || token.TType == nfp.TokenTypeHashPlaceHolder ||
		token.TType == nfp.TokenTypeDigitalPlaceHolder
}

// isComma reports whether a token groups or scales digits. nfp takes the second of two commas for text.
func (s section) isComma(i int) bool {
	return s.tokens[i].TType == nfp.TokenTypeThousandsSeparator ||
		i > 0 && s.tokens[i].TValue != "" && strings.Trim(s.tokens[i].TValue, ",") == "" && s.isComma(i-1)
}

func (s section) pattern() pattern {
	var p pattern
	var pointed, scaled bool
	for i, token := range s.tokens {
		switch {
		case isPlaceholder(token) && pointed:
			p.fraction += token.TValue
		case isPlaceholder(token):
			p.whole, p.inMyriads = p.whole+token.TValue, scaled
		case token.TType == nfp.TokenTypeDecimalPoint:
			pointed = true
		case token.TType == nfp.TokenTypePercent:
			p.shift += 2
		case s.isComma(i) && i+1 < len(s.tokens) && isPlaceholder(s.tokens[i+1]):
			p.grouped = true
		case s.isComma(i):
			p.shift -= 3 * len(token.TValue)
		case p.whole != "" && strings.ContainsAny(token.TValue, "億万千百"):
			scaled = true
		}
	}
	return p
}

// number shows a value that is not negative.
func (s section) number(value float64) string {
	p := s.pattern()
	if p.inMyriads || s.has(nfp.TokenTypeExponential, nfp.TokenTypeFraction) {
		return general(value)
	}
	whole, fraction := round(value, p.shift, len(p.fraction))
	if first := strings.IndexByte(p.whole, '0'); first >= 0 {
		whole = strings.Repeat("0", max(0, len(p.whole)-first-len(whole))) + whole
	}
	required := strings.LastIndexByte(p.fraction, '0') + 1
	fraction = fraction[:max(required, len(strings.TrimRight(fraction, "0")))]
	if whole == "" && fraction != "" {
		whole = "0"
	}
	if whole == "" && s.has(nfp.TokenTypeHashPlaceHolder) {
		return "" // #,###円 leaves only 円 of a zero
	}
	shown := s.fill(p, value, whole, fraction)
	if whole == "" && !s.has(nfp.TokenTypeGeneral) {
		return strings.TrimLeft(shown, ` ¥￥$€£\`) // an accounting format shows zero as ¥ -
	}
	return shown
}

// fill writes the tokens with digits in their placeholders. The first takes
// whatever digits the others have no room for.
func (s section) fill(p pattern, value float64, whole, fraction string) string {
	var shown strings.Builder
	writeWhole := func(leave int) {
		for ; len(whole) > leave; whole = whole[1:] {
			shown.WriteByte(whole[0])
			if p.grouped && len(whole) > 1 && len(whole)%3 == 1 {
				shown.WriteByte(',')
			}
		}
	}
	point := slices.IndexFunc(s.tokens, func(token nfp.Token) bool { return token.TType == nfp.TokenTypeDecimalPoint })
	room := len(p.whole)
	for i, token := range s.tokens {
		switch {
		case i == point:
			if writeWhole(0); fraction != "" {
				shown.WriteByte('.')
			}
		case isPlaceholder(token) && point >= 0 && i > point:
			n := min(len(token.TValue), len(fraction))
			shown.WriteString(fraction[:n])
			fraction = fraction[n:]
		case isPlaceholder(token):
			room -= len(token.TValue)
			writeWhole(room)
		case token.TType == nfp.TokenTypeGeneral:
			shown.WriteString(general(value))
		case !s.isComma(i):
			shown.WriteString(token.TValue)
		}
	}
	return shown.String()
}
