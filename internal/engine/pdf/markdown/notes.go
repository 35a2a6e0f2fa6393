package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

func (r *renderer) quote(n *ast.Blockquote) {
	outer := r.style
	r.flow.Quote(func() {
		if label := r.cutAlert(n); label != "" {
			r.flow.Paragraph(r.flow.Shape(layout.Span{Style: headingStyle(6), Text: label}), layout.Left)
		} else {
			r.style.Color = layout.Muted
		}
		r.children(n)
	})
	r.style = outer
}

// cutAlert removes a first line such as [!NOTE] from a quotation, and returns
// the word for it in the quotation's language.
func (r *renderer) cutAlert(quote ast.Node) string {
	paragraph, ok := quote.FirstChild().(*ast.Paragraph)
	if !ok || paragraph.Lines().Len() == 0 {
		return ""
	}
	first := paragraph.Lines().At(0)
	words, ok := map[string][2]string{
		"[!NOTE]": {"Note", "補足"}, "[!TIP]": {"Tip", "ヒント"}, "[!IMPORTANT]": {"Important", "重要"},
		"[!WARNING]": {"Warning", "警告"}, "[!CAUTION]": {"Caution", "注意"},
	}[strings.ToUpper(strings.TrimSpace(string(first.Value(r.source))))]
	if !ok {
		return ""
	}
	for {
		text, ok := paragraph.FirstChild().(*ast.Text)
		if !ok || text.Segment.Start >= first.Stop {
			break
		}
		paragraph.RemoveChild(paragraph, text)
	}
	if bytes.ContainsFunc(paragraph.Lines().Value(r.source), isJapanese) {
		return words[1]
	}
	return words[0]
}

func noteMark(number int) string { return fmt.Sprintf("[%d]", number) }

// footnotes ends the document with the notes in the order of their marks, and
// then those that no mark refers to.
func (r *renderer) footnotes() {
	if r.notes == nil {
		return
	}
	var notes []*east.Footnote
	for child := r.notes.FirstChild(); child != nil; child = child.NextSibling() {
		note := child.(*east.Footnote)
		if notes = append(notes, note); note.Index < 0 {
			r.notes.Count++
			note.Index = r.notes.Count
		}
	}
	slices.SortFunc(notes, func(a, b *east.Footnote) int { return cmp.Compare(a.Index, b.Index) })
	r.divider()
	r.style.Size, r.aligns = noteSize, nil
	label := func(number int) layout.Text {
		return r.flow.Shape(layout.Span{Style: r.style, Text: noteMark(number)})
	}
	indent := label(len(notes)).Width() + 8
	for _, note := range notes {
		r.flow.Item(label(note.Index), indent, func() { r.children(note) })
	}
}
