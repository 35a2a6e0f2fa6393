package font

import (
	"sort"

	"golang.org/x/image/font/sfnt"
)

// reader reads the two things in a font file that package sfnt does not: the
// embedding rights and the variation sequences. Past its end it reads zeros.
type reader []byte

func (r reader) from(offset int) reader {
	if offset < 0 || offset > len(r) {
		return nil
	}
	return r[offset:]
}

// number reads a big-endian integer of size bytes.
func (r reader) number(offset, size int) int {
	r = r.from(offset)
	if len(r) < size {
		return 0
	}
	n := 0
	for _, b := range r[:size] {
		n = n<<8 | int(b)
	}
	return n
}

func (r reader) hasTag(tag string) bool { return len(r) >= 4 && string(r[:4]) == tag }

func (r reader) table(tag string) reader {
	directory := r
	if r.hasTag("ttcf") {
		directory = r.from(r.number(12, 4))
	}
	for i := range directory.number(4, 2) {
		if record := directory.from(12 + 16*i); record.hasTag(tag) {
			return r.from(record.number(8, 4))
		}
	}
	return nil
}

// floor takes a counted list of records that start with a 24-bit key, and
// returns the last one whose key is at most key.
func (r reader) floor(recordSize int, key rune) reader {
	count := min(r.number(0, 4), len(r)/recordSize)
	after := sort.Search(count, func(i int) bool { return r.number(4+i*recordSize, 3) > int(key) })
	if after <= 0 {
		return nil
	}
	return r.from(4 + (after-1)*recordSize)
}

// mayEmbed reads fsType in the OS/2 table.
func mayEmbed(file reader) bool {
	const usage, restricted, noSubsetting, bitmapOnly = 0xf, 0x2, 0x100, 0x200
	rights := file.table("OS/2").number(8, 2)
	return rights&usage != restricted && rights&(noSubsetting|bitmapOnly) == 0
}

// variationTable returns the cmap subtable of format 14, if there is one.
func variationTable(file reader) reader {
	cmap := file.table("cmap")
	for i := range cmap.number(2, 2) {
		if subtable := cmap.from(cmap.number(8+8*i, 4)); subtable.number(0, 2) == 14 {
			return subtable
		}
	}
	return nil
}

// variant looks c up in a variation table. A sequence that is registered with
// glyph 0 is drawn with its base character's usual glyph.
func (r reader) variant(c Char) (glyph sfnt.GlyphIndex, registered bool) {
	selector := r.from(6).floor(11, c.Selector)
	if selector.number(0, 3) != int(c.Selector) {
		return 0, false
	}
	if special := selector.number(7, 4); special != 0 {
		if mapping := r.from(special).floor(5, c.Base); mapping.number(0, 3) == int(c.Base) {
			return sfnt.GlyphIndex(mapping.number(3, 2)), true
		}
	}
	usual := selector.number(3, 4)
	span := r.from(usual).floor(4, c.Base)
	return 0, usual != 0 && int(c.Base) <= span.number(0, 3)+span.number(3, 1)
}
