package filter

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// amount is the number that a cell counts as.
type amount struct {
	number float64
	unit   string
}

// dateUnit marks the amount of a date.
const dateUnit = "date"

// readAmount reads a cell such as 380, 徒歩5分, 平成30年 or 2024-04-01. A range,
// such as 6.6万円～, counts from its lower bound.
func readAmount(cell string) (amount, bool) {
	if number, err := strconv.Atoi(cell); err == nil && cell[0] > '0' && len(cell) < 16 { // most cells
		return amount{number: float64(number)}, true
	}
	const longest = 80
	if len(cell) > longest || !strings.ContainsFunc(cell, unicode.IsDigit) {
		return amount{}, false
	}
	if date, err := time.Parse(time.DateOnly, cell); err == nil {
		return amount{float64(date.Year()*10000 + int(date.Month())*100 + date.Day()), dateUnit}, true
	}
	text := fold.Plain(cell)
	if year, ok := readYear(text); ok {
		return amount{year, "年"}, true
	}
	q, ok := quantity.Parse(withoutLabel(text))
	if first, _, several := strings.Cut(text, "/"); !ok && several && strings.Count(text, "/") == 1 { // 125/150
		q, ok = quantity.Parse(first)
	}
	if math.IsInf(q.Min, 0) {
		q.Min = q.Max
	}
	if strings.HasPrefix(q.Unit, "円") { // 円/月, 円税込
		q.Unit = "円"
	}
	return amount{q.Min, q.Unit}, ok
}

// readAmount also reads 1:30 as a length of time, under a title that speaks of one.
// From six hours on, it is more likely a time of day.
func (c *Column) readAmount(cell string) (amount, bool) {
	const longest = 6
	if len(cell) <= len("00:00") && strings.Contains(cell, ":") {
		clock, err := time.Parse("15:04", cell)
		return amount{float64(60*clock.Hour() + clock.Minute()), "分"}, err == nil && clock.Hour() < longest && ImpliedUnit(c.Name) == "分"
	}
	return readAmount(cell)
}

// withoutLabel drops the few kanji that say what a number is: 徒歩5分, 築10年, 月額980円.
func withoutLabel(text string) string {
	const longest = 3
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	if utf8.RuneCountInString(text[:len(text)-len(rest)]) > longest {
		return text
	}
	return rest
}

// EraOffset returns the year before the first of an era, given as 平成 or h, or 0.
func EraOffset(era string) float64 {
	switch strings.ToLower(era) {
	case "令和", "r":
		return 2018
	case "平成", "h":
		return 1988
	case "昭和", "s":
		return 1925
	}
	return 0
}

// readYear reads 2018年式, 2018年3月, 2018/03, 平成30年 and H30年.
func readYear(text string) (float64, bool) {
	start := strings.IndexFunc(text, unicode.IsDigit)
	if start < 0 {
		return 0, false
	}
	rest := strings.TrimLeft(text[start:], "0123456789")
	year, err := strconv.ParseFloat(text[start:len(text)-len(rest)], 64)
	if start > 0 {
		offset := EraOffset(text[:start])
		year += offset
		return year, err == nil && offset > 0 && isYear(year) && strings.HasPrefix(rest, "年")
	}
	month := len(rest) > 1 && len(rest) <= len("/12") && rest[0] == '/'
	return year, err == nil && isYear(year) && (month || strings.HasPrefix(rest, "年"))
}

func isYear(number float64) bool { return 1850 <= number && number <= 2100 }

// in returns an amount in a column's unit.
func (a amount) in(c *Column) (float64, bool) {
	if a.unit == "" || a.unit == c.Unit || slices.Contains(c.OtherUnits, a.unit) {
		return a.number, true
	}
	q, ok := quantity.Quantity{Min: a.number, Max: a.number, Unit: a.unit}.In(c.Unit)
	return q.Min, ok
}

// numberOf returns what a cell counts as in a column of numbers.
func (c *Column) numberOf(cell string) (float64, bool) {
	if cell == "無料" {
		return 0, true
	}
	a, ok := c.readAmount(cell)
	if !ok || c.Kind == Dates {
		return a.number, ok && a.unit == dateUnit
	}
	return a.in(c)
}

