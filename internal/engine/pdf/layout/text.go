package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
)

// Style is the look of a Span.
type Style struct {
	canvas.Pen
	Underline, Strike, Shaded bool
	// Mono makes Latin letters half as wide as kanji, so that code lines up.
	Mono bool
	Link string
	// Rise is the distance above the baseline.
	Rise float64
}

// Span is text in one style or, with Image set, a picture on a line of its own.
type Span struct {
	Style
	Text  string
	Image *canvas.Image
	// ImageWidth is the picture's width where there is room for it.
	ImageWidth float64
}

// Text is spans turned into glyphs, with the places where a line may end.
type Text struct {
	spans []Span
	units []unit
}

// unit is one glyph, forced line break or picture.
type unit struct {
	glyph     font.Glyph
	span      int32
	kind      unitKind
	mayFollow bool // a line may start here
}

type unitKind uint8

const (
	letter unitKind = iota
	space
	newline
	picture
)

const pictureMark = "\uFFFC"

// Shape prepares spans for drawing. Lines break by the strict rules of Unicode's
// line breaking algorithm, which cover Japanese: 、。」ー and small kana never
// start a line, and 「（ never end one.
func (f *Flow) Shape(spans ...Span) Text {
	var joined strings.Builder
	ends := make([]int, len(spans))
	for i, span := range spans {
		if span.Image != nil {
			joined.WriteString(pictureMark)
		} else {
			joined.WriteString(composeMarks(span.Text))
		}
		ends[i] = joined.Len()
	}
	text := joined.String()
	if f.OnText != nil {
		f.OnText(text)
	}
	t := Text{spans, make([]unit, 0, utf8.RuneCountInString(text))}
	span, nextBreak, state := 0, 0, -1
	for at := 0; at < len(text); {
		mayFollow := false
		for at >= nextBreak {
			var segment string
			segment, _, _, state = uniseg.FirstLineSegmentInString(text[nextBreak:], state)
			nextBreak, mayFollow = nextBreak+len(segment), true
		}
		for at >= ends[span] {
			span++
		}
		char, size := firstChar(text[at:ends[span]])
		at += size
		if u, visible := f.unit(char, &spans[span]); visible {
			u.span, u.mayFollow = int32(span), mayFollow
			t.units = append(t.units, u)
		}
	}
	return t
}

func firstChar(text string) (font.Char, int) {
	base, size := utf8.DecodeRuneInString(text)
	next, nextSize := utf8.DecodeRuneInString(text[size:])
	switch {
	case font.IsSelector(next):
		return font.Char{Base: base, Selector: next}, size + nextSize
	case base == '\r' && next == '\n':
		return font.Char{Base: next}, size + nextSize
	}
	return font.Char{Base: base}, size
}

func (f *Flow) unit(c font.Char, span *Span) (u unit, visible bool) {
	switch r := c.Base; {
	case span.Image != nil:
		return unit{kind: picture}, true
	case r == '\n' || r == '\r' || r == '\v' || r == '\u2028' || r == '\u2029':
		return unit{kind: newline}, true
	case r == ' ' || r == '\t':
		u.kind, c = space, font.Char{Base: ' '}
	case !isKanaOrKanji(r) && (unicode.Is(unicode.Cf, r) || font.IsSelector(r)):
		return unit{}, false // joiners, direction marks and the like have no shape
	}
	if span.Mono {
		u.glyph = f.Glyphs.MonoGlyph(c)
	} else {
		u.glyph = f.Glyphs.Glyph(c)
	}
	return u, true
}

// isKanaOrKanji spares most Japanese text a look into Unicode's tables.
func isKanaOrKanji(r rune) bool { return r >= 0x3041 && r <= 0x9FFF && r != 0x3099 && r != 0x309A }

// composeMarks joins a letter and its combining mark, as in が typed on macOS.
// Normalising all of the text would also replace kanji used in names, such as U+FA19.
func composeMarks(text string) string {
	isMark := func(r rune) bool { return r >= 0x300 && r <= 0x36F || r == 0x3099 || r == 0x309A }
	if !strings.ContainsFunc(text, isMark) {
		return text
	}
	var out []rune
	for _, r := range text {
		if last := len(out) - 1; last >= 0 && isMark(r) {
			if pair := []rune(norm.NFC.String(string([]rune{out[last], r}))); len(pair) == 1 {
				out[last] = pair[0]
				continue
			}
		}
		out = append(out, r)
	}
	return string(out)
}

func (t Text) advance(u unit) float64 {
	return float64(u.glyph.Width) * t.spans[u.span].Size / font.Em
}

func (t Text) scaled(factor float64) Text {
	if factor != 1 {
		t.spans = slices.Clone(t.spans)
		for i := range t.spans {
			t.spans[i].Size *= factor
			t.spans[i].Rise *= factor
		}
	}
	return t
}

// Width returns the width that t takes when no line is wrapped.
func (t Text) Width() float64 {
	_, widest := t.extent()
	return widest
}

// extent returns the widths of the longest word and of the longest line.
func (t Text) extent() (narrowest, widest float64) {
	var word, line float64
	for _, u := range t.units {
		if u.mayFollow {
			word = 0
		}
		switch u.kind {
		case newline:
			line = 0
		case picture:
			width := t.spans[u.span].ImageWidth
			narrowest, widest, line = max(narrowest, min(width, smallestPicture)), max(widest, min(width, largestPicture)), 0
		case space:
			line += t.advance(u)
		case letter:
			word, line = word+t.advance(u), line+t.advance(u)
			narrowest, widest = max(narrowest, word), max(widest, line)
		}
	}
	return narrowest, widest
}
