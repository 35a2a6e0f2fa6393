package markdown

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

func (r *renderer) htmlBlock(n *ast.HTMLBlock) {
	source := n.Lines().Value(r.source)
	if n.HasClosure() {
		source = append(source, n.ClosureLine.Value(r.source)...)
	}
	text := r.newInline(r.style)
	text.startsBlocks = true
	text.html(source)
	text.end()
}

// html obeys the tags that writers mix into Markdown, and prints any
// other as it was written.
func (in *inline) html(source []byte) {
	tokens := html.NewTokenizer(bytes.NewReader(source))
	// A tag that is never closed may be the subject of a sentence.
	unprinted := map[string]bool{"style": bytes.Contains(source, []byte("</style>")), "title": bytes.Contains(source, []byte("</title>"))}
	for in.flow.Err() == nil {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		switch token := tokens.Token(); kind {
		case html.ErrorToken:
			if raw != "" { // a tag that never ends
				in.add(raw)
			}
			return
		case html.TextToken:
			in.addText(token.Data)
		case html.DoctypeToken:
		case html.CommentToken:
			if !strings.HasPrefix(raw, "<!--") {
				in.add(raw)
			} else if in.startsBlocks && isPageBreak(token.Data) {
				in.pageBreak()
			}
		default:
			if kind == html.StartTagToken && unprinted[token.Data] {
				if tokens.Next() == html.TextToken {
					tokens.Next() // the closing tag
				}
			} else if !in.tag(token) {
				in.add(raw)
			}
		}
	}
}

func isPageBreak(comment string) bool {
	switch strings.ToLower(strings.TrimSpace(comment)) {
	case "pagebreak", "page-break", "page break", "newpage", "改ページ":
		return true
	}
	return false
}

// tag reports whether it knew the tag.
func (in *inline) tag(t html.Token) bool {
	opens := t.Type != html.EndTagToken
	switch t.Data {
	case "br":
		in.add("\n")
	case "img":
		in.image(attribute(t, "src"), in.imageWidth(t))
	case "rp":
		in.hidden = opens
	case "rt": // a reading goes in brackets behind its word
		in.add(map[bool]string{true: "（", false: "）"}[opens])
	case "ul", "ol":
		if in.number = 0; opens && t.Data == "ol" {
			in.number = 1
		}
		in.newLine()
	case "li":
		if opens {
			in.listItem()
		}
	default:
		return in.styleTag(t, opens) || (in.startsBlocks || in.grid.inCell) && in.tableTag(t) || in.blockTag(t, opens)
	}
	return true
}

func (in *inline) listItem() {
	if in.newLine(); in.number == 0 {
		in.add("• ")
		return
	}
	in.add(strconv.Itoa(in.number) + ". ")
	in.number++
}

func (in *inline) styleTag(t html.Token, opens bool) bool {
	switch style, base := &in.current, in.base; t.Data {
	case "b", "strong":
		style.Bold = opens || base.Bold
	case "i", "em":
		style.Italic = opens
	case "u", "ins":
		style.Underline = opens
	case "s", "del":
		style.Strike = opens
	case "code", "kbd", "mark":
		style.Shaded, style.Mono = opens, opens && t.Data != "mark"
	case "pre":
		in.newLine()
		style.Mono = opens
	case "small", "sup", "sub":
		if style.Size, style.Rise = base.Size, 0; opens {
			in.shrink(map[string]float64{"sup": superscript, "sub": subscript}[t.Data])
		}
	case "a":
		if style.Link, style.Color, style.Underline = "", base.Color, false; opens {
			in.link(attribute(t, "href"))
		}
	case "span", "font", "big", "ruby", "html", "head", "meta", "body":
	default:
		return false
	}
	return true
}

func (in *inline) blockTag(t html.Token, opens bool) bool {
	switch t.Data {
	case "div", "p", "center", "details", "summary", "blockquote", "section", "header", "footer", "figure", "figcaption":
		if in.startsBlocks {
			in.division(t)
		} else {
			in.newLine()
		}
		return true
	case "hr":
		if in.startsBlocks {
			in.endParagraph()
			in.divider()
		}
		return in.startsBlocks
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if in.startsBlocks {
			in.headingTag(t, opens)
		}
		return in.startsBlocks
	}
	return false
}

func (in *inline) headingTag(t html.Token, opens bool) {
	level, style := int(t.Data[1]-'0'), in.style
	if in.trimEnd(" \t\n"); opens {
		style = headingStyle(level)
	} else {
		in.endHeading(level)
	}
	in.division(t)
	in.restyle(style)
}

func (in *inline) division(t html.Token) {
	in.endParagraph()
	if t.Type == html.EndTagToken {
		in.aligns = in.aligns[:max(0, len(in.aligns)-1)]
		return
	}
	for _, property := range []string{"page-break-before", "page-break-after", "break-before", "break-after"} {
		if value := styleOf(t, property); value == "always" || value == "page" {
			in.pageBreak()
		}
	}
	if t.Type == html.StartTagToken {
		in.aligns = append(in.aligns, alignOf(t, in.align()))
	}
}

func attribute(t html.Token, name string) string {
	for _, a := range t.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func styleOf(t html.Token, property string) string {
	for declaration := range strings.SplitSeq(strings.ToLower(attribute(t, "style")), ";") {
		if name, value, _ := strings.Cut(declaration, ":"); strings.TrimSpace(name) == property {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// alignOf returns the alignment that a tag asks for, or else the inherited one.
func alignOf(t html.Token, inherited layout.Align) layout.Align {
	if align, ok := alignNamed(cmp.Or(styleOf(t, "text-align"), attribute(t, "align"), t.Data)); ok {
		return align
	}
	return inherited
}

func alignNamed(name string) (align layout.Align, ok bool) {
	switch strings.ToLower(name) {
	case "center":
		return layout.Center, true
	case "right":
		return layout.Right, true
	}
	return layout.Left, strings.EqualFold(name, "left")
}
