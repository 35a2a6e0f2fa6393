package table

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// topLines returns the lines on which a header is looked for.
func (s *sheet) topLines() []int {
	var lines []int
	for line := 0; line < len(s.rows) && len(lines) <= headerSearchRows; line++ {
		if !s.blank(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// guessHeader takes the first row that is about as wide as the data.
func (s *sheet) guessHeader() *header {
	lines := s.topLines()
	if len(lines) == 0 {
		return nil
	}
	widest := 0
	for _, line := range lines {
		widest = max(widest, filled(s.rows[line]))
	}
	best := lines[0]
	for _, line := range lines {
		cells := s.rows[line]
		covered := filled(cells)
		for _, m := range s.mergesOver(line, line) {
			covered += m.last.column - m.first.column
		}
		if filled(cells) >= min(2, widest) && 4*covered >= 3*widest && !s.isPreamble(line) {
			best = line
			break
		}
		if filled(cells) > filled(s.rows[best]) {
			best = line
		}
	}
	// Merged titles of groups cover the table too, but the columns' own are below.
	if below := best + 1; !s.blank(below) && filled(s.rows[below]) > filled(s.rows[best]) &&
		len(s.mergesOver(best, best)) > 0 && len(s.mergesOver(below, below)) == 0 && !slices.ContainsFunc(s.rows[below], isFigure) {
		best = below
	}
	// With titles missing from the header, the first row of data is the wider.
	if above := best - 1; !s.blank(above) && filled(s.rows[above]) > 1 &&
		slices.ContainsFunc(s.rows[best], isFigure) && !slices.ContainsFunc(s.rows[above], isFigure) {
		best = above
	}
	return s.headerAt(best, slices.IndexFunc(s.rows[best], func(cell string) bool { return cell != "" }))
}

// isPreamble tells a line such as "Updated, 2024/4/1" above a narrow table, or
// a title above a single column, from the header.
func (s *sheet) isPreamble(line int) bool {
	cells := s.rows[line]
	if s.blank(line + 1) {
		return line+2 < len(s.rows) && (filled(cells) == 1 || slices.ContainsFunc(cells, isFigure))
	}
	next := s.rows[line+1]
	return slices.ContainsFunc(cells, isFigure) && !slices.ContainsFunc(next, isFigure) && filled(next) >= filled(cells) &&
		(line == 0 || s.blank(line-1) || filled(s.rows[line-1]) == 1)
}

// Columns guesses the header, and returns its columns' names. In a workbook it
// takes the header under which the most cells stand.
func (f *File) Columns() ([]string, error) {
	var best []string
	cellsUnder := map[string]int{}
	most := 0
	missing := ErrorAt(f.name, "found no row of column names; put one above the data", "列名の行が見つかりません。データの上に列名の行を入れてください")
	for _, s := range f.sheets {
		h := s.guessHeader()
		if h == nil {
			continue
		}
		if len(h.titles) > maxColumns {
			return nil, ErrorAt(s.place, "the table has more than %d columns", "列が %d を超えています", maxColumns)
		}
		if column := h.untitledNames(); column >= 0 {
			missing = ErrorAt(s.cellPlace(h.bottom, column), `the column of names has no title; type one, such as "name", into this cell`,
				"名前の列に見出しがありません。このセルに「品名」などの見出しを入力してください")
			continue
		}
		names := h.names()
		key := fold.Key(strings.Join(names, ","))
		if cellsUnder[key] += len(names) * (len(s.rows) - h.bottom); cellsUnder[key] > most {
			best, most = names, cellsUnder[key]
		}
	}
	if len(best) == 0 {
		return nil, missing
	}
	return best, nil
}

// untitledNames returns the column under a blank corner cell, if the first row has
// a word there and only figures beside it, or else -1.
func (h *header) untitledNames() int {
	if h.sheet.blank(h.bottom + 1) {
		return -1
	}
	cells := h.sheet.rows[h.bottom+1]
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	if first >= len(h.titles) || len(h.titles[first]) > 0 || isFigure(cells[first]) || filled(cells) < 2 ||
		slices.ContainsFunc(cells[first+1:], func(cell string) bool { return cell != "" && !isFigure(cell) }) {
		return -1
	}
	return first
}
