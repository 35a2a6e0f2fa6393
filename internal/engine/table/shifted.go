package table

import (
	"slices"
	"strings"
	"unicode"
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
	if column := slices.Index(cells, "000"); column > 0 && hasSplitNumber(cells[column-1:column+1]) && !s.holdsCodes(line, column) {
		return ErrorAt(s.cellPlace(line, column-1), `%s,000 is split over two cells; put it in quotes, or leave out the comma`,
			`%s,000 が 2 つのセルに分かれています。引用符（"）で囲むか、カンマを省いてください`, cells[column-1])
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
	if len(b.table.Rows) == 0 {
		return -1
	}
	s, above := b.layout.sheet, b.table.Rows[len(b.table.Rows)-1].line
	for column, cell := range cells {
		if word := s.at(above, column); isFigure(cell) && !isStandIn(word) && !strings.ContainsFunc(word, unicode.IsDigit) && isFigure(s.at(above, column+1)) {
			return column
		}
	}
	return -1
}

// holdsCodes reports whether a row next to a line has three digits in a column, as
// in a list of branch numbers.
func (s *sheet) holdsCodes(line, column int) bool {
	return slices.ContainsFunc([]string{s.at(line-1, column), s.at(line+1, column)}, func(cell string) bool { return len(cell) == 3 && isDigits(cell) })
}

func hasSplitNumber(cells []string) bool {
	for i := 1; i < len(cells); i++ {
		if isNumber(cells[i-1] + "," + cells[i]) {
			return true
		}
	}
	return false
}

func usualWidth(rows [][]string) int {
	count, usual := map[int]int{}, 0
	for _, cells := range rows[:min(len(rows), 1000)] {
		if len(cells) > 0 {
			if count[len(cells)]++; count[len(cells)] > count[usual] {
				usual = len(cells)
			}
		}
	}
	return usual
}
