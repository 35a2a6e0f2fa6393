package markdown

import (
	"cmp"
	"strings"

	yamlast "github.com/goccy/go-yaml/ast"
	yamlparser "github.com/goccy/go-yaml/parser"
	"github.com/yuin/goldmark/ast"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

const maxFrontMatter = 4 << 10 // the parser's memory is quadratic in nesting

// frontMatter is the YAML between two --- lines at the top of a document.
type frontMatter struct {
	title, subtitle string
	byline          []string
	// unprinted are the keys that are taken for settings of other programs.
	unprinted []string
}

// cutFrontMatter leaves blank lines in its place, so that errors name the right line.
func cutFrontMatter(source string) (front frontMatter, body string) {
	isFence := func(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }
	first, rest, _ := strings.Cut(strings.TrimLeft(source, " \t\n"), "\n")
	if !isFence(first) {
		return front, source
	}
	text := ""
	for line := range strings.Lines(rest) {
		if isFence(line) {
			body = rest[len(text)+len(line):]
			break
		}
		if text = rest[:len(text)+len(line)]; len(text) > maxFrontMatter || len(text) == len(rest) {
			return front, source
		}
	}
	entries := yamlEntries(text)
	if entries == nil {
		return front, source
	}
	for _, entry := range entries {
		front.add(yamlText(entry.Key), yamlText(entry.Value))
	}
	return front, strings.Repeat("\n", strings.Count(source, "\n")-strings.Count(body, "\n")) + body
}

// yamlEntries returns nil for text that lies between two rules by chance. That
// starts with a blank line or a heading, which YAML would skip as a comment.
func yamlEntries(text string) []*yamlast.MappingValueNode {
	if first, _, _ := strings.Cut(text, "\n"); strings.TrimSpace(first) == "" || first[0] == '#' {
		return nil
	}
	file, err := yamlparser.ParseBytes([]byte(text), 0)
	if err != nil || len(file.Docs) != 1 {
		return nil
	}
	if mapping, ok := file.Docs[0].Body.(*yamlast.MappingNode); ok {
		return mapping.Values
	}
	return nil
}

// yamlText keeps a value's spelling: 2.10 does not become 2.1.
func yamlText(node yamlast.Node) string {
	switch n := node.(type) {
	case nil, *yamlast.NullNode:
		return ""
	case *yamlast.StringNode:
		return n.Value
	case *yamlast.LiteralNode:
		return strings.TrimSpace(n.Value.Value)
	case *yamlast.SequenceNode:
		items := make([]string, len(n.Values))
		for i, item := range n.Values {
			items[i] = yamlText(item)
		}
		return strings.Join(items, ", ")
	}
	return strings.TrimSpace(node.String())
}

func (f *frontMatter) add(key, value string) {
	switch name := strings.ToLower(key); {
	case value == "":
	case name == "title":
		f.title = value
	case name == "subtitle":
		f.subtitle = value
	case name == "author" || name == "authors" || name == "date":
		f.byline = append(f.byline, value)
	case strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_-") == "":
		f.unprinted = append(f.unprinted, key)
	default:
		f.byline = append(f.byline, key+": "+value)
	}
}

func (f frontMatter) warnings() []bilingual.Text {
	if f.unprinted == nil {
		return nil
	}
	return []bilingual.Text{bilingual.Sprintf(
		"These keys of the front matter were neither printed nor obeyed: %.300s.",
		"フロントマターの次の項目は、印字も適用もしていません: %.300s。", strings.Join(f.unprinted, ", "))}
}

// titleBlock sets the front matter. A first heading that repeats the title takes its place.
func (r *renderer) titleBlock(front frontMatter, root ast.Node) {
	r.Title = cmp.Or(r.Title, front.title)
	first, ok := root.FirstChild().(*ast.Heading)
	if ok && first.Level == 1 && strings.Contains(string(first.Lines().Value(r.source)), front.title) {
		r.block(first)
		root.RemoveChild(root, first)
	} else if front.title != "" {
		title := r.newInline(headingStyle(1))
		title.add(front.title)
		title.endHeading(1)
	}
	r.flow.Paragraph(r.flow.Shape(layout.Span{Style: headingStyle(3), Text: front.subtitle}), layout.Left)
	r.flow.Paragraph(r.flow.Shape(layout.Span{Style: r.style, Text: strings.Join(front.byline, "\n")}), layout.Right)
	r.flow.Space(blockGap)
}
