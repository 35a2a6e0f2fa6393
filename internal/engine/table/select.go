package table

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/suggest"
)

// SheetColumn is a column that every table has: the name of the row's sheet.
const SheetColumn = "(sheet)"

// maxColumns bounds the headers whose every column is named, which takes time
// by the square of their width.
const maxColumns = 1000

// layout says where the selected columns stand in one table of a sheet.
type layout struct {
	sheet     *sheet
	header    *header
	positions []int // -1 for SheetColumn
}

// mismatch says why a header does not hold the selected columns.
type mismatch struct {
	found int // how many it does hold
	err   error
}

// Select finds the header that holds the named columns, on every sheet that has
// one, and returns the rows under it. The first column must be one that data
// rows normally fill, such as the name.
func (f *File) Select(columns ...string) (*Table, error) { return f.selectColumns(columns, false) }

func (f *File) selectColumns(columns []string, survey bool) (*Table, error) {
	t := &Table{Columns: columns, Notes: slices.Clone(f.notes)}
	closest := mismatch{found: -1}
	for _, s := range f.sheets {
		l, miss := f.findLayout(s, columns)
		if l == nil {
			if len(f.options.Sheets) > 0 {
				return nil, miss.err
			}
			if miss.found > closest.found {
				closest = miss
			}
			if len(s.topLines()) > 0 {
				t.Notes = append(t.Notes, message(miss.err, "the sheet was skipped", "このシートは読みません"))
			}
			continue
		}
		t.Notes = f.noteTableBeside(t.Notes, l, columns[0])
		before := len(t.Rows)
		if err := (&body{file: f, table: t, layout: l, survey: survey}).read(); err != nil {
			return nil, err
		}
		t.Sheets = append(t.Sheets, SheetRows{s.name, len(t.Rows) - before})
	}
	if len(t.Sheets) == 0 {
		return nil, closest.err
	}
	if len(t.Rows) == 0 {
		return nil, ErrorAt(f.name, "there are no rows under the column names", "列名の下にデータの行がありません")
	}
	t.findUnits()
	return t, nil
}

// noteTableBeside reports a second column with the first one's title. It is not
// read, since a table beside a price list may as well hold costs.
func (f *File) noteTableBeside(notes []bilingual.Text, l *layout, name string) []bilingual.Text {
	title, _, numbered := strings.Cut(fold.Key(name), "#")
	for _, twin := range l.header.titled(title) {
		if numbered && twin != l.positions[0] {
			return append(notes, message(l.sheet.cellPlace(l.header.bottom, twin),
				"this second column of names is not read; to serve tables that stand side by side, put one below the other",
				"ふたつ目の名前の列は読みません。横に並べた表を公開するには、縦に並べ直してください"))
		}
	}
	return notes
}

// Whole guesses the header and returns every column that has a name, with
// SheetColumn last if the rows come from several sheets. A formula without a
// saved value is left empty, since its column may never be selected.
func (f *File) Whole() (*Table, error) {
	columns, err := f.Columns()
	if err != nil {
		return nil, err
	}
	t, err := f.selectColumns(columns, true)
	if err != nil || len(t.Sheets) == 1 {
		return t, err
	}
	return f.selectColumns(append(columns, SheetColumn), true)
}

// findLayout tries each of the top rows that names a selected column.
func (f *File) findLayout(s *sheet, columns []string) (*layout, mismatch) {
	var closest mismatch
	for _, line := range s.topLines() {
		l, miss := f.layoutAt(s, line, columns)
		if l != nil {
			return l, mismatch{}
		}
		if miss.found > closest.found {
			closest = miss
		}
	}
	if closest.err != nil {
		return nil, closest
	}
	if h := s.guessHeader(); h != nil {
		return f.layoutOf(h, columns)
	}
	return nil, mismatch{err: ErrorAt(s.place, "there is no data", "データがありません")}
}

// layoutAt reads a header from the line, if that holds the first column's title.
func (f *File) layoutAt(s *sheet, line int, columns []string) (*layout, mismatch) {
	want := fold.Key(columns[0])
	key := slices.IndexFunc(s.rows[line], func(cell string) bool { return cell != "" && fold.Key(cell) == want })
	if key < 0 {
		return nil, mismatch{}
	}
	return f.layoutOf(s.headerAt(line, key), columns)
}

func (f *File) layoutOf(h *header, columns []string) (*layout, mismatch) {
	l := &layout{sheet: h.sheet, header: h}
	var miss mismatch
	for _, name := range columns {
		found := h.find(name)
		if name == SheetColumn {
			found = []int{-1}
		}
		if len(found) == 1 {
			l.positions = append(l.positions, found[0])
			miss.found++
		} else if miss.err == nil {
			miss.err = &ColumnError{Column: name, err: bilingual.Error("%s", "%s", f.describeMiss(h, name, found))}
		}
	}
	if miss.err != nil {
		return nil, miss
	}
	return l, miss
}

// ColumnError says that a name fits no column of a file, or several.
type ColumnError struct {
	Column string
	err    error
}

func (e *ColumnError) Error() string { return e.err.Error() }

// Unwrap returns the message in both languages.
func (e *ColumnError) Unwrap() error { return e.err }

func (f *File) describeMiss(h *header, name string, found []int) bilingual.Text {
	s := h.sheet
	if len(found) > 1 {
		var choices []string
		for _, column := range found[:min(len(found), wideGroup)] {
			choices = append(choices, strings.TrimSpace(cellName(h.bottom, column)+" "+h.name(column)))
		}
		return message(s.place, "%q fits several columns (%s); use the full name, or rename one in the file",
			"%q に当たる列が複数あります（%s）。詳しい列名で指定するか、ファイルの列名を変えてください", name, strings.Join(choices, ", "))
	}
	h.titles = h.titles[:min(len(h.titles), maxColumns)]
	names := h.names()
	text := message(s.cellPlace(h.bottom, 0), "there is no column %q; the columns are %s", "列 %q がありません。ある列は %s です", name, quoteAll(names))
	parts := strings.FieldsFunc(fold.Key(name), func(r rune) bool { return r == ',' || r == '、' })
	if len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return len(h.find(part)) == 0 }) {
		return message(text, "write several columns as [%s]", "複数の列は、半角のカンマで区切って [%s] と書いてください", strings.Join(parts, ", "))
	}
	if near := suggest.Closest(name, names); near != "" {
		return message(text, "did you mean %q?", "%q の間違いではありませんか", near)
	}
	if f.encoding != "" && !strings.HasPrefix(f.encoding, "UTF") {
		return message(text, "the file was read as %s; if that is wrong, set `encoding:`", "%s として読みました。違う場合は `encoding:` を指定してください", f.encoding)
	}
	return text
}

func (l *layout) row(line int) Row {
	row := Row{Cells: make([]string, len(l.positions)), Lone: filled(l.sheet.rows[line]) == 1, line: line, layout: l}
	for i, column := range l.positions {
		if row.Cells[i] = l.sheet.at(line, column); column < 0 {
			row.Cells[i] = l.sheet.name
		}
	}
	return row
}
