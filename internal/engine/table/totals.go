package table

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// sums tells the totals of a sheet from its items. A row is a total only if it has
// a word that says so and is the sum of other rows: 車検費用合計 may be a thing to buy.
//
// Rows are added up only once such a word is met, and then each row once.
type sums struct {
	layout *layout
	// running adds up the block's lines before next.
	running subtotal
	next    int
	// starts holds the lines at which the latest runs of rows began, and marks the
	// running sum at those that next has passed.
	starts []int
	marks  []subtotal
	// whole adds up the block's lines that have no word for "total", for a total that stands first.
	whole *subtotal
	// earlier adds up the totals of the blocks before, for a grand total.
	earlier subtotal
}

// maxRuns is how many runs of rows, the latest ones, a subtotal may cover.
const maxRuns = 32

// subtotal adds up some rows, by column. It does so twice, since a sum may or may
// not count the rows that are hidden or struck out.
type subtotal struct {
	rows       int
	all, shown []float64
}

func (t *subtotal) add(s *sheet, line int) {
	if !slices.ContainsFunc(s.rows[line], isAmount) {
		return
	}
	t.rows++
	for column, cell := range s.rows[line] {
		value, ok := amountOf(cell)
		if !ok {
			continue
		}
		missing := make([]float64, max(0, column+1-len(t.all)))
		t.all, t.shown = append(t.all, missing...), append(t.shown, missing...)
		if t.all[column] += value; !s.hidden(line) && !s.struck(line, column) {
			t.shown[column] += value
		}
	}
}

func (t subtotal) clone() subtotal {
	return subtotal{t.rows, slices.Clone(t.all), slices.Clone(t.shown)}
}

// amountOf returns a cell's number, or the lower end of its range.
func amountOf(cell string) (float64, bool) {
	q, ok := quantity.Parse(cell)
	return q.Min, ok && !math.IsInf(q.Min, 0)
}

func valueAt(values []float64, column int) float64 {
	if column < len(values) {
		return values[column]
	}
	return 0
}

func (u *sums) startBlock(l *layout) {
	*u = sums{layout: l, next: l.header.bottom + 1, earlier: u.earlier}
}

// startRun notes that a subtotal may count from a line on.
func (u *sums) startRun(line int) {
	u.starts = append(u.starts[max(0, len(u.starts)-maxRuns):], line)
}

// advance adds up the lines before one.
func (u *sums) advance(line int) {
	for ; u.next <= line; u.next++ {
		if slices.Contains(u.starts, u.next) {
			u.marks = append(u.marks[max(0, len(u.marks)-maxRuns):], u.running.clone())
		}
		if u.next == line {
			return
		}
		u.running.add(u.layout.sheet, u.next)
	}
}

// isTotal reports whether a line is a total. Lines must be asked about in order.
func (u *sums) isTotal(line int) bool {
	s := u.layout.sheet
	word, ok := totalWord(s.rows[line])
	if !ok {
		return false
	}
	// The largest number is the one least likely to match by chance.
	column, value := -1, 0.0
	for i, cell := range s.rows[line] {
		if n, ok := amountOf(cell); ok && isAmount(cell) && math.Abs(n) > math.Abs(value) {
			column, value = i, n
		}
	}
	u.advance(line)
	if column < 0 && !word.plain || column >= 0 && !u.matches(word, column, value) {
		return false
	}
	u.next = line + 1
	if !word.mean {
		u.earlier.add(s, line)
	}
	return true
}

func (u *sums) matches(word total, column int, value float64) bool {
	if u.whole == nil {
		u.whole = &subtotal{}
		for line, s := u.layout.header.bottom+1, u.layout.sheet; line < u.layout.end; line++ {
			if other, _ := totalWord(s.rows[line]); !other.plain {
				u.whole.add(s, line)
			}
		}
	}
	equals := func(to, from subtotal) bool {
		rows := to.rows - from.rows
		if rows < 1 || rows < 2 && !word.plain {
			return false
		}
		return word.describes(value, valueAt(to.all, column)-valueAt(from.all, column), rows) ||
			word.describes(value, valueAt(to.shown, column)-valueAt(from.shown, column), rows)
	}
	if equals(u.running, subtotal{}) || word.plain && (equals(*u.whole, subtotal{}) || equals(u.earlier, subtotal{})) {
		return true
	}
	return slices.ContainsFunc(u.marks, func(mark subtotal) bool { return equals(u.running, mark) })
}

// total is what a row's first cell says about it.
type total struct {
	// plain is set for a word that names nothing else, such as 合計 or 小計.
	plain, mean, taxed bool
}

// describes reports whether a value is the total of some rows, but for rounding.
func (t total) describes(value, sum float64, rows int) bool {
	if t.mean {
		return math.Abs(value-sum/float64(rows)) <= 1
	}
	slack := min(float64(rows)/2, math.Abs(sum)/1000) + 1e-6
	near := func(factor float64) bool { return math.Abs(value-sum*factor) <= slack }
	return near(1) || t.taxed && (near(1.1) || near(1.08))
}

// totalWord reads a row that is a word for "total" followed by figures and counts only.
func totalWord(cells []string) (total, bool) {
	first := firstFilled(cells)
	if first < 0 || len(cells[first]) > maxTitle || !containsAny(cells[first], "計 総 均 otal OTAL um UM verage") {
		return total{}, false
	}
	if slices.ContainsFunc(cells[first+1:], func(cell string) bool { return !isCount(cell) && !isFigure(cell) && !isStandIn(cell) }) {
		return total{}, false
	}
	label := strings.Trim(fold.Key(cells[first]), ":【】<>(■")
	word, _, _ := strings.Cut(label, "(")
	word = strings.TrimSuffix(word, ")")
	t := total{mean: word == "平均" || word == "average", taxed: containsAny(label, "税込 incl")}
	t.plain = t.mean || strings.HasSuffix(word, "小計") ||
		slices.Contains(strings.Fields("合計 合計金額 税込合計 税抜合計 総合計 総計 総額 計 total totals subtotal grandtotal sum"), word)
	return t, t.plain || Says(cells[first], "合計 計$ 総額 total subtotal")
}

// isCount reports whether a cell is a figure and then a word, as 3点 is and 5W-30 is not.
func isCount(cell string) bool {
	word := strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsDigit(r) || strings.ContainsRune(",.，．", r) })
	return word != cell && !strings.ContainsFunc(word, unicode.IsDigit)
}
