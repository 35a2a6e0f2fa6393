package order

import (
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// maxListed bounds the choices that an error lists.
const maxListed = 60

// variants is how an item's rows differ. Rows and columns go by their positions.
type variants struct {
	*Item
	all          []int // every row
	keys         []int // the columns that it takes to tell the rows apart
	piecesColumn int   // -1 if there is none

	// For each row: its label, its label without the pieces, and its pieces or 0.
	// Labels differ from each other, except among the tiers of one variant.
	labels, groups []string
	pieces         []int64
	byLabel        map[string][]int // by fold.Key
	words          [][]word         // filled on first need
}

func (it *Item) analysed() *variants {
	if it.variants != nil {
		return it.variants
	}
	v := &variants{Item: it, byLabel: map[string][]int{}, words: make([][]word, len(it.Rows))}
	v.piecesColumn = slices.IndexFunc(it.Columns, func(c Column) bool { return c.Role == Pieces })
	for row := range it.Rows {
		v.all, v.pieces = append(v.all, row), append(v.pieces, v.readPieces(row))
	}
	v.findKeys()
	v.makeLabels()
	it.variants = v
	return v
}

// findKeys starts from all columns, and drops each one that the others make
// unneeded: amounts of money first, then from the right.
func (v *variants) findKeys() {
	if len(v.Rows) == 1 {
		if v.piecesColumn >= 0 {
			v.keys = []int{v.piecesColumn}
		}
		return
	}
	for column := range v.Columns {
		if v.Columns[column].Role != Ignored {
			v.keys = append(v.keys, column)
		}
	}
	kinds := v.countKinds(v.keys)
	for _, money := range []bool{true, false} {
		for i := len(v.keys) - 1; i >= 0; i-- {
			column := v.Columns[v.keys[i]]
			if v.isKept(v.keys[i]) || strings.HasSuffix(column.Unit, "円") != money {
				continue
			}
			if fewer := slices.Delete(slices.Clone(v.keys), i, i+1); v.countKinds(fewer) == kinds {
				v.keys = fewer
			}
		}
	}
}

// isKept reports whether a column is a key even if the others tell the rows apart.
// An amount between two rows must not be priced by a row of another colour, just
// because the two colours are listed in different amounts.
func (v *variants) isKept(column int) bool {
	if v.piecesColumn < 0 || column == v.piecesColumn {
		return column == v.piecesColumn
	}
	isRemarkOrFigure := slices.ContainsFunc(v.Rows, func(row Row) bool {
		_, isFigure := quantity.Parse(row.Cells[column])
		return isFigure || row.Cells[column] == ""
	})
	return !isRemarkOrFigure && v.countKinds([]int{column}) > 1
}

// countKinds returns how many rows differ in some of the columns.
func (v *variants) countKinds(columns []int) int {
	kinds := make(map[string]bool, len(v.Rows))
	var key []byte
	for _, row := range v.Rows {
		key = key[:0]
		for _, column := range columns {
			key = append(append(key, row.Cells[column]...), 0)
		}
		kinds[string(key)] = true
	}
	return len(kinds)
}

func (v *variants) makeLabels() {
	shared := v.sharedValues()
	for row := range v.Rows {
		var whole, group []string
		for _, column := range v.keys {
			text := v.spell(row, column)
			if text == "" {
				continue
			}
			if shared[v.Rows[row].Cells[column]] {
				text = v.Columns[column].Title + ":" + text
			}
			if whole = append(whole, text); column != v.piecesColumn {
				group = append(group, text)
			}
		}
		label := strings.Join(whole, " ")
		v.groups = append(v.groups, strings.Join(group, " "))
		if v.Between == Tiers {
			label = v.groups[row]
		}
		// A row that has no words of its own goes by its number.
		for v.isTaken(label, row) {
			label = strings.TrimSpace(label + " #" + strconv.Itoa(row+1))
			v.groups[row] = label
		}
		v.labels = append(v.labels, label)
		v.byLabel[fold.Key(label)] = append(v.byLabel[fold.Key(label)], row)
	}
}

// isTaken reports whether a label would not set a row apart from the others.
func (v *variants) isTaken(label string, row int) bool {
	others := v.byLabel[fold.Key(label)]
	if v.Between != Tiers {
		return len(others) > 0 || label == "" && len(v.Rows) > 1
	}
	if label == "" && len(v.keys) > 1 {
		return true
	}
	return slices.ContainsFunc(others, func(other int) bool { return v.pieces[other] == v.pieces[row] })
}

// sharedValues returns those, such as "yes", that stand in several key columns.
func (v *variants) sharedValues() map[string]bool {
	if len(v.keys) < 2 {
		return nil
	}
	columnOf, shared := map[string]int{}, map[string]bool{}
	for _, row := range v.Rows {
		for _, column := range v.keys {
			text := row.Cells[column]
			if other, seen := columnOf[text]; seen && other != column {
				shared[text] = true
			}
			columnOf[text] = column
		}
	}
	return shared
}

// spell returns a cell on one line, with its unit if it is a bare number.
func (v *variants) spell(row, column int) string {
	text := strings.Join(strings.Fields(v.Rows[row].Cells[column]), " ")
	if text != "" && strings.Trim(text, "0123456789.,") == "" {
		return text + v.Columns[column].unit()
	}
	return text
}

// unit also reads 部 from a title such as 部数.
func (c Column) unit() string {
	for _, counter := range counters {
		if c.Unit == "" && strings.Contains(c.Title, string(counter)+"数") {
			return string(counter)
		}
	}
	return c.Unit
}

// choose completes a line with the one row that text names.
func (v *variants) choose(line *Line, text string) error {
	rows := v.offered(line.Quantity)
	fitting := slices.DeleteFunc(slices.Clone(v.byLabel[fold.Key(text)]), func(row int) bool { return !slices.Contains(rows, row) })
	if len(fitting) != 1 {
		fitting = v.fitting(rows, text)
	}
	switch {
	case len(fitting) == 1:
		row := fitting[0]
		if v.Between == Tiers && v.pieces[row] > line.Quantity {
			return v.tooFew([]int{row})
		}
		line.Row, line.Variant, line.pieces = &v.Rows[row], v.labels[row], v.piecesIn(row)
		return nil
	case len(fitting) > 1:
		return v.undecided(fitting)
	case v.Between == Next || v.Between == Prorate:
		return v.chooseBetween(line, text)
	}
	return v.unknown(rows)
}

func (v *variants) undecided(rows []int) error {
	return bilingual.Error("%s comes in several variants. Choose one of these: %s",
		"%s には種類があります。次のどれかを指定してください: %s", v.Name, v.list(rows))
}

func (v *variants) unknown(rows []int) error {
	if len(rows) == 1 && v.labels[rows[0]] == "" {
		return bilingual.Error("%s has no variants. Leave the variant out.", "%s には種類がありません。種類（variant）は指定しないでください。", v.Name)
	}
	return bilingual.Error("%s is not listed in this variant or amount. These are: %s",
		"%s に、その種類や数量の掲載はありません。掲載しているのは次のとおりです: %s", v.Name, v.list(rows))
}

func (v *variants) labelsOf(rows []int) (labels []string) {
	seen := map[string]bool{}
	for _, row := range rows {
		if key := fold.Key(v.labels[row]); !seen[key] {
			labels, seen[key] = append(labels, v.labels[row]), true
		}
	}
	return labels
}

// list quotes each label, so that a cell's text cannot pass for part of a message.
func (v *variants) list(rows []int) string {
	labels := v.labelsOf(rows)
	var quoted []string
	for _, label := range labels[:min(len(labels), maxListed)] {
		quoted = append(quoted, strconv.Quote(label))
	}
	if len(labels) > maxListed {
		quoted = append(quoted, "… (+"+strconv.Itoa(len(labels)-maxListed)+")")
	}
	return strings.Join(quoted, ", ")
}
