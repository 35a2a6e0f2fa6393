package pdf

import (
	"context"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

type mergeArguments struct {
	Files []string `json:"files" format:"pdf" min:"2" max:"100" jsonschema:"The PDFs, in order. Each is the id of an earlier result, a path in the PDF folder, or its bytes in base64. Never a URL."`
	OutputArguments
}

func (t *Toolset) addMerge(s *madoguchi.Server) error {
	return add(t, s, madoguchi.Tool{
		Name: "merge_pdf", Title: t.language.Pick("Merge PDFs", "PDFを結合"), Creates: true, SometimesLong: true,
		Description: "Joins PDFs into a new one. The originals are not changed.",
	}, func(ctx context.Context, in mergeArguments) (doc Document, err error) {
		err = t.workOn(ctx, in.Files, func(ctx context.Context, inputs []edit.Input) error {
			out, err := edit.Merge(ctx, inputs)
			if err == nil {
				doc, err = t.deliverOne(ctx, in.OutputArguments, "merged", out[0])
			}
			return err
		})
		return doc, err
	})
}

type splitArguments struct {
	FileArgument
	Ranges []string `json:"ranges,omitempty" max:"100" jsonschema:"The pages of each new PDF, such as [\"1-3\", \"4,6\", \"7-\"]. Pages come in the order written."`
	Every  int      `json:"every,omitempty" min:"1" max:"5000" jsonschema:"Instead of ranges: start a new PDF after this many pages. Default 1."`
	OutputArguments
}

type splitResult struct {
	Files []Document `json:"files"`
}

func (t *Toolset) addSplit(s *madoguchi.Server) error {
	return add(t, s, madoguchi.Tool{
		Name: "split_pdf", Title: t.language.Pick("Split a PDF", "PDFを分割"), Creates: true, SometimesLong: true,
		Description: "Makes new PDFs of some pages of one: splits it, takes pages out of it, or reorders them. The original is not changed.",
	}, t.split)
}

func (t *Toolset) split(ctx context.Context, in splitArguments) (result splitResult, err error) {
	if len(in.Ranges) > 0 && in.Every > 0 {
		return result, refusal.New(refusal.Invalid, "Give ranges or every, not both.", "ranges と every は、どちらか一方を指定してください。")
	}
	err = t.workOn(ctx, []string{in.File}, func(ctx context.Context, inputs []edit.Input) error {
		outputs, err := edit.Split(ctx, inputs[0], in.Ranges, in.Every)
		if err != nil {
			return err
		}
		parts := make([]made, len(outputs))
		for i, out := range outputs {
			parts[i] = made{in.fileName(stem(inputs[0].Name), "_p"+out.Range), out}
		}
		result.Files, err = t.deliver(ctx, in.OutputArguments, parts...)
		return err
	})
	return result, err
}

type watermarkArguments struct {
	FileArgument
	Text     string  `json:"text" min:"1" max:"100" jsonschema:"Such as 社外秘 or DRAFT."`
	Pages    string  `json:"pages,omitempty" max:"1000" jsonschema:"Such as 1-3,7. Default: all."`
	Color    string  `json:"color" default:"gray" enum:"gray,red,blue"`
	Opacity  float64 `json:"opacity" default:"0.25" min:"0.05" max:"1"`
	Diagonal bool    `json:"diagonal" default:"true"`
	OutputArguments
}

func (t *Toolset) addWatermark(s *madoguchi.Server) error {
	return add(t, s, madoguchi.Tool{
		Name: "watermark_pdf", Title: t.language.Pick("Watermark a PDF", "PDFに透かしを入れる"), Creates: true, SometimesLong: true,
		Description: "Makes a copy of a PDF with a text, in Japanese or English, across its pages. The original is not changed.",
	}, t.watermark)
}

func (t *Toolset) watermark(ctx context.Context, in watermarkArguments) (doc Document, err error) {
	if strings.TrimSpace(in.Text) == "" {
		return doc, refusal.New(refusal.Invalid, "Give the text of the watermark.", "透かしの文字を指定してください。")
	}
	if err := t.checkWording(ctx, in.Text); err != nil {
		return doc, err
	}
	f, err := t.font()
	if err != nil {
		return doc, err
	}
	mark := edit.Mark{Opacity: in.Opacity, Diagonal: in.Diagonal, Pages: in.Pages}
	colors := map[string]canvas.Color{"gray": 0x606060, "red": 0xD01818, "blue": 0x1848C0}
	if mark.Stamp, err = layout.Stamp(ctx, f, in.Text, colors[in.Color]); err != nil {
		return doc, err
	}
	err = t.workOn(ctx, []string{in.File}, func(ctx context.Context, inputs []edit.Input) error {
		out, err := edit.Watermark(ctx, inputs[0], mark)
		if err == nil {
			doc, err = t.deliverOne(ctx, in.OutputArguments, stem(inputs[0].Name)+"_watermarked", out[0])
		}
		return err
	})
	return doc, err
}
