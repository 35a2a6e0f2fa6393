package layout

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Table is a grid as wide as the column. Every row has a cell for each of Columns.
type Table struct {
	Columns []Column
	// Header is repeated on each page. It may be nil.
	Header []Text
	Rows   [][]Text
}

// Column is one column of a Table.
type Column struct {
	Align Align
	// Snug keeps the column as narrow as its text, leaving spare room to the others.
	Snug bool
}

const cellPadY = 4

// row holds the lines of each cell.
type row [][]line

func (r row) height() float64 {
	const emptyRow = 13
	height := float64(emptyRow)
	for _, cell := range r {
		height = max(height, heightOf(cell))
	}
	return height + 2*cellPadY
}

// split cuts r into what fits in height, and the rest, which is nil if all fits.
func (r row) split(height float64) (fit, rest row) {
	if r.height() <= height+tolerance {
		return r, nil
	}
	fit, rest = make(row, len(r)), make(row, len(r))
	for i, cell := range r {
		fit[i], rest[i] = fitting(cell, height-2*cellPadY)
	}
	return fit, rest
}

// leastHeight returns the room needed to start r. Only tall rows are cut.
func (r row) leastHeight(pageRoom float64) float64 {
	height := min(r.height(), pageRoom/4)
	for _, cell := range r {
		if len(cell) > 0 {
			height = max(height, cell[0].height+2*cellPadY)
		}
	}
	return height
}

// TooWide is the refusal of a table of so many columns.
func TooWide(columns int) error {
	return refusal.New(refusal.TooLarge,
		"A table of %d columns is too wide for this paper. Use fewer columns, landscape or larger paper.",
		"%d 列の表は用紙の幅に収まりません。列を減らすか、横向きや大きい用紙にしてください。", columns)
}

// Table sets a table. Cells wrap, and a row too tall for a page continues on the next.
func (f *Flow) Table(t Table) {
	g, fits := t.grid(f.Width)
	if !fits {
		f.Fail(TooWide(len(t.Columns)))
		return
	}
	f.cutWords = f.cutWords || g.cutsWords
	var header row
	var headerHeight float64
	if t.Header != nil {
		header = f.wrapRow(t.Header, g)
		headerHeight = header.height()
	}
	headedPage := 0
	start := func(height float64) bool {
		if headerHeight+height > f.pageRoom() {
			f.Fail(refusal.New(refusal.TooLarge,
				"A table's header leaves no room for its rows. Shorten the header.",
				"表の見出し行が高すぎて、本体の行が入りません。見出しを短くしてください。"))
		}
		if headedPage == 0 {
			height += headerHeight
		}
		if f.Reserve(height) && headedPage != f.Pages() {
			if headedPage = f.Pages(); header != nil {
				f.drawRow(header, g, true)
			}
		}
		return f.err == nil
	}
	if len(t.Rows) == 0 {
		start(0)
	}
	for _, cells := range t.Rows {
		for rest := f.wrapRow(cells, g); rest != nil; {
			if !start(rest.leastHeight(f.pageRoom())) {
				return
			}
			var part row
			part, rest = rest.split(f.room())
			f.drawRow(part, g, false)
		}
	}
}

func (f *Flow) wrapRow(cells []Text, g grid) row {
	r := make(row, len(cells))
	for i, cell := range cells {
		r[i] = f.wrap(cell.scaled(g.scale), g.scale*g.widths[i], tight)
	}
	return r
}

func (f *Flow) drawRow(r row, g grid, isHeader bool) {
	const thickness = 0.5
	f.drawMarkers(0, 0)
	box := canvas.Box{X: f.X, Y: f.Y, Width: f.Width, Height: r.height()}
	if isHeader {
		f.Fill(box, Tint)
	}
	f.Frame(box, thickness, Rule)
	x := f.X
	for i, cell := range r {
		if i > 0 {
			f.Frame(canvas.Box{X: x, Y: f.Y, Height: box.Height}, thickness, Rule)
		}
		f.drawLines(cell, x+g.scale*g.padding, f.Y+cellPadY, g.scale*g.widths[i], g.columns[i].Align)
		x += g.scale * (g.widths[i] + 2*g.padding)
	}
	f.advance(box.Height)
}
