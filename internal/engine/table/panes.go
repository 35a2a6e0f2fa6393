package table

import (
	"slices"
)

// Tables that stand side by side are cut apart, so that all further steps see
// one table to a line.

// maxPanesAcross bounds how many tables stand side by side.
const maxPanesAcross = 32

// seam is the left edge of a table that stands right of another.
type seam struct {
	line, column int // of its header's first title
	// gutter is set if an empty column parts it from the table on the left.
	gutter bool
}

// firstHeader is a sheet's first header, whose titles another table may repeat.
type firstHeader struct {
	*header
	has map[string]bool
}

// panes returns the sheet without the tables that stand on the right, and then
// those tables. The sheet itself is not changed.
func (s *sheet) panes(depth int) []*sheet {
	h := s.guessHeader()
	if h == nil || depth >= maxPanesAcross {
		return []*sheet{s}
	}
	first := firstHeader{h, map[string]bool{}}
	for line := h.firm; line <= h.bottom; line++ {
		for _, cell := range s.rows[line] {
			first.has[cell] = cell != "" && !isFigure(cell)
		}
	}
	left := s
	var others []*sheet
	for line := 0; line < len(s.rows); line++ {
		found, ok := s.seamAt(line, first)
		if !ok {
			continue
		}
		if left == s {
			left = new(*s)
			left.rows = slices.Clone(s.rows)
		}
		end := s.seamEnd(found, first)
		others = append(others, left.cutOff(found, end).panes(depth+1)...)
		line = end - 1
	}
	return append([]*sheet{left}, others...)
}

// seamAt finds the first table on a line that has another on its left.
func (s *sheet) seamAt(line int, first firstHeader) (seam, bool) {
	cells := s.rows[line]
	start := firstFilled(cells)
	for column := max(start, 2); start >= 0 && column+1 < min(len(cells), maxColumns); column++ {
		if cells[column] == "" || cells[column+1] == "" || isDigits(cells[column]) {
			continue
		}
		if cells[column-1] == "" {
			if s.startsBeside(line, column, first) {
				return seam{line, column, true}, true
			}
		} else if first.has[cells[column+1]] && column-start >= 2 && s.repeatsAt(line, start, column) {
			return seam{line, column, false}, true
		}
	}
	return seam{}, false
}

// startsBeside reports whether a header starts right of an empty column. It must
// have names of its own below it, and a price or a title that the sheet's first
// header has too. An empty column within one table is followed by no such thing.
func (s *sheet) startsBeside(line, column int, first firstHeader) bool {
	cells := s.rows[line][column:]
	if end := slices.Index(cells, ""); end >= 0 {
		cells = cells[:end]
	}
	below := line + 1
	if s.at(below, column) == "" || s.at(below, column+1) == "" { // a row of units, or a heading
		below++
	}
	if s.at(line+1, column-1) != "" || s.at(below, column-1) != "" || slices.ContainsFunc(cells, isFigure) {
		return false
	}
	left := s.rows[line][:column]
	if first.ownTitle(column) != "" && line > first.bottom && !s.startsAnew(line, left, first) {
		return false // words under the first header's titles are that table's data
	}
	hasNames := s.holdsWords(below, column) || isIDTitle(cells[0]) && s.holdsWords(below, column+1)
	if !hasNames || !s.hasRowsLeftOf(line, column) {
		return false
	}
	onFirstHeader := line >= first.firm && line <= first.bottom
	if onFirstHeader && slices.Contains(left, cells[0]) && isNameTitle(cells[0]) {
		return true
	}
	repeated := 0
	for i, cell := range cells {
		repeats := first.has[cell] && (!onFirstHeader || slices.Contains(left, cell))
		if repeats {
			repeated++
		}
		if i == 0 || !isAmount(s.at(below, column+i)) && !isAmount(s.at(below+1, column+i)) {
			continue
		}
		ownPrices := headsPrices(cell) && !slices.ContainsFunc(cells, IsPrivateTitle) &&
			(!onFirstHeader || slices.ContainsFunc(left, headsPrices))
		if repeats || ownPrices {
			return true
		}
	}
	return repeated == len(cells)
}

