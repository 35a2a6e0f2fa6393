package catalog

import (
	"math"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// suspectFactor is how far a price must move to be pointed out as a likely slip.
const suspectFactor = 3

// A Diff is what callers would see change if one table replaced another.
type Diff struct {
	Added, Gone []Item
	Prices      []Change // the suspect ones first
	Others      []Change // of other cells, of names, and of whole rows
}

// A Change is one difference within an item.
type Change struct {
	Item     string
	Row      string // the cells that tell the row from the item's others
	Column   string // "" for a whole row, or for the item's name
	Old, New string // one is "" if it came or went
	// Factor is New over Old, for a price that is a number in both and was not 0.
	Factor float64
	// Suspect marks a price that moved by far, or is no longer a number.
	Suspect bool
}

// Compare matches items by id, and an item's rows by their cells, so that the
// order of neither matters. price is the column that the config names so, or "".
func Compare(before, after []Item, price string) Diff {
	var d Diff
	prices := priceColumns(slices.Concat(before, after), price)
	unmatched := make(map[string]Item, len(before))
	for _, item := range before {
		unmatched[item.ID] = item
	}
	for _, item := range after {
		if old, ok := unmatched[item.ID]; ok {
			delete(unmatched, item.ID)
			d.compareItem(old, item, prices)
		} else {
			d.Added = append(d.Added, item)
		}
	}
	for _, item := range before {
		if _, ok := unmatched[item.ID]; ok {
			d.Gone = append(d.Gone, item)
		}
	}
	suspect := slices.DeleteFunc(slices.Clone(d.Prices), func(c Change) bool { return !c.Suspect })
	d.Prices = slices.Concat(suspect, slices.DeleteFunc(d.Prices, func(c Change) bool { return c.Suspect }))
	return d
}

// Risky reports whether a change to a table of so many items is likely to be a slip.
func (d Diff) Risky(items int) bool {
	return len(d.Prices) > 0 && d.Prices[0].Suspect || 2*len(d.Gone) > items
}

// priceColumns returns the positions of the columns of numbers that are price or are
// named like money, or if there are none, of all columns of numbers.
func priceColumns(items []Item, price string) []int {
	var numbers, named []int
	for _, item := range items {
		for _, row := range item.Rows {
			for i, cell := range row {
				if slices.Contains(numbers, i) || !cell.Number && !isAmount(cell.Text) {
					continue
				}
				if numbers = append(numbers, i); namesMoney(cell.Column) || table.SameName(cell.Column, price) {
					named = append(named, i)
				}
			}
		}
	}
	if named != nil {
		return named
	}
	return numbers
}

// isAmount reports whether text that is no plain number still gives a sum, as 6,600円～ does.
func isAmount(text string) bool {
	q, ok := quantity.Parse(text)
	return ok && (q.Unit == "円" || q.Unit == "$" || q.Unit == "" && q.Min != q.Max)
}

func namesMoney(column string) bool {
	column = fold.Key(column)
	return slices.ContainsFunc([]string{
		"価", "値段", "額", "料", "代", "費", "円", "税", "賃", "相場", "¥",
		"price", "cost", "fee", "fare", "charge", "rent", "amount", "offer", "yen", "$",
	}, func(word string) bool { return strings.Contains(column, word) })
}

func (d *Diff) compareItem(before, after Item, prices []int) {
	if before.Name != after.Name {
		d.Others = append(d.Others, Change{Item: before.Name, Old: before.Name, New: after.Name})
	}
	if slices.EqualFunc(before.Rows, after.Rows, slices.Equal) {
		return
	}
	pairs, gone, added := pairRows(before.Rows, after.Rows, prices)
	telling := tellingColumns(after.Rows, prices)
	for _, pair := range pairs {
		for i, cell := range pair.after {
			change := Change{Item: after.Name, Column: cell.Column, Old: plain(pair.before[i]), New: plain(cell)}
			if change.Old == change.New {
				continue
			}
			change.Row = describe(pair.after, func(at int) bool { return at != i && slices.Contains(telling, at) })
			if slices.Contains(prices, i) {
				d.Prices = append(d.Prices, change.weighed())
			} else {
				d.Others = append(d.Others, change)
			}
		}
	}
	every := func(int) bool { return true }
	for _, row := range gone {
		d.Others = append(d.Others, Change{Item: after.Name, Old: describe(row, every)})
	}
	for _, row := range added {
		d.Others = append(d.Others, Change{Item: after.Name, New: describe(row, every)})
	}
}

// plain spells a number the same whether or not its column counts as numbers.
func plain(cell Cell) string {
	if !cell.Number {
		if number, ok := quantity.Number(cell.Text); ok {
			return number
		}
	}
	return cell.Text
}

func (c Change) weighed() Change {
	before, wasNumber := number(c.Old)
	after, isNumber := number(c.New)
	switch {
	case wasNumber && !isNumber:
		c.Suspect = true
	case wasNumber && before != 0:
		c.Factor = after / before
		c.Suspect = c.Factor >= suspectFactor || c.Factor <= 1.0/suspectFactor
	}
	return c
}

// number takes the least amount of a range, so that 6,600～ is weighed like 6,600.
func number(text string) (float64, bool) {
	q, ok := quantity.Parse(text)
	return q.Min, ok && !math.IsInf(q.Min, 0)
}

// tellingColumns are those, besides prices, in which an item's rows differ.
func tellingColumns(rows []Row, prices []int) []int {
	var telling []int
	for _, row := range rows {
		for i, cell := range row {
			if cell != rows[0][i] && !slices.Contains(prices, i) && !slices.Contains(telling, i) {
				telling = append(telling, i)
			}
		}
	}
	return telling
}

func describe(row Row, include func(column int) bool) string {
	var cells []string
	for i, cell := range row {
		if cell.Text != "" && include(i) {
			cells = append(cells, cell.Text)
		}
	}
	return strings.Join(cells, " / ")
}

type rowPair struct{ before, after Row }

// pairRows pairs the rows that are the same, then those that differ only in
// prices, then only in one other column. If each side has as many left, they pair in order.
func pairRows(before, after []Row, prices []int) (pairs []rowPair, gone, added []Row) {
	pairIgnoring := func(ignored ...int) {
		waiting, taken := map[string][]int{}, make([]bool, len(before))
		for i, row := range before {
			key := comparedCells(row, ignored)
			waiting[key] = append(waiting[key], i)
		}
		gone, added = nil, nil
		for _, row := range after {
			if key := comparedCells(row, ignored); len(waiting[key]) > 0 {
				i := waiting[key][0]
				pairs, waiting[key], taken[i] = append(pairs, rowPair{before[i], row}), waiting[key][1:], true
			} else {
				added = append(added, row)
			}
		}
		for i, row := range before {
			if !taken[i] {
				gone = append(gone, row)
			}
		}
		before, after = gone, added
	}
	pairIgnoring()
	pairIgnoring(prices...)
	for column := 0; len(gone) > 0 && len(added) > 0 && column < len(gone[0]); column++ {
		if !slices.Contains(prices, column) {
			pairIgnoring(column)
		}
	}
	if len(gone) != len(added) {
		return pairs, gone, added
	}
	for i := range gone {
		pairs = append(pairs, rowPair{gone[i], added[i]})
	}
	return pairs, nil, nil
}

func comparedCells(row Row, ignored []int) string {
	var key strings.Builder
	for i, cell := range row {
		if !slices.Contains(ignored, i) {
			key.WriteString(plain(cell))
			key.WriteByte(0)
		}
	}
	return key.String()
}
