package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

func (r *renderer) table(n *east.Table) {
	table := layout.Table{Columns: make([]layout.Column, len(n.Alignments))}
	for i, alignment := range n.Alignments {
		table.Columns[i].Align, _ = alignNamed(alignment.String())
	}
	// Markdown demands a header, so an empty one is how a table goes without.
	header := r.cells(n.FirstChild(), r.cellStyle(true))
	if slices.ContainsFunc(header, func(cell layout.Text) bool { return cell.Width() > 0 }) {
		table.Header = header
	}
	last := n.LastChild()
	for last != n.FirstChild() && !bytes.ContainsRune(r.lineFrom(last.Pos()), '|') {
		last = last.PreviousSibling()
	}
	for row := n.FirstChild().NextSibling(); row != last.NextSibling(); row = row.NextSibling() {
		r.checkSurplus(row, len(table.Columns))
		table.Rows = append(table.Rows, r.cells(row, r.cellStyle(false)))
	}
	r.flow.Table(table)
	// Lines with no bar are text below the table, though the parser makes rows of them.
	for row := last.NextSibling(); row != nil; row = row.NextSibling() {
		r.flow.Space(itemGap)
		r.paragraph(row.FirstChild())
	}
	r.flow.Space(1.5 * blockGap)
}

func (r *renderer) lineFrom(offset int) []byte {
	line, _, _ := bytes.Cut(r.source[offset:], []byte{'\n'})
	return line
}

func (r *renderer) cellStyle(isHeader bool) layout.Style {
	style := r.style
	style.Size = tableSize
	if isHeader {
		style.Bold, style.Color = true, layout.Accent
	}
	return style
}

func (r *renderer) cells(row ast.Node, style layout.Style) []layout.Text {
	cells := make([]layout.Text, 0, row.ChildCount())
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		content := r.newInline(style)
		content.children(cell)
		cells = append(cells, r.flow.Shape(content.spans...))
	}
	return cells
}

// checkSurplus refuses a row with more cells than the header, which the parser drops.
func (r *renderer) checkSurplus(row ast.Node, columns int) {
	last := row.LastChild().Lines()
	if last.Len() == 0 || r.flow.Err() != nil {
		return
	}
	end := last.At(0).Stop
	if len(bytes.Trim(r.lineFrom(end), "| \t")) > 0 {
		r.flow.Fail(refusal.New(refusal.Invalid,
			`Line %d: the row has more cells than the table's %d columns. Add a column, or write a | inside a cell as \|.`,
			`%d 行目: 表の列数 (%d) よりセルが多くなっています。列を足すか、セル内の | を \| と書いてください。`,
			lineAt(r.source, end), columns))
	}
}

// isTableRule reports whether line could be the |---| below a table's header.
func isTableRule(line []byte) bool {
	return bytes.ContainsRune(line, '-') && len(bytes.Trim(line, "|-: \t\n")) == 0
}

// brokenTables refuses a table that the parser has left as text, bars and all.
type brokenTables struct{}

func (brokenTables) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, source := paragraph.Lines(), reader.Source()
	for i := 1; i < lines.Len(); i++ {
		header, rule := lines.At(i-1), lines.At(i)
		if isTableRule(rule.Value(source)) && source[rule.Start] == '|' && source[header.Start] == '|' {
			panic(abort{refusal.New(refusal.Invalid,
				"Line %d: the |---| row does not match the table's header. Give it one --- for each column.",
				"%d 行目: 区切り行 (|---|) が表の見出し行と合いません。列ごとに --- を1つ書いてください。", lineAt(source, rule.Start))})
		}
	}
}
