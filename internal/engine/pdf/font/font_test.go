package font

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
)

func load(t *testing.T, file []byte) (*Font, error) {
	path := filepath.Join(t.TempDir(), "own.ttf")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestVariationSequences(t *testing.T) {
	f, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	s := f.NewSubset()
	outline := func(c Char) []byte {
		id := s.Glyph(c).ID
		return s.Entries()[id].outline
	}
	// 葛城市 writes the first form; 葛飾区 the second, which is the font's usual one.
	usual := outline(Char{Base: '葛'})
	if bytes.Equal(usual, outline(Char{'葛', 0xE0100})) || !bytes.Equal(usual, outline(Char{'葛', 0xE0101})) {
		t.Error("the selectors do not choose between the two forms of 葛")
	}
	s.Glyph(Char{'☎', 0xFE0F})
	if err := s.Missing().Err(); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(usual, outline(Char{'葛', 0xE0150})) {
		t.Error("the usual form does not stand in for one that the font lacks")
	}
	if err := s.Missing().Err(); err == nil || !strings.Contains(err.Error(), "U+845B U+E0150") {
		t.Errorf("a form that the font lacks: %v", err)
	}
}

func TestStandIns(t *testing.T) {
	f, err := Load("")
	if err != nil {
		t.Fatal(err)
	}
	s := f.NewSubset()
	for lacking, drawn := range map[rune]rune{'✅': '✓', '❌': '×', '☐': '□', '⭐': '★', '❤': '♥', 'č': 'c', '😀': '〓', '안': '〓', '\a': '〓'} {
		got, want := s.Glyph(Char{Base: lacking}).ID, s.Glyph(Char{Base: drawn}).ID
		if !bytes.Equal(s.Entries()[got].outline, s.Entries()[want].outline) {
			t.Errorf("%q is not drawn as %q", lacking, drawn)
		}
		if !slices.Contains(s.Missing(), Char{Base: lacking}) || slices.Contains(s.Missing(), Char{Base: drawn}) {
			t.Errorf("%q as %q: missing are %v", lacking, drawn, s.Missing())
		}
	}
	for r := range rune(1 << 16) {
		s.Glyph(Char{Base: 0xF0000 + r})
	}
	if s.Err() == nil {
		t.Error("more glyphs than a font can number are not refused")
	}
}

func TestOwnFontIsBackedByTheBuiltInOne(t *testing.T) {
	f, err := load(t, goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	s := f.NewSubset()
	latin, kanji := s.Glyph(Char{Base: 'M'}), s.Glyph(Char{Base: '𠮷'})
	if f.Name() != "GoRegular" || latin.Width != 833 || kanji.Width != Em || s.Missing() != nil {
		t.Errorf("font %s: widths %d and %d, missing %v", f.Name(), latin.Width, kanji.Width, s.Missing())
	}
}

func TestUnusableFonts(t *testing.T) {
	restricted := slices.Clone(goregular.TTF)
	reader(restricted).table("OS/2")[9] = 2
	for want, file := range map[string][]byte{
		"forbid embedding": restricted, "not a TrueType": []byte("wOF2 and so on"), ".ttf, .otf": goregular.TTF[:5000],
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzTables(f *testing.F) {
	f.Add(goregular.TTF[:400], int32('葛'))
	f.Add([]byte("\x00\x0e\x00\x00\x00\x20\x00\x00\x00\x01\x0e\x01\x00\x00\x00\x00\x15\x00\x00\x00\x15\x00\x00\x00\x01\x00\x84\x5b\x00\x07"), int32('葛'))
	f.Fuzz(func(t *testing.T, data []byte, base rune) {
		mayEmbed(data)
		variationTable(data)
		if glyph, registered := reader(data).variant(Char{base, 0xE0100}); glyph != 0 && !registered {
			t.Errorf("glyph %d for a sequence that is not registered", glyph)
		}
	})
}
