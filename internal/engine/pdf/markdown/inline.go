package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

// inline gathers the spans of one paragraph, heading or cell.
type inline struct {
	*renderer
	spans []layout.Span
	// base is the style that current returns to when a tag closes.
	base, current layout.Style
	// startsBlocks is set in a paragraph, which a page break or a <div> may end early.
	startsBlocks bool
	grid         htmlTable
	hidden       bool // inside <rp>
	number       int  // of the next <li>, or 0 for a bullet
}

func (r *renderer) newInline(style layout.Style) *inline {
	return &inline{renderer: r, base: style, current: style}
}

func (in *inline) restyle(style layout.Style) { in.base, in.current = style, style }

func (in *inline) add(text string) {
	in.spans = append(in.spans, layout.Span{Style: in.current, Text: text})
}

func (in *inline) plain() string {
	var text strings.Builder
	for _, span := range in.spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

func (in *inline) endParagraph() {
	if slices.ContainsFunc(in.spans, func(s layout.Span) bool { return s.Image != nil || strings.Trim(s.Text, " \t") != "" }) {
		in.flow.Paragraph(in.flow.Shape(in.spans...), in.align())
	}
	in.spans = nil
}

// end sets whatever is still open.
func (in *inline) end() {
	if in.grid.inCell {
		in.endCell()
	}
	in.endTable()
	in.endParagraph()
}

// trimEnd drops white space of the given kinds from the end.
func (in *inline) trimEnd(kinds string) {
	for last := len(in.spans) - 1; last >= 0 && in.spans[last].Image == nil; last-- {
		if in.spans[last].Text = strings.TrimRight(in.spans[last].Text, kinds); in.spans[last].Text != "" {
			return
		}
		in.spans = in.spans[:last]
	}
}

func (in *inline) atLineStart() bool {
	if len(in.spans) == 0 {
		return true
	}
	last := in.spans[len(in.spans)-1]
	return last.Image != nil || strings.HasSuffix(last.Text, "\n")
}

// newLine ends the line, unless a tag has just ended it.
func (in *inline) newLine() {
	if in.trimEnd(" \t"); !in.atLineStart() {
		in.add("\n")
	}
}

// addText leaves out the white space that lays out the source.
func (in *inline) addText(text string) {
	if in.atLineStart() {
		text = strings.TrimLeft(text, " \t\n")
	}
	if text != "" && !in.hidden {
		in.add(text)
	}
}

func (in *inline) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil && in.flow.Err() == nil; n = n.NextSibling() {
		in.node(n)
	}
}

func (in *inline) node(node ast.Node) {
	outer := in.current
	switch n := node.(type) {
	case *ast.Text:
		in.text(n)
	case *ast.CodeSpan:
		in.current.Shaded, in.current.Mono = true, true
		in.children(n)
	case *ast.Emphasis:
		in.current.Italic = outer.Italic || n.Level == 1
		in.current.Bold = outer.Bold || n.Level == 2
		in.children(n)
	case *east.Strikethrough:
		in.current.Strike = true
		in.children(n)
	case *ast.Link:
		in.link(unescape(n.Destination))
		in.children(n)
	case *ast.AutoLink:
		address := string(n.URL(in.source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
		in.link(address)
		in.add(string(n.Label(in.source)))
	case *ast.Image:
		in.image(unescape(n.Destination), 0)
	case *east.FootnoteLink:
		in.shrink(superscript)
		in.add(noteMark(n.Index))
	case *east.TaskCheckBox:
		item := n.Parent().Parent()
		if list, ok := item.Parent().(*ast.List); ok && list.IsOrdered() {
			in.add(checkBox(item) + " ")
		}
	case *ast.RawHTML:
		in.html(n.Segments.Value(in.source))
		return // its style lasts until the closing tag
	}
	in.current = outer
}

func (in *inline) text(n *ast.Text) {
	value := n.Value(in.source)
	switch text := string(value); {
	case n.IsRaw():
		in.add(strings.ReplaceAll(text, "\n", " "))
	case in.startsBlocks && (text == `\newpage` || text == `\pagebreak`):
		in.pageBreak()
		return
	default:
		in.addText(unescape(value))
	}
	// A line ends where its writer ended it: addresses and signatures depend on that.
	if n.SoftLineBreak() || n.HardLineBreak() {
		in.newLine()
	}
}

// How far small text is raised, as a part of the usual size.
const superscript, subscript = 0.35, -0.15

func (in *inline) shrink(rise float64) {
	in.current.Size, in.current.Rise = 0.75*in.base.Size, rise*in.base.Size
}

func (in *inline) pageBreak() {
	in.endParagraph()
	in.flow.PageBreak()
}

// unescape resolves backslash escapes and character references, each once.
func unescape(text []byte) string {
	if !bytes.ContainsAny(text, `\&`) {
		return string(text)
	}
	var out strings.Builder
	start := 0
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '\\' && util.IsPunct(text[i+1]) {
			out.Write(resolveReferences(text[start:i]))
			out.WriteByte(text[i+1])
			i++
			start = i + 1
		}
	}
	out.Write(resolveReferences(text[start:]))
	return out.String()
}

func resolveReferences(text []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(text))
}
