package markdown

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

func options(t testing.TB) Options {
	return Options{Font: pdftest.Font(t), Paper: layout.PaperNamed("A4"), ReadImage: func(address string) ([]byte, error) {
		if address == "square.png" {
			var file bytes.Buffer
			err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 96, 96)))
			return file.Bytes(), err
		}
		return nil, refusal.New(refusal.NotFound, "no file", "なし")
	}}
}

func render(t *testing.T, source string) []byte {
	t.Helper()
	result, err := Render(t.Context(), source, options(t))
	if err != nil {
		t.Fatal(err)
	}
	return result.PDF
}

func TestSampleDocument(t *testing.T) {
	source, err := os.ReadFile("testdata/proposal.md")
	if err != nil {
		t.Fatal(err)
	}
	pdf := render(t, string(source))
	pdftest.Contains(t, strings.Join(pdftest.Pages(t, pdf), ""),
		"髙橋モータース山﨑", "𠮷田", "いる「PCX125」の", "10:00〜19:00", "2～3日", "葛\U000E0100城市・葛飾区", "2. ご来店", "✓ 自賠責")
	pdftest.Contains(t, string(pdftest.Run(t, pdf, "pdfinfo", "{}")), "Title: 車検・整備のご提案", "(A4)")
	pdftest.Contains(t, string(pdftest.Run(t, pdf, "pdfinfo", "-url", "{}")), "https://shop.example/%E6%95%B4%E5%82%99")
	pdftest.Contains(t, string(pdftest.Run(t, pdf, "pdffonts", "{}")), "+NotoSansJP-Regular CID Type 0C Identity-H yes yes yes")
	pdftest.Contains(t, string(pdftest.Run(t, pdf, "qpdf", "--json", "--json-key=outlines", "{}")), "点検の結果", "お振込先")
	if len(pdf) > 80<<10 {
		t.Errorf("%d bytes: more than the glyphs used are embedded", len(pdf))
	}
}

func TestEveryCharacterOfShiftJISReadsBack(t *testing.T) {
	all := []rune("𠮷𠮟㋿〜−—¥()\\ｶﾞ")
	for code := 0x8141; code <= 0xFC4B; code++ {
		text, _ := japanese.ShiftJIS.NewDecoder().Bytes([]byte{byte(code >> 8), byte(code)})
		if r := []rune(string(text)); len(r) == 1 && r[0] != '\uFFFD' {
			all = append(all, r[0])
		}
	}
	pdf := render(t, string(all))
	if got := pdftest.Squeeze(pdftest.Pages(t, pdf)...); got != string(all) || len(all) < 7000 {
		t.Errorf("wrote %d characters, and read %d others", len(all), len([]rune(got)))
	}
	pdftest.Picture(t, pdf)
}

func TestWhatIsPrinted(t *testing.T) {
	wantPrinted(t, [][2]string{
		{"これは**「重要」**です", "これは「重要」です"},
		{"**注意：**必ず", "注意：必ず"},
		{"9~12時、13~17時 30*20*10cm", "9~12時、13~17時 30*20*10cm"},
		{`\*a\* &amp; &#x9AD9; \&amp; ` + "`&amp;`", "*a* & 髙 &amp; &amp;"},
		{"List<String> と <b>太字</b><!-- 内緒 -->", "List<String> と 太字"},
		{"<script>alert(1)</script>", "<script>alert(1)</script>"},
		{"<center>記</center>\n\n<p style=\"text-align: right\">\n以上\n</p>", "記 以上"},
		{"9. a\n10. b\n    - c\n11.", "9. a 10. b ◦ c 11."},
		{"- # h\n- > q\n- ```\n  c\n  ```", "• h • q • c"},
		{"|||\n|-|-|\n|a\\|b|c|\n|d|", "a|b c d"},
		{"|a|b|\n|-|-|", "a b"},
		{"[店]の価格[^1]\n\n[店]: https://shop.example\n\n[^1]: 1.5倍\n\n[注]: 税込です", "店の価格[1] [注]: 税込です [1] 1.5倍"},
		{"**価格:**100円、**10%**OFF", "価格:100円、10%OFF"},
		{"1. a\n  - b\n2. c\n- d", "1. a ◦ b 2. c • d"},
		{`<h1 align="center">題</h1>` + "\n\n<hr>\n\n" + `m<sup>2</sup> <span style="color:red">赤</span> <a href="https://a.example">先</a>`, "題 m2 赤 先"},
		{"|a|b|\n|-|-|\n|<ul><li>c</li><li>d</li></ul>|<ol><li>e<li>f</ol>|", "a b • c • d 1. e 2. f"},
		{"<details><summary>a</summary>\n\nb\n\n</details>", "a b"},
		{"<table>\n<caption>a</caption>\n<tr><th>b<th>c\n\n<tr><td><p>d</p></td><td>e", "a b c d e"},
		{"# only a heading", "only a heading"},
		{"\uFEFFa\r\nb\rc\u202fd", "a b c d"},
	})
}

