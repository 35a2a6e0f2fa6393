package canvas

import (
	"fmt"
	"strconv"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
)

// Ascent is the part of the em square above the baseline in Japanese fonts.
const Ascent = 0.88

func (d *Document) embedFont() ref {
	name, entries := d.Glyphs.Name(), d.Glyphs.Entries()
	program := d.stream("/Subtype/CIDFontType0C", d.Glyphs.Program())
	descriptor := d.add("<</Type/FontDescriptor/FontName/%s/Flags 4/FontBBox[-1000 -1000 3000 2000]"+
		"/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 733/StemV 80/FontFile3 %v>>", name, program)
	var widths []byte
	for _, entry := range entries {
		widths = append(strconv.AppendUint(widths, uint64(entry.Width), 10), ' ')
	}
	descendant := d.add("<</Type/Font/Subtype/CIDFontType0/BaseFont/%s/FontDescriptor %v"+
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/W[0[%s]]>>", name, descriptor, widths)
	return d.add("<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/DescendantFonts[%v]/ToUnicode %v>>",
		name, descendant, d.compressed("", toUnicode(entries)))
}

// toUnicode returns the map by which readers turn glyphs back into text.
func toUnicode(entries []font.Entry) []byte {
	const perBlock = 100 // the most that a CMap allows
	out := []byte("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n" +
		"/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n" +
		"/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n" +
		"1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n")
	for first := 1; first < len(entries); first += perBlock {
		block := entries[first:min(first+perBlock, len(entries))]
		out = fmt.Appendf(out, "%d beginbfchar\n", len(block))
		for i, entry := range block {
			out = append(appendHex(append(out, '<'), uint16(first+i)), "> <"...)
			out = append(appendUTF16(out, entry.Char.String()), ">\n"...)
		}
		out = append(out, "endbfchar\n"...)
	}
	return append(out, "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"...)
}
