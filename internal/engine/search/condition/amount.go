package condition

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// amount is a number in a query, with what follows it.
type amount struct {
	value float64
	// scale is the 万 or 千 that it ends in, or 1.
	scale float64
	// units are what its unit may mean: キロ is km or kg. A bare number has none.
	units    []string
	from, to int
}

// figureAt returns the value of a digit or a kanji numeral, or -1.
func (r *Reader) figureAt(i int) float64 {
	switch c := r.text[i]; c.Kind {
	case spell.Digit:
		return float64(c.R - '0')
	case spell.Kanji:
		figures := [...]rune{'〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'}
		return float64(slices.Index(figures[:], c.R))
	}
	return -1
}

func scaleOf(r rune) float64 {
	switch r {
	case '十':
		return 10
	case '百':
		return 100
	case '千':
		return 1000
	case '万':
		return 1e4
	case '億':
		return 1e8
	}
	return 0
}

// readAmount reads a number and its unit at a position: 7万5千円, 八万, ¥980, 平成30年, 1時間半.
func (r *Reader) readAmount(from int) (a amount, ok bool) {
	if from >= len(r.text) || r.figureAt(from) < 0 && scaleOf(r.text[from].R) == 0 {
		return a, false
	}
	a = r.readNumber(from)
	if start := r.wordBefore(from, "令和", "平成", "昭和"); start >= 0 {
		a.value += filter.EraOffset(r.text[start:from].Written())
		a.from, a.units = start, []string{"年"}
	}
	if sign := strings.TrimSpace(r.gapBefore(from)); strings.ContainsAny(sign, "¥￥\\") {
		a.units = []string{"円"}
	} else if strings.ContainsAny(sign, "$＄") {
		a.units = []string{"$"}
	}
	r.readUnit(&a)
	inKanji := r.text[from].Kind == spell.Kanji
	return a, a.to > from && (!inKanji || a.units != nil || a.scale > 1 && a.to > from+1)
}

// gapBefore returns the signs and spaces that were typed before a position.
func (r *Reader) gapBefore(i int) string {
	start, end := 0, len(r.query)
	if i > 0 {
		start = int(r.text[i-1].To)
	}
	if i < len(r.text) {
		end = int(r.text[i].From)
	}
	return r.query[min(start, end):end]
}

func (r *Reader) readNumber(from int) amount {
	a := amount{scale: 1, from: from}
	var myriads, thousands, figures float64
	divisor, count, lastScale := 1.0, 0, 0.0
	for a.to = from; a.to < len(r.text) && (a.to == from || r.text[a.to].Gap <= spell.Point); a.to++ {
		if figure := r.figureAt(a.to); figure >= 0 {
			if divisor > 1 || a.to > from && r.text[a.to].Gap == spell.Point {
				divisor *= 10
			}
			figures, count, a.scale = 10*figures+figure, count+1, 1
			continue
		}
		scale := scaleOf(r.text[a.to].R)
		switch {
		case scale >= 1e4:
			myriads, thousands = myriads+thousands*scale+figures*scale/divisor, 0
		case scale > 0 && count == 0:
			thousands += scale
		case scale > 0:
			thousands += figures * scale / divisor
		}
		if scale == 0 {
			break
		}
		figures, divisor, count, a.scale, lastScale = 0, 1, 0, scale, scale
	}
	if count == 1 && lastScale >= 1000 { // as spoken: 7万5 is 75,000
		figures *= lastScale / 10
	}
	a.value = myriads + thousands + figures/divisor
	return a
}

// readUnit takes the longest unit that follows a number.
func (r *Reader) readUnit(a *amount) {
	start := a.to
	if start == len(r.text) || r.text[start].Gap > spell.Space {
		return
	}
	for _, unit := range r.units {
		end := r.text.Match(start, unit.Word)
		for _, spelling := range unit.Others {
			end = max(end, r.text.Match(start, spelling))
		}
		switch {
		case end > a.to:
			a.to, a.units = end, []string{unit.Word}
		case end == a.to && end > start:
			a.units = append(a.units, unit.Word)
		}
	}
	if !slices.Contains(a.units, "時間") {
		return
	}
	if end := r.wordAt(a.to, "半"); end > 0 {
		a.value, a.to = a.value+0.5, end
	} else if minutes, ok := r.readAmount(a.to); ok && slices.Contains(minutes.units, "分") {
		a.value, a.units, a.to = 60*a.value+minutes.value, minutes.units, minutes.to
	}
}

func (a *amount) isYear() bool {
	const first, last = 1850, 2100
	return first <= a.value && a.value <= last && (a.units == nil || slices.Contains(a.units, "年"))
}

// in returns an amount in a column's unit. An age and a year are opposites, so
// for one in terms of the other, the greater becomes the less: reversed is set.
// named says that the query names the column, which then need have no known unit.
func (r *Reader) in(a *amount, c column, named bool) (value float64, reversed, ok bool) {
	isAge := slices.Contains(a.units, "年") && !a.isYear()
	switch {
	case c.Kind == filter.Text:
		return 0, false, false
	case c.Kind != filter.Numbers && a.isYear():
		return a.value, false, true
	case c.Kind == filter.Years && isAge, c.unit == "年" && a.isYear():
		return r.year - a.value, true, r.year > 0
	case c.Kind != filter.Numbers:
		return 0, false, false
	case c.unit == "":
		return a.value, false, named
	}
	units := a.units
	if units == nil { // 100万 is in 円 even where the column is in 万円, but 100 is in the column's unit
		units = []string{c.unit}
		if a.value >= 1e4 {
			units = []string{strings.TrimLeft(c.unit, "億百万千")}
		}
	}
	for _, unit := range units {
		if q, ok := (quantity.Quantity{Min: a.value, Max: a.value, Unit: unit}).In(c.unit); ok {
			return q.Min, false, true
		}
	}
	return 0, false, false
}
