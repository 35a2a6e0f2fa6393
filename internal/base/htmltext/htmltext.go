// Package htmltext gives the text that a reader sees in a piece of HTML.
package htmltext

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Plain drops the tags and then decodes entities, once. Each paragraph, list item
// and table row becomes a line. Scripts and struck-out text are left out.
func Plain(source string) string {
	if !strings.ContainsAny(source, "<&") {
		return oneLine(source)
	}
	root, err := html.Parse(strings.NewReader(source))
	if err != nil { // nested deeper than any editor writes
		return ""
	}
	var text strings.Builder
	write(&text, root)
	var lines []string
	for line := range strings.Lines(text.String()) {
		if line = oneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func write(text *strings.Builder, node *html.Node) {
	if node.Type == html.TextNode {
		text.WriteString(strings.ReplaceAll(node.Data, "\n", " "))
		return
	}
	var gap string
	switch node.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Del, atom.S, atom.Strike, atom.Rt, atom.Rp:
		return
	case atom.Td, atom.Th:
		gap = " "
	case atom.P, atom.Br, atom.Div, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Hr, atom.Pre, atom.Blockquote, atom.Figcaption,
		atom.Section, atom.Article, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		gap = "\n"
	default:
	}
	text.WriteString(gap)
	for child := range node.ChildNodes() {
		write(text, child)
	}
	text.WriteString(gap)
}
