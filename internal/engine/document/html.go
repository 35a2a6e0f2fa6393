package document

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// The main text is found by the page's own markup. Extractors for articles score
// each block by its length, and so drop a shop's short facts, such as its postage.

// A markup is what an HTML page or fragment says.
type markup struct {
	title     string
	lines     []line
	noindex   bool
	protected bool // WordPress asks for a password in place of the text
}

// parseHTML reads a whole page, or with isBody, what an editor wrote as a page's body.
func parseHTML(source string, isBody bool) (markup, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return markup{}, bilingual.Error("its HTML is nested too deeply", "HTML の入れ子が深すぎます")
	}
	var m markup
	var main *html.Node
	for node := range root.Descendants() {
		switch {
		case node.DataAtom == atom.Title && node.Namespace == "" && m.title == "" && node.FirstChild != nil:
			m.title = oneLine(node.FirstChild.Data)
		case node.DataAtom == atom.Meta && slices.Contains([]string{"robots", userAgent}, strings.ToLower(attribute(node, "name"))):
			m.noindex = m.noindex || saysNoindex(attribute(node, "content"))
		case node.DataAtom == atom.Form && hasName(node, "post-password-form"):
			m.protected = true
		case main == nil && !isBody && (node.DataAtom == atom.Main || attribute(node, "role") == "main") && !isHidden(node):
			main = node
		}
	}
	w := lineWriter{inContent: isBody || main != nil}
	w.children(cmp.Or(main, root))
	w.endLine()
	m.lines = w.lines
	return m, nil
}

// saysNoindex reads the value of a robots tag or header.
func saysNoindex(rules string) bool {
	for rule := range strings.SplitSeq(strings.ToLower(rules), ",") {
		if rule = strings.TrimSpace(rule); strings.Contains(rule, "noindex") || rule == "none" {
			return true
		}
	}
	return false
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func attribute(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// hasName reports whether an element has one of some names as its id or as a class.
func hasName(node *html.Node, names ...string) bool {
	for name := range strings.FieldsSeq(attribute(node, "id") + " " + attribute(node, "class")) {
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// isHidden reports whether no visitor sees an element. The answer of a folded
// question and the panel of a tab are hidden too, but only until a click.
func isHidden(node *html.Node) bool {
	style := strings.ReplaceAll(strings.ToLower(attribute(node, "style")), " ", "")
	hidden := strings.Contains(style, "display:none") ||
		slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" })
	if !hidden || node.DataAtom == atom.Dd || attribute(node, "aria-labelledby") != "" {
		return false
	}
	names := strings.ToLower(attribute(node, "class") + " " + attribute(node, "role"))
	return !slices.ContainsFunc([]string{"accordion", "answer", "faq", "panel", "toggle", "region"}, func(sign string) bool {
		return strings.Contains(names, sign)
	})
}

// A lineWriter turns elements into lines.
type lineWriter struct {
	lines     []line
	text      strings.Builder
	current   line // what the text will be
	inContent bool // inside the main text, where a header or an aside is part of it
	inLine    bool // inside a heading or a table row, which stays one line
	inPre     bool
	header    string // the first row of the table being read
}

func (w *lineWriter) endLine() {
	if w.inLine {
		w.text.WriteByte(' ')
		return
	}
	if w.current.text = oneLine(w.text.String()); strings.Trim(w.current.text, "| ") != "" {
		w.lines = append(w.lines, w.current)
	}
	w.text.Reset()
	w.current = line{}
}

func (w *lineWriter) children(node *html.Node) {
	for child := range node.ChildNodes() {
		switch {
		case child.Type == html.ElementNode && !w.skips(child):
			w.element(child)
		case child.Type == html.TextNode && w.inPre:
			for text := range strings.Lines(child.Data) {
				if w.text.WriteString(text); strings.HasSuffix(text, "\n") {
					w.endLine()
				}
			}
		case child.Type == html.TextNode:
			w.text.WriteString(child.Data)
		}
	}
}

// skips reports whether an element is no part of the shop's own text.
func (w *lineWriter) skips(node *html.Node) bool {
	switch node.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Svg, atom.Select, atom.Textarea,
		atom.Dialog, atom.Nav, atom.Rt, atom.Rp, atom.Del, atom.S, atom.Strike:
		return true
	case atom.Html, atom.Body: // their classes describe the whole page
		return false
	default:
	}
	role := attribute(node, "role")
	// Visitors write comments and reviews, so those are not the shop's words.
	isByVisitors := hasName(node, "comments", "comments-area", "comment-list", "commentlist", "wp-block-comments", "comment-respond")
	isForGettingAround := role == "navigation" || role == "search" || hasName(node, "breadcrumb", "breadcrumbs", "screen-reader-text")
	isFrame := node.DataAtom == atom.Header || node.DataAtom == atom.Footer || node.DataAtom == atom.Aside ||
		role == "banner" || role == "contentinfo" || role == "complementary" || hasName(node, "header", "footer", "sidebar", "nav")
	return isByVisitors || isForGettingAround || isFrame && !w.inContent || isHidden(node)
}

func (w *lineWriter) element(node *html.Node) {
	switch node.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.wholeLine(node, line{level: int(node.Data[1] - '0'), anchor: attribute(node, "id")})
	case atom.Summary:
		w.wholeLine(node, line{level: markedLevel + 1, anchor: attribute(node.Parent, "id")})
	case atom.Dt, atom.Caption:
		w.wholeLine(node, line{leads: true})
	case atom.Tr:
		w.row(node)
	case atom.Td, atom.Th:
		if w.children(node); w.inLine {
			w.text.WriteString(" | ")
		} else {
			w.endLine()
		}
	case atom.Img:
		if w.current.level > 0 { // older sites have pictures for headings
			w.text.WriteString(attribute(node, "alt"))
		}
	case atom.Table:
		w.header = ""
		w.block(node, new(false))
	case atom.Pre:
		w.block(node, &w.inPre)
	case atom.Article, atom.Section:
		w.block(node, &w.inContent)
	case atom.P, atom.Br, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dd, atom.Hr, atom.Blockquote, atom.Figure, atom.Figcaption,
		atom.Address, atom.Details, atom.Header, atom.Footer, atom.Aside, atom.Form, atom.Fieldset, atom.Center:
		w.block(node, new(false))
	default:
		w.children(node)
	}
}

// block puts an element on lines of its own, with a flag set meanwhile.
func (w *lineWriter) block(node *html.Node, flag *bool) {
	w.endLine()
	before := *flag
	*flag = true
	w.children(node)
	*flag = before
	w.endLine()
}

func (w *lineWriter) wholeLine(node *html.Node, kind line) {
	if w.inLine {
		w.children(node)
		return
	}
	w.endLine()
	w.current, w.inLine = kind, true
	w.children(node)
	w.inLine = false
	w.endLine()
}

// row writes cells with | between them, unless the table only lays out the page.
func (w *lineWriter) row(node *html.Node) {
	for inside := range node.Descendants() {
		if slices.Contains([]atom.Atom{atom.Table, atom.H1, atom.H2, atom.H3, atom.H4}, inside.DataAtom) {
			w.block(node, new(false))
			return
		}
	}
	w.endLine()
	before := len(w.lines)
	if w.wholeLine(node, line{}); len(w.lines) > before {
		row := &w.lines[before]
		row.text = strings.TrimSuffix(row.text, " |")
		w.header = cmp.Or(w.header, row.text)
		row.header = w.header
	}
}