func TestMissingCharactersAreReportedAndKept(t *testing.T) {
	result, err := Render(t.Context(), "済✅😀 안녕 😀\x07", options(t))
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Missing.String(); got != "✅ (U+2705), 😀 (U+1F600), 안 (U+C548), 녕 (U+B155), U+0007" {
		t.Error(got)
	}
	pdftest.Contains(t, pdftest.Pages(t, result.PDF)[0], "済✅😀 안녕 😀")
}

func TestCrowdedTablesKeepFiguresWholeOrSaySo(t *testing.T) {
	repeat := strings.Repeat
	for columns, whole := range map[int]bool{13: true, 20: false} {
		result, err := Render(t.Context(), "|店舗"+repeat("|月", columns)+"\n"+repeat("|-", columns+1)+"\n|横浜本店"+repeat("|¥1,234,567", columns), options(t))
		if err != nil {
			t.Fatal(err)
		}
		if text := pdftest.Pages(t, result.PDF)[0]; (strings.Count(text, "¥1,234,567") == columns) != whole || (result.Warnings == nil) != whole {
			t.Errorf("%v\n%s", result.Warnings, text)
		}
	}
}

func TestMergedCellsLeaveOthersUnderTheirHeaders(t *testing.T) {
	pdf := render(t, "<table><tr><th>a<th>b<th>c<tr><td rowspan=2>d<td>e<td>f<tr><td>g<td>h<tr><td colspan=2>i<td>j</table>")
	text := string(pdftest.Run(t, pdf, "pdftotext", "-layout", "{}", "-"))
	column := func(letter string) int {
		at := strings.Index(text, letter)
		return at - strings.LastIndex(text[:at], "\n")
	}
	if column("g") != column("e") || column("h") != column("f") || column("j") != column("f") {
		t.Error(text)
	}
}

func TestOnlySafeLinksAreLive(t *testing.T) {
	pdf := render(t, "[a](javascript:alert(1)) [b](file:///etc/hosts) <x@shop.example>")
	links := string(pdftest.Run(t, pdf, "pdfinfo", "-url", "{}"))
	if !strings.Contains(links, "mailto:x@shop.example") || strings.Count(links, "Annotation") != 1 {
		t.Error(links)
	}
}

func TestPageBreaksAndNumbers(t *testing.T) {
	opts := options(t)
	opts.PageNumbers, opts.Paper = true, layout.PaperNamed("B5").Turned()
	result, err := Render(t.Context(), "\\newpage\na\n\\newpage\nb\n\n<!-- pagebreak -->\n<!-- pagebreak -->\n# c\n"+
		"<div style=\"page-break-after: always;\"></div>\n\nd\n\n\\newpage", opts)
	if err != nil {
		t.Fatal(err)
	}
	if got := pdftest.Squeeze(strings.Join(pdftest.Pages(t, result.PDF), ",")); got != "a1/4,b2/4,c3/4,d4/4" {
		t.Error(got)
	}
	pdftest.Contains(t, string(pdftest.Run(t, result.PDF, "pdfinfo", "{}")), "728.5 x 515.91")
}

func TestTablesContinueUnderTheirHeader(t *testing.T) {
	source, want := "|品名|説明|\n|-|-|\n", ""
	for i := range 60 {
		description := strings.Repeat("折り返す説明。", 1+i%12)
		if i == 30 {
			description = strings.Repeat("長", 6000)
		}
		source += fmt.Sprintf("|品%d|%s|\n", i, description)
		want += fmt.Sprintf("品%d%s", i, description)
	}
	got := ""
	for i, page := range pdftest.Pages(t, render(t, source)) {
		rows, headed := strings.CutPrefix(pdftest.Squeeze(page), "品名説明")
		if got += rows; !headed {
			t.Errorf("page %d has no header", i+1)
		}
	}
	if got != want {
		t.Errorf("the rows read back as %s", got)
	}
}

