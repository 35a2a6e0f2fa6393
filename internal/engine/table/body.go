package table

import (
	"slices"
	"strings"
)

// body reads the rows under a header, and passes over what is not data.
type body struct {
	file   *File
	table  *Table
	layout *layout
	// survey is set when every column is read, wanted or not.
	survey bool
	// merged maps the cells of merged ranges, in selected columns, to the range.
	merged map[point]area
	// titles holds the header's texts, by which a further header is noticed.
	titles map[string]bool
	// usualWidth is the number of fields in most rows of a text file.
	usualWidth int
	// lastFull is the sheet's last line with more than one cell.
	lastFull int
	// sectioned is set when lone cells head the blocks of rows.
	sectioned bool
	// added counts the rows of data so far, and fuller those with more than one cell.
	added, fuller int

	remarks, totals, errorCells, otherTables, furtherTables Tally
	withdrawn, filtered, ambiguous, serials, filledDown     Tally
}

func (b *body) read() error {
	s := b.layout.sheet
	b.use(b.layout)
	for b.lastFull = len(s.rows) - 1; b.lastFull > 0 && filled(s.rows[b.lastFull]) < 2; {
		b.lastFull--
	}
	b.sectioned = b.hasSections()
	gap, skipping := true, false
	for line := b.layout.header.bottom + 1; line < len(s.rows); line++ {
		switch {
		case s.blank(line):
		case b.isHeader(line, gap) || b.headsFigures(line):
			// Columns may stand elsewhere in a further table. Reading on by position
			// could publish a private column under a public name.
			l, _ := b.file.layoutAt(s, line, b.table.Columns)
			if skipping = l == nil; skipping {
				b.otherTables.Add(s.cellPlace(line, 0))
			} else {
				b.furtherTables.Add(s.cellPlace(line, 0))
				b.use(l)
				line = l.header.bottom
			}
		case skipping:
		case s.withdrawn(line):
			b.withdrawn.Add(s.cellPlace(line, 0))
			if s.at(line, b.layout.positions[0]) == "" {
				continue // the rows below still belong to the item above
			}
		case b.isRemark(line):
			b.remarks.Add(s.cellPlace(line, 0))
			b.table.SheetNotes = append(b.table.SheetNotes, strings.Join(s.rows[line], ""))
		case isTotal(s.rows[line]):
			b.totals.Add(s.cellPlace(line, 0))
		default:
			if err := b.add(line, gap); err != nil {
				return err
			}
			gap = false
			continue
		}
		gap = true
	}
	b.fillDown(b.table.Rows[len(b.table.Rows)-b.added:])
	b.report()
	return nil
}

func (b *body) report() {
	b.note(&b.withdrawn, "a hidden row was skipped", "非表示の行なので読みません")
	b.note(&b.filtered, "a filter is on, so hidden rows are read too; clear it, or delete a row to withdraw it",
		"フィルターがかかっているので、非表示の行も読みます。公開しない行があれば、フィルターを解除するか行を削除してください")
	b.note(&b.ambiguous, "a figure such as 1.200, 1 200 or 12,5 differs by country, so its column is sent as text; write 1200 or 12.5 for a number",
		"1.200、1 200、12,5 のような書き方は国によって意味が違うため、この列は文字のまま送ります。数値にするには 1200 や 12.5 と書いてください")
	b.note(&b.serials, "a number such as 46113 under a date's title is sent as that number; if it is a date, format the cell as one",
		"日付らしい列にある 46113 のような数は、数のまま送ります。日付なら、セルの表示形式を日付にしてください")
	b.note(&b.filledDown, "a blank under a group's name was read as that name", "分類名の下の空欄を、上と同じ分類として読みます")
	b.note(&b.otherTables, "a table with other columns was skipped; if its rows belong to the list, remove the blank line above",
		"列の違う表があるので読みません。同じ表の続きなら、上の空行を削除してください")
	b.note(&b.furtherTables, "a further table with the same columns is served too", "同じ列の表が続いているので、これも公開します")
	b.note(&b.remarks, "a heading or note was skipped", "見出しや注記の行なので読みません")
	b.note(&b.totals, "a total was skipped", "合計の行なので読みません")
	b.note(&b.errorCells, "a formula's error was read as empty", "数式がエラーなので空欄として読みます")
}

func (b *body) note(t *Tally, en, ja string) {
	b.table.Notes = t.Note(b.table.Notes, en, ja)
}

// use makes a layout the current one.
func (b *body) use(l *layout) {
	same := b.merged != nil && slices.Equal(l.positions, b.layout.positions)
	b.layout, b.titles = l, map[string]bool{}
	for _, titles := range l.header.titles {
		for _, t := range titles {
			if !t.implied && len(t.folded) > 1 {
				b.titles[t.folded] = true
			}
		}
	}
	if same {
		return
	}
	b.merged = map[point]area{}
	for _, m := range l.sheet.mergesOver(l.header.bottom+1, len(l.sheet.rows)) {
		for _, column := range l.positions {
			for line := m.first.line; line <= m.last.line && m.first.column <= column && column <= m.last.column; line++ {
				b.merged[point{line, column}] = m
			}
		}
	}
	b.usualWidth = usualWidth(l.sheet.rows[l.header.bottom:])
}

func (b *body) add(line int, gap bool) error {
	s := b.layout.sheet
	if s.delimited {
		if err := b.checkWidth(line); err != nil {
			return err
		}
	}
	row := b.layout.row(line)
	if row.AfterGap = gap; s.hidden[line] {
		b.filtered.Add(s.cellPlace(line, 0))
	}
	for i, column := range b.layout.positions {
		at := point{line, column}
		// A value does not spread out of a column that was not selected.
		if m, ok := b.merged[at]; ok && slices.Contains(b.layout.positions, m.first.column) {
			row.Cells[i], row.Lone = s.at(m.first.line, m.first.column), row.Lone && m.first == at
		}
		if s.unsaved[at] && !b.survey {
			return ErrorAt(row.Place(i), "the formula has no saved value; open the file in a spreadsheet and save it",
				"数式の計算結果が保存されていません。表計算ソフトで開いて保存し直してください")
		}
		if isDitto(s.at(line, column)) {
			row.Cells[i] = b.ditto(at)
		}
		// In a workbook, 1.125 is most likely a true number, which needs no retyping.
		if i > 0 && s.isAmbiguous(row.Cells[i]) && (s.delimited || strings.ContainsAny(row.Cells[i], ", ")) {
			b.ambiguous.Add(row.Place(i))
		}
		if mayBeDateSerial(b.table.Columns[i], row.Cells[i]) {
			b.serials.Add(row.Place(i))
		}
		if isSpreadsheetError(row.Cells[i]) {
			b.errorCells.Add(row.Place(i))
			row.Cells[i] = ""
		}
	}
	if b.added++; !row.Lone {
		b.fuller++
	}
	b.table.Rows = append(b.table.Rows, row)
	return nil
}
