package layout

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// breakLines wraps text to a width in ems, and returns the lines and the widest one's width.
func breakLines(f *Flow, text string, ems float64) (lines []string, widest float64) {
	for _, l := range f.wrap(f.Shape(Span{Style: Style{Pen: canvas.Pen{Size: 10}}, Text: text}), 10*ems, tight) {
		var b strings.Builder
		for _, u := range l.units {
			b.WriteString(f.Glyphs.Entries()[u.glyph.ID].Char.String())
		}
		lines, widest = append(lines, b.String()), max(widest, l.width/10)
	}
	return lines, widest
}

func TestLineBreaks(t *testing.T) {
	f := New(t.Context(), pdftest.Font(t), PaperNamed("A4"))
	for text, want := range map[string]string{
		"あいうえおかき":              "あいうえお/かき",
		"あいうえお。かき":             "あいうえ/お。かき",
		"あいうえ「かき」":             "あいうえ/「かき」",
		"あいうえショップ":             "あいうえ/ショップ",
		"あいうえカード":              "あいうえ/カード",
		"あいう¥12,000です":         "あいう/¥12,000で/す",
		"あいう quickly fox":      "あいう/quickly/fox",
		"mmmmmmmm":             "mmmmm/mmm",
		"あ\r\n\r\nい":           "あ//い",
		"か\u3099\u200bき\uFA19": "がき\uFA19",
	} {
		if lines, _ := breakLines(f, text, 5); strings.Join(lines, "/") != want {
			t.Errorf("%q breaks as %q, want %q", text, lines, want)
		}
	}
}

func TestWrappingKeepsTheTextAndTheRules(t *testing.T) {
	f := New(t.Context(), pdftest.Font(t), PaperNamed("A4"))
	words := []string{"髙橋", "です。", "「見積」", "ショー", "（税込）", "は、", "𠮷", "PCX125 ", "人々", "ちょっと！", "あ"}
	testenv.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 60).Draw(t, "words"), "")
		ems := rapid.Float64Range(8, 40).Draw(t, "width")
		lines, widest := breakLines(f, text, ems)
		if pdftest.Squeeze(lines...) != pdftest.Squeeze(text) || widest > ems+tolerance {
			t.Fatalf("%q, %.2f ems wide", lines, widest)
		}
		for _, l := range lines {
			if strings.TrimRight(strings.TrimLeft(l, "、。」）ーょっョ々！"), "「（") != l {
				t.Fatalf("%q starts or ends with a character that may not", l)
			}
		}
	})
}
