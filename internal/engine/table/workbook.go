package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table/xlsx"
)

func (f *File) readWorkbook(data []byte) error {
	book, err := xlsx.Open(data, xlsx.Limits{Bytes: MaxSize, Cells: maxCells})
	if err != nil {
		return f.unreadable(err)
	}
	var all []string
	for _, tab := range book.Tabs {
		all = append(all, tab.Name)
		s := &sheet{name: clean(tab.Name), place: fmt.Sprintf("%s [%s]", f.name, tab.Name)}
		switch {
		case len(f.options.Sheets) > 0 && !hasName(f.options.Sheets, tab.Name),
			len(f.options.Sheets) == 0 && f.options.FirstSheet && len(f.sheets) > 0:
			continue
		case tab.Hidden:
			f.notes = append(f.notes, message(s.place, "the sheet is hidden, and was skipped", "非表示のシートなので読みません"))
			continue
		}
		if s.looks, err = book.Read(tab); err != nil {
			return f.unreadable(err)
		}
		s.rows = s.looks.Rows
		for _, cells := range s.rows {
			cleanAll(cells)
		}
		s.setMerges(s.looks.Merges)
		f.sheets = append(f.sheets, s)
	}
	f.dropExamples()
	return f.checkSheets(all)
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return SameName(name, other) })
}

// dropExamples leaves out the sheets that only show how to fill in another, unless
// they were asked for or nothing else is there.
func (f *File) dropExamples() {
	isReal := func(s *sheet) bool { return !s.isExample() && len(s.topLines()) > 0 }
	if len(f.options.Sheets) > 0 || !slices.ContainsFunc(f.sheets, isReal) {
		return
	}
	f.sheets = slices.DeleteFunc(f.sheets, func(s *sheet) bool {
		if !s.isExample() {
			return false
		}
		f.notes = append(f.notes, message(s.place, "the sheet holds examples, and was skipped; to serve it, name it in `sheet:`",
			"記入例のシートなので読みません。公開するには `sheet:` に名前を書いてください"))
		return true
	})
}

// isExample reports whether a sheet's name or title says that it holds examples,
// or most of its rows have a placeholder such as ○○商店.
func (s *sheet) isExample() bool {
	lines := s.topLines()
	if isExampleTitle(s.name) || len(lines) > 0 && filled(s.rows[lines[0]]) == 1 && isExampleTitle(s.text(lines[0])) {
		return true
	}
	placeholders := 0
	for _, line := range lines {
		if slices.ContainsFunc(s.rows[line], isPlaceholder) {
			placeholders++
		}
	}
	return placeholders > 0 && 2*placeholders >= len(lines)
}

// isPlaceholder reports whether a cell is a made-up name. Marks alone, as in ○○×, may be data.
func isPlaceholder(cell string) bool {
	return containsAny(cell, "○○ 〇〇 ◯◯ △△ □□ ×× ●● ＊＊＊") && strings.ContainsFunc(cell, unicode.IsLetter)
}

// checkSheets reports a sheet that was asked for and not read.
func (f *File) checkSheets(all []string) error {
	for _, name := range f.options.Sheets {
		switch {
		case !hasName(all, name):
			return ErrorAt(f.name, "there is no sheet %q; the sheets are %s", "シート %q がありません。あるシートは %s です", name, quoteAll(all))
		case !slices.ContainsFunc(f.sheets, func(s *sheet) bool { return SameName(s.name, name) }):
			return ErrorAt(f.name, "the sheet %q is hidden; unhide it to serve it", "シート %q は非表示です。公開するには再表示してください", name)
		}
	}
	if len(f.sheets) == 0 {
		return ErrorAt(f.name, "every sheet is hidden", "すべてのシートが非表示です")
	}
	return nil
}

func (f *File) unreadable(err error) error {
	if errors.Is(err, xlsx.ErrTooLarge) {
		return f.tooLarge()
	}
	return ErrorAt(f.name, "the workbook is damaged, cut short or not .xlsx; save it as .xlsx and upload it again",
		"ブックが壊れているか、途中で切れているか、.xlsx ではありません。.xlsx で保存してアップロードし直してください")
}
