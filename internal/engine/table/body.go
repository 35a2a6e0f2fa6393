package table

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// findings counts what was skipped or assumed on one sheet.
type findings struct {
	otherTables, furtherTables, remarks, totals, examples Tally
	withdrawn, filtered, struckRows, struckCells          Tally
	errorCells, ambiguous, serials                        Tally
	filledDown                                            Tally
}

func (f *findings) report(notes []bilingual.Text) []bilingual.Text {
	notes = f.withdrawn.Note(notes, "a hidden row was skipped", "非表示の行なので読みません")
	notes = f.filtered.Note(notes, "a filter is on, so hidden rows are read too; clear it, or delete a row to withdraw it",
		"フィルターがかかっているので、非表示の行も読みます。公開しない行があれば、フィルターを解除するか行を削除してください")
	notes = f.struckRows.Note(notes, "a row that is struck out was skipped", "取り消し線のある行なので読みません")
	notes = f.struckCells.Note(notes, "a cell that is struck out was read as empty", "取り消し線のあるセルなので、空欄として読みます")
	notes = f.ambiguous.Note(notes,
		"a figure such as 1.200, 1 200 or 12,5 differs by country, so its column is sent as text; write 1200 or 12.5 for a number",
		"1.200、1 200、12,5 のような書き方は国によって意味が違うため、この列は文字のまま送ります。数値にするには 1200 や 12.5 と書いてください")
	notes = f.serials.Note(notes, "a number such as 46113 under a date's title is sent as that number; if it is a date, format the cell as one",
		"日付らしい列にある 46113 のような数は、数のまま送ります。日付なら、セルの表示形式を日付にしてください")
	notes = f.filledDown.Note(notes, "a blank under a group's name was read as that name", "分類名の下の空欄を、上と同じ分類として読みます")
	notes = f.otherTables.Note(notes, "a table with other columns was skipped, or one that may hold costs; to serve it, "+
		"add its column of prices to `show`, or put it below with the same columns",
		"列の違う表か、原価かもしれない表があるので読みません。公開するには、その表の価格の列を show に加えるか、同じ列にして下に置いてください")
	notes = f.furtherTables.Note(notes, "a further table with the same columns is served too", "同じ列の表がほかにもあるので、これも公開します")
	notes = f.remarks.Note(notes, "a heading or note was not read as an item", "見出しや注記の行なので、品目にはしません")
	notes = f.examples.Note(notes, "an example was skipped", "記入例の行なので読みません")
	notes = f.totals.Note(notes, "a total was skipped", "合計の行なので読みません")
	return f.errorCells.Note(notes, "a formula's error was read as empty", "数式がエラーなので空欄として読みます")
}

// body reads the rows of one block, and passes over what is not data.
type body struct {
	selection
	*findings
	table  *Table
	layout *layout
	sums   *sums

	// headings holds the lines that head the rows below them without a mark that says so.
	headings map[int]bool
	// lastFull is the block's last line with more than one cell.
	lastFull int
	// lastLine is the line of the last row read, and parent that of the last one with a name. Both may be -1.
	lastLine, parent int
	// added counts the rows of data so far, and fuller those with more than one cell.
	added, fuller int

	// usualWidth is the number of fields in most rows of a text file.
	usualWidth int
	// These are worked out when a row first needs them.
	usual []usualCells
	roles []role
}

// start is the block's first line below the header.
func (b *body) start() int { return b.layout.header.bottom + 1 }

