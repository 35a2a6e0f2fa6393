package table

import (
	"encoding/csv"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func read(name string, data []byte, options Options, columns ...string) (*Table, error) {
	f, err := Open(name, data, options)
	if err != nil {
		return nil, err
	}
	return f.Select(columns...)
}

// whole returns a file's largest list.
func whole(f *File) (*Table, error) {
	lists, err := f.Lists()
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}

func guessed(f *File) ([]string, error) {
	t, err := whole(f)
	if err != nil {
		return nil, err
	}
	return t.Columns, nil
}

// notes joins a table's notes in English.
func notes(t *Table) string {
	var lines []string
	for _, note := range t.Notes {
		lines = append(lines, note.EN)
	}
	return strings.Join(lines, "\n")
}

// dump writes rows as "a|b;c|d".
func dump(t *Table) string {
	var rows []string
	for _, row := range t.Rows {
		rows = append(rows, strings.Join(row.Cells, "|"))
	}
	return strings.Join(rows, ";")
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const want = "PCX|220000;ジョルノ|50000"
	for name, text := range map[string]string{
		"plain":                 "車種,原価,価格\nPCX,1,220000\nジョルノ,2,50000\n",
		"mixed line ends":       "車種,原価,価格\rPCX,1,220000\r\nジョルノ,2,50000",
		"tabs":                  "車種\t原価\t価格\nPCX\t\t220000\nジョルノ\t1,200\t50000\n",
		"semicolons":            "車種;原価;価格\nPCX;1,5;220000\nジョルノ;2,5;50000\n",
		"bars":                  "車種|原価|価格\nPCX|1|220000\nジョルノ|2|50000\n",
		"wide commas":           "車種，原価，価格\nPCX，1，220000\nジョルノ，2，50000\n",
		"separator hint":        "sep=;\n車種;原価;価格\nPCX;1;220000\nジョルノ;2;50000\n",
		"titles":                "買取価格表\n更新日,2024/4/1\n\n車種,原価,価格\nPCX,1,220000\nジョルノ,2,50000\n",
		"title like a column":   "車種\n\n車種,原価,価格\nPCX,1,220000\nジョルノ,2,50000\n",
		"spaced header":         "車　種 ,原価,\"価\n格\"\n PCX , 1, \"220000\"\nジョルノ,2,50000\n",
		"blank rows":            "\n車種,原価,価格\n\nPCX,1,220000\n,,\n  \nジョルノ,2,50000\n,,\n",
		"units":                 "車種,原価,価格\n,円,円\nPCX,1,220000\nジョルノ,2,50000\n",
		"group titles":          ",金額,\n車種,原価,価格\nPCX,1,220000\nジョルノ,2,50000\n",
		"subtitles":             "車種,金額,\n,原価,価格\nPCX,1,220000\nジョルノ,2,50000\n",
		"headings and totals":   "車種,原価,価格\n■ホンダ,,\nPCX,1,220000\nジョルノ,2,50000\n合計,3,270000\n※税込です",
		"trailing separators":   "車種,原価,価格\nPCX,1,220000,\nジョルノ,2,50000,\n",
		"last cells left out":   "車種,価格,原価,備考\nPCX,220000,1,赤\nジョルノ,50000\n",
		"stray quotes":          "車種,原価,価格\nPCX,12\" wheel,220000\nジョルノ,\"B\" rank,50000\n",
		"loose voicing mark":    "車種,原価,価格\nPCX\x00,1,220000\nシ\u3099ョルノ,2,50000\n",
		"header repeated":       "車種,原価,価格\nPCX,1,220000\n車種,原価,価格\nジョルノ,2,50000\n",
		"columns change places": "車種,原価,価格\nPCX,1,220000\n\n車種,価格,原価\nジョルノ,50000,2\n",
		"another table below":   "車種,原価,価格\nPCX,1,220000\nジョルノ,2,50000\n\n部品,個数,原価\nタイヤ,2,777\n",
		"unrelated table below": "車種,原価,価格\nPCX,1,220000\nジョルノ,2,50000\n\n担当,店,給与\n山田,本店,777\n",
	} {
		got, err := read("a.csv", []byte(text), Options{}, "車種", "価格")
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if dump(got) != want {
			t.Errorf("%s: read %s", name, dump(got))
		}
	}
}

func TestEncodings(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"Shift_JIS": japanese.ShiftJIS, "UTF-8": unicode.UTF8, "UTF-8 with BOM": unicode.UTF8BOM,
		"ISO-2022-JP": japanese.ISO2022JP, "UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, name := range []string{"大根", "スーパーカブ", "ｽｰﾊﾟｰｶﾌﾞ", "髙橋①㈱Ⅱ", "ソ能表", "PCX"} {
		for _, rows := range []int{1, 2, 30} {
			for label, enc := range encodings {
				data, err := enc.NewEncoder().Bytes([]byte("品名,価格\r\n" + strings.Repeat(name+",100\r\n", rows)))
				if err != nil {
					t.Fatal(err)
				}
				if got, err := read("a.csv", data, Options{}, "品名"); err != nil || got.Rows[0].Cells[0] != name {
					t.Errorf("%d rows of %s in %s: %v, %v", rows, name, label, got, err)
				}
			}
		}
	}
	for _, name := range []string{"Café", "Cake 🎂", "¥1"} {
		if got, err := read("a.csv", []byte("name,price\n"+name+",1\n"), Options{}, "name"); err != nil || dump(got) != name {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
	if got, err := read("a.csv", []byte("name\nCaf\xe9\n"), Options{Encoding: "windows-1252"}, "name"); err != nil || dump(got) != "Café" {
		t.Errorf("with encoding: %v, %v", got, err)
	}
}

func TestProblemsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":              "a.csv: the file is empty",
		"name,price\n":  "a.csv: there are no rows",
		"name,prise\na": `a.csv A1: there is no column "price"; the columns are "name", "prise": did you mean "prise"?`,
		"name,maker,price,cost\na,x,1,2\nb,1,2\nc,x,1,2\n": "a.csv B3: a cell seems to be left out",
		"name,price,price\na,1,2\n":                        `"price" fits several columns (B1 price #1, C1 price #2)`,
		"name,cost,price\na,1,2\n\nb,1,220,000\n":          "a.csv D4: the row has 4 cells and the header 3",
		"name,cost,price\na,1,2\nb,1,200,\nc,1,2\n":        "a.csv D3: the row has 4 cells",
		"name,cost,price\na,1,2\n\"b,1,2\nc,1,2\n":         "a.csv A3: a quotation mark",
		"name,cost,price\na,1,2\n\"b,1,2":                  "a.csv A3: a quotation mark",
		"name,cost,price\na,1,2\nb,1,2\nc,1":               "a.csv B4: the file ends in the middle of a row",
		"name,price\nジョルノ,1\nスーパーカブ,2\nモンキ\xe3\x83":        "a.csv: line 4 is not UTF-8 text",
		"name,price,memo\na,450,red\nb,22,000\n":           "a.csv B3: 22,000 is split over two cells",
		"\ufeff<html><table><tr><td>name":                  "this file is HTML, not a table",
		"%PDF-1.4\n1 0 obj\n":                              "this file is PDF",
		"\xd0\xcf\x11\xe0":                                 "old .xls workbook",
		"PK\x03\x04half":                                   "damaged, cut short",
	} {
		if _, err := read("a.csv", []byte(text), Options{}, "name", "price"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestGuessedColumns(t *testing.T) {
	for text, want := range map[string]string{
		"価格表\n\n車種,価格\nPCX,1\n":                          "車種|価格",
		"更新日,2024/4/1\n車種,価格\nPCX,1\n":                   "車種|価格",
		"Exported by,me\nOn,today\n\na,b,c,d\n1,2,3,4\n": "a|b|c|d",
		"車種,2023,2024\nPCX,1,2\n":                        "車種|2023|2024",
		"車種,仕入,,販売,\n,美品,並,美品,並\nPCX,1,2,3,4\n":          "車種|仕入 美品|仕入 並|販売 美品|販売 並",
		",仕入,,販売,\n車種,美品,並,美品,並\nPCX,1,2,3,4\n":          "車種|仕入 美品|仕入 並|販売 美品|販売 並",
		"name,price,,\nPCX,1,memo,memo\n":                "name|price",
		"品目\nなべ\nやかん\n":                                  "品目",
		"品目,区分\nなべ,金属\nやかん,金属\n":                         "品目|区分",
		"\"Unit\nprice\",\"食　品\n名\"\n1,a\n":              "Unit price|食品名",
	} {
		f, err := Open("a.csv", []byte(text), Options{})
		if err != nil {
			t.Fatal(err)
		}
		columns, err := guessed(f)
		if got := strings.Join(columns, "|"); err != nil || got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		} else if _, err := f.Select(columns...); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestKindIsJudgedByColumn(t *testing.T) {
	for cells, want := range map[string]Kind{
		"220,000|22万円|応相談|応相談|応相談|": Numbers, "1234|0123": Text, "220.000|98": Text, "0.125|1.5": Numbers, "1,234|12,5": Text, "A-1|B-2|3": Text, "2024/4/1|未定": Dates,
		"１．２００|98": Text, "¥1.200|98": Text, "1.200円|98": Text, "1 200|98": Text, "1.200.000|98": Text, "1,200|1.250,50|98": Text,
		"1,200|12,50 €|98": Text, "1,200|1 250,5|98": Text, "1,200.500|1.25|1200.500": Numbers, "1.250万円|98": Numbers,
	} {
		var rows [][]string
		for cell := range strings.SplitSeq(cells, "|") {
			rows = append(rows, []string{cell})
		}
		if got := NewTable("q", []string{"c"}, rows).Kind(0); got != want {
			t.Errorf("%s: kind %d, want %d", cells, got, want)
		}
	}
}

func TestWrittenTablesAreReadBack(t *testing.T) {
	text := rapid.StringMatching(`[a-cア-ウ0-9]([a-cア-ウ0-9 ,;"\n\t|]{0,6}[a-cア-ウ0-9])?`).
		Filter(func(cell string) bool { return !joinsAsNumber("1", cell) }) // after a figure, it may be refused as a split 1,000
	testenv.Property(t, func(t *rapid.T) {
		var want [][]string
		for i := range rapid.IntRange(1, 8).Draw(t, "rows") {
			want = append(want, []string{fmt.Sprint("item", i), text.Draw(t, "cell"), text.Draw(t, "cell")})
		}
		var out strings.Builder
		w := csv.NewWriter(&out)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		if err := w.WriteAll(append([][]string{{"name", "size", "memo"}}, want...)); err != nil {
			t.Fatal(err)
		}
		got, err := read("a.csv", []byte(out.String()), Options{}, "name", "size", "memo")
		if err != nil {
			t.Fatal(err)
		}
		var rows [][]string
		for _, row := range got.Rows {
			rows = append(rows, row.Cells)
		}
		if !reflect.DeepEqual(rows, want) {
			t.Fatalf("read %q, want %q", rows, want)
		}
	})
}

func FuzzOpen(f *testing.F) {
	f.Add([]byte("title\n\nname,price,\n,a,b\n\"x\"y,22万円,1\n※note\nname,price\n合計,1"))
	f.Add([]byte("\xff\xfen\x00\t\x00p\x00\n\x00"))
	f.Add(workbook(f, pricesSheet))
	f.Add(lines("昼,,,夜/品名,価格,,品名,価格/牛,,,a,1/S,22,500//,平日,休日/小計,1,2/※単位：万円"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Open("f", data, Options{})
		if err != nil {
			return
		}
		file.Grid()
		columns, err := guessed(file)
		if err != nil {
			return
		}
		got, err := file.Select(columns...)
		if err != nil {
			return
		}
		for _, row := range got.Rows {
			for i, cell := range row.Cells {
				if strings.ContainsAny(cell, "\x00\x02\x1e\x1f") {
					t.Errorf("%s holds a control character", row.Place(i))
				}
			}
		}
	})
}

func TestNotesWithoutAMark(t *testing.T) {
	for below, want := range map[string]string{
		"\n配達は市内のみ\n2027年1月改定\n":    "",
		"入荷は火曜日です\n以上\n":            "",
		"Prices include tax.\n":     "",
		"かすみ草,\n":                   ";かすみ草|",
		"Acme Tool Co.,\n":          ";Acme Tool Co.|",
		"\nかすみ草,\n菊,200\n\n税込価格,\n": ";かすみ草|;菊|200",
	} {
		got, err := read("a.csv", []byte("品名,価格\nバラ,300\nユリ,500\n"+below), Options{}, "品名", "価格")
		if err != nil || dump(got) != "バラ|300;ユリ|500"+want || want == "" && len(got.Notes) != 1 {
			t.Errorf("%q: %v, %v", below, got, err)
		}
	}
}

func TestColumnsOfOneNameAreNumbered(t *testing.T) {
	f, err := Open("a.csv", []byte("name,price,price,supplier\nBolt,12,8,Acme\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := whole(f); err != nil || strings.Join(got.Columns, "|") != "name|price #1|price #2|supplier" || dump(got) != "Bolt|12|8|Acme" {
		t.Error(got, err)
	}
	// Once one of the two is deleted, nothing says which is left.
	if got, err := read("a.csv", []byte("name,price\nBolt,8\n"), Options{}, "name", "price #1"); err == nil {
		t.Error(dump(got))
	}
}

func TestColumnsRunTogetherGetTheirSpelling(t *testing.T) {
	for _, columns := range []string{"色、価格", "色，価格", "色, 価格"} {
		if _, err := read("a.csv", []byte("品名,色,価格\nバラ,赤,300\n"), Options{}, "品名", columns); err == nil || !strings.HasSuffix(err.Error(), "[色, 価格]") {
			t.Errorf("%s: %v", columns, err)
		}
	}
}

func TestADateLeftAsANumberIsReported(t *testing.T) {
	got, err := read("a.csv", []byte("品名,価格,平日,入荷日\nバラ,46113,45000,46113\n"), Options{}, "品名", "価格", "平日", "入荷日")
	if err != nil || len(got.Notes) != 1 || !strings.HasPrefix(got.Notes[0].EN, "a.csv D2: a number such as") {
		t.Error(got, err)
	}
}

func TestWhatIsAssumedIsReported(t *testing.T) {
	for _, c := range []struct{ text, want, note string }{
		{"name,x\na,1.200\nb,95\nc,1 200\n", "a|1.200;b|95;c|1 200", "a.csv B2, B4: a figure such as"},
		{"name;x;weight\na;1,200;0,5\n", "a|1,200", "a.csv B2: a figure such as"},
		{"name;x;weight\na;1,200;0.5\n", "a|1,200", ""},
		{"name,n,x\na,1,000\nb,2,001\n", "a|000;b|001", ""},
		{"name,x\nCaf\xe9s,1\n", "Caf駸|1", "a.csv: read as Shift_JIS"},
		{"name,x\na,〃\nb,500\n〃,〃\nc,同上\n", "a|〃;b|500;b|500;c|500", ""},
		{"x,name\nTotal,5W-30\nTotal,2 items\n", "5W-30|Total", "a.csv A3: a total"},
		{"name,x\n時計,1\n日本酒 小計,1\n合計（税込）,3点\nTotal,Quartz 9000\n", "時計|1;Total|Quartz 9000", "a.csv A3, A4: a total"},
	} {
		got, err := read("a.csv", []byte(c.text), Options{}, "name", "x")
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if notes := notes(got); dump(got) != c.want || !strings.HasPrefix(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%q: read %s, with %q", c.text, dump(got), notes)
		}
	}
}

func TestOnlyAColumnOfGroupsIsFilledDown(t *testing.T) {
	const once, asTyped, filledDown = "上着,a\n,b\n,\t\nシャツ,c\n,d\n", "a|上着;b|;c|シャツ;d|", "a|上着;b|上着;c|シャツ;d|シャツ"
	for _, c := range []struct{ title, text, want string }{
		{"分類", "分類,name\n" + once, filledDown},
		{"商品ｶﾃｺﾞﾘｰ名", "商品ｶﾃｺﾞﾘｰ名,name\n" + once, filledDown},
		{"Brand name", "Brand name,name\n" + once, filledDown},
		{"分類", "分類,name\n上着,a\n\n,b\nシャツ,c\n,d\n", filledDown},
		{"在庫", "在庫,name\n" + once, asTyped},
		{"メーカー在庫", "メーカー在庫,name\n" + once, asTyped},
		{"code", "code,name\n" + once, asTyped},
		{"区分", "name,区分\na,上着\nb,\nc,シャツ\nd,\n", asTyped},
		{"分類", "分類,name\n" + once + "上着,e\n", asTyped + ";e|上着"},
	} {
		got, err := read("a.csv", []byte(c.text), Options{}, "name", c.title)
		if err != nil || dump(got) != c.want || strings.Contains(notes(got), "A6: a blank under") != (c.want == filledDown) {
			t.Errorf("%q: %v, %v", c.text, got, err)
		}
	}
}

func TestWhatStandsBelowATableIsNotTakenForItsRows(t *testing.T) {
	const top, items = "name,price,cost\na,800,300\nb,900,350\n", "a|800;b|900"
	for _, c := range []struct{ text, want, note string }{
		{top + "\nStaff\nwho,shop,pay\nAnn,3,777\n", items, "A6: a table with other columns"},
		{top + "\nStaff\n\nwho,shop,pay\nAnn,3,777\n", items, "A7: a table with other columns"},
		{top + "\n【仕入先】\n田中青果,03-1111-2222,月末締め\n山本精肉,03-3333-4444,20日締め\n", items, "A6: a table with other columns"},
		{top + "\n飲み放題,90分,120分\nソフト,500,700\n", items, "A5: a table with other columns"},
		{top + "\nDinner\nname,price,cost\nc,1,2\n", items + ";c|1", "A6: a further table with the same columns"},
		{top + "\n■特注\nc,3000円〜,1000円〜\nd,1,2\n", items + ";c|3000円〜;d|1", "A5: a heading"},
		{top + "\nc,1000-2000,500-900\nd,1,2\n", items + ";c|1000-2000;d|1", ""},
		{top + "\nc,応談,要予約\nd,1,2\n", items + ";c|応談;d|1", ""},
		{top + "\nc,Quote,Varies\nd,1,2\n", items + ";c|Quote;d|1", ""},
		{top + "\nc,1980（税込）,AB-12\nd,1,2\n", items + ";c|1980（税込）;d|1", ""},
		{"name,price,cost\nLUNCH\na,800,300\n\nDINNER\nb,900,350\nc\n", items + ";c|", "A2, A5: a heading"},
	} {
		got, err := read("a.csv", []byte(c.text), Options{}, "name", "price")
		if err != nil || dump(got) != c.want || !strings.Contains(notes(got), c.note) {
			t.Errorf("%q: %v, %v", c.text, got, err)
		}
	}
}
