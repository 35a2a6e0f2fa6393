package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// Positions of the columns that stand nowhere in a block.
const (
	absent = -1 - iota
	sheetName
	headingText
)

// layout says where the selected columns stand in one block, and what the rows there have in common.
type layout struct {
	block
	positions []int
	key       int      // the position of the names
	units     []string // of each selected column's bare numbers
	// label tells the block from the sheet's others, and section is the heading within it.
	label, section string
}

// wholeLayout selects the first columns of a sheet that has no header.
func wholeLayout(s *sheet, width int) *layout {
	l := &layout{block: block{sheet: s}, positions: make([]int, width), units: make([]string, width)}
	for column := range l.positions {
		l.positions[column] = column
	}
	return l
}

func (l *layout) row(line int) Row {
	row := Row{Cells: make([]string, len(l.positions)), Lone: filled(l.sheet.rows[line]) == 1, line: line, layout: l}
	for i, column := range l.positions {
		switch column {
		case sheetName:
			row.Cells[i] = l.sheet.name
		case headingText:
			row.Cells[i] = cmp.Or(l.section, l.label)
		default:
			row.Cells[i] = l.sheet.at(line, column)
		}
	}
	return row
}

// selection is the columns that were asked for.
type selection struct {
	columns []string
	key     int // which of them holds the names
	// survey is set when every column is read, wanted or not.
	survey bool
}

// locate finds the columns in a block. A name that fits no column, or several, is absent.
func (sel selection) locate(b *block, find func(string) []int) *layout {
	l := &layout{block: *b, positions: make([]int, len(sel.columns))}
	for i, name := range sel.columns {
		l.positions[i] = absent
		switch name {
		case SheetColumn:
			l.positions[i] = sheetName
		case HeadingColumn:
			l.positions[i] = headingText
		default:
			if found := find(name); len(found) == 1 {
				l.positions[i] = found[0]
			}
		}
	}
	l.key = l.positions[sel.key]
	return l
}

// found counts the selected columns that the block has.
func (l *layout) found() int {
	n := 0
	for _, position := range l.positions {
		if position != absent {
			n++
		}
	}
	return n
}

// blocks returns all the tables of a sheet.
func (sel selection) blocks(s *sheet) []*block {
	panes := []*sheet{s}
	// "price #2" counts the columns of the whole sheet.
	if h := s.guessHeader(); h == nil || !slices.ContainsFunc(sel.columns, h.countsTwins) {
		panes = s.panes(0)
	} else if cut := s.panes(0); len(cut) > 1 && slices.ContainsFunc(sel.columns, cut[0].guessHeader().countsTwins) {
		panes = cut
	}
	var blocks []*block
	for _, pane := range panes {
		blocks = append(blocks, sel.blocksOfPane(pane)...)
	}
	return blocks
}

// countsTwins reports whether a name such as "price #2" picks one of the header's columns by counting.
func (h *header) countsTwins(name string) bool {
	return h != nil && strings.Contains(fold.Key(name), "#") && len(h.titled(fold.Key(name))) == 0 && len(h.find(name)) == 1
}

// blocksOfPane starts from the header that the selected columns point to, which is surer than a guess.
func (sel selection) blocksOfPane(s *sheet) []*block {
	guess := s.guessHeader()
	if guess == nil {
		return nil
	}
	anchor, key := sel.findHeader(s)
	if anchor == nil {
		key = guess.guessNames(len(s.rows))
		if len(sel.columns) > 0 && len(guess.find(sel.columns[sel.key])) == 1 {
			key = guess.find(sel.columns[sel.key])[0]
		}
		return s.blocksFrom(guess, key, len(s.rows))
	}
	if guess.bottom+1 < anchor.firm {
		all := s.blocksFrom(guess, guess.guessNames(anchor.top), len(s.rows))
		reaches := slices.ContainsFunc(all, func(b *block) bool { return b.header.bottom == anchor.bottom })
		if reaches && all[0].hasPrices() {
			return all
		}
	}
	return s.blocksFrom(anchor, key, len(s.rows))
}

// findHeader returns the first header near the top that has the title of the names and
// the most of the other columns, with the position of the names.
func (sel selection) findHeader(s *sheet) (best *header, key int) {
	if len(sel.columns) == 0 {
		return nil, 0
	}
	want, most := fold.Key(sel.columns[sel.key]), 0
	for _, line := range s.topLines() {
		column := slices.IndexFunc(s.rows[line], func(cell string) bool { return cell != "" && fold.Key(cell) == want })
		if column < 0 {
			continue
		}
		h := s.headerAt(line, column, 0)
		if found := sel.locate(&block{}, h.find).found(); found > most {
			best, key, most = h, column, found
		}
		// A header with most of the columns may have the others in a further table.
		if most == len(sel.columns) || most > 1 && filled(s.rows[line]) > 1 && s.titlesFigures(h.bottom) {
			break
		}
	}
	return best, key
}

// holdsFigures reports whether one of the block's first rows has a figure in a column.
func (b *block) holdsFigures(column int) bool {
	const enough = 5
	for line := b.header.bottom + 1; line < min(b.end, b.header.bottom+1+enough); line++ {
		if isAmount(b.sheet.at(line, column)) {
			return true
		}
	}
	return false
}

