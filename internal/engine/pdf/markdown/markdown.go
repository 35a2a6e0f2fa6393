// Package markdown turns Markdown into a PDF document.
//
// goldmark parses the source, under a guard that stops it on input that would take
// quadratic time. The renderer then walks the tree once, and hands each block to a
// layout.Flow.
package markdown

import (
	"cmp"
	"context"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Sizes and gaps, in points.
const (
	bodySize  = 10.5
	tableSize = 9.5
	codeSize  = 9.5
	noteSize  = 9
	blockGap  = 8
	itemGap   = 1.5
)

// Options shape a document.
type Options struct {
	Font  *font.Font
	Paper layout.Paper
	// Title goes into the file's properties. It defaults to the first heading.
	Title       string
	PageNumbers bool
	// ReadImage returns the file at an image's address.
	ReadImage func(address string) ([]byte, error)
	// OnText, if set, is given the text that is printed, without its markup.
	OnText func(string)
}

type renderer struct {
	Options
	flow       *layout.Flow
	source     []byte
	style      layout.Style   // of running text
	aligns     []layout.Align // of the open HTML blocks
	listDepth  int
	notes      *east.FootnoteList
	images     map[string]*canvas.Image
	imageBytes int
	linkBytes  int
	htmlCells  int
}

// Render returns source as a PDF.
func Render(ctx context.Context, source string, opts Options) (layout.Result, error) {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(source, "\uFEFF"))
	if strings.TrimSpace(source) == "" {
		return layout.Result{}, refusal.New(refusal.Invalid,
			"The Markdown is empty. Give the text of the document.", "Markdownが空です。文書の内容を指定してください。")
	}
	if err := checkSize(source); err != nil {
		return layout.Result{}, err
	}
	front, body := cutFrontMatter(source)
	r := &renderer{Options: opts, source: []byte(body), images: map[string]*canvas.Image{}}
	root, err := parse(ctx, r.source)
	if err != nil {
		return layout.Result{}, err
	}
	r.flow, r.style.Size = layout.New(ctx, opts.Font, opts.Paper), bodySize
	r.flow.OnText = opts.OnText
	r.titleBlock(front, root)
	r.children(root)
	r.footnotes()
	if opts.PageNumbers {
		r.flow.NumberPages("")
	}
	result, err := r.flow.Finish(r.Title)
	result.Warnings = append(result.Warnings, front.warnings()...)
	return result, err
}

func (r *renderer) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil && r.flow.Err() == nil; n = n.NextSibling() {
		r.block(n)
	}
}

func (r *renderer) block(node ast.Node) {
	switch n := node.(type) {
	case *ast.Heading:
		text := r.newInline(headingStyle(n.Level))
		text.children(n)
		text.endHeading(n.Level)
	case *ast.TextBlock:
		r.paragraph(n)
		r.flow.Space(itemGap)
		return
	case *ast.Paragraph:
		r.paragraph(n)
	case *ast.List:
		r.list(n)
		if r.listDepth > 0 {
			return
		}
	case *ast.Blockquote:
		r.quote(n)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		r.code(string(n.Lines().Value(r.source)))
	case *east.FootnoteList:
		r.notes = n
	case *ast.ThematicBreak:
		r.divider()
	case *ast.HTMLBlock:
		r.htmlBlock(n)
	case *east.Table:
		r.table(n)
	}
	r.flow.Space(blockGap)
}

func (r *renderer) code(text string) {
	style := layout.Style{Pen: canvas.Pen{Size: codeSize}, Mono: true}
	r.flow.Panel(r.flow.Shape(layout.Span{Style: style, Text: strings.ReplaceAll(text, "\t", "    ")}))
}

func (r *renderer) align() layout.Align {
	if len(r.aligns) == 0 {
		return layout.Left
	}
	return r.aligns[len(r.aligns)-1]
}

func (r *renderer) paragraph(n ast.Node) {
	text := r.newInline(r.style)
	text.startsBlocks = true
	text.children(n)
	text.end()
}

func headingStyle(level int) layout.Style {
	size := [...]float64{20, 14.5, 12, 11, bodySize, bodySize}[level-1]
	return layout.Style{Pen: canvas.Pen{Size: size, Color: layout.Accent, Bold: true}}
}

func (in *inline) endHeading(level int) {
	heading := layout.Heading{Title: in.plain(), Level: level, Align: in.align()}
	switch level {
	case 1:
		heading.Rule, heading.RuleColor = 1.2, layout.Accent
	case 2:
		heading.Rule, heading.RuleColor = 0.5, layout.Rule
	}
	in.Title = cmp.Or(in.Title, heading.Title)
	in.flow.Space(1.2 * in.base.Size)
	in.flow.Heading(in.flow.Shape(in.spans...), heading)
	in.flow.Space(0.6 * in.base.Size)
	in.spans = nil
}

func (r *renderer) divider() {
	r.flow.Space(1.5 * blockGap)
	r.flow.Divider()
	r.flow.Space(1.5 * blockGap)
}
