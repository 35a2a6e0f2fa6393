package markdown

import (
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// htmlTable gathers the cells of a <table>. A merged cell is set in its first
// place and leaves the others empty, so that the rest stay under their headers.
type htmlTable struct {
	rows       [][]layout.Text
	columns    []layout.Column // aligned as their last cell that says so
	mergedTill []int           // for each column, the last row that a cell has taken
	cell       int             // the column of the open cell
	inCell     bool
	headed     bool
}

// tableTag reports whether t is one of a table's tags.
func (in *inline) tableTag(t html.Token) bool {
	if !slices.Contains([]string{"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}, t.Data) {
		return false
	}
	in.endCell()
	switch opens := t.Type != html.EndTagToken; {
	case t.Data == "table":
		in.endTable()
	case opens && t.Data == "tr":
		in.grid.rows = append(in.grid.rows, nil)
	case opens && (t.Data == "th" || t.Data == "td"):
		in.startCell(t)
	}
	if in.htmlCells+len(in.grid.rows)*len(in.grid.mergedTill) > maxElements {
		in.flow.Fail(refusal.New(refusal.TooLarge,
			"The HTML tables have more than %d cells. Divide the document.", "HTMLの表のセルが %d 個を超えています。文書を分割してください。", maxElements))
	}
	return true
}

func (in *inline) startCell(t html.Token) {
	const tooManyColumns = 100 // for any paper
	g := &in.grid
	if g.rows == nil {
		g.rows = append(g.rows, nil)
	}
	count := func(name string) int {
		n, _ := strconv.Atoi(attribute(t, name))
		return max(1, min(n, maxLines))
	}
	row := len(g.rows)
	for g.cell = len(g.rows[row-1]); g.cell < len(g.mergedTill) && g.mergedTill[g.cell] >= row; {
		g.cell++
	}
	end := g.cell + count("colspan")
	if end > tooManyColumns {
		in.flow.Fail(layout.TooWide(end))
		return
	}
	g.rows[row-1], g.mergedTill = padded(g.rows[row-1], end), padded(g.mergedTill, end)
	for column := g.cell; column < end; column++ {
		g.mergedTill[column] = row + count("rowspan") - 1
	}
	if g.columns = padded(g.columns, end); end == g.cell+1 {
		g.columns[g.cell].Align = alignOf(t, g.columns[g.cell].Align)
	}
	if row == 1 {
		g.headed = t.Data == "th"
	}
	g.inCell, in.startsBlocks = true, false
	in.restyle(in.cellStyle(t.Data == "th"))
}

func (in *inline) endCell() {
	g := &in.grid
	if in.trimEnd(" \t\n"); !g.inCell {
		in.endParagraph() // a caption, or stray text
		return
	}
	g.rows[len(g.rows)-1][g.cell], in.spans = in.flow.Shape(in.spans...), nil
	g.inCell, in.startsBlocks = false, true
	in.restyle(in.style)
}

func (in *inline) endTable() {
	g := in.grid
	if in.grid = (htmlTable{}); len(g.mergedTill) == 0 || in.flow.Err() != nil {
		return
	}
	in.htmlCells += len(g.rows) * len(g.mergedTill)
	table := layout.Table{Columns: g.columns}
	for _, row := range g.rows {
		table.Rows = append(table.Rows, padded(row, len(table.Columns)))
	}
	if g.headed {
		table.Header, table.Rows = table.Rows[0], table.Rows[1:]
	}
	in.flow.Table(table)
	in.flow.Space(1.5 * blockGap)
}

func padded[T any](s []T, length int) []T { return append(s, make([]T, max(0, length-len(s)))...) }
