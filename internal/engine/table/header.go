package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

const (
	// headerSearchRows is how many filled rows may stand above a header that is guessed.
	headerSearchRows = 50
	// maxHeaderRows bounds a header's height.
	maxHeaderRows = 20
	// wideGroup is the span from which a title says nothing about one column.
	wideGroup = 8
)

// title is one cell of a header, over one column or several.
type title struct {
	text, folded string
	span         int
	// implied marks a title that is only taken to be over the column, because
	// it stands above or to the left. It cannot name the column by itself.
	implied bool
	origin  point
}

// header holds the titles over each column, from the top down.
type header struct {
	sheet       *sheet
	top, bottom int
	// firm is the first line that surely belongs to it. One above may hold the
	// titles of groups of columns, or only the table's own.
	firm      int
	titles    [][]title
	hasMerges bool
}

// headerAt reads the header that includes a line. key is a column that every
// data row fills, which tells data from further rows of titles. The lines before
// floor belong to another table.
func (s *sheet) headerAt(line, key, floor int) *header {
	h := &header{sheet: s, top: line, bottom: line}
	h.takeInMerges()
	h.firm = h.top
	if h.top > floor && !s.blank(h.top-1) && !slices.ContainsFunc(s.rows[h.top-1], isFigure) {
		h.top--
	}
	for h.bottom-h.top < maxHeaderRows && h.continuesBelow(key) {
		h.bottom++
	}
	width := s.width(h.top, h.bottom+1)
	for _, m := range s.mergesOver(h.top, h.bottom) {
		width, h.hasMerges = max(width, m.Last.Column+1), true
	}
	h.titles = make([][]title, width)
	for l := h.top; l <= h.bottom; l++ {
		h.addTitles(l, line)
	}
	h.nameCorner()
	return h
}

// nameCorner gives CornerColumn as their title to the columns of words that have none and
// stand left of the figures. A column of figures gets it only if no titled column has words.
func (h *header) nameCorner() {
	s, below := h.sheet, h.bottom+1
	hasCaption := h.top < h.firm && (s.isLoneText(h.top) || slices.ContainsFunc(s.rows[h.top], isCaptionText))
	start := slices.IndexFunc(h.titles, func(titles []title) bool {
		return len(titles) > 0 && (!hasCaption || titles[len(titles)-1].origin.Line >= h.firm)
	})
	if start < 0 || s.blank(below) {
		return
	}
	cells := s.rows[below]
	corner := func(column int) []title {
		return []title{{text: CornerColumn, folded: CornerColumn, span: 1, origin: cellAt(h.bottom, column)}}
	}
	for column := start; column < min(slices.IndexFunc(cells, isAmount), len(h.titles)); column++ {
		if len(h.titles[column]) == 0 && cells[column] != "" {
			h.titles[column] = corner(column)
		}
	}
	onlyFigures := !slices.ContainsFunc(cells, func(cell string) bool { return !isAmount(cell) && !isStandIn(cell) })
	for column := range start {
		if s.holdsWords(below, column) || onlyFigures && s.at(below, column) != "" {
			h.titles[column] = corner(column)
		}
	}
}

// takeInMerges extends the header over the merged cells that reach into it.
func (h *header) takeInMerges() {
	for grown := true; grown; {
		grown = false
		for _, m := range h.sheet.mergesOver(h.top, h.bottom) {
			top, bottom := min(h.top, m.First.Line), max(h.bottom, m.Last.Line)
			if bottom-top < maxHeaderRows && bottom-top > h.bottom-h.top {
				h.top, h.bottom, grown = top, bottom, true
			}
		}
	}
}

// continuesBelow reports whether the next row holds subtitles or units.
func (h *header) continuesBelow(key int) bool {
	next := h.bottom + 1
	if h.sheet.blank(next) || slices.ContainsFunc(h.sheet.rows[next], isFigure) {
		return false
	}
	if cells := h.sheet.rows[next]; filled(cells) == 1 && firstFilled(cells) < key {
		return false // a heading
	}
	for column, cell := range h.sheet.rows[next] {
		if above := h.sheet.at(h.bottom, column); cell != above && isPriceWord(cell) && IsPriceTitle(above) {
			return true // the titles again, in another language
		}
	}
	label := strings.Trim(fold.Key(h.sheet.at(next, key)), "()[]")
	return slices.Contains([]string{"", "-", "―", "単位", "unit", "units"}, label)
}

