package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
)

func wantPrinted(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := pdftest.Pages(t, render(t, c[0])); pdftest.Squeeze(got...) != pdftest.Squeeze(c[1]) {
			t.Errorf("%q prints %q, want %q", c[0], got, c[1])
		}
	}
}

func TestEmphasisAndMarksThatOnlyLookLikeIt(t *testing.T) {
	cases := [][2]string{
		{"です。*（補足）*あり。__強調__です、旧~~「価格」~~です。***両方***。", "です。（補足）あり。強調です、旧「価格」です。両方。"},
		{"***a** b* _c_", "a b c"},
	}
	for _, text := range []string{"価格*1、送料*2（*3）", "（____）と（____）、____円、計____。", "****-****-1234", "snake_case_name", "~a~"} {
		cases = append(cases, [2]string{text, text})
	}
	wantPrinted(t, cases)
}

func TestMarkdownBesideTags(t *testing.T) {
	wantPrinted(t, [][2]string{
		{"<div align=\"center\">\n# 題\n**太字**\n</div>", "題 太字"},
		{"<p align=right>**髙橋**</p>\n<br>\n- a", "髙橋 • a"},
		{"<center>\n\n|a|\n|-|\n|b|\n</center>", "a b"},
		{"<style>\np { color: red }\n\n</style>\n本文", "本文"},
		{"<!DOCTYPE html>\n<html>\n<head><title>t</title></head>\n<body><section>a</section></body></html>", "a"},
		{"a <title> b <style> c", "a <title> b <style> c"},
		{"<ruby>髙<rp>(</rp><rt>たか</rt><rp>)</rp></ruby>", "髙（たか）"},
	})
}

func TestNotesAndNumbers(t *testing.T) {
	wantPrinted(t, [][2]string{
		{"a[^y]b[^x][^none]\n\n[^x]: X\n[^spare]: S\n[^y]: Y\n\nc", "a[1]b[2][^none] c [1] Y [2] X [3] S"},
		{"[^a]: [^b]: c", "[1] [^b]: c"},
		{"> [!WARNING]\n> 高温です\n\n> [!tip]\n> **Hot**\n\n> [!OTHER]", "警告 高温です Tip Hot [!OTHER]"},
		{"1. a\n2. b\n4. c", "1. a 2. b 4. c"},
		{"1) a\n1) b\n1) c\n\t7. d", "1) a 2) b 3) c 7. d"},
		{"- a\n\n\t8. b\n\t12. c\n\n>\t3. d", "• a 8. b 12. c 3. d"},
	})
}

func TestFrontMatter(t *testing.T) {
	wantPrinted(t, [][2]string{
		{"---\r\ntitle: \"計画: 2027\"\r\nauthor: [髙橋, 山﨑]\r\ndate: 2027-01-02\r\n版: 2.10\r\n---\r\n本文", "計画: 2027 髙橋, 山﨑 2027-01-02 版: 2.10 本文"},
		{"---\ntitle: 計画\nsubtitle: >\n  副題\n---\n# 計画書\n本文", "計画書 副題 本文"},
		{"---\ntitle: 計画\n---\n# 概要", "計画 概要"},
		{"\n--- \ntitle: 計画 \n---  ", "計画"},
		{"---\n# 題\nnote: a\n\n---\n", "題 note: a"},
		{"---\nただの文\n\n---\n", "ただの文"},
	})
	result, err := Render(t.Context(), "---\ntitle: 計画\nlang: ja\ntags:\n- a\n---\n# 概要", options(t))
	if err != nil || result.Title != "計画" || !strings.Contains(fmt.Sprint(result.Warnings), "lang, tags") {
		t.Errorf("title %q, warnings %v, error %v", result.Title, result.Warnings, err)
	}
}

func TestRuleBelowTextMakesNoHeading(t *testing.T) {
	for source, title := range map[string]string{"題\n---": "題", "一行目\n二行目\n---": "", "<div>a</div>\n---": ""} {
		if result, err := Render(t.Context(), source, options(t)); err != nil || result.Title != title {
			t.Errorf("%q has the heading %q (%v)", source, result.Title, err)
		}
	}
}

func TestBareAddressesAreLinks(t *testing.T) {
	const source = "詳細はhttps://a.example/x_y_z?q=1をご覧ください。(http://b.example/). https://c.example/wiki/東京 [https://d.example](https://e.example)"
	pdf := render(t, source)
	links := regexp.MustCompile(`http\S+`).FindAllString(string(pdftest.Run(t, pdf, "pdfinfo", "-url", "{}")), -1)
	if got := strings.Join(links, " "); !strings.HasPrefix(got, "https://a.example/x_y_z?q=1 http://b.example/ https://e.example") {
		t.Error(got)
	}
	pdftest.Contains(t, pdftest.Pages(t, pdf)[0], strings.Split(source, "[")[0])
}

// left returns where each word starts, in points.
func left(t *testing.T, source string) map[string]string {
	t.Helper()
	words := map[string]string{}
	boxes := string(pdftest.Run(t, render(t, source), "pdftotext", "-bbox", "{}", "-"))
	for _, m := range regexp.MustCompile(`xMin="(\d+\.\d).*>(.+)</word>`).FindAllStringSubmatch(boxes, -1) {
		words[m[2]] = m[1]
	}
	return words
}

func TestCodeLinesUp(t *testing.T) {
	if x := left(t, "```\niiii a\nWWWW b\n名前 c\n└──┘ d\n```"); x["a"] == "" || x["a"] != x["b"] || x["a"] != x["c"] || x["a"] != x["d"] {
		t.Error(x)
	}
}

func TestTextBelowATableIsNoRow(t *testing.T) {
	if x := left(t, "above\n|a|b|\n|-|-|\n|c|d|\nbelow"); x["below"] != x["above"] || x["below"] == x["c"] {
		t.Error(x)
	}
}

func TestImageWidth(t *testing.T) {
	for tag, dotsPerInch := range map[string]string{``: "96 96", `width="48"`: "192 192", `style="width: 192px"`: "48 48", `width="100%"`: "14 14"} {
		list := pdftest.Run(t, render(t, `<img src="square.png" `+tag+`>`), "pdfimages", "-list", "{}")
		if !strings.Contains(strings.Join(strings.Fields(string(list)), " "), " 0 "+dotsPerInch) {
			t.Errorf("%s: %s", tag, list)
		}
	}
}

func TestContentsLeadToHeadings(t *testing.T) {
	pdf := render(t, "[a](#1-概要-faq) [b](#none)\n\n\\newpage\n\n## 1. 概要 (FAQ)")
	objects := pdftest.Squeeze(string(pdftest.Run(t, pdf, "qpdf", "--json", "--json-key=qpdf", "{}")))
	places := regexp.MustCompile(`"/Dest":\[.*?\]`).FindAllString(objects, -1)
	if len(places) != 2 || places[0] != places[1] || strings.Count(objects, `"/Link"`) != 1 {
		t.Errorf("want a link and a bookmark to one place, got %q", places)
	}
}

func TestHTMLCellsAlignAsMarkdownOnesDo(t *testing.T) {
	got, want := left(t, `<table><tr><th>a<th>b<tr><td>c<td align="right">d</table>`), left(t, "|a|b|\n|-|-:|\n|c|d|")
	if got["d"] == "" || got["d"] != want["d"] {
		t.Errorf("got %v, want %v", got, want)
	}
}
