package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func strike(book *excelize.File, from, to string) error {
	style, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
	return errors.Join(err, book.SetCellStyle(first, from, to, style))
}

// runs writes a cell of runs. One that starts with ~ is struck out.
func runs(book *excelize.File, cell string, texts ...string) error {
	var rich []excelize.RichTextRun
	for _, text := range texts {
		text, struck := strings.CutPrefix(text, "~")
		rich = append(rich, excelize.RichTextRun{Text: text, Font: &excelize.Font{Strike: struck, Size: 11}})
	}
	return book.SetCellRichText(first, cell, rich)
}

func strikeWhen(book *excelize.File, formula string) error {
	style, err := book.NewConditionalStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
	return errors.Join(err, book.SetConditionalFormat(first, "A2:C4", []excelize.ConditionalFormatOptions{{Type: "formula", Criteria: formula, Format: &style}}))
}

func TestWhatIsStruckOutIsNotServed(t *testing.T) {
	const without, reduced = "a|100;c|300", "a|100;b|450;c|300"
	type edit = func(*excelize.File) error
	for name, c := range map[string]struct {
		edit       edit
		want, note string
	}{
		"row":          {func(b *excelize.File) error { return strike(b, "A3", "C3") }, without, "A3: a row that is struck out"},
		"name":         {func(b *excelize.File) error { return strike(b, "A3", "A3") }, without, "A3: a row that is struck out"},
		"name in runs": {func(b *excelize.File) error { return runs(b, "A3", "~b", " ") }, without, "A3: a row that is struck out"},
		"price":        {func(b *excelize.File) error { return strike(b, "B3", "B3") }, "a|100;b|;c|300", "B3: a cell that is struck out"},
		"old price":    {func(b *excelize.File) error { return runs(b, "B3", "~500", "450") }, reduced, ""},
		"old after":    {func(b *excelize.File) error { return runs(b, "B3", "450", " ", "~500") }, reduced, ""},
		"arrow":        {func(b *excelize.File) error { return runs(b, "B3", "~500", "円 → 450") }, reduced, ""},
		"new in a struck cell": {func(b *excelize.File) error {
			rich := []excelize.RichTextRun{{Text: "500"}, {Text: "450", Font: &excelize.Font{Size: 11}}}
			return errors.Join(b.SetCellRichText(first, "B3", rich), strike(b, "B3", "B3"))
		}, reduced, ""},
		"by a rule":   {func(b *excelize.File) error { return strikeWhen(b, `$C2="sold"`) }, without, "A3: a row that is struck out"},
		"by any mark": {func(b *excelize.File) error { return strikeWhen(b, `$C2<>""`) }, without, "A3: a row that is struck out"},
	} {
		got, err := read("a.xlsx", workbook(t, func(book *excelize.File) error {
			return errors.Join(setRows(book, first, []any{"name", "price", "status"}, []any{"a", 100}, []any{"b", 200, "sold"}, []any{"c", 300}), c.edit(book))
		}), Options{}, "name", "price")
		if err != nil || dump(got) != c.want || !strings.Contains(notes(got), c.note) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestARuleIsWorkedOutOrRefused(t *testing.T) {
	const refused = "cannot be worked out"
	for formula, want := range map[string]string{
		`OR($C2="x,y",$C2="SOLD")`:        "a;c",
		`NOT(ISERROR(SEARCH("old",$C2)))`: "a;c",
		`AND($B2>=200,NOT(ISBLANK($C2)))`: "a;c",
		`$B2<200`:                         "b;c",
		`$B2<>200`:                        "b",
		`$D2=TRUE`:                        "a;b",
		`$D2`:                             "a;b",
		`AND($C2="gone",$B2<TODAY())`:     "a;b;c",
		`$C2<TODAY()`:                     "A2: a conditional format",
		`AND($C2="sold",$B2<TODAY())`:     "A3: a conditional format",
		`OR($C2="a")*OR($C2="b")`:         refused,
		`$B2*2>1`:                         refused,
		`$C2="so"&"ld"`:                   refused,
		`Other!$C2="sold"`:                refused,
		`ISNUMBER(SEARCH("s*d",$C2))`:     refused,
		`COUNTIF($C$2:$C$4,$C2)>1`:        refused,
	} {
		got, err := read("a.xlsx", workbook(t, func(book *excelize.File) error {
			return errors.Join(strikeWhen(book, formula), setRows(book, first,
				[]any{"name", "price", "status", "gone"}, []any{"a", 100}, []any{"b", 200, "sold", false}, []any{"c", 300, "", true}))
		}), Options{}, "name")
		if err != nil && (len(want) < len("a;b;c;") || !strings.Contains(err.Error(), want)) || err == nil && dump(got) != want {
			t.Errorf("%s: %v, %v", formula, got, err)
		}
	}
}

func TestOnlyTheFirstSheet(t *testing.T) {
	data := workbook(t, func(book *excelize.File) error {
		_, err := book.NewSheet("Last year")
		return errors.Join(err, setRows(book, first, []any{"name", "price"}, []any{"a", 100}),
			setRows(book, "Last year", []any{"name", "price"}, []any{"b", 90}))
	})
	if got, err := read("a.xlsx", data, Options{FirstSheet: true}, "name", "price"); err != nil || dump(got) != "a|100" {
		t.Error(got, err)
	}
}

func TestLinks(t *testing.T) {
	got, err := read("a.xlsx", workbook(t, func(book *excelize.File) error {
		return errors.Join(
			setRows(book, first, []any{"name", "photo", "address"}, []any{"a", "see"}, []any{"b", "see"}, []any{"c", "see", "https://c.example/"}, []any{"d", "see"}),
			book.SetCellHyperLink(first, "B2", "https://a.example/?x=1&y=2", "External"),
			book.SetCellFormula(first, "B3", `HYPERLINK("https://b.example/","see")`),
			book.SetCellFormula(first, "B4", `HYPERLINK(C4,"see")`),
			book.SetCellHyperLink(first, "B5", "Sheet1!A1", "Location"))
	}), Options{}, "name", "photo")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"https://a.example/?x=1&y=2", "https://b.example/", "https://c.example/", ""} {
		if link := got.Rows[i].Link(1); link != want {
			t.Errorf("row %d links to %q, want %q", i, link, want)
		}
	}
}

func TestDatesHeldAsText(t *testing.T) {
	data := workbook(t, func(book *excelize.File) error { return setRows(book, first, []any{"name", "day"}, []any{"a", 7}) })
	for value, want := range map[string]string{"2021-01-01T10:10:10": "2021-01-01 10:10", "2021-01-01T00:00:00Z": "2021-01-01", "10:30:00": "10:30"} {
		got, err := read("a.xlsx", rewrite(t, data, `<c r="B2"><v>7</v>`, `<c r="B2" t="d"><v>`+value+`</v>`), Options{}, "name", "day")
		if err != nil || dump(got) != "a|"+want {
			t.Errorf("%s: %v, %v", value, got, err)
		}
	}
}

func TestPartsAreFoundByTheirRelations(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string]string{
		"_rels/.rels":            `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="/in/Book.xml"/></Relationships>`,
		"in/book.xml":            `<x:workbook><x:sheets><x:sheet name="S" r:id="b"/></x:sheets></x:workbook>`,
		"in/_rels/book.xml.rels": `<Relationships><Relationship Id="b" Type="x/worksheet" Target="../one.xml"/></Relationships>`,
		"one.xml": `<worksheet><sheetData><row><c t="inlineStr"><is><t>name</t></is></c></row>` +
			`<row><c t="inlineStr"><is><t>a_x000D_b</t><rPh><t>エー</t></rPh></is></c></row></sheetData></worksheet>`,
	} {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	if got, err := read("a.xlsx", data.Bytes(), Options{}, "name"); err != nil || dump(got) != "ab" {
		t.Error(got, err)
	}
}

func TestASheetOfExamplesIsNotServed(t *testing.T) {
	for name, item := range map[string]string{"記入例": "b", "Example": "b", "Sheet2": "○○商店"} {
		data := workbook(t, func(book *excelize.File) error {
			return errors.Join(setRows(book, first, []any{"name", "price"}, []any{"例）x", 9}, []any{"a", 1}),
				setRows(book, name, []any{"name", "price"}, []any{item, 2}, []any{item, 3}))
		})
		if got, err := read("a.xlsx", data, Options{}, "name", "price"); err != nil || dump(got) != "a|1" || !strings.Contains(notes(got), "holds examples") {
			t.Errorf("%s: %v, %v", name, got, err)
		}
		if got, err := read("a.xlsx", data, Options{Sheets: []string{name}}, "name", "price"); err != nil || len(got.Rows) != 2 {
			t.Errorf("%s, by name: %v, %v", name, got, err)
		}
	}
}

func TestOtherFormatsSayHowToSave(t *testing.T) {
	for data, want := range map[string]string{
		"\xd0\xcf\x11\xe0 Workbook": "old .xls workbook; open it in Excel, choose File > Save As",
		"\xd0\xcf\x11\xe0" + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"): "has a password",
		"PK\x03\x04 mimetypeapplication/vnd.oasis.opendocument.spreadsheet":              "an .ods file; open it in Excel",
		"PK\x03\x04 Index/Document.iwa":                                                  "Export To > Excel",
	} {
		if _, err := Open("a", []byte(data), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s: %v", want, err)
		}
	}
}

func TestBracketsMeanMinusUnlessTheSheetTypesThemToo(t *testing.T) {
	for other, want := range map[string]string{"300": "a|-8.8;b|300", "(1.5)": "a|(8.8);b|(1.5)"} {
		got, err := read("a.xlsx", workbook(t, func(book *excelize.File) error {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`0.0_);\(0.0\)`)})
			return errors.Join(err, setRows(book, first, []any{"name", "x"}, []any{"a", -8.8}, []any{"b", other}), book.SetCellStyle(first, "B2", "B2", style))
		}), Options{}, "name", "x")
		if err != nil || dump(got) != want {
			t.Errorf("want %s: %v, %v", want, got, err)
		}
	}
}