func (b *body) read() error {
	s, end := b.layout.sheet, b.layout.end
	for _, line := range b.layout.captions() {
		b.table.SheetNotes = append(b.table.SheetNotes, s.text(line))
	}
	for b.lastFull = end - 1; b.lastFull > b.start() && filled(s.rows[b.lastFull]) < 2; {
		b.lastFull--
	}
	b.lastLine, b.parent = -1, -1
	b.headings, b.usualWidth = b.findHeadings(), usualWidth(s.rows[b.start()-1:end])
	b.sums.startBlock(b.layout)
	gap := true
	for line := b.start(); line < end; line++ {
		switch key := b.layout.key; {
		case s.blank(line):
		case s.withdrawn(line), s.struck(line, key), s.allStruck(line):
			if s.withdrawn(line) {
				b.withdrawn.Add(s.cellPlace(line, 0))
			} else {
				b.struckRows.Add(s.cellPlace(line, firstFilled(s.rows[line])))
			}
			if s.at(line, key) == "" {
				continue // the rows below still belong to the item above
			}
		case b.takeRemark(line):
			b.remarks.Add(s.cellPlace(line, 0))
			b.sums.startRun(line)
		case isExampleRow(s.rows[line]):
			b.examples.Add(s.cellPlace(line, 0))
		case b.sums.isTotal(line):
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
	return nil
}

func (b *body) add(line int, gap bool) error {
	s := b.layout.sheet
	if s.delimited {
		if err := b.checkWidth(line); err != nil {
			return err
		}
	}
	row := b.layout.row(line)
	if row.AfterGap = gap; s.hidden(line) {
		b.filtered.Add(s.cellPlace(line, 0))
	}
	for i, column := range b.layout.positions {
		if column < 0 {
			continue
		}
		if err := b.readCell(&row, i); err != nil {
			return err
		}
	}
	if gap {
		b.parent = -1
		b.sums.startRun(line)
	}
	if row.Cells[b.key] != "" {
		b.parent = line
	} else if b.parent >= 0 {
		row.Variant = b.isVariant(line, b.parent)
	}
	if b.added, b.lastLine = b.added+1, line; !row.Lone {
		b.fuller++
	}
	b.table.Rows = append(b.table.Rows, row)
	return nil
}

// readCell gives one of a row's cells the value that a reader would take from it.
func (b *body) readCell(row *Row, i int) error {
	s, line, column, cell := b.layout.sheet, row.line, b.layout.positions[i], &row.Cells[i]
	// A value does not spread out of a column that was not selected.
	if m, ok := s.mergeAt(line, column); ok && slices.Contains(b.layout.positions, m.First.Column) {
		*cell, row.Lone = s.at(m.First.Line, m.First.Column), row.Lone && m.First == cellAt(line, column)
	}
	if s.looks.Unsaved[s.inFile(line, column)] && !b.survey && row.Link(i) == "" {
		return ErrorAt(row.Place(i), "the formula has no saved value; open the file in a spreadsheet and save it",
			"数式の計算結果が保存されていません。表計算ソフトで開いて保存し直してください")
	}
	if s.looks.MaybeStruck[s.inFile(line, column)] && !s.struck(line, column) && !b.survey {
		return ErrorAt(row.Place(i), "a conditional format may strike this cell out, by a rule that cannot be worked out here; "+
			`put the rule's formula in a column, say F, and make the rule =$F2=TRUE, or take the strikethrough off the rule`,
			"条件付き書式でこのセルに取り消し線が付くかどうかを判定できません。"+
				"ルールの数式を空いている列（たとえば F 列）に入れてルールを =$F2=TRUE にするか、ルールの書式から取り消し線を外してください")
	}
	if isDitto(s.at(line, column)) {
		*cell = b.ditto(cellAt(line, column))
	}
	// In a workbook, 1.125 is most likely a true number, which needs no retyping.
	if i != b.key && s.isAmbiguous(*cell) && (s.delimited || strings.ContainsAny(*cell, ", ")) {
		b.ambiguous.Add(row.Place(i))
	}
	if mayBeDateSerial(b.table.Columns[i], *cell) {
		b.serials.Add(row.Place(i))
	}
	switch {
	case isSpreadsheetError(*cell):
		b.errorCells.Add(row.Place(i))
		*cell = ""
	case *cell != "" && s.struck(line, column):
		b.struckCells.Add(row.Place(i))
		*cell = ""
	}
	return nil
}
