package font

import (
	"hash/fnv"
	"math"
	"unicode"

	"golang.org/x/image/font/sfnt"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Char is a character and the variation selector after it, if any.
type Char struct{ Base, Selector rune }

// IsSelector reports whether r chooses a variant of the character before it.
func IsSelector(r rune) bool { return r>>4 == 0xFE0 || r >= 0xE0100 && r <= 0xE01EF }

// picksShape is false for the selectors that only choose between text and
// emoji style, which a font may ignore.
func (c Char) picksShape() bool {
	return c.Selector != 0 && c.Selector != 0xFE0E && c.Selector != 0xFE0F
}

func (c Char) String() string {
	if c.Selector == 0 {
		return string(c.Base)
	}
	return string([]rune{c.Base, c.Selector})
}

// Glyph is a character's number in a Subset, and how far it moves the pen.
type Glyph struct{ ID, Width uint16 }

// Entry is one glyph of a Subset.
type Entry struct {
	Char    Char
	Width   uint16
	outline []byte
}

// Subset collects the glyphs of one document. Each character gets a glyph of
// its own, even where the font shares one (〜 and ～), so that text copied from
// the document is the text that went in.
type Subset struct {
	font    *Font
	buf     sfnt.Buffer
	glyphs  map[Char]Glyph
	mono    map[Char]Glyph
	entries []Entry
	missing Missing
	full    bool
}

// NewSubset returns a subset that holds only .notdef and the space.
func (f *Font) NewSubset() *Subset {
	s := &Subset{font: f, glyphs: map[Char]Glyph{}, mono: map[Char]Glyph{}, entries: []Entry{{outline: charstring(0, nil)}}}
	s.Glyph(Char{Base: ' '})
	return s
}

// Glyph adds c to the subset. If the font lacks it, it gets a stand-in's shape
// and is listed by Missing.
func (s *Subset) Glyph(c Char) Glyph {
	if glyph, seen := s.glyphs[c]; seen {
		return glyph
	}
	if s.full {
		return Glyph{}
	}
	entry, ok := s.load(c)
	if !ok {
		entry, s.missing = s.standIn(c), append(s.missing, c)
	}
	return s.add(s.glyphs, entry)
}

// MonoGlyph is Glyph with letters, digits and box drawings half an em wide.
func (s *Subset) MonoGlyph(c Char) Glyph {
	if glyph, seen := s.mono[c]; seen {
		return glyph
	}
	width, segments, ok := s.font.mono.outline(&s.buf, c)
	if !ok || width == 0 || unicode.IsControl(c.Base) {
		return s.Glyph(c)
	}
	for i := range segments {
		for j := range segments[i].Args {
			segments[i].Args[j].X = segments[i].Args[j].X * (Em / 2) / width
		}
	}
	return s.add(s.mono, Entry{c, Em / 2, charstring(Em/2, segments)})
}

func (s *Subset) add(to map[Char]Glyph, entry Entry) Glyph {
	if s.full = len(s.entries) == math.MaxUint16; s.full {
		return Glyph{}
	}
	glyph := Glyph{uint16(len(s.entries)), entry.Width}
	to[entry.Char], s.entries = glyph, append(s.entries, entry)
	return glyph
}

func (s *Subset) load(c Char) (Entry, bool) {
	if unicode.IsControl(c.Base) {
		return Entry{}, false
	}
	drawn := c
	for {
		for _, face := range s.font.faces {
			if width, segments, ok := face.outline(&s.buf, drawn); ok {
				return Entry{c, uint16(width), charstring(int(width), segments)}, true
			}
		}
		// A thin or narrow space needs no glyph of its own.
		if drawn.Base == ' ' || !unicode.Is(unicode.Zs, drawn.Base) {
			return Entry{}, false
		}
		drawn.Base = ' '
	}
}

// Entries returns the glyphs in the order of their IDs.
func (s *Subset) Entries() []Entry { return s.entries }

// Name returns the font's name behind the six letters that mark a subset.
func (s *Subset) Name() string {
	hash := fnv.New32a()
	for _, entry := range s.entries {
		_, _ = hash.Write([]byte(entry.Char.String()))
	}
	tag, sum := make([]byte, 6), hash.Sum32()
	for i := range tag {
		tag[i], sum = 'A'+byte(sum%26), sum/26
	}
	return string(tag) + "+" + s.font.name
}

// Missing returns the characters that were given a stand-in.
func (s *Subset) Missing() Missing { return s.missing }

// Err says if more characters were asked for than one font can hold.
func (s *Subset) Err() error {
	if !s.full {
		return nil
	}
	return refusal.New(refusal.TooLarge,
		"The document has more than %d different characters. Divide it.", "文字の種類が %d を超えています。分割してください。", math.MaxUint16-1)
}
