package canvas

import (
	"math"
	"strconv"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
)

// Color is 0xRRGGBB.
type Color uint32

// Box is a rectangle, given by its top left corner.
type Box struct{ X, Y, Width, Height float64 }

// Pen says how text is drawn. Bold and italic are made from the regular
// glyphs, so one font file serves for all and widths do not change.
type Pen struct {
	Size         float64
	Color        Color
	Bold, Italic bool
}

// Text draws glyphs from x along a baseline, with spacing added after each.
func (d *Document) Text(x, baseline float64, pen Pen, spacing float64, glyphs []font.Glyph) {
	const boldStroke, italicSlant = 0.032, 0.2
	d.op("q BT /F")
	d.op("Tf", pen.Size)
	if pen.Color != 0 {
		d.color("rg", pen.Color)
	}
	if pen.Bold {
		d.color("RG", pen.Color)
		d.op("w 1 j 2 Tr", pen.Size*boldStroke)
	}
	if spacing != 0 {
		d.op("Tc", spacing)
	}
	if pen.Italic {
		d.op("Tm", 1, 0, italicSlant, 1, x, d.height-baseline)
	} else {
		d.op("Td", x, d.height-baseline)
	}
	d.content = append(d.content, '(')
	for _, glyph := range glyphs {
		d.content = appendStringByte(appendStringByte(d.content, byte(glyph.ID>>8)), byte(glyph.ID))
	}
	d.op(")Tj ET Q")
}

func appendStringByte(out []byte, b byte) []byte {
	switch b {
	case '(', ')', '\\':
		return append(out, '\\', b)
	case '\r':
		return append(out, '\\', 'r')
	}
	return append(out, b)
}

// Fill paints a rectangle.
func (d *Document) Fill(b Box, c Color) {
	d.op("q")
	d.color("rg", c)
	d.op("re f Q", b.X, d.height-b.Y-b.Height, b.Width, b.Height)
}

// Frame draws a rectangle's outline, or a straight rule if it has no height or no width.
func (d *Document) Frame(b Box, thickness float64, c Color) {
	d.op("q")
	d.color("RG", c)
	d.op("w", thickness)
	if b.Width == 0 || b.Height == 0 {
		d.op("m", b.X, d.height-b.Y)
		d.op("l S Q", b.X+b.Width, d.height-b.Y-b.Height)
		return
	}
	d.op("re S Q", b.X, d.height-b.Y-b.Height, b.Width, b.Height)
}

func (d *Document) color(operator string, c Color) {
	d.op(operator, float64(c>>16&255)/255, float64(c>>8&255)/255, float64(c&255)/255)
}

func (d *Document) op(operator string, operands ...float64) {
	for _, n := range operands {
		d.content = append(strconv.AppendFloat(d.content, math.Round(n*1000)/1000, 'f', -1, 64), ' ')
	}
	d.content = append(append(d.content, operator...), '\n')
}
