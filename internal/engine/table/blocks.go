package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// block is one table of a pane: its captions, its header, and the lines below
// that, up to the next block.
type block struct {
	sheet  *sheet
	header *header
	// top is its first line, which is a caption's if it has any, and end the line after its last.
	top, end int
}

// blockFinder walks down a pane, and notices where a further header stands.
type blockFinder struct {
	sheet   *sheet
	current *block
	key     int // the current block's column of names
	// titles holds the titles of every header so far, as typed and folded.
	// nameTitles holds those over the names.
	titles, nameTitles map[string]bool
	// figures counts, for each column of the current block, its figures less its words.
	figures []int
	rows    int // of the current block
	last    int // the last line of data, or of the header
}

// countedRows is how many of a block's rows tell which columns hold figures.
const countedRows = 50

// blocksFrom returns the blocks from a header down to a line. key is that header's column of names.
func (s *sheet) blocksFrom(h *header, key, end int) []*block {
	f := &blockFinder{sheet: s, titles: map[string]bool{}, nameTitles: map[string]bool{}}
	blocks := []*block{{sheet: s, header: h, end: end}}
	f.use(blocks[0], key)
	for line := h.bottom + 1; line < end; line++ {
		if s.blank(line) {
			continue
		}
		if !f.startsTable(line) {
			f.count(line)
			continue
		}
		if s.at(line, f.key) == "" && line+1 < end && f.nameTitles[s.at(line+1, f.key)] {
			continue // the titles of groups of columns, above the header itself
		}
		key := firstFilled(s.rows[line])
		if s.lacksCorner(line) {
			key = firstFilled(s.rows[line+1])
		}
		next := &block{sheet: s, header: s.headerAt(line, key, f.last+1), end: end}
		next.top = max(s.captionsAbove(next.header, f.last+1), f.current.header.bottom+1)
		next.end = max(end, next.header.bottom+1)
		f.current.end, blocks, line = next.top, append(blocks, next), next.header.bottom
		f.use(next, next.header.guessNames(min(end, line+5)))
	}
	return blocks
}

func (f *blockFinder) use(b *block, key int) {
	f.current, f.key, f.rows, f.last = b, key, 0, b.header.bottom
	f.figures = make([]int, len(b.header.titles))
	for column, titles := range b.header.titles {
		if isPriceWord(b.header.ownTitle(column)) {
			f.figures[column] = countedRows + 1 // whatever its first rows hold
		}
		for _, t := range titles {
			if typed := f.sheet.at(t.origin.Line, t.origin.Column); !t.implied && typed != "" && t.origin.Line >= b.header.firm {
				f.titles[typed], f.titles[t.folded] = true, true
				f.nameTitles[typed] = f.nameTitles[typed] || column == key
			}
		}
	}
}

// count takes note of a line that is no header.
func (f *blockFinder) count(line int) {
	cells := f.sheet.rows[line]
	if f.sheet.isLoneText(line) || f.sheet.at(line, f.key) == "" && !slices.ContainsFunc(cells, isFigure) {
		return
	}
	f.last, f.rows = line, f.rows+1
	for column := 0; f.rows <= countedRows && column < min(len(cells), len(f.figures)); column++ {
		if isAmount(cells[column]) {
			f.figures[column]++
		} else if !isStandIn(cells[column]) {
			f.figures[column]--
		}
	}
}

func (f *blockFinder) holdsFigures(column int) bool {
	return column < len(f.figures) && f.figures[column] > 0
}

// startsTable reports whether a line is a header. After a gap, little evidence is
// enough. Directly under a row of data, it must be more than a row of words could give.
func (f *blockFinder) startsTable(line int) bool {
	s, cells := f.sheet, f.sheet.rows[line]
	namesAgain := f.nameTitles[s.at(line, f.key)]
	if filled(cells) == 1 {
		return namesAgain && len(f.current.header.titles) == 1
	}
	afterGap := f.last < line-1 || s.blank(line-1)
	if afterGap && (namesAgain || f.startsCrossTable(line)) {
		return true
	}
	if same := f.repeatsHeader(line); same && (afterGap || namesAgain || !slices.ContainsFunc(cells, isFigure)) {
		return true
	}
	if slices.ContainsFunc(cells, isNumber) || !afterGap && f.hasPrice(line) {
		return false
	}
	repeated := 0
	for column, cell := range cells {
		known := cell != "" && (f.titles[cell] || afterGap && f.titles[fold.Key(cell)])
		// Under another title, 料金 may be one of that column's words.
		mayBeTitle := afterGap || f.current.header.ownTitle(column) == ""
		titlesPrices := mayBeTitle && isPriceWord(cell) && isAmount(s.at(line+1, column))
		titlesFigures := cell != "" && column != f.key && f.titlesFigures(line, column, afterGap)
		if titlesPrices || titlesFigures || known && f.holdsFigures(column) {
			return true
		}
		if known && len(cell) > 1 {
			repeated++
		}
	}
	switch {
	case afterGap && repeated > 0 && (repeated > 1 || !slices.ContainsFunc(cells, isFigure)):
		return true
	case repeated > 1 && slices.ContainsFunc(cells, func(cell string) bool { return f.nameTitles[cell] }):
		return true
	}
	return f.headsFigures(line, afterGap)
}

// hasPrice reports whether a line has a word such as 時価, or nothing, where the current block has its prices.
func (f *blockFinder) hasPrice(line int) bool {
	for column := range f.figures {
		cell := f.sheet.at(line, column)
		hasName := f.sheet.at(line, f.key) != "" && !f.titles[f.sheet.at(line, f.key)]
		if f.figures[column] > countedRows/2 && !f.titles[cell] && isStandIn(cell) && hasName {
			return true
		}
	}
	return false
}

