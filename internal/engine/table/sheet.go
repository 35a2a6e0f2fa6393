package table

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table/xlsx"
)

type (
	point = xlsx.Point
	area  = xlsx.Area
)

func cellAt(line, column int) point { return point{Line: line, Column: column} }

// sheet is a grid of cleaned cells: a whole sheet, or one pane of it. Lines and
// columns count from zero.
type sheet struct {
	name  string
	place string // the file and sheet, as messages name them
	rows  [][]string
	// merges holds, for each line, the merged ranges that cover it, from left to right.
	merges [][]area
	// looks says what is hidden, struck out or linked. It goes by the file's positions.
	looks *xlsx.Sheet
	// origin is where the grid's first cell stands in the file.
	origin point

	// delimited is set for a text file, where a row's length carries meaning.
	delimited bool
	// commas is set when commas separate the cells.
	commas bool
	// decimalCommas is set for a file of semicolons with a figure such as 12,5.
	decimalCommas bool
	// unterminated is set when a text file does not end in a line break.
	unterminated bool
}

func (s *sheet) at(line, column int) string {
	if line < 0 || line >= len(s.rows) || column < 0 || column >= len(s.rows[line]) {
		return ""
	}
	return s.rows[line][column]
}

func (s *sheet) blank(line int) bool {
	return line < 0 || line >= len(s.rows) || firstFilled(s.rows[line]) < 0
}

func (s *sheet) inFile(line, column int) point {
	return cellAt(s.origin.Line+line, s.origin.Column+column)
}

func (s *sheet) hidden(line int) bool { return s.looks.Hidden[s.origin.Line+line] }

// withdrawn reports whether the owner hid a line to take it off the list.
func (s *sheet) withdrawn(line int) bool { return s.hidden(line) && !s.looks.Filtered }

// struck reports whether a cell, or the merged range around it, is struck out.
func (s *sheet) struck(line, column int) bool {
	if len(s.looks.Struck) == 0 {
		return false
	}
	if m, merged := s.mergeAt(line, column); merged {
		line, column = m.First.Line, m.First.Column
	}
	return s.looks.Struck[s.inFile(line, column)]
}

// allStruck reports whether every filled cell of a line is struck out.
func (s *sheet) allStruck(line int) bool {
	for column, cell := range s.rows[line] {
		if cell != "" && !s.struck(line, column) {
			return false
		}
	}
	return true
}

// setMerges indexes merged ranges by line.
func (s *sheet) setMerges(merges []area) {
	if s.merges = nil; len(merges) == 0 {
		return
	}
	slices.SortFunc(merges, func(a, b area) int { return a.First.Column - b.First.Column })
	s.merges = make([][]area, len(s.rows))
	for _, m := range merges {
		for line := m.First.Line; line <= min(m.Last.Line, len(s.rows)-1); line++ {
			s.merges[line] = append(s.merges[line], m)
		}
	}
}

// mergeAt returns the merged range that covers a cell.
func (s *sheet) mergeAt(line, column int) (area, bool) {
	if line < 0 || line >= len(s.merges) {
		return area{}, false
	}
	merges := s.merges[line]
	next, _ := slices.BinarySearchFunc(merges, column+1, func(m area, column int) int { return m.First.Column - column })
	if next == 0 || merges[next-1].Last.Column < column {
		return area{}, false
	}
	return merges[next-1], true
}

// mergesOver returns the merged ranges that reach into some lines, the last included.
func (s *sheet) mergesOver(top, bottom int) []area {
	var over []area
	for line := top; line <= min(bottom, len(s.merges)-1); line++ {
		for _, m := range s.merges[line] {
			if line == top || line == m.First.Line {
				over = append(over, m)
			}
		}
	}
	return over
}

// width returns the length of the longest row from one line up to another.
func (s *sheet) width(from, to int) int {
	n := 0
	for _, cells := range s.rows[max(from, 0):min(to, len(s.rows))] {
		n = max(n, len(cells))
	}
	return n
}

func (s *sheet) cellPlace(line, column int) string {
	return s.place + " " + s.inFile(line, column).String()
}

// text joins a line's cells, as for a caption.
func (s *sheet) text(line int) string {
	var text strings.Builder
	for column, cell := range s.rows[line] {
		switch {
		case cell == "" || s.struck(line, column):
			continue
		case text.Len() > 0 && s.commas && endsInDigit(text.String()) && len(cell) >= 3 && isDigits(cell[:3]) && s.at(line, column-1) != "":
			text.WriteByte(',') // a note's own 1,100 that no quotes held together
		case text.Len() > 0:
			text.WriteByte(' ')
		}
		text.WriteString(cell)
	}
	return text.String()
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

// firstFilled returns the position of the first cell that holds text, or -1.
func firstFilled(cells []string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
}
