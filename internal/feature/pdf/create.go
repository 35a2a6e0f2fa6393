package pdf

import (
	"context"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/markdown"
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
	var result layout.Result
	run := t.runLarge
	if isShort(in.Markdown) {
		run = t.short.run
	}
	out.Document, err = t.draw(ctx, run, in.OutputArguments, func(f *font.Font) (_ layout.Result, err error) {
		var printed strings.Builder
		result, err = markdown.Render(ctx, in.Markdown, markdown.Options{
			Font: f, Paper: paper, Title: in.Title, PageNumbers: in.PageNumbers,
			ReadImage: func(address string) ([]byte, error) { return t.readImage(ctx, address) },
			OnText:    func(text string) { printed.WriteString(text) },
		})
		if err != nil {
			return result, err
		}
		return result, t.checkWording(ctx, printed.String()+result.Title)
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

// draw renders a document once run gives it a slot, and delivers it.
func (t *Toolset) draw(
	ctx context.Context, run func(context.Context, func() error) error,
	how OutputArguments, render func(*font.Font) (layout.Result, error),
) (doc Document, err error) {
	f, err := t.font()
	if err != nil {
		return doc, err
	}
	err = run(ctx, func() error {
		result, err := render(f)
		if err == nil {
			doc, err = t.deliverOne(ctx, how, result.Title, edit.Output{PDF: result.PDF, Pages: result.Pages})
		}
		return err
	})
	return doc, err
}
