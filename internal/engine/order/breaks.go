package order

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// Between is the owner's rule for a number of pieces that no row is for.
type Between string

// The rules. The zero value is Refuse.
const (
	Refuse  Between = "refuse"  // only the listed amounts are sold
	Next    Between = "next"    // it costs what the next larger row does
	Prorate Between = "prorate" // each piece costs what it does in the next smaller row
	// Tiers says that a row's price is for each piece, from the row's number on.
	// So the quantity chooses the row, and the variant does not.
	Tiers Between = "tiers"
)

// readPieces returns how many pieces a row is for, or 0. Of 10～49 it takes the first.
func (v *variants) readPieces(row int) int64 {
	if v.piecesColumn < 0 {
		return 0
	}
	q, ok := quantity.Parse(v.Rows[row].Cells[v.piecesColumn])
	switch {
	case !ok, v.Between != Tiers && q.Min != q.Max:
		return 0
	case math.IsInf(q.Min, -1):
		return 1
	}
	return wholePieces(q.Min)
}

func wholePieces(number float64) int64 {
	if number < 1 || number > maxPieces || number != math.Trunc(number) {
		return 0
	}
	return int64(number)
}

// piecesIn returns how many pieces one of a row is, or 0 if that is not known.
func (v *variants) piecesIn(row int) int64 {
	switch {
	case v.Between == Tiers:
		return 1
	case v.piecesColumn >= 0:
		return v.pieces[row]
	}
	for column, cell := range v.Rows[row].Cells {
		if v.Columns[column].Role == Ignored {
			continue
		}
		// A number that the owner has not called the pieces may still be them.
		q, isNumber := quantity.Parse(cell)
		if isNumber && (strings.ContainsAny(q.Unit+v.Columns[column].unit(), counters) || slices.Contains(v.keys, column)) {
			return 0
		}
	}
	return 1
}

// offered returns the rows to choose from: all of them or, of each variant, the
// tier that a quantity falls in, and else its first.
func (v *variants) offered(count int64) (rows []int) {
	if v.Between != Tiers {
		return v.all
	}
	for _, label := range v.labelsOf(v.all) {
		tiers := v.byLabel[fold.Key(label)]
		row := v.nearest(tiers, count, false)
		if row < 0 { // a tier without a number starts at 1
			row = slices.MinFunc(tiers, func(a, b int) int { return cmp.Compare(v.pieces[a], v.pieces[b]) })
		}
		rows = append(rows, row)
	}
	return rows
}

// nearest returns the row with the most pieces up to count or, if above is set, the
// fewest from count on. It returns -1 if there is none.
func (v *variants) nearest(rows []int, count int64, above bool) int {
	best := -1
	for _, row := range rows {
		pieces := v.pieces[row]
		switch {
		case pieces == 0, above && pieces < count, !above && pieces > count:
		case best < 0, (pieces < v.pieces[best]) == above:
			best = row
		}
	}
	return best
}

func (v *variants) tooFew(rows []int) error {
	least := v.nearest(rows, 1, true)
	return bilingual.Error("The smallest order of %s is %d.", "%s のご注文は %d 以上からです。", v.Name, v.pieces[least])
}

// chooseBetween completes a line whose text names a number of pieces that no row is for.
func (v *variants) chooseBetween(line *Line, text string) error {
	var rows []int
	text = strings.ToLower(fold.Plain(text))
	for _, row := range v.all {
		if said, ok := v.read(row, text, true); ok && v.pieces[row] > 0 && wholePieces(said.pieces) > 0 {
			rows, line.pieces = append(rows, row), wholePieces(said.pieces)
		}
	}
	if len(rows) == 0 {
		return v.unknown(v.all)
	}
	if slices.ContainsFunc(rows, func(row int) bool { return v.groups[row] != v.groups[rows[0]] }) {
		return v.undecided(rows)
	}
	row := v.nearest(rows, line.pieces, v.Between == Next)
	switch {
	case v.Between == Prorate && row < 0:
		return v.tooFew(rows)
	case v.Between == Prorate:
		line.pricedFor = v.pieces[row]
	case row < 0:
		row, line.unpriced = v.nearest(rows, line.pieces, false), true
	}
	unit := strings.TrimLeft(fold.Plain(v.spell(row, v.piecesColumn)), "0123456789,.万千")
	line.Row, line.Variant = &v.Rows[row], strings.TrimSpace(v.groups[row]+" "+strconv.FormatInt(line.pieces, 10)+unit)
	return nil
}
