package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// takeRemark reports whether a line is a heading or a note, and so no item. A
// heading becomes the section of the rows below, and a note one of the sheet's.
func (b *body) takeRemark(line int) bool {
	s, l := b.layout.sheet, b.layout
	cells := s.rows[line]
	first := firstFilled(cells)
	if filled(cells) > 1 {
		if b.headings[line] {
			b.startSection(cells[l.key]) // it says more than a heading would, so it stays an item too
		}
		if !b.isSpreadNote(line) {
			return false
		}
		b.table.SheetNotes = append(b.table.SheetNotes, s.text(line))
		return true
	}
	text := cells[first]
	isNote := hasNoteMark(text) || bareUnit(text) != "" && (first != l.key || isCurrency(bareUnit(text))) || hasPrefix(text, "単位:", "単位：", "(単位", "（単位")
	if len(l.header.titles) > 1 && !isNote {
		isHeading := b.headings[line] || hasHeadingMark(text) || b.spansColumns(line)
		standsLast := line > b.lastFull
		switch {
		case b.isFootnote(line, text), isHeading && (standsLast || isSentence(text)):
			isNote = true
		case isHeading:
			b.startSection(text)
			return true
		case first < l.key && !isAmount(text) && !standsLast && !isIDTitle(l.header.ownTitle(first)):
			b.startSection(text) // its column may be selected, and filled down from here
		}
	}
	// A note in a private column is one of that column's cells.
	isOpen := first <= l.key || l.header.ownTitle(first) == "" || slices.Contains(l.positions, first)
	if isNote && isOpen {
		b.table.SheetNotes = append(b.table.SheetNotes, text)
	}
	return isNote
}

// startSection puts the rows from here on under a heading.
func (b *body) startSection(heading string) {
	b.layout = new(*b.layout)
	b.layout.section = headingOf(heading)
}

// headingOf returns a heading without its marks.
func headingOf(text string) string {
	return strings.Join(strings.Fields(strings.Trim(text, headingMarks+"【】＜＞<>《》〈〉［］[]―─=＝ 　")), " ")
}

const headingMarks = "■□◆◇●▼▽▶"

func hasHeadingMark(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	enclosed := func(open, end string) bool { return strings.HasPrefix(text, open) && strings.HasSuffix(text, end) }
	return strings.ContainsRune(headingMarks, first) ||
		enclosed("【", "】") || enclosed("＜", "＞") || enclosed("《", "》") || enclosed("〈", "〉")
}

func hasNoteMark(text string) bool {
	return hasPrefix(text, "※", "*", "＊", "# ", "注:", "注：", "注)", "注）", "(注", "（注", "備考:", "備考：", "Note:", "Notes:", "```")
}

func isFootnoteText(text string) bool { return hasNoteMark(text) || isSentence(text) }

// isSpreadNote reports whether a line of several cells is one note: it has a mark or
// a label and no figure of its own, or a comma within its text has split it.
func (b *body) isSpreadNote(line int) bool {
	s := b.layout.sheet
	cells := s.rows[line]
	first := firstFilled(cells)
	text := cells[first]
	isLabel := line >= b.lastFull && slices.Contains([]string{"備考", "注", "注意", "注意事項", "Note", "Notes"}, text)
	if !hasNoteMark(text) && !isLabel || first > b.layout.key {
		return false
	}
	if s.commas && endsInDigit(text) && joinsAsNumber("1", s.at(line, first+1)) {
		return true
	}
	// A mark before a name may only point to a footnote, so the row must also read as a note.
	standsApart := s.blank(line-1) || b.lastLine < line-1
	isMarkAlone := strings.Trim(text, "※*＊") == ""
	readsAsNote := isLabel || isMarkAlone || standsApart && b.added > 0 || isSentence(s.text(line))
	return readsAsNote && !slices.ContainsFunc(cells, isFigure)
}

// spansColumns reports whether the cell of the names is merged with those of other columns.
func (b *body) spansColumns(line int) bool {
	m, ok := b.layout.sheet.mergeAt(line, b.layout.key)
	if !ok || m.First.Line != line || m.Last.Column == m.First.Column {
		return false
	}
	titles := b.layout.header.titles
	return m.Last.Column >= len(titles) || !slices.Equal(titles[m.First.Column], titles[m.Last.Column])
}