// repeatsHeader reports whether a line is the current header again, but for the title of the names.
func (f *blockFinder) repeatsHeader(line int) bool {
	s, h := f.sheet, f.current.header
	same := 0
	for column := range max(len(s.rows[line]), len(s.rows[h.bottom])) {
		cell := s.at(line, column)
		if column != f.key && cell != s.at(h.bottom, column) {
			return false
		}
		if column != f.key && cell != "" {
			same++
		}
	}
	return same > 0
}

// startsCrossTable reports whether a line has an empty corner, as the current header has.
func (f *blockFinder) startsCrossTable(line int) bool {
	return f.current.header.ownTitle(f.key) == CornerColumn && f.sheet.at(line, f.key) == "" && f.sheet.lacksCorner(line)
}

// titlesFigures reports whether a word is the title of figures, and no remark in place of one.
func (f *blockFinder) titlesFigures(line, column int, afterGap bool) bool {
	s, word := f.sheet, f.sheet.at(line, column)
	if !afterGap && !f.holdsFigures(column) || isStandIn(word) || s.blank(line+1) {
		return false
	}
	if f.holdsFigures(column) && isPriceWord(word) {
		return true
	}
	if afterGap && f.holdsFigures(column) && IsCaseTitle(word) && headsPrices(f.current.header.ownTitle(column)) {
		return isAmount(s.at(line+1, column))
	}
	endsRows := afterGap || isNameTitle(s.at(line, f.key)) || IsPrivateTitle(word)
	isTitle := isQuantityTitle(word) || IsPrivateTitle(word) || Says(word, "電話 連絡先 tel phone")
	return endsRows && isTitle && !strings.ContainsFunc(word, unicode.IsDigit) && isAmount(s.at(line+1, column))
}

// headsFigures reports whether a line has different words in two or more columns of figures.
func (f *blockFinder) headsFigures(line int, afterGap bool) bool {
	s, words := f.sheet, map[string]bool{}
	for column := range f.figures {
		word := s.at(line, column)
		switch {
		case !f.holdsFigures(column) || word == "":
		case isStandIn(word):
			return false
		case !afterGap && !(isAmount(s.at(line+1, column)) && isShortTitle(word) && headsPrices(f.current.header.ownTitle(column))):
			return false
		default:
			words[word] = true
		}
	}
	return len(words) > 1 && !s.blank(line+1)
}

// isShortTitle reports whether a word could title prices, and is no remark such as 当日お知らせ.
func isShortTitle(word string) bool {
	isPlain := !strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) || unicode.IsDigit(r) })
	return headsPrices(word) || isPlain && utf8.RuneCountInString(word) <= 5
}

// isLoneText reports whether a line holds one cell of text, with at most a unit or a note beside it.
func (s *sheet) isLoneText(line int) bool {
	if s.blank(line) {
		return false
	}
	cells := s.rows[line]
	if n := filled(cells); n != 2 {
		return n == 1
	}
	rest := cells[firstFilled(cells)+1:]
	second := rest[firstFilled(rest)]
	if cells[firstFilled(cells)] == "単位" {
		return isCurrency(bareUnit(second))
	}
	return hasPrefix(second, "単位：", "単位:", "(単位", "（単位") || hasPrefix(second, "(", "（") && isCurrency(bareUnit(second))
}

// captionsAbove returns the first line of the captions of a further table, none of which is before floor.
func (s *sheet) captionsAbove(h *header, floor int) int {
	top := h.firm
	if h.top < h.firm && !s.isLoneText(h.top) {
		top = h.top
	}
	line := top - 1
	if s.blank(line) {
		line--
	}
	first := line + 1
	for first > floor && s.isLoneText(first-1) && (!isFootnoteText(s.text(first-1)) || line == top-1 && s.blank(first-2)) {
		first--
	}
	switch {
	case first > line:
		return top
	case s.blank(first - 1):
		return first
	case line == top-1:
		return line // what stands higher touches the rows above, and may be an item without a price
	}
	return top
}

// captions returns the lines above the header that speak of the whole table.
func (b *block) captions() []int {
	s, h := b.sheet, b.header
	var lines []int
	for line := b.top; line < h.firm; line++ {
		if s.blank(line) || s.withdrawn(line) || s.allStruck(line) {
			continue
		}
		if line < h.top || b.isCaptionAtTop() {
			lines = append(lines, line)
		}
	}
	if below := h.bottom + 1; below < b.end && s.isLoneText(below) && isCurrency(bareUnit(s.text(below))) {
		lines = append(lines, below) // the table's unit, written where a name would stand
	}
	return lines
}

// isCaptionAtTop tells whether the line right above the header is a caption, or holds the titles of groups of columns.
func (b *block) isCaptionAtTop() bool {
	s, h := b.sheet, b.header
	cells := s.rows[h.top]
	atLeftEdge := firstFilled(cells) <= slices.IndexFunc(h.titles, func(titles []title) bool { return len(titles) > 0 })
	return h.top < h.firm && (slices.ContainsFunc(cells, isCaptionText) || atLeftEdge && s.isLoneText(h.top))
}

// caption returns the title nearest above the table, or "".
func (b *block) caption() string {
	for _, line := range slices.Backward(b.captions()) {
		text := b.sheet.rows[line][firstFilled(b.sheet.rows[line])]
		if !isFootnoteText(text) && bareUnit(text) == "" {
			return text
		}
	}
	return ""
}
