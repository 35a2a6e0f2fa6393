package pdf

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

type createArguments struct {
	Markdown    string `json:"markdown" format:"multiline" jsonschema:"The whole document."`
	Title       string `json:"title,omitempty" max:"200" jsonschema:"For the file's properties and name; not printed. Default: the first heading."`
	Paper       string `json:"paper" default:"A4" enum:"A4,A3,A5,B4,B5,Letter,Legal"`
	Landscape   bool   `json:"landscape,omitempty"`
	PageNumbers bool   `json:"page_numbers" default:"true"`
	OutputArguments
}

type createResult struct {
	Document
	MissingCharacters []string `json:"missing_characters,omitempty" jsonschema:"What the font lacks: the first 50."`
	Warnings          []string `json:"warnings,omitempty"`
}

func (t *Toolset) addCreate(s *madoguchi.Server) error {
	return add(t, s, madoguchi.Tool{
		Name: "create_pdf", Title: t.language.Pick("Create a PDF", "PDFを作成"), Creates: true,
		Description: "Makes a finished PDF from Markdown, in Japanese or English: headings, emphasis, lists, links, tables, " +
			"and images (data: URIs or paths in the PDF folder, never URLs). Line ends are kept. " +
			`<!-- pagebreak --> starts a page, and <div align="right"> or "center" aligns text. ` +
			"Leave out emoji: a character that the font lacks is printed as a stand-in, and reported. For a 見積書, 請求書 or 領収書, use create_invoice.",
	}, t.create)
}

func (t *Toolset) create(ctx context.Context, in createArguments) (out createResult, err error) {
	paper := layout.PaperNamed(in.Paper)
	if in.Landscape {
		paper = paper.Turned()
	}
	f, err := t.font()
	if err != nil {
		return out, err
	}
	draft := edit.Draft{Markdown: in.Markdown, Title: in.Title, Paper: paper, PageNumbers: in.PageNumbers, Folder: t.readableFolder(ctx)}
	run, render := t.runLarge, func() (edit.Rendered, error) { return draft.RenderApart(ctx, string(t.config.Font)) }
	if isShort(in.Markdown) {
		run, render = t.short.run, func() (edit.Rendered, error) { return draft.Render(ctx, f) }
	}
	var result edit.Rendered
	err = run(ctx, func() (err error) {
		if result, err = render(); err != nil {
			return err
		}
		if err := t.checkWording(ctx, result.Text+result.Title); err != nil {
			return err
		}
		out.Document, err = t.deliverOne(ctx, in.OutputArguments, result.Title, edit.Output{PDF: result.PDF, Pages: result.Pages})
		return err
	})
	for _, c := range result.Missing.Listed() {
		out.MissingCharacters = append(out.MissingCharacters, c.String())
	}
	if result.Missing != nil {
		result.Warnings = append(result.Warnings, bilingual.Sprintf(
			"The font lacks these characters, so each is printed as a similar one or as %c: %s. Tell the user, or replace them and make the PDF again.",
			"次の文字はフォントにないため、似た文字か %c で印字しました: %s。利用者に伝えるか、別の文字に置き換えて作り直してください。", font.Placeholder, result.Missing))
	}
	out.Warnings = t.sentences(result.Warnings)
	return out, err
}
