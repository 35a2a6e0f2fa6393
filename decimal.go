package madoguchi

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// These keep exact arithmetic on any accepted number cheap.
const (
	maxNumberLength   = 200
	maxExponentDigits = 3
)

// Decimal is a JSON number kept as its text, so that no digit is lost to
// floating point. Use it in argument and result types in place of float64.
type Decimal string

// Rat returns the exact value, or nil if d is not a number.
func (d Decimal) Rat() *big.Rat {
	value, _ := new(big.Rat).SetString(cmp.Or(string(d), "0"))
	return value
}

// MarshalJSONTo writes d as a JSON number.
func (d Decimal) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteValue(jsontext.Value(cmp.Or(d, "0")))
}

// UnmarshalJSON keeps the text of a JSON number.
func (d *Decimal) UnmarshalJSON(text []byte) error {
	if jsontext.Value(text).Kind() != '0' {
		return Errorf(Invalid, "not a number")
	}
	*d = Decimal(text)
	return nil
}

// parseDecimal reads a number as people and models type it: in either width,
// with a sign, with commas between thousands.
func parseDecimal(text string) (Decimal, bool) {
	if len(text) > 3*maxNumberLength {
		return "", false
	}
	text, sign := fold.Width(text), ""
	for _, mark := range [...]string{"+", "-", "−"} {
		if rest, found := strings.CutPrefix(text, mark); found {
			text = rest
			if mark != "+" {
				sign = "-"
			}
			break
		}
	}
	end := len(text) - len(strings.TrimLeft(text, "0123456789,"))
	whole, rest := text[:end], text[end:]
	if !groupsThousands(whole) || whole == "" && !strings.HasPrefix(rest, ".") {
		return "", false
	}
	whole = cmp.Or(strings.TrimLeft(strings.ReplaceAll(whole, ",", ""), "0"), "0")
	number := sign + whole + rest
	return Decimal(number), jsontext.Value(number).IsValid()
}

// groupsThousands refuses 1,5 and 0,500, where the comma may be a decimal point.
func groupsThousands(whole string) bool {
	first, rest, grouped := strings.Cut(whole, ",")
	if !grouped {
		return true
	}
	for group := range strings.SplitSeq(rest, ",") {
		if len(group) != 3 {
			return false
		}
	}
	return first != "" && len(first) <= 3 && first[0] != '0'
}

func (d Decimal) withinBounds() bool {
	exponent := ""
	if i := strings.IndexFunc(string(d), func(r rune) bool { return r == 'e' || r == 'E' }); i >= 0 {
		exponent = strings.TrimLeft(string(d[i+1:]), "+-0")
	}
	return len(d) <= maxNumberLength && len(exponent) <= maxExponentDigits
}