func TestHeadingsStayWithWhatFollows(t *testing.T) {
	var source strings.Builder
	for i := range 150 {
		fmt.Fprintf(&source, "## 見出し\n\n### 小見出し\n\n%s\n\n", []string{"本文", "- 項目", "|表|\n|-|\n|行|", "> 引用", "    code"}[i%5])
		source.WriteString(strings.Repeat("段落\n\n", i%3))
	}
	for i, page := range pdftest.Pages(t, render(t, source.String())) {
		if text := pdftest.Squeeze(page); strings.HasSuffix(text, "見出し") || strings.HasSuffix(text, "表") {
			t.Errorf("page %d ends with a heading", i+1)
		}
	}
}

func TestRefusals(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct {
		source string
		kind   refusal.Kind
		want   string
	}{
		{"<table><tr><td colspan=999999999>a", refusal.TooLarge, "too wide"},
		{"<table><td colspan=99>" + repeat("<tr>", 200_000), refusal.TooLarge, "300000 cells"},
		{" \n", refusal.Invalid, "empty"},
		{"|a|b|\n|-|-|\n|1|2|3|", refusal.Invalid, "Line 3: the row has more cells"},
		{"---\ntitle: a\n---\n|a|b|c|\n|-|-|\n|1|2|3|", refusal.Invalid, "Line 5: the |---| row"},
		{repeat("[^a]: b\n", maxNotes+1), refusal.TooLarge, "footnotes"},
		{"![](logo.png)", refusal.NotFound, "logo.png"},
		{repeat(">", 100_000), refusal.TooLarge, "nested too deeply"},
		{repeat("- ", 100_000) + "a", refusal.TooLarge, "nested too deeply"},
		{repeat("[a](", 100_000), refusal.TooLarge, "formatting marks"},
		{repeat("[a]: b\n", 90_000), refusal.TooLarge, "formatting marks"},
		{"a|b\n-|-\n" + repeat("`\\|`|b\n", 40_000), refusal.TooLarge, "escaped bars"},
		{"<div>" + repeat("<br>", 1<<20), refusal.TooLarge, "formatting marks"},
		{repeat("*a_ ", 100_000), refusal.TooLarge, "formatting marks"},
		{repeat("|a", 5000) + "\n" + repeat("|-", 5000) + repeat("\nb", 5000), refusal.TooLarge, "table cells"},
		{repeat("|a", 40) + "\n" + repeat("|-", 40), refusal.TooLarge, "too wide"},
		{"|" + repeat("長", 5000) + "|\n|-|\n|a|", refusal.TooLarge, "header"},
		{repeat("a\n\\newpage\n", layout.MaxPages+1), refusal.TooLarge, "2000 pages"},
		{repeat("a\n", maxLines+1), refusal.TooLarge, "lines"},
	} {
		_, err := Render(t.Context(), c.source, options(t))
		pdftest.Refused(t, err, c.kind, c.want)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Render(ctx, strings.Repeat("a\n\n", 100), options(t)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzRender(f *testing.F) {
	f.Add("# 題\n\n- [x] **a**<br>b\n\n> |a|b|\n> |-|-|\n> |c|![](x)|\n\n<div align=right>\\newpage</div>")
	f.Add("<h2>a<table><tr><th rowspan=2>b<sup>c</sup><td><ul><li>d</h2><tr><td colspan=2><p>e</table><hr>")
	f.Add("---\ntitle: a\nauthor: [b, {c: d}]\n---\n# a\n> [!NOTE]\n> e[^1] https://a.example\n\n[^1]: f\n\t2) g")
	opts := options(f)
	f.Fuzz(func(t *testing.T, source string) {
		result, err := Render(t.Context(), source, opts)
		if _, refused := errors.AsType[*refusal.Error](err); !refused && (err != nil || result.Pages == 0) {
			t.Errorf("%d pages, error %v", result.Pages, err)
		}
	})
}
