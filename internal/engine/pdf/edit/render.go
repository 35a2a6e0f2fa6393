package edit

import (
	"context"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/markdown"
)

// Draft is Markdown, and all that is needed to make a PDF of it.
type Draft struct {
	Markdown    string
	Title       string
	Paper       layout.Paper
	PageNumbers bool
	Folder      files.Folder // where its images are
}

// Rendered is the PDF of a Draft.
type Rendered struct {
	layout.Result
	// Text is all that is printed, without its markup.
	Text string
}

// Render makes the PDF in this process, which suits only a draft known to be short.
func (d Draft) Render(ctx context.Context, f *font.Font) (Rendered, error) {
	var printed strings.Builder
	result, err := markdown.Render(ctx, d.Markdown, markdown.Options{
		Font: f, Paper: d.Paper, Title: d.Title, PageNumbers: d.PageNumbers,
		ReadImage: d.Folder.ReadImageAt,
		OnText:    func(text string) { printed.WriteString(text) },
	})
	return Rendered{result, printed.String()}, err
}

// RenderApart makes the PDF in a child process. fontFile is as for [font.Load].
func (d Draft) RenderApart(ctx context.Context, fontFile string) (Rendered, error) {
	r, err := run(ctx, request{Operation: opRender, Draft: d, FontFile: fontFile})
	return r.Rendered, err
}

func render(ctx context.Context, req request) (Rendered, error) {
	f, err := font.Load(req.FontFile)
	if err != nil {
		return Rendered{}, err
	}
	return req.Draft.Render(ctx, f)
}
