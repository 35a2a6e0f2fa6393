package layout

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Paragraph sets running text. It leaves no single line of it alone on a page.
func (f *Flow) Paragraph(t Text, align Align) {
	lines := f.wrap(t, f.Width, running)
	for i, l := range lines {
		needed := l.height
		if (i == 0 || i == len(lines)-2) && i+1 < len(lines) && lines[i+1].size > 0 {
			needed += lines[i+1].height
		}
		if !f.Reserve(needed) {
			return
		}
		f.nextLine(l, align)
	}
}

func (f *Flow) nextLine(l line, align Align) {
	f.drawMarkers(l.size, l.height)
	f.drawLine(l, f.X, f.Y, f.Width, align)
	f.advance(l.height)
}

// Panel sets text on a shaded ground.
func (f *Flow) Panel(t Text) {
	const padding = 7
	lines := f.wrap(t, f.Width-2*padding, tight)
	for len(lines) > 0 && f.Reserve(lines[0].height+2*padding) {
		var part []line
		part, lines = fitting(lines, f.room()-2*padding)
		height := heightOf(part) + 2*padding
		f.drawMarkers(0, 0)
		f.Fill(canvas.Box{X: f.X, Y: f.Y, Width: f.Width, Height: height}, Shade)
		f.drawLines(part, f.X+padding, f.Y+padding, f.Width-2*padding, Left)
		f.advance(height)
	}
}

// fitting splits lines into those that fit in height, and the rest.
func fitting(lines []line, height float64) (fit, rest []line) {
	for i, l := range lines {
		if height -= l.height; height < -2*tolerance {
			return lines[:i], lines[i:]
		}
	}
	return lines, nil
}

// Divider draws a rule across the column.
func (f *Flow) Divider() {
	if f.Reserve(1) {
		f.Frame(canvas.Box{X: f.X, Y: f.Y, Width: f.Width}, 0.6, Rule)
		f.advance(1)
	}
}

// Heading describes a heading's place in the outline and its look.
type Heading struct {
	Title string
	Level int
	Align Align
	// Rule is the thickness of the rule below, if any.
	Rule      float64
	RuleColor canvas.Color
}

type heading struct {
	Heading
	lines         []line
	x, width, gap float64
}

const headingRuleGap = 3

// Heading sets a heading on the same page as the start of the next block.
func (f *Flow) Heading(t Text, h Heading) {
	f.waiting = append(f.waiting, heading{h, f.wrap(t, f.Width, tight), f.X, f.Width, f.gap})
	f.gap = 0
	if len(f.markers) > 0 || f.waitingHeight() > f.pageRoom()/2 {
		f.Reserve(0)
	}
}

func (f *Flow) waitingHeight() float64 {
	var height float64
	for _, h := range f.waiting {
		height += h.gap + heightOf(h.lines) + headingRuleGap
	}
	return height
}

func (f *Flow) drawHeadings() {
	if len(f.waiting) == 0 {
		return
	}
	waiting, x, width, gap := f.waiting, f.X, f.Width, f.gap
	f.waiting = nil
	for _, h := range waiting {
		f.X, f.Width, f.gap = h.x, h.width, h.gap
		f.drawHeading(h)
	}
	f.X, f.Width, f.gap = x, width, gap
}

func (f *Flow) drawHeading(h heading) {
	for i, l := range h.lines {
		if !f.Reserve(l.height) {
			return
		}
		if i == 0 {
			f.Bookmark(h.Title, h.Level, f.Y)
		}
		f.nextLine(l, h.Align)
	}
	f.advance(headingRuleGap)
	if h.Rule > 0 {
		f.Frame(canvas.Box{X: f.X, Y: f.Y, Width: f.Width}, h.Rule, h.RuleColor)
	}
}

type marker struct {
	text     Text
	x, width float64
}

// Item sets what body adds as a list item: indented, with label before it.
func (f *Flow) Item(label Text, indent float64, body func()) {
	const gap = 5
	f.Reserve(label.spans[0].Size * running.leading()) // waiting headings go above the label
	f.markers = append(f.markers, marker{label, f.X, indent - gap})
	f.indented(indent, body)
	if len(f.markers) > 0 { // the item was empty
		f.Paragraph(f.Shape(Span{Style: label.spans[0].Style, Text: " "}), Left)
	}
}

// drawMarkers puts waiting labels beside a line with letters of this size.
func (f *Flow) drawMarkers(size, height float64) {
	for _, m := range f.markers {
		for _, l := range f.wrap(m.text, f.paper.Width, running) {
			if size > 0 {
				l.size, l.height = size, height
			}
			f.drawLine(l, m.x, f.Y, m.width, Right)
		}
	}
	f.markers = f.markers[:0]
}

// Quote sets what body adds beside a bar.
func (f *Flow) Quote(body func()) {
	const indent, firstLines = 14, 36
	f.Reserve(firstLines)
	f.bars = append(f.bars, f.X+2)
	f.indented(indent, body)
	f.Reserve(0)
	f.bars = f.bars[:len(f.bars)-1]
}

func (f *Flow) indented(indent float64, body func()) {
	const narrowestColumn = 80
	if f.Width-indent < narrowestColumn {
		f.Fail(refusal.New(refusal.TooLarge,
			"Lists or quotations are nested too deeply for this paper. Use fewer levels.",
			"箇条書きや引用の階層が深すぎて用紙に収まりません。階層を減らしてください。"))
		return
	}
	x, width := f.X, f.Width
	f.X, f.Width = x+indent, width-indent
	body()
	f.X, f.Width = x, width
}
