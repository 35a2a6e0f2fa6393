package table

import (
	"fmt"

	"github.com/xuri/excelize/v2"
)

// sheet is a grid of cleaned cells. Lines and columns count from zero.
type sheet struct {
	name   string
	place  string // the file and sheet, as messages name them
	rows   [][]string
	merges []area
	// links holds the addresses behind cells.
	links map[point]string
	// unsaved holds formula cells for which the file has no value.
	unsaved map[point]bool
	// zeros holds the cells that show something else in place of their zero.
	zeros []maskedZero
	// hidden holds the lines that the workbook hides.
	hidden map[int]bool
	// filtered is set when a filter may be what hides them.
	filtered bool
	// decimalCommas is set for a file of semicolons with a figure such as 12,5.
	decimalCommas bool
	// delimited is set for a text file, where a row's length carries meaning.
	delimited bool
	// unterminated is set when a text file does not end in a line break.
	unterminated bool
}

type point struct{ line, column int }

// area is a merged range, both corners included.
type area struct{ first, last point }

func (s *sheet) at(line, column int) string {
	if line < 0 || line >= len(s.rows) || column < 0 || column >= len(s.rows[line]) {
		return ""
	}
	return s.rows[line][column]
}

func (s *sheet) blank(line int) bool {
	return line < 0 || line >= len(s.rows) || filled(s.rows[line]) == 0
}

// withdrawn reports whether the owner hid a line to take it off the list.
func (s *sheet) withdrawn(line int) bool { return s.hidden[line] && !s.filtered }

// width returns the length of the longest row from one line up to another.
func (s *sheet) width(from, to int) int {
	n := 0
	for _, cells := range s.rows[max(from, 0):min(to, len(s.rows))] {
		n = max(n, len(cells))
	}
	return n
}

func (s *sheet) cellPlace(line, column int) string {
	return s.place + " " + cellName(line, column)
}

func cellName(line, column int) string {
	letters, err := excelize.ColumnNumberToName(column + 1)
	if err != nil { // a text file may be wider than a workbook
		return fmt.Sprintf("R%dC%d", line+1, column+1)
	}
	return fmt.Sprintf("%s%d", letters, line+1)
}

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}
