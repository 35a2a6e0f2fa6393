package table

import (
	"cmp"
	"strings"
)

func isDitto(cell string) bool {
	return cell == "〃" || cell == "同上" || cell == "″" || strings.EqualFold(cell, "ditto")
}

// ditto returns the value that a ditto mark stands for, or else the mark. It
// writes it into the sheet, so that the mark below looks only one line up.
func (b *body) ditto(at point) string {
	s, above := b.layout.sheet, at
	for above.Line--; s.withdrawn(above.Line) && isDitto(s.at(above.Line, at.Column)); {
		above.Line--
	}
	if m, ok := s.mergeAt(above.Line, above.Column); ok {
		above.Line = m.First.Line
	}
	cell := &s.rows[at.Line][at.Column]
	if above.Line > b.layout.header.bottom {
		*cell = cmp.Or(s.at(above.Line, at.Column), *cell)
	}
	return *cell
}

// fillDown completes the columns that name a group, such as a maker, only in
// its first row, as merged cells do once they are saved as CSV.
func (b *body) fillDown(rows []Row) {
	for i, column := range b.layout.positions {
		// Right of the names, a blank more often means "none", so it takes more evidence.
		title := b.table.Columns[i]
		isLeft := column >= 0 && column < b.layout.key && isGroupTitle(title)
		isRight := column > b.layout.key && isCategoryTitle(title) && isMostlyBlank(rows, i)
		if !isLeft && !isRight || !namesGroupsOnce(rows, i, b.key) {
			continue
		}
		group, lastNamed := "", 0
		for n, row := range rows {
			if row.Cells[i] != "" && !row.AfterGap {
				lastNamed = n
			}
		}
		for n, row := range rows {
			// A blank line ends a group, unless a later group starts without one.
			if row.AfterGap && (n > lastNamed || n > 0 && row.layout != rows[n-1].layout) {
				group = ""
			}
			if group = cmp.Or(row.Cells[i], group); row.Cells[i] != group && row.Cells[b.key] != "" {
				row.Cells[i] = group
				b.filledDown.Add(row.Place(i))
			}
		}
	}
}

func isMostlyBlank(rows []Row, column int) bool {
	blanks := 0
	for _, row := range rows {
		if row.Cells[column] == "" {
			blanks++
		}
	}
	return 2*blanks >= len(rows)
}

// namesGroupsOnce reports whether a column starts with a word, holds several
// and repeats none, and is often blank beside a name.
func namesGroupsOnce(rows []Row, column, name int) bool {
	groups, blanks := map[string]bool{}, 0
	for _, row := range rows {
		switch cell := row.Cells[column]; {
		case cell == "" && len(groups) == 0, groups[cell]:
			return false
		case cell != "":
			groups[cell] = true
		case row.Cells[name] != "":
			blanks++
		}
	}
	return len(groups) > 1 && 2*blanks >= len(groups)
}

// isVariant reports whether a line without a name is another variant of the item
// on the line parent. It is if it repeats the item's code, or gives another size,
// colour or the like. A row whose name was only forgotten does neither.
func (b *body) isVariant(line, parent int) bool {
	s, h := b.layout.sheet, b.layout.header
	for column, cell := range s.rows[line] {
		if column >= len(h.titles) || cell == "" || s.at(parent, column) == "" {
			continue
		}
		if b.roles == nil {
			b.findRoles()
		}
		same := cell == s.at(parent, column)
		if b.roles[column] == codeRole && same || b.roles[column] == optionRole && !same {
			return true
		}
	}
	return false
}

// role is what a column says about an item's variants.
type role int

const (
	noRole     role = iota
	codeRole        // its value is the same in all of an item's rows, and in no other item's
	optionRole      // it tells an item's rows apart
)

func (b *body) findRoles() {
	h := b.layout.header
	b.roles = make([]role, len(h.titles))
	for column := range h.titles {
		title := h.ownTitle(column)
		mayBeCode := isIDTitle(title) || column < b.layout.key && !isGroupTitle(title)
		switch {
		case isOptionTitle(title), title == CornerColumn && column > b.layout.key:
			b.roles[column] = optionRole
		case mayBeCode && b.identifiesItems(column):
			b.roles[column] = codeRole
		}
	}
}

// identifiesItems reports whether no two of the first names share a value in a column.
func (b *body) identifiesItems(column int) bool {
	s, names := b.layout.sheet, map[string]string{}
	for line := b.start(); line < min(b.layout.end, b.start()+sampleRows); line++ {
		name, value := s.at(line, b.layout.key), s.at(line, column)
		if name == "" {
			continue
		}
		if other, seen := names[value]; seen && other != name {
			return false
		}
		names[value] = name
	}
	return true
}
