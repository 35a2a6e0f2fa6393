package font

import (
	"encoding/binary"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Operators of the Compact Font Format (Adobe Technical Note 5176) and of its
// Type 2 charstrings (5177). Those above 0xff take two bytes.
const (
	opFontBBox      = 5
	opCharset       = 15
	opCharStrings   = 17
	opPrivate       = 18
	opNominalWidthX = 21
	opROS           = 0x0c1e
	opCIDCount      = 0x0c22
	opFDArray       = 0x0c24
	opFDSelect      = 0x0c25

	opLineTo  = 5
	opCurveTo = 8
	opEndChar = 14
	opMoveTo  = 21

	firstCustomString = 391
)

// Program returns the subset as a CID-keyed CFF font in which CIDs are glyph
// IDs. CFF holds both TrueType's and OpenType's curves without approximation.
func (s *Subset) Program() []byte {
	count := len(s.entries)
	outlines := make([][]byte, count)
	for i, entry := range s.entries {
		outlines[i] = entry.outline
	}
	charset := binary.BigEndian.AppendUint16([]byte{2, 0, 1}, uint16(count-2))
	fdSelect := binary.BigEndian.AppendUint16([]byte{3, 0, 1, 0, 0, 0}, uint16(count))
	charStrings := index(outlines...)
	private := dictEntry(opNominalWidthX, 0)
	name := index([]byte(s.Name()))

	// Operands have a fixed size, so the head's length does not depend on them.
	head := func(length int) []byte {
		charStringsAt := length + len(charset) + len(fdSelect)
		top := slices.Concat(
			dictEntry(opROS, firstCustomString, firstCustomString+1, 0),
			dictEntry(opCIDCount, count),
			dictEntry(opFontBBox, -Em, -Em, 3*Em, 2*Em),
			dictEntry(opCharset, length),
			dictEntry(opFDSelect, length+len(charset)),
			dictEntry(opCharStrings, charStringsAt),
			dictEntry(opFDArray, charStringsAt+len(charStrings)+len(private)),
		)
		return slices.Concat([]byte{1, 0, 4, 4}, name, index(top), index([]byte("Adobe"), []byte("Identity")), index())
	}
	body := slices.Concat(head(len(head(0))), charset, fdSelect, charStrings, private)
	return append(body, index(dictEntry(opPrivate, len(private), len(body)-len(private)))...)
}

func index(items ...[]byte) []byte {
	out := binary.BigEndian.AppendUint16(nil, uint16(len(items)))
	if len(items) == 0 {
		return out
	}
	out = append(out, 4, 0, 0, 0, 1)
	offset := 1
	for _, item := range items {
		offset += len(item)
		out = binary.BigEndian.AppendUint32(out, uint32(offset))
	}
	out = slices.Grow(out, offset)
	for _, item := range items {
		out = append(out, item...)
	}
	return out
}

func dictEntry(operator int, operands ...int) []byte {
	var out []byte
	for _, n := range operands {
		out = binary.BigEndian.AppendUint32(append(out, 29), uint32(n))
	}
	if operator > 0xff {
		out = append(out, byte(operator>>8))
	}
	return append(out, byte(operator))
}

// charstring encodes an outline, whose y axis points down.
func charstring(width int, segments sfnt.Segments) []byte {
	out := appendOperand(make([]byte, 0, 8+6*len(segments)), width)
	var pen fixed.Point26_6
	draw := func(operator byte, points ...fixed.Point26_6) {
		for _, p := range points {
			out = appendOperand(appendOperand(out, int(p.X-pen.X)), int(pen.Y-p.Y))
			pen = p
		}
		out = append(out, operator)
	}
	for _, segment := range segments {
		switch p := segment.Args; segment.Op {
		case sfnt.SegmentOpMoveTo:
			draw(opMoveTo, p[0])
		case sfnt.SegmentOpLineTo:
			draw(opLineTo, p[0])
		case sfnt.SegmentOpQuadTo:
			draw(opCurveTo, twoThirds(pen, p[0]), twoThirds(p[1], p[0]), p[1])
		case sfnt.SegmentOpCubeTo:
			draw(opCurveTo, p[0], p[1], p[2])
		}
	}
	return append(out, opEndChar)
}

func twoThirds(from, to fixed.Point26_6) fixed.Point26_6 {
	return fixed.Point26_6{X: (from.X + 2*to.X) / 3, Y: (from.Y + 2*to.Y) / 3}
}

func appendOperand(out []byte, n int) []byte {
	switch {
	case -107 <= n && n <= 107:
		return append(out, byte(n+139))
	case 108 <= n && n <= 1131:
		return append(out, byte(247+(n-108)>>8), byte(n-108))
	case -1131 <= n && n <= -108:
		return append(out, byte(251+(-n-108)>>8), byte(-n-108))
	}
	return append(out, 28, byte(n>>8), byte(n))
}