// startsAnew reports whether the left part of a line is a further header.
func (s *sheet) startsAnew(line int, left []string, first firstHeader) bool {
	hasTitle := slices.ContainsFunc(left, func(cell string) bool { return first.has[cell] || isPriceWord(cell) })
	return !slices.ContainsFunc(left, isAmount) && (hasTitle || filled(s.rows[line-1]) == 0)
}

func (s *sheet) holdsWords(line, column int) bool {
	cell := s.at(line, column)
	return cell != "" && !isAmount(cell)
}

func (s *sheet) hasRowsLeftOf(line, column int) bool {
	for _, cells := range s.rows[max(line-2, 0):min(line+3, len(s.rows))] {
		if filled(cells[:min(column, len(cells))]) > 1 {
			return true
		}
	}
	return false
}

// repeatsAt reports whether the titles from one column on start over at another, with no column between.
func (s *sheet) repeatsAt(line, start, column int) bool {
	for i := 1; i < column-start; i++ {
		if title := s.at(line, start+i); title == "" || isFigure(title) || title != s.at(line, column+i) {
			return false
		}
	}
	again := s.at(line, column)
	if again == s.at(line, start) {
		// Under titles of groups, 美品,並,美品,並 is one table, whose names stand further left.
		return s.at(line+1, column) != "" && (start == 0 || s.at(line+1, start-1) == "")
	}
	return s.holdsWords(line+1, start) && s.holdsWords(line+1, column) && isAmount(s.at(line+1, column+1)) &&
		!isFigure(again) && !isStandIn(s.at(line+1, column))
}

// seamEnd returns the first line below a seam that belongs to a table across it.
func (s *sheet) seamEnd(found seam, first firstHeader) int {
	for line := found.line + 1; line < len(s.rows); line++ {
		cells := s.rows[line]
		if filled(cells) < 2 {
			continue
		}
		if found.gutter && s.at(line, found.column-1) != "" {
			return line
		}
		// Without a gutter, only the titles show where a table ends.
		titlesAgain := slices.ContainsFunc(cells, func(cell string) bool { return first.has[cell] || isPriceWord(cell) })
		if found.gutter || !titlesAgain && !s.blank(line-1) || slices.ContainsFunc(cells, isAmount) {
			continue
		}
		if next, ok := s.seamAt(line, first); !ok || next.column != found.column {
			return line
		}
	}
	return len(s.rows)
}

// cutOff moves the cells right of a seam, down to a line, into a pane of their own.
func (s *sheet) cutOff(found seam, end int) *sheet {
	top, column := found.line, found.column
	for top > max(0, found.line-2) && s.holdsWords(top-1, column) { // its caption
		top--
	}
	pane := new(*s)
	pane.origin = s.inFile(top, column)
	pane.rows, pane.unterminated = make([][]string, end-top), false
	leftWidth := column
	if found.gutter {
		leftWidth--
	}
	for line := top; line < end; line++ {
		if cells := s.rows[line]; len(cells) > column {
			pane.rows[line-top], s.rows[line] = cells[column:], cells[:column]
		}
		if len(s.rows[line]) > leftWidth && s.at(line, leftWidth) == "" {
			s.rows[line] = s.rows[line][:leftWidth]
		}
	}
	var merges []area
	for _, m := range s.mergesOver(top, end-1) {
		if m.First.Line >= top && m.First.Column >= column {
			merges = append(merges, area{
				First: cellAt(m.First.Line-top, m.First.Column-column),
				Last:  cellAt(min(m.Last.Line, end-1)-top, m.Last.Column-column),
			})
		}
	}
	pane.setMerges(merges)
	return pane
}