// NumberIn returns what a cell counts as in a column whose unit is written in some ways.
func NumberIn(cell string, units []string) (float64, bool) {
	c := Column{Kind: Numbers}
	for _, unit := range units {
		c.Unit = cmp.Or(c.Unit, unit)
		c.OtherUnits = append(c.OtherUnits, fold.Key(unit))
	}
	cell = strings.TrimSpace(cell)
	if a, ok := readAmount(cell); ok && (len(units) == 0 || a.unit == "円" && !strings.HasSuffix(c.Unit, "円")) {
		return a.number, a.unit == "" || a.unit == "円"
	}
	return c.numberOf(cell)
}

// classify sets the kind of a column from its distinct cells, and its unit if they state one.
func (c *Column) classify(cells []string) {
	units, withDigits := map[string]int{}, 0
	var amounts []amount
	for _, cell := range cells {
		if strings.ContainsFunc(cell, unicode.IsDigit) {
			withDigits++
		}
		if a, ok := c.readAmount(cell); ok {
			amounts = append(amounts, a)
			units[a.unit]++
		}
	}
	maps.DeleteFunc(units, func(unit string, _ int) bool { return unit != dateUnit && !c.isMeasure(unit) })
	stated, statedBy := c.Unit, 0
	for _, a := range amounts {
		if c.Unit == "" && a.unit != "" && units[a.unit] > statedBy {
			stated, statedBy = a.unit, units[a.unit]
		}
	}
	measured := Column{Unit: stated, OtherUnits: c.OtherUnits}
	numbers, years := 0, 0
	for _, a := range amounts {
		if number, ok := a.in(&measured); ok {
			numbers++
			if isYear(number) {
				years++
			}
		}
	}
	switch {
	case 2*numbers <= withDigits || 4*numbers < len(cells):
		c.Kind, c.Unit = Text, ""
	case stated == dateUnit:
		c.Kind = Dates
	case 10*years >= 9*numbers && (stated == "年" || stated == "" && ImpliedUnit(c.Name) == "年"):
		c.Kind, c.Unit = Years, "年"
	default:
		c.Kind, c.Unit = Numbers, stated
	}
}

// isMeasure tells a unit from the letters of a code, such as the LDK of 2LDK.
func (c *Column) isMeasure(unit string) bool {
	if unit == "" || unit[0] < 'a' || unit[0] > 'z' || unit == fold.Key(c.Unit) || slices.Contains(c.OtherUnits, unit) {
		return true
	}
	return slices.ContainsFunc(words.Units.All(), func(entry string) bool { return strings.HasPrefix(entry+":", unit+":") })
}

// ImpliedUnit returns the unit that a column's title suggests, or "".
func ImpliedUnit(title string) string {
	title = fold.Key(title)
	for _, unit := range words.Implied.Groups() {
		if slices.ContainsFunc(unit.Others, func(piece string) bool { return strings.Contains(title, piece) }) {
			return unit.Word
		}
	}
	return ""
}

// Members returns the values that a cell lists, or the cell alone. A mark
// between digits, as in 1,000 and 1/2, parts nothing, nor does one in a sentence.
func Members(cell string) []string {
	const marks = "、,，;；|/／\n"
	if !strings.ContainsAny(cell, marks) || strings.Contains(cell, "。") || strings.Contains(cell, "://") {
		return []string{cell}
	}
	var members []string
	add := func(member string) {
		if member = strings.TrimSpace(member); member != "" && !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	start, before := 0, ' '
	for i, r := range cell {
		_, size := utf8.DecodeRuneInString(cell[i:])
		after, _ := utf8.DecodeRuneInString(cell[i+size:])
		if strings.ContainsRune(marks, r) && !(unicode.IsDigit(before) && unicode.IsDigit(after)) {
			add(cell[start:i])
			start = i + size
		}
		before = r
	}
	add(cell[start:])
	if len(members) == 0 {
		return []string{cell}
	}
	return members
}
