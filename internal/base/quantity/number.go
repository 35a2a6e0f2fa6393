// Package quantity reads numbers as people type them in price lists and forms.
//
// [Number] takes only what is one exact number, and is what amounts are added up
// from. [Parse] also takes ranges and units, and is what values are compared by.
// Both refuse text that could mean two things, such as 1万5 or 12,5.
package quantity

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// maxDigits is what a spreadsheet, or a JSON reader, holds exactly. Longer runs
// of digits are codes.
const maxDigits = 15

// maxLength is the most bytes that a quantity is written in.
const maxLength = 80

// Number reads a quantity as people type it (220,000 ２２万円 ¥1,980 1万5千円 ▲500)
// and returns it as an exact decimal. Digits with a leading zero are a code,
// not a number.
func Number(cell string) (string, bool) {
	if first, _ := utf8.DecodeRuneInString(cell); len(cell) > maxLength || unicode.IsLetter(first) || !strings.ContainsAny(cell, "0123456789０１２３４５６７８９") {
		return "", false
	}
	sign, text := cutSign(width.Narrow.String(cell))
	if amount, ok := cutAny(text, "¥", `\`); ok {
		text = strings.TrimSuffix(strings.TrimSpace(amount), "-")
		if sign == "" {
			sign, text = cutSign(text)
		}
	}
	text = strings.TrimSpace(strings.TrimSuffix(text, "円"))
	number, ok := plainNumber(text)
	if !ok {
		if number, ok = scaledNumber(text); !ok {
			return "", false
		}
	}
	if number == "0" {
		sign = ""
	}
	return sign + number, len(strings.Replace(number, ".", "", 1)) <= maxDigits
}

func cutSign(text string) (sign, rest string) {
	if rest, ok := cutAny(text, "-", "−", "▲", "△"); ok {
		return "-", strings.TrimSpace(rest)
	}
	return "", text
}

func cutAny(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return rest, true
		}
	}
	return text, false
}

// plainNumber reads 1234, 1,234 and 1,234.50.
func plainNumber(text string) (string, bool) {
	whole, fraction, pointed := strings.Cut(text, ".")
	whole = strings.ReplaceAll(strings.ReplaceAll(whole, "\u00a0", ","), "\u202f", ",") // groups set off by fixed spaces
	if first, groups, grouped := strings.Cut(whole, ","); grouped {
		for group := range strings.SplitSeq(groups, ",") {
			if len(group) != 3 || len(first) == 0 || len(first) > 3 {
				return "", false
			}
		}
		whole = strings.ReplaceAll(whole, ",", "")
	}
	if !isDigits(whole) || pointed && !isDigits(fraction) || len(whole) > 1 && whole[0] == '0' {
		return "", false
	}
	if strings.Trim(fraction, "0") == "" {
		return whole, fraction != "000" || len(whole) > 3 || whole == "0" // 12.000 may be twelve thousand
	}
	return whole + "." + fraction, true
}

func isDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

// scaledNumber reads 22万, 1億2千万, 1万5000 and 2.2E+05.
func scaledNumber(text string) (string, bool) {
	value, ok := myriads(text)
	// From E+11 on, Excel has dropped digits of a code that cannot be restored.
	if mantissa, exponent, found := strings.Cut(strings.ToUpper(text), "E"); found && len(exponent) == 3 &&
		(exponent[0] == '-' || exponent[0] == '+' && exponent < "+11") {
		if _, plain := plainNumber(mantissa); plain {
			value, ok = new(big.Rat).SetString(text)
		}
	}
	if !ok {
		return "", false
	}
	places, _ := value.FloatPrec()
	return value.FloatString(places), true
}

type scale struct {
	mark  string
	times int64
}

func myriads(text string) (*big.Rat, bool) {
	if !strings.ContainsAny(text, "億万千百") || leavesScaleUnsaid(text) {
		return nil, false
	}
	thousands := func(part string) (*big.Rat, bool) {
		return sumScales(part, []scale{{"千", 1000}, {"百", 100}}, func(digits string) (*big.Rat, bool) {
			number, ok := plainNumber(strings.TrimSpace(digits))
			if !ok {
				return nil, false
			}
			return new(big.Rat).SetString(number)
		})
	}
	return sumScales(text, []scale{{"億", 1e8}, {"万", 1e4}}, thousands)
}

// leavesScaleUnsaid reports whether a number may be written as it is spoken,
// where 1万5 is 15,000, 2千5 is 2,500 and 1億2000 is 120,000,000.
func leavesScaleUnsaid(text string) bool {
	if _, tail, _ := strings.Cut(text, "億"); tail != "" && !strings.Contains(tail, "万") {
		return true
	}
	_, myriadTail, _ := strings.Cut(text, "万")
	_, thousandTail, _ := strings.Cut(text, "千")
	return isDigits(myriadTail) && len(myriadTail) < 3 || isDigits(thousandTail) && len(thousandTail) < 2
}

// sumScales adds up the parts before each mark, and what follows the last.
func sumScales(text string, scales []scale, read func(string) (*big.Rat, bool)) (*big.Rat, bool) {
	sum := new(big.Rat)
	if text == "" {
		return nil, false
	}
	for _, s := range scales {
		if before, after, found := strings.Cut(text, s.mark); found {
			part, ok := read(before)
			if !ok {
				return nil, false
			}
			sum.Add(sum, part.Mul(part, big.NewRat(s.times, 1)))
			text = after
		}
	}
	if text == "" {
		return sum, true
	}
	rest, ok := read(text)
	if !ok {
		return nil, false
	}
	return sum.Add(sum, rest), true
}
