package edit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Verdict is the result of Verify. A PDF without Problems is sound.
type Verdict struct {
	Version  string
	Pages    int
	Problems []bilingual.Text
	Warnings []bilingual.Text
}

func verify(ctx context.Context, in Input) (Verdict, error) {
	var v Verdict
	doc, err := open(ctx, in.PDF, model.VALIDATE)
	if err == nil {
		v = Verdict{Version: doc.VersionString(), Pages: doc.PageCount, Warnings: warnings(doc.Context)}
		if doc.repairs.rebuiltIndex {
			v.Problems = append(v.Problems, bilingual.Sprintf(
				"The cross-reference table is broken, so readers must guess where things are. Export it again.",
				"相互参照表が壊れており、ソフトによっては開けません。出力し直してください。"))
		}
		err = decodeStreams(doc.Context)
	}
	if err != nil {
		problem := explain(err, "")
		if problem.Kind != refusal.Damaged {
			return Verdict{}, problem
		}
		v.Problems = append(v.Problems, problem.Text)
	}
	return v, nil
}

// decodeStreams decompresses all but images, which may rightly be enormous.
func decodeStreams(doc *model.Context) error {
	const allStreams = 8 * maxStreamBytes
	left := int64(allStreams)
	for _, number := range slices.Sorted(maps.Keys(doc.Table)) {
		stream, ok := doc.Table[number].Object.(types.StreamDict)
		if !ok || len(stream.Raw) == 0 || nameIn(doc, stream.Dict, "Subtype") == "Image" {
			continue
		}
		if err := stream.DecodeWithLimit(maxStreamBytes); err != nil {
			return fmt.Errorf("object %d: %w", number, err)
		}
		if left -= int64(len(stream.Content)); left < 0 {
			return filter.ErrDecodeLimitExceeded
		}
	}
	return nil
}

func warnings(doc *model.Context) []bilingual.Text {
	const most = 20
	var found []bilingual.Text
	for _, font := range listFonts(doc) {
		if !font.Embedded {
			found = append(found, bilingual.Sprintf(
				"The font %s is not embedded, so its text may look different elsewhere. Export with fonts embedded.",
				"フォント %s が埋め込まれていないため、環境によって表示が変わります。フォントを埋め込んで出力してください。", font.Name))
		}
	}
	for _, notice := range doc.ValidationReport().Notices() {
		found = append(found, bilingual.Sprintf(
			"Departs from the PDF standard, in a way that readers tolerate: %s",
			"PDF規格から外れた箇所があります（通常は表示できます）: %s", clean(notice.Message)))
	}
	return found[:min(len(found), most)]
}