// hasPrices reports whether the block has figures under a title that does not say they are something else.
func (b *block) hasPrices() bool {
	for column := range b.header.titles {
		if title := b.header.ownTitle(column); title != "" && !isMeasureTitle(title) && b.holdsFigures(column) {
			return true
		}
	}
	return false
}

// fit returns the layout of a further block if its rows belong to the same list as main's, or else nil.
//
// A block with all the columns belongs. One that calls its names otherwise, or
// lacks some columns, may as well be a list of costs or of staff. It must share a
// selected column of prices, or every title but that of the names, and nothing about it may sound private.
// Nor may it give the same items other figures without saying why, as a list of their costs does.
func (sel selection) fit(b *block, main *layout) *layout {
	besideMain := b.sheet.origin != main.sheet.origin
	if l := sel.locate(b, b.header.find); l.found() == len(sel.columns) {
		if besideMain && (b.soundsPrivate(main.header) || b.caption() == "" && l.repeatsItems(main)) {
			return nil
		}
		return l
	}
	l := sel.locate(b, b.header.findLike)
	if l.key < 0 {
		l.key = b.otherNames(main)
		l.positions[sel.key] = l.key
	}
	if l.key < 0 || b.soundsPrivate(main.header) || l.repeatsItems(main) {
		return nil
	}
	sharesPrices := false
	for i, position := range l.positions {
		if position == l.key && i != sel.key {
			return nil
		}
		if position == absent && len(b.header.findLike(sel.columns[i])) > 1 {
			return nil
		}
		sharesPrices = sharesPrices || position > l.key && b.holdsFigures(position) && !isMeasureTitle(b.header.ownTitle(position))
	}
	if sharesPrices {
		return l
	}
	differsInOne := len(b.newColumns(main.header)) <= 1 && len(main.newColumns(b.header)) <= 1
	if differsInOne && l.found() == len(sel.columns) && b.sharesTitles(main.header) {
		return l
	}
	return nil
}

// repeatsItems reports whether most of a block's first names are also main's, with nothing to say what
// the new figures are: no other title of the names, no selected column of its own, no pair of captions.
func (l *layout) repeatsItems(main *layout) bool {
	if l.key < 0 || !SameName(l.header.ownTitle(l.key), main.header.ownTitle(main.key)) || !l.hasPrices() {
		return false
	}
	isSelected := func(column int) bool { return slices.Contains(l.positions, column) }
	captionsDiffer := l.caption() != "" && main.caption() != "" && !isCaptionText(main.caption())
	if captionsDiffer || slices.ContainsFunc(l.newColumns(main.header), isSelected) {
		return false
	}
	known, names := main.firstNames(), l.firstNames()
	repeated := 0
	for name := range names {
		if known[name] && !IsSize(name) {
			repeated++
		}
	}
	return 2*repeated > len(names)
}

func (l *layout) firstNames() map[string]bool {
	names := map[string]bool{}
	for line := l.header.bottom + 1; line < min(l.end, l.header.bottom+1+countedRows); line++ {
		if name := l.sheet.at(line, l.key); name != "" && !l.sheet.isLoneText(line) {
			names[name] = true
		}
	}
	return names
}

// newColumns returns the columns whose titles another header lacks.
func (b *block) newColumns(other *header) []int {
	var columns []int
	for column := range min(len(b.header.titles), maxColumns) {
		if title := b.header.ownTitle(column); title != "" && len(other.findLike(title)) == 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

func (b *block) sharesTitles(other *header) bool {
	titled := 0
	for _, titles := range b.header.titles {
		titled += min(len(titles), 1)
	}
	return titled > len(b.newColumns(other))
}

// otherNames returns the column that holds names under another title than main's, or absent.
func (b *block) otherNames(main *layout) int {
	candidates := slices.DeleteFunc(b.newColumns(main.header), func(column int) bool {
		title := b.header.ownTitle(column)
		return isIDTitle(title) || isRemarkTitle(title) || IsPriceTitle(title) && b.holdsFigures(column)
	})
	if guess := b.header.guessNames(b.end); slices.Contains(candidates, guess) {
		return guess
	}
	if len(candidates) == 0 || b.holdsFigures(candidates[0]) {
		return absent
	}
	return candidates[0]
}

// soundsPrivate reports whether the block's caption, or a title that another header lacks, speaks of costs, staff or the like.
func (b *block) soundsPrivate(other *header) bool {
	return slices.ContainsFunc(b.captions(), func(line int) bool { return IsPrivateTitle(b.sheet.text(line)) }) ||
		slices.ContainsFunc(b.newColumns(other), func(column int) bool { return IsPrivateTitle(b.header.ownTitle(column)) })
}

// labelBlocks gives each of a sheet's blocks what tells it from the others: the
// title of its names where these differ, and else its caption.
func labelBlocks(layouts []*layout) {
	if len(layouts) < 2 {
		return
	}
	titles := map[string]int{}
	for _, l := range layouts {
		titles[l.header.ownTitle(l.key)]++
	}
	for _, l := range layouts {
		title := l.header.ownTitle(l.key)
		saysKind := titles[title] == 1 && title != CornerColumn
		if l.label = headingOf(l.caption()); saysKind && (l.label == "" || isCaptionText(l.label)) {
			l.label = title
		}
	}
}
