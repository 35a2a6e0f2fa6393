package condition

import (
	"math"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// bound is one end of a range.
type bound struct {
	amount
	set, exclusive bool
}

// comparison is a range of amounts in a query.
type comparison struct {
	low, high bound
	from, to  int
	// firm is set if words such as 以下 make it a condition beyond doubt.
	firm bool
}

// readComparison reads an amount with the words that bound it, and returns their end.
func (r *Reader) readComparison(i int) int {
	a, ok := r.readAmount(i)
	if !ok {
		return 0
	}
	inCode := i > 0 && r.text[i-1].Kind == spell.Letter && r.text[i].Gap < spell.Space && a.units == nil
	if inCode || r.text[i].Kind == spell.Digit && r.text.Continues(i) {
		return a.to
	}
	c := r.readBounds(a)
	target, start, found := r.columnFor(&c)
	turnedRound := r.exceptionEnd(c.to) > 0
	switch {
	case c.firm && (!found || turnedRound):
		r.stated.Unread = append(r.stated.Unread, r.quote(c.from, max(c.to, r.exceptionEnd(c.to))))
		return max(c.to, r.exceptionEnd(c.to))
	case c.firm:
		r.add(target, start, c.to)
	case !found || target.Private || a.units == nil:
	case turnedRound:
		target.IsNot, target.Min, target.Max = []string{r.quote(a.from, a.to)}, nil, nil
		target.Tests[0] = target.Tests[0].Not()
		r.add(target, start, r.exceptionEnd(c.to))
		return r.exceptionEnd(c.to)
	case !target.Tests[0].Empty():
		target.Span = hit.SpanOf(start, c.to)
		r.stated.Possible = append(r.stated.Possible, target)
	}
	return c.to
}

// readBounds reads the words around an amount. Without any, the range is the amount alone.
func (r *Reader) readBounds(a amount) comparison {
	c := comparison{from: a.from, to: a.to, firm: true}
	if r.readRange(a, &c) || r.readBoundAfter(a, &c) || r.readBoundBefore(a, &c) {
		return c
	}
	c.low, c.high = bound{amount: a, set: true}, bound{amount: a, set: true}
	isMoney := slices.Contains(a.units, "円") || a.units == nil && a.scale >= 1e4
	decade := a.isYear() && a.units != nil && r.wordAt(a.to, "代") > 0
	if decade || isMoney && r.wordAt(a.to, "台") > 0 || a.scale >= 1e4 && slices.Equal(a.units, []string{"台"}) {
		return r.bracket(c, decade)
	}
	c.firm = false
	if end := r.wordAt(a.to, "くらい", "ぐらい", "前後", "程度", "ほど"); end > 0 && isMoney {
		const margin = 0.2
		c.low.value, c.high.value, c.to = math.Round(a.value*(1-margin)), math.Round(a.value*(1+margin)), end
	}
	return c
}

// bracket widens 7万円台 to all amounts that begin with its figures.
func (r *Reader) bracket(c comparison, decade bool) comparison {
	step := 10.0
	for !decade && c.low.value > 0 && math.Mod(c.low.value, 10*step) == 0 {
		step *= 10
	}
	if slices.Contains(c.low.units, "台") {
		c.low.units, c.high.units = nil, nil
	} else {
		c.to++
	}
	c.high.value, c.high.exclusive = c.high.value+step, true
	return c
}

func (r *Reader) hasTilde(i int) bool { return strings.ContainsAny(r.gapBefore(i), "~～〜") }

// readRange reads 7〜8万円, 7万円から8万円まで, 7万円以上8万円未満 and between 5 and 9.
func (r *Reader) readRange(a amount, c *comparison) bool {
	next := r.wordAt(a.to, "以上", "から", "to", "ー")
	if start := r.wordBefore(a.from, "between", "from"); start >= 0 {
		next = max(next, r.wordAt(a.to, "and"))
		c.from = start
	}
	dash := strings.ContainsAny(r.gapBefore(a.to), "-−–－")
	if next == 0 && (r.hasTilde(a.to) || dash) {
		next = a.to
	}
	b, ok := r.readAmount(next)
	sameMeasure := a.units == nil || b.units == nil || a.units[0] == b.units[0]
	isCode := dash && b.units == nil && b.scale == 1 // 250-2
	if next == 0 || !ok || !sameMeasure || isCode {
		c.from = a.from
		return false
	}
	if a.units == nil && a.scale == 1 && a.value*b.scale <= b.value { // the 7 of 7〜8万円
		a.value, a.scale = a.value*b.scale, b.scale
	}
	if a.units == nil {
		a.units = b.units
	}
	if b.units == nil {
		b.units = a.units
	}
	c.low, c.high, c.to = bound{amount: a, set: true}, bound{amount: b, set: true}, b.to
	if a.value > b.value {
		c.low, c.high = c.high, c.low
	}
	c.high.exclusive = r.wordAt(b.to, "未満") > 0
	c.to = max(c.to, r.wordAt(b.to, "以下", "以内", "まで", "未満", "の間", "くらい", "ぐらい", "程度"))
	return true
}

// boundWords are the words for one kind of bound, after an amount and before it.
type boundWords struct {
	after, before    []string
	upper, exclusive bool
}

func allBoundWords() []boundWords {
	list := func(words string) []string { return strings.Split(words, "|") }
	return []boundWords{
		{list("以下|以内|以前|まで|迄|くらいまで|ぐらいまで|を超えない|or less|or under|or older"), list("予算は|予算|上限|最大|up to|at most|within|no more than"), true, false},
		{list("未満|より安い|より安く|より下|より前|より古い|より少ない|を切る"), list("under|below|less than|cheaper than|before"), true, true},
		{list("以上|以降|以後|or more|or newer|or later|and up"), list("最低|at least|since"), false, false},
		{list("超え|超|を超える|より高い|より上|より後|より新しい|より多い"), list("over|above|more than|after"), false, true},
	}
}

func (c *comparison) setBound(a amount, upper, exclusive bool) {
	if upper {
		c.high = bound{a, true, exclusive}
	} else {
		c.low = bound{a, true, exclusive}
	}
}

func (r *Reader) readBoundAfter(a amount, c *comparison) bool {
	for _, kind := range r.bounds {
		if end := r.wordAt(a.to, kind.after...); end > 0 {
			c.setBound(a, kind.upper, kind.exclusive)
			c.to = end
			return true
		}
	}
	if end := r.wordAt(a.to, "から"); end > 0 && slices.Contains(a.units, "円") { // after a year, it tells a story
		c.setBound(a, false, false)
		c.to = end
		return true
	}
	if r.hasTilde(a.to) && a.units != nil {
		c.setBound(a, false, false)
		return true
	}
	return false
}

func (r *Reader) readBoundBefore(a amount, c *comparison) bool {
	for _, kind := range r.bounds {
		if start := r.wordBefore(a.from, kind.before...); start >= 0 {
			c.setBound(a, kind.upper, kind.exclusive)
			c.from = start
			return true
		}
	}
	if r.hasTilde(a.from) && a.units != nil {
		c.setBound(a, true, false)
		return true
	}
	return false
}

// columnFor returns a comparison as a condition on the column that it means, and
// where the words that name the column start. That is the column named just before
// it, or else the first that measures in its unit.
func (r *Reader) columnFor(c *comparison) (_ Condition, start int, ok bool) {
	a := c.low.amount
	if !c.low.set {
		a = c.high.amount
	}
	if !c.firm && a.units == nil {
		return Condition{}, 0, false
	}
	named, start := r.titleBefore(c.from)
	for _, candidate := range named {
		if condition, ok := r.compare(c, candidate, true); ok {
			return condition, start, true
		}
	}
	start = c.from
	priced := r.wordBefore(r.beforeParticle(c.from), r.prices...)
	if priced >= 0 {
		start = priced
	}
	const leastPrice = 100
	looksLikeYear := a.isYear() && a.scale == 1 && priced < 0
	isMoney := slices.Contains(a.units, "円") || a.units == nil && (priced >= 0 || a.value >= leastPrice)
	numeric := slices.DeleteFunc(slices.Clone(r.columns), func(c column) bool { return c.Kind == filter.Text })
	fits := [...]func(column) bool{
		func(c column) bool { return a.units != nil || looksLikeYear && c.Kind == filter.Years },
		func(c column) bool { return isMoney && strings.HasSuffix(c.unit, "円") },
		func(c column) bool { return len(numeric) == 1 && (a.units == nil || isMoney) },
	}
	for round, fit := range fits {
		for _, candidate := range numeric {
			if !fit(candidate) {
				continue
			}
			if condition, ok := r.compare(c, candidate, round > 0); ok {
				return condition, start, true
			}
		}
	}
	return Condition{}, 0, false
}

// compare returns a comparison as a condition on one column, if their units agree.
func (r *Reader) compare(c *comparison, target column, named bool) (Condition, bool) {
	var f Filter
	for i, b := range [...]bound{c.low, c.high} {
		if !b.set {
			continue
		}
		value, reversed, ok := r.in(&b.amount, target, named)
		if !ok {
			return Condition{}, false
		}
		if upper := i == 1; upper != reversed {
			f.Max = new(-least(-value, b.exclusive, target.Whole))
		} else {
			f.Min = new(least(value, b.exclusive, target.Whole))
		}
	}
	if target.private >= 0 {
		return Condition{Filter: f, Private: true, number: target.private}, true
	}
	return r.compile(target.Column, f), true
}

// least returns a lower bound as an inclusive one, which a caller can read and send again.
func least(value float64, exclusive, whole bool) float64 {
	const thousandths = 1000
	switch {
	case !exclusive:
		return value
	case whole:
		return math.Floor(value) + 1
	}
	return (math.Round(value*thousandths) + 1) / thousandths
}
