// Package table reads CSV, TSV and xlsx files as a person reads them.
//
// [Open] turns a file into sheets, which are grids of the text that each cell
// shows. [File.Select] then works in three steps. It cuts a sheet into panes where
// tables stand side by side (panes.go), and each pane into blocks, one for each
// header (blocks.go). It decides which blocks belong to the list, and where the
// wanted columns stand in each (layout.go). Last, it reads their rows, and passes
// over headings, notes and totals (body.go).
//
// Two rules hold throughout. A value is only ever taken from under its own title,
// never by its position, so that a private column cannot be served under a public
// name. And what can be read in two ways is refused with its cell's name, or is
// left as the text that was typed.
package table

import (
	"bytes"
	"path/filepath"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table/xlsx"
)

const (
	// MaxSize bounds a file, and what a workbook unpacks to.
	MaxSize = 256 << 20
	// maxCells bounds the grid, in which a lone cell far to the right costs a
	// whole row.
	maxCells = 20_000_000
	// sampleRows is how many rows tell what a column usually holds.
	sampleRows = 1000
)

// Columns that no title names.
const (
	// SheetColumn holds the name of each row's sheet.
	SheetColumn = "(sheet)"
	// HeadingColumn holds the heading that each row stands under.
	HeadingColumn = "(heading)"
	// CornerColumn is the column under a cross table's empty corner.
	CornerColumn = "(corner)"
)

// Options say how to read a file. The zero value suits most.
type Options struct {
	Sheets []string // the sheets to read; empty for every visible one
	// FirstSheet reads only the first visible sheet, if Sheets is empty.
	FirstSheet bool
	Encoding   string // of a text file; empty to detect it
	Across     Across
}

// File is a parsed file whose header has not been looked for yet.
type File struct {
	name     string
	options  Options
	encoding string // what a text file was found to be in
	sheets   []*sheet
	notes    []bilingual.Text
}

// Open parses a file's bytes. The name appears in messages only: the format is
// told from the content.
func Open(name string, data []byte, options Options) (*File, error) {
	f := &File{name: filepath.Base(name), options: options}
	if len(data) > MaxSize {
		return nil, f.tooLarge()
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, ErrorAt(f.name, "the file is empty; save or upload it again", "ファイルが空です。保存またはアップロードをやり直してください")
	}
	if err := f.refusal(data); err != nil {
		return nil, err
	}
	read := f.readText
	if isArchive(data) {
		read = f.readWorkbook
	}
	if err := read(data); err != nil {
		return nil, err
	}
	for _, s := range f.sheets {
		s.completeExport()
	}
	return f, nil
}

// Table holds some columns of a file's data rows.
type Table struct {
	Columns []string
	Rows    []Row
	Sheets  []SheetRows // the sheets that the rows came from
	// Units holds, for each column, the unit of its bare numbers, or "".
	Units []string
	// SheetNotes holds the captions and footnotes around the rows. They may be private.
	SheetNotes []string
	// Notes tell the owner what was skipped or assumed, each with its place.
	Notes []bilingual.Text
}

// SheetRows counts the rows read from a sheet. A text file's sheet has no name.
type SheetRows struct {
	Name string
	Rows int
}

// Row is one data row. Cells follow the table's Columns, as trimmed text.
type Row struct {
	Cells []string
	// AfterGap is set on a row that does not directly follow another data row.
	AfterGap bool
	// Lone is set on a row with a single filled cell, counting every column.
	Lone bool
	// Variant is set on a row without a name whose other cells, selected or not,
	// show it to belong to the item above.
	Variant bool
	line    int
	layout  *layout
}

// NewTable returns a table of rows that came from elsewhere, such as a query.
// The name appears in messages.
func NewTable(name string, columns []string, rows [][]string) *Table {
	l := wholeLayout(&sheet{place: name, looks: &xlsx.Sheet{}}, len(columns))
	t := &Table{Columns: columns, Rows: make([]Row, len(rows)), Sheets: []SheetRows{{Rows: len(rows)}}}
	for i, cells := range rows {
		t.Rows[i] = Row{Cells: cleanAll(cells), AfterGap: true, line: i, layout: l}
	}
	t.settleUnits()
	return t
}

// Place names the file, sheet and cell of one of the row's columns.
func (r Row) Place(column int) string {
	position := r.layout.positions[column]
	if position < 0 {
		position = r.layout.key
	}
	return r.layout.sheet.cellPlace(r.line, position)
}

// Link returns the address behind one of the row's cells, or "". It may have any scheme.
func (r Row) Link(column int) string {
	s, at := r.layout.sheet, cellAt(r.line, r.layout.positions[column])
	if at.Column < 0 || r.Cells[column] == "" && s.at(at.Line, at.Column) != "" { // absent, or struck out
		return ""
	}
	if m, merged := s.mergeAt(at.Line, at.Column); merged && r.Cells[column] != "" {
		at = m.First
	}
	return s.looks.Links[s.inFile(at.Line, at.Column)]
}

// Sheet is the name of the row's sheet.
func (r Row) Sheet() string { return r.layout.sheet.name }

// Headings returns what the row's table is called, if its sheet has several, and
// the heading above the row within that table. Either may be "".
func (r Row) Headings() (table, section string) { return r.layout.label, r.layout.section }

// Grid returns every filled row as it stands, header and titles included, for
// lists that may have no header. Rows are as long as the longest.
func (f *File) Grid() []Row {
	var rows []Row
	for _, s := range f.sheets {
		l := wholeLayout(s, s.width(0, len(s.rows)))
		for line := range s.rows {
			if !s.blank(line) && !s.withdrawn(line) && !s.allStruck(line) {
				rows = append(rows, l.row(line))
			}
		}
	}
	return rows
}
