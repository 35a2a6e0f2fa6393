package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

// adoptIndented nests bullets that are indented by two spaces under a numbered
// item. CommonMark wants three, and starts a list of their own.
func adoptIndented(n *ast.List) {
	next, ok := n.NextSibling().(*ast.List)
	if !ok || !n.IsOrdered() || next.IsOrdered() {
		return
	}
	if first, ok := next.FirstChild().(*ast.ListItem); ok && first.Offset > len("- ") {
		n.LastChild().AppendChild(n.LastChild(), next)
	}
}

func (r *renderer) list(n *ast.List) {
	adoptIndented(n)
	labels, indent := r.labels(n), 20.0
	for _, label := range labels {
		indent = max(indent, label.Width()+8)
	}
	r.listDepth++
	for i, item := 0, n.FirstChild(); item != nil && r.flow.Err() == nil; i, item = i+1, item.NextSibling() {
		r.flow.Item(labels[i], indent, func() { r.children(item) })
		if !n.IsTight {
			r.flow.Space(blockGap)
		}
	}
	r.listDepth--
}

// labels keeps the numbers that were written, which a contract may refer to.
// Only a number that repeats, as in 1. 1. 1., is counted on.
func (r *renderer) labels(n *ast.List) []layout.Text {
	var labels []layout.Text
	number, previous := 0, -1
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		label := cmp.Or(checkBox(item), [...]string{"•", "◦", "–"}[r.listDepth%3])
		if n.IsOrdered() {
			attribute, _ := item.AttributeString("number")
			written, _ := attribute.(int)
			if number++; written != previous {
				number, previous = written, written
			}
			label = fmt.Sprintf("%d%c", number, n.Marker)
		}
		labels = append(labels, r.flow.Shape(layout.Span{Style: r.style, Text: label}))
	}
	return labels
}

// numberedItems keeps each item's own number, where the parser keeps only the first.
type numberedItems struct{ parser.BlockParser }

func (p numberedItems) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line := restOfLine(reader)
	item, state := p.BlockParser.Open(parent, reader, pc)
	if end := bytes.IndexAny(line, ".)"); item != nil && end > 0 && parent.(*ast.List).IsOrdered() {
		number, _ := strconv.Atoi(string(line[:end])) // the parser has seen up to nine digits
		item.SetAttributeString("number", number)
	}
	return item, state
}

// checkBox returns the box that an item of a task list starts with, or "".
func checkBox(item ast.Node) string {
	if !item.HasChildren() {
		return ""
	}
	box, ok := item.FirstChild().FirstChild().(*east.TaskCheckBox)
	switch {
	case !ok:
		return ""
	case box.IsChecked:
		return "✓"
	}
	return "□"
}
