// Package table reads CSV, TSV and xlsx files as people save them: in any
// usual encoding, with titles above the header, merged cells, notes and totals.
package table

import (
	"bytes"
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

const (
	// MaxSize bounds a file, and what a workbook unpacks to.
	MaxSize = 256 << 20
	// maxCells bounds the grid, in which a lone cell far to the right costs a
	// whole row.
	maxCells = 20_000_000
)

// Options say how to read a file. The zero value suits most.
type Options struct {
	Sheets   []string // the sheets to read; empty for every visible one
	Encoding string   // of a text file; empty to detect it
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
	var err error
	switch {
	case len(data) > MaxSize:
		err = f.tooLarge()
	case len(bytes.TrimSpace(data)) == 0:
		err = ErrorAt(f.name, "the file is empty; save or upload it again", "ファイルが空です。保存またはアップロードをやり直してください")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = f.readWorkbook(data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		err = ErrorAt(f.name, "this is an old .xls workbook, or has a password; save it as .xlsx without a password",
			"古い形式（.xls）か、パスワード付きのブックです。パスワードなしの .xlsx で保存してください")
	case otherFormat(data) != "":
		err = ErrorAt(f.name, "this file is %s, not a table; open it in a spreadsheet, or type the list into one, and save it as .xlsx",
			"このファイルは表ではなく %s です。表計算ソフトで開くか入力し直して、.xlsx で保存してください", otherFormat(data))
	default:
		err = f.readText(data)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// otherFormat names what is often mistaken for a table, such as the HTML that
// many systems export as .xls. It is "" for anything else.
func otherFormat(data []byte) string {
	kind, _, _ := strings.Cut(http.DetectContentType(bytes.TrimPrefix(data, []byte("\ufeff"))), ";")
	if slices.Contains([]string{"text/html", "text/xml", "application/pdf", "image/png", "image/jpeg"}, kind) {
		return strings.ToUpper(path.Base(kind))
	}
	return ""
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
	Lone   bool
	line   int
	layout *layout
}

// NewTable returns a table of rows that came from elsewhere, such as a query.
// The name appears in messages.
func NewTable(name string, columns []string, rows [][]string) *Table {
	l := &layout{sheet: &sheet{place: name}, positions: make([]int, len(columns))}
	for i := range columns {
		l.positions[i] = i
	}
	t := &Table{Columns: columns, Rows: make([]Row, len(rows)), Sheets: []SheetRows{{Rows: len(rows)}}}
	for i, cells := range rows {
		t.Rows[i] = Row{Cells: cleanAll(cells), AfterGap: true, line: i, layout: l}
	}
	t.findUnits()
	return t
}

// Place names the file, sheet and cell of one of the row's columns.
func (r Row) Place(column int) string {
	return r.layout.sheet.cellPlace(r.line, max(r.layout.positions[column], 0))
}

// Link returns the address behind one of the row's cells, or "". It may have any scheme.
func (r Row) Link(column int) string {
	return r.layout.sheet.links[point{r.line, r.layout.positions[column]}]
}

// Sheet is the name of the row's sheet.
func (r Row) Sheet() string { return r.layout.sheet.name }

// Grid returns every filled row as it stands, header and titles included, for
// lists that may have no header. Rows are as long as the longest.
func (f *File) Grid() []Row {
	var rows []Row
	for _, s := range f.sheets {
		l := &layout{sheet: s}
		for column := range s.width(0, len(s.rows)) {
			l.positions = append(l.positions, column)
		}
		for line, cells := range s.rows {
			if filled(cells) > 0 && !s.withdrawn(line) {
				rows = append(rows, l.row(line))
			}
		}
	}
	return rows
}

// message says something about a place: a file, a sheet or a cell.
func message(place any, en, ja string, args ...any) bilingual.Text {
	return bilingual.Sprintf("%s: %s", "%s: %s", place, bilingual.Sprintf(en, ja, args...))
}

// ErrorAt is an error about a place.
func ErrorAt(place any, en, ja string, args ...any) error {
	return bilingual.Error("%s", "%s", message(place, en, ja, args...))
}

func (f *File) tooLarge() error {
	return ErrorAt(f.name, "the file holds more than %d MiB or %d cells once unpacked; remove the sheets, columns and pictures that are not needed",
		"ファイルの中身が %d MiB または %d セルを超えています。不要なシート・列・画像を削除してください", MaxSize>>20, maxCells)
}

// quoteAll lists names for a message, cut to a readable length.
func quoteAll(names []string) string {
	const most = 30
	list := `"` + strings.Join(names[:min(len(names), most)], `", "`) + `"`
	if len(names) > most {
		list += ", …"
	}
	return list
}

// Tally turns many notes of one kind into one, which names the first few places.
type Tally struct {
	count  int
	places []string
	sheet  string // of the last place, which the next need not repeat
}

// Add counts one more place.
func (t *Tally) Add(place string) {
	if t.count++; t.count > 3 {
		return
	}
	sheet := place[:strings.LastIndexByte(place, ' ')+1]
	if sheet == t.sheet {
		place = place[len(sheet):]
	}
	t.places, t.sheet = append(t.places, place), sheet
}

// Note appends the tally's note to notes, unless nothing was counted.
func (t *Tally) Note(notes []bilingual.Text, en, ja string) []bilingual.Text {
	if t.count == 0 {
		return notes
	}
	places := t.places
	if more := t.count - len(places); more > 0 {
		places = append(slices.Clip(places), fmt.Sprintf("… (+%d)", more))
	}
	return append(notes, message(strings.Join(places, ", "), "%s", "%s", bilingual.Text{EN: en, JA: ja}))
}
