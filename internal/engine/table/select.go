package table

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/suggest"
)

// maxColumns bounds the headers whose every column is named, which takes time
// by the square of their width.
const maxColumns = 1000

// Select finds the tables that hold the named columns, on every sheet that has
// them all, and returns their rows. The first column must be one that data rows
// normally fill, such as the name.
func (f *File) Select(columns ...string) (*Table, error) {
	if len(f.options.Across.Columns) > 0 {
		return f.selectAcross(columns)
	}
	t, err := f.read(f.sheets, selection{columns: columns})
	if err != nil {
		return nil, err
	}
	t.settleUnits()
	return t, nil
}

// mismatch says why a sheet does not hold the selected columns.
type mismatch struct {
	found int // how many it does hold
	err   error
}

func (f *File) read(sheets []*sheet, sel selection) (*Table, error) {
	t := &Table{Columns: sel.columns, Notes: slices.Clone(f.notes)}
	closest := mismatch{found: -1}
	for _, s := range sheets {
		var found findings
		layouts, miss := f.layouts(s, sel, &found)
		if miss.err != nil {
			if len(f.options.Sheets) > 0 && !sel.survey {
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
		before, totals := len(t.Rows), &sums{}
		for _, l := range layouts {
			b := &body{selection: sel, findings: &found, table: t, layout: l, sums: totals}
			if err := b.read(); err != nil {
				return nil, err
			}
		}
		t.Notes = found.report(t.Notes)
		t.Sheets = append(t.Sheets, SheetRows{s.name, len(t.Rows) - before})
	}
	if len(t.Sheets) == 0 {
		return nil, closest.err
	}
	if len(t.Rows) == 0 {
		return nil, ErrorAt(f.name, "there are no rows under the column names", "列名の下にデータの行がありません")
	}
	seen := map[string]bool{"": true}
	t.SheetNotes = slices.DeleteFunc(t.SheetNotes, func(note string) bool {
		defer func() { seen[note] = true }()
		return seen[note]
	})
	return t, nil
}

// layouts returns the blocks of a sheet that belong to the list. Each selected
// column must be in one of them at least.
func (f *File) layouts(s *sheet, sel selection, found *findings) ([]*layout, mismatch) {
	blocks := sel.blocks(s)
	if len(blocks) == 0 {
		return nil, mismatch{err: ErrorAt(s.place, "there is no data", "データがありません")}
	}
	main, mainAt := sel.locate(blocks[0], blocks[0].header.find), 0
	for i := 1; i < len(blocks) && (main.key < 0 || main.found() == 1 && len(sel.columns) > 1); i++ {
		if l := sel.locate(blocks[i], blocks[i].header.find); l.key >= 0 && (main.key < 0 || l.found() > 1) {
			main, mainAt = l, i
		}
	}
	if main.key < 0 {
		return nil, f.mismatchOf(main, sel.columns[sel.key])
	}
	var layouts []*layout
	for i, b := range blocks {
		l := main
		if i != mainAt {
			l = sel.fit(b, main)
		}
		place := b.sheet.cellPlace(b.header.firm, max(firstFilled(b.sheet.rows[b.header.bottom]), 0))
		if l == nil {
			found.otherTables.Add(place)
			continue
		}
		if layouts = append(layouts, l); len(layouts) > 1 {
			found.furtherTables.Add(place)
		}
	}
	for i, name := range sel.columns {
		inNone := !slices.ContainsFunc(layouts, func(l *layout) bool { return l.positions[i] != absent })
		if inNone || len(main.header.find(name)) > 1 {
			return nil, f.mismatchOf(main, name)
		}
	}
	labelBlocks(layouts)
	findUnits(layouts)
	return layouts, mismatch{}
}

// ColumnError says that a name fits no column of a file, or several.
type ColumnError struct {
	Column string
	err    error
}

func (e *ColumnError) Error() string { return e.err.Error() }

// Unwrap returns the message in both languages.
func (e *ColumnError) Unwrap() error { return e.err }

func (f *File) mismatchOf(l *layout, name string) mismatch {
	return mismatch{l.found(), &ColumnError{name, bilingual.Error("%s", "%s", f.describeMiss(l.header, name))}}
}

func (f *File) describeMiss(h *header, name string) bilingual.Text {
	s := h.sheet
	if found := h.find(name); len(found) > 1 {
		var choices []string
		for _, column := range found[:min(len(found), wideGroup)] {
			choices = append(choices, strings.TrimSpace(s.inFile(h.bottom, column).String()+" "+h.name(column)))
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
