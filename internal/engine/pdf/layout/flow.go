// Package layout sets text and tables on pages, by Japanese rules.
//
// Text is first shaped into glyphs with their possible line breaks. A Flow then
// wraps it, places block after block down the page, and turns pages as they fill.
// Nothing is moved once it is drawn, so a heading waits for the block that follows it.
package layout

import (
	"context"
	"fmt"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Limits of one document.
const (
	MaxPages = 2000
	maxBytes = 64 << 20
)

// The colours of every document. They stay apart on a monochrome printer or fax.
const (
	Accent canvas.Color = 0x1F3A5F
	Muted  canvas.Color = 0x555B63
	Rule   canvas.Color = 0xB4BCC6
	Tint   canvas.Color = 0xE8EDF3
	Shade  canvas.Color = 0xF3F4F6
)

// Result is a finished document.
type Result struct {
	PDF   []byte
	Title string
	Pages int
	// Missing are drawn as stand-ins, which the caller must report or refuse.
	Missing font.Missing
	// Warnings tell what else differs from what was asked for.
	Warnings []bilingual.Text
}

// Flow fills pages from top to bottom. After an error, which Err and Finish
// report, it draws nothing more.
type Flow struct {
	*canvas.Document
	// X and Width are the column that blocks fill; Y is where the next one goes.
	X, Y, Width float64
	// OnText, if set, is given all text that is shaped.
	OnText func(string)

	ctx     context.Context
	err     error
	paper   Paper
	gap     float64   // owed before the next block, unless that starts a page
	waiting []heading // kept with the next block
	markers []marker  // drawn beside the next line
	bars    []float64 // the left edges of the quotations that are open
	run     []font.Glyph
	// cutWords is set once a table has been too crowded to keep them whole.
	cutWords bool
}

// New starts a document. Work stops at the next page when ctx ends.
func New(ctx context.Context, f *font.Font, paper Paper) *Flow {
	return &Flow{
		Document: canvas.New(f, paper.Width, paper.Height),
		X:        paper.margin(), Y: paper.margin(), Width: paper.Width - 2*paper.margin(),
		ctx: ctx, paper: paper,
	}
}

// Err returns what stopped the flow, if anything has.
func (f *Flow) Err() error { return f.err }

// Fail stops the flow. The first error is kept.
func (f *Flow) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *Flow) pageRoom() float64 { return f.paper.Height - 2*f.paper.margin() }
func (f *Flow) room() float64     { return f.paper.Height - f.paper.margin() - f.Y }
func (f *Flow) atTop() bool       { return f.Y == f.paper.margin() }

// Space asks for at least this much space before the next block.
func (f *Flow) Space(height float64) { f.gap = max(f.gap, height) }

// PageBreak makes the next block start a page. It never leaves a page empty.
func (f *Flow) PageBreak() {
	f.Reserve(0)
	if !f.atTop() {
		f.Y = f.paper.Height
	}
}

// AddImage embeds an image file, unless the document is too large already.
func (f *Flow) AddImage(file []byte) (*canvas.Image, error) {
	if f.Size() > maxBytes {
		return nil, tooLarge()
	}
	return f.Document.AddImage(file)
}

func tooLarge() error {
	return refusal.New(refusal.TooLarge,
		"The document would have more than %d pages or %d MiB. Divide it.",
		"文書が %d ページまたは %d MiB を超えます。分割してください。", MaxPages, maxBytes>>20)
}

func (f *Flow) turnPage() {
	f.Fail(f.ctx.Err())
	if f.Pages() == MaxPages || f.Size() > maxBytes {
		f.Fail(tooLarge())
	}
	if f.err == nil {
		f.NewPage()
		f.Y = f.paper.margin()
	}
}

// Reserve moves Y to where a block of this height fits, on a new page if need
// be, and reports whether to go on drawing.
func (f *Flow) Reserve(height float64) bool {
	if height == 0 && len(f.waiting) == 0 {
		return f.err == nil
	}
	if f.gap+f.waitingHeight()+height > f.room()+tolerance && !f.atTop() {
		f.turnPage()
	}
	f.drawHeadings()
	if height+f.gap > f.room()+tolerance && !f.atTop() {
		f.turnPage()
	}
	f.skipGap()
	return f.err == nil
}

func (f *Flow) skipGap() {
	if !f.atTop() {
		f.advance(f.gap)
	}
	f.gap = 0
}

// advance moves down, continuing the bars beside quotations.
func (f *Flow) advance(height float64) {
	for _, x := range f.bars {
		f.Frame(canvas.Box{X: x, Y: f.Y, Height: height}, 2, Rule)
	}
	f.Y += height
}

// Place draws t at a fixed position, whatever the flow's, and returns its height.
func (f *Flow) Place(t Text, x, y, width float64, align Align) float64 {
	return f.drawLines(f.wrap(t, width, tight), x, y, width, align)
}

func (f *Flow) drawLines(lines []line, x, y, width float64, align Align) float64 {
	top := y
	for _, l := range lines {
		f.drawLine(l, x, y, width, align)
		y += l.height
	}
	return y - top
}

// NumberPages writes "2 / 5" at the foot of each page, after label. Nothing
// may be added afterwards.
func (f *Flow) NumberPages(label string) {
	if !f.Reserve(0) {
		return
	}
	style, margin := Style{Pen: canvas.Pen{Size: 8.5, Color: Muted}}, f.paper.margin()
	f.EachPage(func(number int) {
		text := f.Shape(Span{Style: style, Text: fmt.Sprintf("%s%d / %d", label, number, f.Pages())})
		f.Place(text, margin, f.paper.Height-0.7*margin, f.paper.Width-2*margin, Center)
	})
}

// Finish returns the document.
func (f *Flow) Finish(title string) (Result, error) {
	if !f.Reserve(0) {
		return Result{}, f.err
	}
	pdf, err := f.Document.Finish(title)
	result := Result{PDF: pdf, Title: title, Pages: f.Pages(), Missing: f.Glyphs.Missing()}
	if f.cutWords {
		result.Warnings = append(result.Warnings, bilingual.Sprintf(
			"A table is so wide that words or figures are cut across lines. Use landscape, larger paper or fewer columns.",
			"表の幅が足りず、語や数値が途中で改行されています。横向きや大きい用紙にするか、列を減らしてください。"))
	}
	return result, err
}
