package quantity

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// Quantity is a number or a range, with its unit.
type Quantity struct {
	// Min and Max are equal for one number. An open end, as in 6,600～, is infinite.
	Min, Max float64
	// Unit is in lower case, and "" for a bare number. Yen are always 円 and
	// lengths of time 分, however they were written.
	Unit string
}

// maxUnit is the most characters that a unit has.
const maxUnit = 6

// Parse reads a number or a range with any unit: 6.6万円～, 60〜90分, 約3.2万km, $5.
// A remark in brackets after it, such as （税込）, is passed over.
func Parse(text string) (Quantity, bool) {
	if len(text) > maxLength || !strings.ContainsFunc(text, unicode.IsDigit) {
		return Quantity{}, false
	}
	text, _, _ = strings.Cut(strings.ToLower(fold.Plain(text)), "(")
	text, _ = cutAny(strings.TrimSpace(strings.ReplaceAll(text, "〜", "~")), "約", "およそ", "about ", "approx. ")
	low, high, isRange := cutRange(text)
	if !isRange {
		return single(text)
	}
	from, fromOK := single(low)
	to, toOK := single(high)
	switch {
	case low == "":
		return Quantity{math.Inf(-1), to.Max, to.Unit}, toOK
	case high == "":
		return Quantity{from.Min, math.Inf(1), from.Unit}, fromOK
	case from.Unit == "":
		// In 7〜8万円 the first number shares all that follows the second; in 5000〜1万円, only the unit.
		if shared, ok := single(low + strings.TrimLeft(high, "0123456789.,")); ok && shared.Min <= to.Max {
			from = shared
		}
		from.Unit = to.Unit
	}
	return Quantity{from.Min, to.Max, to.Unit}, fromOK && toOK && from.Unit == to.Unit && from.Min <= to.Max
}

// cutRange returns the two ends of a range, with "" for an open one.
func cutRange(text string) (low, high string, ok bool) {
	if rest, ok := cutAny(text, "from "); ok {
		return rest, "", true
	}
	if rest, ok := cutAny(text, "up to "); ok {
		return "", rest, true
	}
	for _, word := range []string{"から", "より", "以上", "+"} {
		if rest, ok := strings.CutSuffix(text, word); ok {
			return rest, "", true
		}
	}
	for _, word := range []string{"まで", "以下", "以内"} {
		if rest, ok := strings.CutSuffix(text, word); ok {
			return "", rest, true
		}
	}
	for _, mark := range []string{"~", "–", "-"} {
		low, high, found := strings.Cut(text, mark)
		low, high = strings.TrimSpace(low), strings.TrimSpace(high)
		// A dash at either end is a sign, or the end of ¥1,980-.
		if found && (mark == "~" || strings.ContainsFunc(low, unicode.IsDigit) && high != "") {
			return low, high, true
		}
	}
	return "", "", false
}

// single reads one number and its unit.
func single(text string) (Quantity, bool) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "+")
	if hours, minutes, found := strings.Cut(text, "時間"); found && minutes != "" {
		h, hoursOK := single(hours)
		m, minutesOK := single(strings.Replace(minutes, "半", "30分", 1))
		total := 60*h.Min + m.Min
		return Quantity{total, total, "分"}, hoursOK && minutesOK && h.Unit == "" && m.Unit == "分"
	}
	figure, unit := splitUnit(text)
	number, ok := Number(figure)
	if !ok || len([]rune(unit)) > maxUnit {
		return Quantity{}, false
	}
	value, _ := strconv.ParseFloat(number, 64)
	if base, times := baseUnit(unit); base == "円" || base == "分" {
		value, unit = tidy(value*times), base
	}
	return Quantity{value, value, unit}, true
}

// splitUnit parts a number from the currency sign before it or the unit after it.
func splitUnit(text string) (figure, unit string) {
	if strings.ContainsAny(text, `¥\`) {
		return strings.TrimSuffix(text, "円"), "円"
	}
	for _, sign := range []string{"$", "€", "£"} {
		if strings.Contains(text, sign) {
			return strings.TrimSpace(strings.Replace(text, sign, "", 1)), sign
		}
	}
	end := strings.IndexFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) && !strings.ContainsRune("億万千百", r) || strings.ContainsRune("%°", r)
	})
	if end < 0 {
		return text, ""
	}
	// Only m2 and m3 hold a digit; 5W-30 and 1泊2食 are no quantities.
	if unit = text[end:]; strings.ContainsFunc(strings.TrimSuffix(strings.TrimSuffix(unit, "m2"), "m3"), unicode.IsDigit) {
		return "", ""
	}
	return strings.TrimSpace(text[:end]), unit
}

// baseUnit returns the unit that another is a multiple of, and how many of it make one.
func baseUnit(unit string) (base string, times float64) {
	for _, s := range []scale{{"億", 1e8}, {"百万", 1e6}, {"万", 1e4}, {"千", 1e3}} {
		if rest, ok := strings.CutPrefix(unit, s.mark); ok {
			base, times = baseUnit(rest)
			return base, times * float64(s.times)
		}
	}
	switch unit {
	case "yen", "jpy", "¥":
		return "円", 1
	case "min", "mins", "minute", "minutes", "分間":
		return "分", 1
	case "時間", "h", "hr", "hrs", "hour", "hours":
		return "分", 60
	case "km":
		return "m", 1000
	case "cm":
		return "m", 0.01
	case "mm":
		return "m", 0.001
	case "kg":
		return "g", 1000
	case "l":
		return "ml", 1000
	case "平米":
		return "m2", 1
	}
	return unit, 1
}

// In returns the quantity in another unit of the same measure, such as 万円 for 円.
// A bare number is taken to be in that unit already.
func (q Quantity) In(unit string) (Quantity, bool) {
	if q.Unit == "" {
		return Quantity{q.Min, q.Max, unit}, true
	}
	from, times := baseUnit(fold.Key(q.Unit))
	to, per := baseUnit(fold.Key(unit))
	return Quantity{tidy(q.Min * times / per), tidy(q.Max * times / per), unit}, from == to
}

// tidy drops the error that multiplying leaves in the last digits, so that equal amounts compare equal.
func tidy(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', maxDigits, 64), 64)
	return value
}
