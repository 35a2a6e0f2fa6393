package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

func (f *File) readWorkbook(data []byte) (err error) {
	defer func() {
		if recover() != nil { // excelize trusts the indexes that a file holds
			err = f.damaged()
		}
	}()
	left := &budget{elements: maxElements, cells: maxCells, text: MaxSize}
	if err := f.checkArchive(data, left); err != nil {
		return err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: MaxSize, UnzipXMLSizeLimit: MaxSize, // equal, so nothing goes to a temporary file
		ShortDatePattern: "yyyy-mm-dd", CultureInfo: excelize.CultureNameJaJP,
	})
	if err != nil || len(book.GetSheetList()) == 0 {
		return f.damaged()
	}
	defer func() { _ = book.Close() }()
	zeros := findZeroTexts(book)
	simplifyFormats(book)
	tableFiltered := hasFilteredTable(book)

	for _, entry := range book.WorkBook.Sheets.Sheet {
		s := &sheet{name: entry.Name, place: fmt.Sprintf("%s [%s]", f.name, entry.Name)}
		switch {
		case len(f.options.Sheets) > 0 && !hasName(f.options.Sheets, entry.Name):
			continue
		case entry.State != "" && entry.State != "visible":
			f.notes = append(f.notes, message(s.place, "the sheet is hidden, and was skipped", "非表示のシートなので読みません"))
			continue
		}
		if scanSheet(s, sheetXML(book, entry.ID), tableFiltered, zeros, left) != nil {
			return f.damaged()
		}
		if left.spent() {
			return f.tooLarge()
		}
		if err := f.readCells(book, s, left); err != nil {
			return err
		}
		for at := range s.links {
			_, s.links[at], _ = book.GetCellHyperLink(s.name, cellName(at.line, at.column))
		}
		f.sheets = append(f.sheets, s)
	}
	return f.checkSheets(book.GetSheetList())
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return SameName(name, other) })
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

func (f *File) damaged() error {
	return ErrorAt(f.name, "the workbook is damaged, cut short or not .xlsx; save it as .xlsx and upload it again",
		"ブックが壊れているか、途中で切れているか、.xlsx ではありません。.xlsx で保存してアップロードし直してください")
}

// checkArchive adds up the sizes that the archive declares, before anything is
// unpacked; archive/zip refuses a part that turns out longer. It then bounds the
// parts that excelize holds as trees.
func (f *File) checkArchive(data []byte, left *budget) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return f.damaged()
	}
	room := uint64(MaxSize)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return f.tooLarge()
		}
		room -= part.UncompressedSize64
	}
	for _, part := range archive.File {
		if strings.HasPrefix(part.Name, "xl/worksheets/") || strings.HasPrefix(part.Name, "xl/media/") {
			continue
		}
		if !left.admits(part) {
			return f.tooLarge()
		}
	}
	return nil
}

// readCells takes each cell as the owner sees it, so that 123 formatted as
// 00123 keeps its zeros and a price shown rounded is quoted rounded.
func (f *File) readCells(book *excelize.File, s *sheet, left *budget) error {
	rows, err := book.Rows(s.name)
	if err != nil {
		return f.damaged()
	}
	for rows.Next() {
		cells, err := rows.Columns()
		if err != nil {
			return f.damaged()
		}
		if left.cells -= 1 + len(cells); left.spent() {
			return f.tooLarge()
		}
		s.rows = append(s.rows, cleanAll(cells))
	}
	if rows.Close() != nil {
		return f.damaged()
	}
	s.maskZeros()
	s.merges = slices.DeleteFunc(s.merges, func(m area) bool { return s.at(m.first.line, m.first.column) == "" })
	for i := range s.merges {
		m := &s.merges[i]
		m.last.line = min(m.last.line, len(s.rows)-1)
		cells := (m.last.line - m.first.line + 1) * (m.last.column - m.first.column + 1)
		left.cells -= cells
		if left.text -= cells * len(s.at(m.first.line, m.first.column)); left.spent() {
			return f.tooLarge()
		}
	}
	return nil
}
