package table

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// checkWidth refuses a row whose cells have shifted, as an unquoted 220,000 or a
// left-out cell makes them, and a last row that was cut short.
func (b *body) checkWidth(line int) error {
	s := b.layout.sheet
	cells, width := s.rows[line], len(b.layout.header.titles)
	if len(cells) > width && (filled(cells[width:]) > 0 || len(cells) > b.usualWidth && hasSplitNumber(cells)) {
		return ErrorAt(s.cellPlace(line, width), `the row has %d cells and the header %d; put a value that holds the separator in quotes ("220,000")`,
			`この行は %d 列、列名の行は %d 列です。区切り文字を含む値は引用符で囲んでください（"220,000"）`, len(cells), width)
	}
	if column := b.splitNumber(line); column >= 0 {
		return ErrorAt(s.cellPlace(line, column),
			`%s,%s is split over two cells; put it in quotes, or leave out the comma. If they are two values, save the list as .xlsx`,
			`%s,%s が 2 つのセルに分かれています。引用符（"）で囲むか、カンマを省いてください。別々の値なら、.xlsx で保存してください`,
			cells[column], cells[column+1])
	}
	if len(cells) < min(width, b.usualWidth) {
		if column := b.missingCell(cells); column >= 0 {
			return ErrorAt(s.cellPlace(line, column), "a cell seems to be left out, so the rest have moved left; keep the separator of an empty cell",
				"セルがひとつ抜けて、右の値がずれているようです。空欄でも区切り文字は省かないでください")
		}
	}
	if s.unterminated && line == len(s.rows)-1 && len(cells) < min(width, b.usualWidth) && len(s.rows[line-1]) > len(cells) {
		return ErrorAt(s.cellPlace(line, len(cells)-1), "the file ends in the middle of a row; upload it again, or complete the row",
			"行の途中でファイルが終わっています。アップロードし直すか、行を最後まで入力してください")
	}
	return nil
}

// missingCell returns the column where a short row has a figure that, going by
// the last row read, belongs one further right, or -1.
func (b *body) missingCell(cells []string) int {
	if b.lastLine < 0 {
		return -1
	}
	s, above := b.layout.sheet, b.lastLine
	for column, cell := range cells {
		word := s.at(above, column)
		underWord := !isStandIn(word) && !strings.ContainsFunc(word, unicode.IsDigit)
		if isFigure(cell) && underWord && isFigure(s.at(above, column+1)) {
			return column
		}
	}
	return -1
}

// splitNumber returns the column of a number that its own comma has split in two,
// in a row that is no longer for it because it left off an empty cell. It is -1 for none.
func (b *body) splitNumber(line int) int {
	s := b.layout.sheet
	cells := s.rows[line]
	for column := 0; s.commas && column+1 < len(cells); column++ {
		if !joinsAsNumber(cells[column], cells[column+1]) {
			continue
		}
		if b.usual == nil {
			b.usual = b.surveyColumns()
		}
		if column+1 < len(b.usual) && b.isShifted(cells, column) {
			return column
		}
	}
	return -1
}

// isShifted weighs two cells that could be one number against the other rows.
func (b *body) isShifted(cells []string, column int) bool {
	h, second := b.layout.header, b.usual[column+1]
	if cells[column+1][0] == '0' {
		isRound := cells[column+1] == "000" && second.codes == 1
		return (isRound || IsPriceTitle(h.ownTitle(column))) && !isIDTitle(h.ownTitle(column+1))
	}
	value, _ := numberOf(cells[column])
	rest, _ := numberOf(cells[column+1])
	least, most := b.usual[column].least, b.usual[column].most
	tooSmall := b.usual[column].numbers > 0 && value < least
	for later := column + 1; later < min(len(cells), len(b.usual)); later++ {
		usual, title := b.usual[later], h.ownTitle(later)
		switch {
		case !isAmount(cells[later]):
		case usual.numbers > 0:
			// The row may have left off its last cell if others do, or if its second part is too
			// large for its column while the joined number is nearer to the other prices.
			mayBeShort := usual.leftOff > 0 || rest > second.most && 1000*value/most < least/value
			if mayBeShort && later == len(cells)-1 && tooSmall && 4*value < least && IsPriceTitle(h.ownTitle(column)) {
				return true
			}
		case isRemarkTitle(title):
			return tooSmall || isQuantityTitle(h.ownTitle(column)) || IsCaseTitle(h.ownTitle(column))
		case usual.words > 0 && (tooSmall || usual.words > usual.split), tooSmall && !isQuantityTitle(title):
			return IsPriceTitle(h.ownTitle(column)) || tooSmall
		}
	}
	return false
}

// usualCells counts what a column holds in the first rows.
type usualCells struct {
	// These count only the rows in which no number may be split.
	numbers, words int
	least, most    float64
	// split counts the other rows, leftOff those that end before the column, and codes the cells such as 007.
	split, leftOff, codes int
}

func (b *body) surveyColumns() []usualCells {
	s := b.layout.sheet
	columns := make([]usualCells, len(b.layout.header.titles))
	for _, cells := range s.rows[b.start():min(b.layout.end, b.start()+sampleRows)] {
		if filled(cells) < 2 {
			continue
		}
		// A row that ends in an empty cell has left none off.
		suspect := len(cells) >= len(columns) && cells[len(cells)-1] != "" && hasSplitNumber(cells)
		for column := range columns {
			usual := &columns[column]
			if column >= len(cells) {
				usual.leftOff++
				continue
			}
			cell := cells[column]
			if len(cell) > 1 && cell[0] == '0' && isDigits(cell) {
				usual.codes++
			}
			switch value, isNumber := numberOf(cell); {
			case suspect:
				usual.split++
			case isNumber:
				if usual.numbers++; usual.numbers == 1 || value < usual.least {
					usual.least = value
				}
				usual.most = max(usual.most, value)
			case !isStandIn(cell):
				usual.words++
			}
		}
	}
	return columns
}

// numberOf returns the number in a cell, in whatever currency.
func numberOf(cell string) (float64, bool) {
	number, ok := quantity.Number(strings.TrimLeft(cell, "$€£"))
	value, _ := strconv.ParseFloat(number, 64)
	return value, ok
}

func hasSplitNumber(cells []string) bool {
	for i := 1; i < len(cells); i++ {
		if joinsAsNumber(cells[i-1], cells[i]) {
			return true
		}
	}
	return false
}

// joinsAsNumber reports whether two cells make one amount with a comma between them, as ¥1 and 980円～ do.
func joinsAsNumber(left, right string) bool {
	if left == "" || !isDigits(left[len(left)-1:]) || len(right) < 3 || !isDigits(right[:3]) {
		return false
	}
	q, ok := quantity.Parse(left + "," + right)
	return ok && (q.Unit == "" || isCurrency(q.Unit))
}

func usualWidth(rows [][]string) int {
	count, usual := map[int]int{}, 0
	for _, cells := range rows[:min(len(rows), sampleRows)] {
		if len(cells) > 0 {
			if count[len(cells)]++; count[len(cells)] > count[usual] {
				usual = len(cells)
			}
		}
	}
	return usual
}
