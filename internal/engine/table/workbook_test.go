package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

const first = "Sheet1"

func workbook(t testing.TB, fill func(*excelize.File) error) []byte {
	t.Helper()
	book := excelize.NewFile()
	if err := fill(book); err != nil {
		t.Fatal(err)
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func setRows(book *excelize.File, sheet string, rows ...[]any) error {
	_, err := book.NewSheet(sheet)
	for i, row := range rows {
		err = errors.Join(err, book.SetSheetRow(sheet, cellAt(i, 0).String(), &row))
	}
	return err
}

func pricesSheet(book *excelize.File) error {
	return errors.Join(
		setRows(book, first,
			[]any{"買取価格表"},
			[]any{"車種", "原価", "価格"},
			[]any{nil, nil, "美品", "並"},
			[]any{"ホンダ"},
			[]any{"PCX", 1, 220000, 180000},
			[]any{nil, 2, "応相談"},
			[]any{"ジョルノ", "secret", nil, 30000}),
		book.MergeCell(first, "A1", "D1"), book.MergeCell(first, "A2", "A3"), book.MergeCell(first, "B2", "B3"),
		book.MergeCell(first, "C2", "D2"), book.MergeCell(first, "A4", "D4"), book.MergeCell(first, "A5", "A6"),
		book.MergeCell(first, "C6", "D6"), book.MergeCell(first, "B7", "C7"))
}

func TestMergedCells(t *testing.T) {
	data := workbook(t, pricesSheet)
	got, err := read("a.xlsx", data, Options{}, "車種", "価格 美品", "並")
	if err != nil || dump(got) != "PCX|220000|180000;PCX|応相談|応相談;ジョルノ||30000" {
		t.Fatal(got, err)
	}
	_, err = read("a.xlsx", data, Options{}, "車種", "価格")
	if err == nil || !strings.Contains(err.Error(), `a.xlsx [Sheet1]: "価格" fits several columns (C3 価格 美品, D3 価格 並)`) {
		t.Error(err)
	}
}

func TestHeaderUnderMergedGroups(t *testing.T) {
	f, err := Open("a.xlsx", workbook(t, func(book *excelize.File) error {
		return errors.Join(setRows(book, first, []any{"Item", nil, "Money"}, []any{"code", "name", "cost", "price"}, []any{1, "a", 2, 3}),
			book.MergeCell(first, "A1", "B1"), book.MergeCell(first, "C1", "D1"))
	}), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := whole(f); err != nil || strings.Join(got.Columns, "|") != "code|name|cost|price" || dump(got) != "1|a|2|3" {
		t.Error(got, err)
	}
}

func TestCellsReadAsShown(t *testing.T) {
	day := time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		value  any
		style  excelize.Style
		expect string
	}{
		{123, excelize.Style{CustomNumFmt: new("00000")}, "00123"},
		{0, excelize.Style{NumFmt: 41}, "-"},
		{"0", excelize.Style{CustomNumFmt: new(`#,###`)}, "0"},
		{1980.4, excelize.Style{NumFmt: 3}, "1,980"},
		{242000.00000000003, excelize.Style{}, "242000"},
		{4901234567894, excelize.Style{Font: &excelize.Font{Bold: true}}, "4901234567894"},
		{0.1, excelize.Style{NumFmt: 9}, "10%"},
		{day, excelize.Style{NumFmt: 14}, "2024-04-01"},
		{day, excelize.Style{NumFmt: 57}, "2024-04-01"},
		{day, excelize.Style{CustomNumFmt: new(`[$-411]ggge"年"m"月"d"日"`)}, "2024-04-01"},
		{day, excelize.Style{CustomNumFmt: new(`m/d`)}, "2024-04-01"},
		{day.Add(90 * time.Minute), excelize.Style{CustomNumFmt: new(`d/m/yy h:mm`)}, "2024-04-01 01:30"},
	} {
		data := workbook(t, func(book *excelize.File) error {
			style, err := book.NewStyle(&c.style)
			return errors.Join(err, setRows(book, first, []any{"name", "value"}, []any{"a", c.value}), book.SetCellStyle(first, "B2", "B2", style))
		})
		if got, err := read("a.xlsx", data, Options{}, "name", "value"); err != nil || dump(got) != "a|"+c.expect {
			t.Errorf("want %s: got %v, %v", c.expect, got, err)
		}
	}
}

// rewrite replaces text in the first sheet's XML.
func rewrite(t *testing.T, data []byte, from, to string) []byte {
	t.Helper()
	in, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var buffer bytes.Buffer
	out := zip.NewWriter(&buffer)
	for _, part := range in.File {
		r, _ := part.Open()
		content, _ := io.ReadAll(r)
		if strings.HasSuffix(part.Name, "/sheet1.xml") {
			if !bytes.Contains(content, []byte(from)) {
				t.Fatalf("no %s in %s", from, content)
			}
			content = bytes.Replace(content, []byte(from), []byte(to), 1)
		}
		w, _ := out.Create(part.Name)
		_, _ = w.Write(content)
	}
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestASheetThatHidesZerosGivesNoPriceOfZero(t *testing.T) {
	for show, want := range map[bool]string{true: "a|0;b|10", false: "a|;b|10"} {
		got, err := read("a.xlsx", workbook(t, func(book *excelize.File) error {
			return errors.Join(setRows(book, first, []any{"name", "price"}, []any{"a", 0}, []any{"b", 10}),
				book.SetSheetView(first, 0, &excelize.ViewOptions{ShowZeros: &show}))
		}), Options{}, "name", "price")
		if err != nil || dump(got) != want {
			t.Errorf("want %s: got %v, %v", want, got, err)
		}
	}
}

func TestFormulasAndBrokenXML(t *testing.T) {
	data := workbook(t, func(book *excelize.File) error {
		return setRows(book, first, []any{"name", "price"}, []any{"a", 7}, []any{"b", 8})
	})
	for cell, want := range map[string]string{
		`<c r="B2"><f>1+6</f><v>7</v>`:                                          "a|7;b|8",
		`<c r="B2" t="str"><f>""</f><v></v>`:                                    "a|;b|8",
		`<c r="B2" t="e"><f>1/0</f><v>#DIV/0!</v>`:                              "a|;b|8 a.xlsx [Sheet1] B2: a formula's error was read as empty",
		`<c r="B2"><f>1+6</f><v></v>`:                                           "a.xlsx [Sheet1] B2: the formula has no saved value",
		`<c r="B2">` + strings.Repeat("<a>", 200) + strings.Repeat("</a>", 200): "a.xlsx: the workbook is damaged",
		`<c r="B2"><v>7 & </v>`:                                                 "a.xlsx: the workbook is damaged",
	} {
		got, err := read("a.xlsx", rewrite(t, data, `<c r="B2"><v>7</v>`, cell), Options{}, "name", "price")
		var text string
		if err != nil {
			text = err.Error()
		} else {
			text = dump(got) + " " + notes(got)
		}
		if !strings.HasPrefix(text, want) {
			t.Errorf("%s: got %s", cell, text)
		}
	}
}

func TestAnUnsavedFormulaStopsOnlyItsOwnColumn(t *testing.T) {
	data := workbook(t, func(book *excelize.File) error {
		return setRows(book, first, []any{"name", "price", "margin"}, []any{"a", 7, 1})
	})
	f, err := Open("a.xlsx", rewrite(t, data, "<v>1</v></c></row></sheetData>", "<f>B2/7</f></c></row></sheetData>"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := whole(f); err != nil || dump(got) != "a|7|" {
		t.Error(got, err)
	}
}

func TestSheets(t *testing.T) {
	data := workbook(t, func(book *excelize.File) error {
		return errors.Join(
			setRows(book, first, []any{"Read me"}),
			setRows(book, "Honda", []any{"name", "price"}, []any{"PCX", 1}),
			setRows(book, "Yamaha", []any{"price", "name"}, []any{2, "SR400"}),
			setRows(book, "Old", []any{"name", "price"}, []any{"secret", 3}),
			book.SetSheetVisible("Old", false))
	})
	got, err := read("a.xlsx", data, Options{}, "name", "price", SheetColumn)
	if err != nil || dump(got) != "PCX|1|Honda;SR400|2|Yamaha" {
		t.Fatal(got, err)
	}
	if notes := notes(got); !strings.Contains(notes, "[Old]: the sheet is hidden") || !strings.Contains(notes, "[Sheet1]") {
		t.Error(notes)
	}
	if got, err := read("a.xlsx", data, Options{Sheets: []string{"yamaha"}}, "name"); err != nil || dump(got) != "SR400" {
		t.Error(got, err)
	}
	for sheet, want := range map[string]string{"Old": "is hidden", "Suzuki": `there is no sheet "Suzuki"`, first: `no column "name"`} {
		if _, err := read("a.xlsx", data, Options{Sheets: []string{"Honda", sheet}}, "name"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", sheet, err)
		}
	}
}

func TestHiddenRowsAreWithdrawnUnlessOnlyOutOfView(t *testing.T) {
	const all, shown = "a|1;b|2;c|2", "a|1;c|2"
	for name, c := range map[string]struct {
		also       func(*excelize.File) error
		want, note string
	}{
		"by hand":     {func(*excelize.File) error { return nil }, shown, "A3: a hidden row was skipped"},
		"idle filter": {func(book *excelize.File) error { return book.AddTable(first, &excelize.Table{Range: "A1:B4"}) }, shown, "A3: a hidden row was skipped"},
		"filter": {func(book *excelize.File) error {
			return book.AutoFilter(first, "A1:B4", []excelize.AutoFilterOptions{{Column: "A", Expression: "x != b"}})
		}, all, "A3: a filter is on"},
		"table's filter": {func(book *excelize.File) error {
			err := book.AddTable(first, &excelize.Table{Range: "A1:B4"})
			book.Pkg.Store("xl/tables/table1.xml", []byte(`<table><autoFilter><filterColumn><filters/></filterColumn></autoFilter></table>`))
			return err
		}, all, "A3: a filter is on"},
		"folded group": {func(book *excelize.File) error { return book.SetRowOutlineLevel(first, 3, 1) }, all, ""},
	} {
		got, err := read("a.xlsx", workbook(t, func(book *excelize.File) error {
			return errors.Join(setRows(book, first, []any{"name", "price"}, []any{"a", 1}, []any{"b", 2}, []any{"c", "〃"}),
				book.SetRowVisible(first, 3, false), c.also(book))
		}), Options{}, "name", "price")
		if err != nil || dump(got) != c.want || !strings.Contains(notes(got), c.note) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestHugeWorkbooksAreRefused(t *testing.T) {
	var declared bytes.Buffer
	archive := zip.NewWriter(&declared)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: 5 << 30}); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	small := workbook(t, func(book *excelize.File) error { return setRows(book, first, []any{"name"}) })
	merged := rewrite(t, small, "</sheetData>", `<row r="900000"><c r="A900000"><v>1</v></c></row></sheetData><mergeCells><mergeCell ref="A1:XFD900000"/></mergeCells>`)
	long := workbook(t, func(book *excelize.File) error { return setRows(book, first, []any{strings.Repeat("a", 30_000)}) })
	shared := rewrite(t, long, "</sheetData>", "<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 10_000)+"</row></sheetData>")
	spread := rewrite(t, long, "</sheetData>", `</sheetData><mergeCells><mergeCell ref="A1:XFD1"/></mergeCells>`)
	for _, data := range [][]byte{declared.Bytes(), merged, shared, spread} {
		if _, err := Open("a.xlsx", data, Options{}); err == nil || !strings.Contains(err.Error(), "more than 256 MiB") {
			t.Error(err)
		}
	}
}