// findHeadings returns the lines that are headings though they have no mark. A
// name without a price may as well be an item that has none yet, so there must be a sign:
//   - it is bold, and the row below is not;
//   - the row below is named only by a size, such as 150g;
//   - it and another open the first run of rows and a later one, after a blank line;
//   - the table starts with one, and it and every other have two or more rows below them;
//   - it and another have a row of the same name below them.
func (b *body) findHeadings() map[int]bool {
	s, key := b.layout.sheet, b.layout.key
	headings := map[int]bool{}
	var openers, leaders []int
	allLead := true
	under := map[string]int{} // the lone line that a name was first seen below
	current, firstLine := -1, -1
	for line := b.start(); line < b.layout.end; line++ {
		name := s.at(line, key)
		if firstLine < 0 && !s.blank(line) {
			firstLine = line
		}
		if s.blank(line) || line+1 == b.layout.end && current < 0 {
			continue
		}
		lone, next := filled(s.rows[line]) == 1, s.at(line+1, key)
		leadsRows := next != "" && line+1 < b.layout.end && filled(s.rows[line+1]) > 1
		if lone && name != "" && !isFootnoteText(name) && line < b.lastFull {
			leadsTwo := leadsRows && line+2 < b.layout.end && slices.ContainsFunc(s.rows[line+2], isAmount)
			leaders, allLead = append(leaders, line), allLead && leadsTwo
		}
		switch {
		case lone && leadsRows && !IsSize(name):
			if line == firstLine || s.blank(line-1) {
				openers = append(openers, line)
			}
			isBold := s.looks.Bold[s.origin.Line+line] && !s.looks.Bold[s.origin.Line+line+1]
			if name != "" && slices.ContainsFunc(s.rows[line+1], isAmount) {
				current, headings[line] = line, isBold || IsSize(next)
			}
		case name == "" || lone:
		case leadsRows && !slices.ContainsFunc(s.rows[line], isAmount) && IsSize(next) && !IsSize(name) && !b.hasStandIn(line):
			current, headings[line] = line, true
		case current >= 0:
			if other, seen := under[name]; !seen {
				under[name] = current
			} else if other != current {
				headings[other], headings[current] = true, true
			}
		}
	}
	for _, line := range openers {
		headings[line] = headings[line] || len(openers) > 1 && openers[0] == firstLine
	}
	for _, line := range leaders {
		headings[line] = headings[line] || allLead && len(leaders) > 1 && leaders[0] == firstLine
	}
	return headings
}

// hasStandIn reports whether a line has a word such as 時価 over a figure.
func (b *body) hasStandIn(line int) bool {
	for column, cell := range b.layout.sheet.rows[line] {
		if cell != "" && column != b.layout.key && isAmount(b.layout.sheet.at(line+1, column)) {
			return true
		}
	}
	return false
}

// isFootnote reports whether a lone cell under fuller rows is a note with no mark:
// it is a sentence, or it stands apart with no further row of data below.
func (b *body) isFootnote(line int, text string) bool {
	if b.fuller == 0 || 2*b.fuller < b.added || isFigure(text) {
		return false
	}
	if b.layout.sheet.at(line, b.layout.key) != "" && isSentence(text) {
		return true
	}
	return line > b.lastFull && (b.lastLine < line-1 || isSentence(text) && firstFilled(b.layout.sheet.rows[line]) < b.layout.key)
}

func isSentence(text string) bool {
	if words := strings.Fields(text); len(words) > 2 && strings.HasSuffix(text, ".") {
		return unicode.IsLower([]rune(words[len(words)-1])[0]) // not "Acme Tool Co."
	}
	return text == "以上" || slices.ContainsFunc([]string{"。", "です", "します", "ります", "います", "れます", "きます", "ません", "ください"},
		func(end string) bool { return strings.HasSuffix(text, end) })
}

// isExampleRow reports whether a row starts by saying that it is an example of how to fill in the others.
func isExampleRow(cells []string) bool {
	text := cells[firstFilled(cells)]
	return text == "例" || hasPrefix(strings.TrimLeft(text, "(（【"), "例)", "例）", "例】", "例:", "例：", "記入例", "入力例", "記載例")
}
