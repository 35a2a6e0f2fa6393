package layout

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
)

// Align places a line between its margins.
type Align uint8

// Left also stretches wrapped Japanese lines to the right margin.
const (
	Left Align = iota
	Center
	Right
)

// PointsPerPixel makes 96 pixels to the inch, as in a browser.
const PointsPerPixel = 0.75

const (
	smallestPicture = 60   // the width that a table leaves for a picture,
	largestPicture  = 150  // and the most that it offers one
	tolerance       = 0.01 // for sums of widths that should be equal
)

// setting is how much room text is given.
type setting uint8

const (
	running setting = iota // in paragraphs
	tight                  // in headings, cells and panels
)

// leading returns the height of a line, as a multiple of its letters' size.
func (s setting) leading() float64 {
	if s == tight {
		return 1.45
	}
	return 1.7
}

func (s setting) tallestPicture(pageRoom float64) float64 {
	const roomForHeading = 80
	if s == tight {
		return pageRoom / 4
	}
	return pageRoom - roomForHeading
}

type line struct {
	Text
	width, height float64
	size          float64 // of its largest letters
	wrapped       bool    // it ended because it was full
}

func (f *Flow) wrap(t Text, width float64, s setting) []line {
	var lines []line
	for len(t.units) > 0 {
		var l line
		if t.units[0].kind == picture {
			l, t.units = pictureLine(t, width, s.tallestPicture(f.pageRoom())), t.units[1:]
			if len(t.units) > 0 && t.units[0].kind == newline {
				t.units = t.units[1:]
			}
		} else {
			l, t.units = textLine(t, width)
			l.height = l.size * s.leading()
		}
		lines = append(lines, l)
	}
	return lines
}

func pictureLine(t Text, width, height float64) line {
	span := t.spans[t.units[0].span]
	w, h := float64(span.Image.Width), float64(span.Image.Height)
	scale := min(span.ImageWidth/w, width/w, height/h)
	return line{Text: Text{t.spans, t.units[:1]}, width: w * scale, height: h * scale}
}

// textLine takes as much of t as fits. A word wider than the line is cut.
func textLine(t Text, width float64) (l line, rest []unit) {
	end, lastBreak, used := 0, 0, 0.0
	for ; end < len(t.units) && t.units[end].kind <= space; end++ {
		u := t.units[end]
		if u.mayFollow {
			lastBreak = end
		}
		if used += t.advance(u); used > width+tolerance && u.kind == letter && u.glyph.Width > 0 && end > 0 {
			if l.wrapped = true; lastBreak > 0 {
				end = lastBreak
			}
			break
		}
	}
	if rest = t.units[end:]; len(rest) > 0 && rest[0].kind == newline {
		rest = rest[1:]
	}
	for end > 0 && t.units[end-1].kind == space {
		end--
	}
	l.Text, l.size = Text{t.spans, t.units[:end]}, t.spans[t.units[0].span].Size
	for _, u := range l.units {
		l.width, l.size = l.width+t.advance(u), max(l.size, t.spans[u.span].Size)
	}
	return l, rest
}

func heightOf(lines []line) float64 {
	var height float64
	for _, l := range lines {
		height += l.height
	}
	return height
}

// stretch returns the space to add after each glyph so that l fills width. It
// is zero for Latin text, and wherever the gaps would show.
func (l line) stretch(width float64) float64 {
	const widestGap, japaneseGlyph = 0.07, 0.7 // in ems
	glyphs := float64(len(l.units))
	if !l.wrapped || glyphs < 2 || l.width < japaneseGlyph*l.size*glyphs {
		return 0
	}
	if gap := (width - l.width) / (glyphs - 1); gap <= widestGap*l.size {
		return gap
	}
	return 0
}

func (f *Flow) drawLine(l line, x, y, width float64, align Align) {
	x += (width - l.width) * float64(align) / 2
	if len(l.units) == 1 && l.units[0].kind == picture {
		span, box := l.spans[l.units[0].span], canvas.Box{X: x, Y: y, Width: l.width, Height: l.height}
		f.Image(span.Image, box)
		if span.Link != "" {
			f.Link(box, span.Link)
		}
		return
	}
	var spacing float64
	if align == Left {
		spacing = l.stretch(width)
	}
	baseline := y + (l.height-l.size)/2 + canvas.Ascent*l.size
	for units := l.units; len(units) > 0; {
		span := units[0].span
		f.run = f.run[:0]
		for ; len(units) > 0 && units[0].span == span; units = units[1:] {
			f.run = append(f.run, units[0].glyph)
		}
		x += f.drawRun(x, baseline-l.spans[span].Rise, l.spans[span].Style, spacing)
	}
}

// drawRun draws the glyphs in f.run and returns their width.
func (f *Flow) drawRun(x, baseline float64, s Style, spacing float64) float64 {
	box := canvas.Box{X: x, Y: baseline - s.Size, Height: 1.25 * s.Size}
	for _, glyph := range f.run {
		box.Width += float64(glyph.Width)*s.Size/font.Em + spacing
	}
	if s.Shaded {
		f.Fill(box, Shade)
	}
	f.Text(x, baseline, s.Pen, spacing, f.run)
	if s.Underline {
		f.Frame(canvas.Box{X: x, Y: baseline + 0.17*s.Size, Width: box.Width}, s.Size/24, s.Color)
	}
	if s.Strike {
		f.Frame(canvas.Box{X: x, Y: baseline - 0.36*s.Size, Width: box.Width}, s.Size/18, s.Color)
	}
	if s.Link != "" {
		f.Link(box, s.Link)
	}
	return box.Width
}