// addTitles reads one row of the header. A merged cell saved as CSV leaves its
// title in the first column only, so a blank over a subtitle takes the title
// to its left.
func (h *header) addTitles(line, anchor int) {
	var left title
	for column := range h.titles {
		t := title{origin: cellAt(line, column), span: 1}
		m, merged := h.sheet.mergeAt(line, column)
		if merged {
			t.origin, t.span = m.First, m.Last.Column-m.First.Column+1
		}
		t.text = tidy(h.sheet.at(t.origin.Line, t.origin.Column))
		t.folded = fold.Key(t.text)
		below := line < h.bottom && h.sheet.at(line+1, column) != ""
		switch {
		case t.text != "":
			t.implied = line < anchor && !merged && below
			left = t
		case below && left.text != "" && !h.hasMerges:
			t, t.implied = left, true
		default:
			left = title{}
			continue
		}
		titles := h.titles[column]
		if n := len(titles); n > 0 && titles[n-1].folded == t.folded {
			titles = titles[:n-1]
		}
		h.titles[column] = append(titles, t)
	}
}

// find returns the columns that a name fits. A name is one title, or several
// from the top down ("価格 美品"). Of columns with one name, "価格 #2" is the second.
func (h *header) find(name string) []int {
	want := fold.Key(name)
	found := h.titled(want)
	for column := 0; len(found) == 0 && column < min(len(h.titles), wideGroup); column++ {
		if rows, _, ok := SplitCorner(h.ownTitle(column)); ok && fold.Key(rows) == want {
			return []int{column}
		}
	}
	if mark := strings.LastIndexByte(want, '#'); len(found) == 0 && mark > 0 {
		twins := h.titled(want[:mark])
		if n, _ := strconv.Atoi(want[mark+1:]); len(twins) > 1 && n >= 1 && n <= len(twins) {
			return twins[n-1 : n]
		}
	}
	return found
}

// findLike is find for a further table, which may say 料金 for 価格.
func (h *header) findLike(name string) []int {
	found := h.find(name)
	if len(found) > 0 {
		return found
	}
	want := likeKey(name)
	for column, titles := range h.titles {
		if len(titles) > 0 && likeKey(h.ownTitle(column)) == want {
			found = append(found, column)
		}
	}
	return found
}

// ownTitle returns the title that a column shares with no other, or else its lowest, or "".
func (h *header) ownTitle(column int) string {
	if column < 0 || column >= len(h.titles) || len(h.titles[column]) == 0 {
		return ""
	}
	return h.titles[column][h.own(column)].text
}

func (h *header) own(column int) int {
	titles := h.titles[column]
	if own := slices.IndexFunc(titles, func(t title) bool { return t.span == 1 && !t.implied }); own >= 0 {
		return own
	}
	return len(titles) - 1
}

// SplitCorner reads a cross table's corner such as 枚数＼サイズ, which names its rows and its columns.
func SplitCorner(title string) (rows, columns string, ok bool) {
	rows, columns, _ = strings.Cut(strings.ReplaceAll(title, "＼", `\`), `\`)
	rows, columns = strings.TrimSpace(rows), strings.TrimSpace(columns)
	return rows, columns, rows != "" && columns != ""
}

// titled returns the columns under a folded name. A column's own title beats a shared one.
func (h *header) titled(want string) []int {
	var own, shared []int
	for column, titles := range h.titles {
		last, ok := endOfRun(titles, want)
		switch {
		case !ok || column > 0 && slices.Equal(titles, h.titles[column-1]): // one wide column
		case last.span == 1:
			own = append(own, column)
		default:
			shared = append(shared, column)
		}
	}
	if len(own) > 0 {
		return own
	}
	return shared
}

// endOfRun finds titles in a row that spell a name, and returns the last.
func endOfRun(titles []title, want string) (title, bool) {
	for start := range titles {
		rest := want
		for _, t := range titles[start:] {
			var ok bool
			if rest, ok = strings.CutPrefix(rest, t.folded); !ok {
				break
			}
			if rest == "" && !t.implied {
				return t, true
			}
		}
	}
	return title{}, false
}

// names returns a name for each column that has one of its own.
func (h *header) names() []string {
	var names []string
	for column := range h.titles {
		if name := h.name(column); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// name returns the shortest telling name that finds a column, or "".
func (h *header) name(column int) string {
	titles := h.titles[column]
	if len(titles) == 0 {
		return ""
	}
	own := h.own(column)
	from := own
	if own > 0 {
		if parent := titles[own-1]; !parent.implied && parent.origin.Line >= h.firm && parent.span <= wideGroup {
			from--
		}
	}
	for end := own; end < len(titles); end++ {
		for start := from; start >= 0; start-- {
			var words []string
			for _, t := range titles[start : end+1] {
				words = append(words, t.text)
			}
			if name := strings.Join(words, " "); slices.Equal(h.find(name), []int{column}) {
				return name
			}
		}
	}
	if twins := h.find(titles[own].text); len(twins) > 1 && slices.Contains(twins, column) {
		return fmt.Sprintf("%s #%d", titles[own].text, slices.Index(twins, column)+1)
	}
	return ""
}
