// Package font reads TrueType and OpenType fonts, and makes of them the small
// font that one document embeds.
package font

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"eliasnaur.com/font/noto/sans/jp/regular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Em is the size of the em square in all of this package's measures.
const Em = 1000

// Font is the built-in font, or the owner's with the built-in one behind it
// for the characters that it lacks. It is safe for concurrent use.
type Font struct {
	faces []face
	mono  face // for code
	name  string
}

type face struct {
	outlines   *sfnt.Font
	variations reader
}

// Load reads the font file at path. An empty path means the built-in font,
// Noto Sans JP. Of a collection, the first font is used.
func Load(path string) (*Font, error) {
	files := [][]byte{regular.TTF}
	if path != "" {
		own, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = [][]byte{own, regular.TTF}
	}
	f := &Font{}
	for _, data := range files {
		face, err := parse(data)
		if err != nil {
			return nil, err
		}
		f.faces = append(f.faces, face)
	}
	f.name = f.faces[0].postScriptName()
	var err error
	f.mono, err = parse(gomono.TTF)
	return f, err
}

// Name returns the font's PostScript name.
func (f *Font) Name() string { return f.name }

func parse(data []byte) (face, error) {
	var outlines *sfnt.Font
	collection, err := sfnt.ParseCollection(data)
	if err == nil {
		outlines, err = collection.Font(0)
	}
	if err != nil {
		return face{}, fmt.Errorf("not a TrueType or OpenType font (.ttf, .otf, .ttc): %w", err)
	}
	if !mayEmbed(data) {
		return face{}, errors.New("the font's licence flags forbid embedding a part of it in documents")
	}
	return face{outlines, variationTable(data)}, nil
}

// postScriptName keeps only what a PDF name can hold unescaped.
func (f face) postScriptName() string {
	name, _ := f.outlines.Name(nil, sfnt.NameIDPostScript)
	name = strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || strings.ContainsRune("#%/()<>[]{}", r) {
			return -1
		}
		return r
	}, name)
	if name == "" {
		return "Font"
	}
	return name[:min(len(name), 63)]
}

// glyph returns 0 for a character that the face cannot draw.
func (f face) glyph(buf *sfnt.Buffer, c Char) sfnt.GlyphIndex {
	if c.picksShape() {
		variant, registered := f.variations.variant(c)
		if !registered || variant != 0 {
			return variant
		}
	}
	index, _ := f.outlines.GlyphIndex(buf, c.Base)
	return index
}

// outline returns c's width and shape, which lives in buf. With Em as the raw
// 26.6 size, raw results are whole 1/Em units.
func (f face) outline(buf *sfnt.Buffer, c Char) (width fixed.Int26_6, segments sfnt.Segments, ok bool) {
	index := f.glyph(buf, c)
	if index == 0 {
		return 0, nil, false
	}
	width, err := f.outlines.GlyphAdvance(buf, index, Em, font.HintingNone)
	if err == nil {
		segments, err = f.outlines.LoadGlyph(buf, index, Em, nil)
	}
	return width, segments, err == nil
}
