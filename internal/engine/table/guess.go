package table

import (
	"slices"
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
			covered += m.Last.Column - m.First.Column
		}
		isWide := filled(cells) >= min(2, widest) && 4*covered >= 3*widest
		if isWide && !s.isPreamble(line) || s.headsPriceList(line) {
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
	if slices.ContainsFunc(s.rows[best], isAmount) && s.lacksCorner(best-1) {
		best--
	}
	best = s.betterTitles(best)
	key := firstFilled(s.rows[best])
	if s.lacksCorner(best) {
		key = firstFilled(s.rows[best+1])
	}
	return s.headerAt(best, key, 0)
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

// headsPriceList reports whether a line is plainly a header, however much wider a further table is.
func (s *sheet) headsPriceList(line int) bool {
	cells := s.rows[line]
	if filled(cells) < 2 || slices.ContainsFunc(cells, isFigure) || slices.ContainsFunc(cells, isCaptionText) {
		return false
	}
	for column, cell := range cells {
		if cell != "" && isAmount(s.at(line+1, column)) && headsPrices(cell) {
			return true
		}
	}
	return false
}

// betterTitles returns a line a little below that is more like a header than
// the given one, as "name,price" is under "Lunch,from April", or else that one.
func (s *sheet) betterTitles(best int) int {
	const reach = 6
	score := func(line int) int {
		n := 0
		for _, cell := range s.rows[line] {
			switch {
			case isCaptionText(cell):
				n--
			case IsPriceTitle(cell), isNameTitle(cell):
				n++
			}
		}
		return n
	}
	if slices.ContainsFunc(s.rows[best], isPriceWord) {
		return best
	}
	width, first := filled(s.rows[best]), firstFilled(s.rows[best])
	for line := best + 1; line <= best+reach && line < len(s.rows) && !slices.ContainsFunc(s.rows[line], isNumber); line++ {
		cells := s.rows[line]
		if filled(cells) < max(width, 2) || s.at(line, first) == "" || slices.ContainsFunc(cells, isFigure) {
			continue
		}
		if score(line) > score(best) && s.titlesFigures(line) {
			best = line
		}
	}
	return best
}

// titlesFigures reports whether a line has a word, other than a stand-in, over a figure.
func (s *sheet) titlesFigures(line int) bool {
	for column, cell := range s.rows[line] {
		if cell != "" && !isStandIn(cell) && (isAmount(s.at(line+1, column)) || isAmount(s.at(line+2, column))) {
			return true
		}
	}
	return false
}

// lacksCorner reports whether a line holds the titles of a cross table: it starts
// further right than the row below, and is otherwise as full.
func (s *sheet) lacksCorner(line int) bool {
	if s.blank(line) || s.blank(line+1) {
		return false
	}
	titles, below := s.rows[line], s.rows[line+1]
	start := firstFilled(titles)
	return firstFilled(below) < start && start < len(below) && filled(titles) >= max(1, filled(below[start:])) &&
		slices.ContainsFunc(below[start:], isAmount) && !slices.ContainsFunc(titles, isCaptionText)
}

// guessNames returns the column that seems to hold a table's names: the first
// with the most different words. A title such as 品名 counts double.
func (h *header) guessNames(end int) int {
	const sampleRows = 30
	best, most := -1, -1
	for column := range h.titles {
		title := h.ownTitle(column)
		if title == "" {
			continue
		}
		words := map[string]bool{}
		for line := h.bottom + 1; line < min(end, h.bottom+sampleRows); line++ {
			if cell := h.sheet.at(line, column); cell != "" && !isAmount(cell) && filled(h.sheet.rows[line]) > 1 {
				words[cell] = true
			}
		}
		score := len(words)
		switch {
		case isIDTitle(title) || isRemarkTitle(title) || IsPriceTitle(title):
			score = 0
		case isNameTitle(title):
			score *= 2
		}
		if score > most+most/2 {
			best, most = column, score
		}
	}
	return max(best, 0)
}
