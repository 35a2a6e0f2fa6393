package edit

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// assemble numbers objects from 2, behind a catalog whose page tree is the first of them.
func assemble(objects ...string) Input { return assembleWith("", objects...) }

func assembleWith(catalogEntries string, objects ...string) Input {
	file, table := []byte("%PDF-1.7\n"), ""
	for i, object := range append([]string{"<</Type/Catalog/Pages 2 0 R" + catalogEntries + ">>"}, objects...) {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return Input{"made.pdf", fmt.Appendf(file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n",
		len(objects)+2, table, len(file))}
}

// onePage has these entries in its page, and objects from number 4.
func onePage(entries string, objects ...string) Input {
	return assemble(append([]string{"<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]" + entries + ">>"}, objects...)...)
}

func deflate(data []byte) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func stream(entries string, data []byte) string {
	return fmt.Sprintf("<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

func TestDamagedFiles(t *testing.T) {
	sound := ours(t, "a").PDF
	for name, in := range map[string]Input{
		"empty":        {},
		"not a PDF":    {PDF: []byte("<html>404</html>")},
		"cut short":    {PDF: sound[:len(sound)/2]},
		"no trailer":   {PDF: sound[:len(sound)-30]},
		"hole":         {PDF: slices.Concat(sound[:15], make([]byte, 60), sound[75:])},
		"no contents":  onePage("/Resources<<>>/Contents 9 0 R"),
		"cycle":        assemble("<</Type/Pages/Count 1/Kids[2 0 R]>>"),
		"deep nesting": onePage("/Resources" + strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000)),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Split(t.Context(), in, nil, 1)
			pdftest.Refused(t, err, refusal.Damaged, "PDF")
			if verdict := must(Verify(t.Context(), in))(t); len(verdict.Problems) == 0 {
				t.Error("verified as sound")
			}
		})
	}
}

func TestVerify(t *testing.T) {
	if v := must(Verify(t.Context(), ours(t, "# a\n\n[b](https://shop.example)")))(t); len(v.Problems)+len(v.Warnings) > 0 || v.Pages != 1 {
		t.Errorf("our own file: %+v", v)
	}
	corrupt := onePage("/Resources<<>>/Contents 4 0 R", stream("", []byte("not deflated")))
	if v := must(Verify(t.Context(), corrupt))(t); len(v.Problems) != 1 {
		t.Errorf("a corrupt stream: %+v", v)
	}
	_, err := Merge(t.Context(), []Input{ours(t, "a"), corrupt})
	pdftest.Refused(t, err, refusal.Damaged, "made.pdf: The PDF is damaged")
	_, err = Watermark(t.Context(), corrupt, stamp(t, ""))
	pdftest.Refused(t, err, refusal.Damaged, "contents of the page")
	misindexed := Input{PDF: bytes.Replace(ours(t, "a").PDF, []byte("startxref\n"), []byte("startxref\n1"), 1)}
	if v := must(Verify(t.Context(), misindexed))(t); !strings.Contains(fmt.Sprint(v.Problems), "cross-reference") {
		t.Errorf("a wrong startxref: %+v", v)
	}
	bare := onePage("/Resources<</Font<</F 4 0 R>>>>", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
	if v := must(Verify(t.Context(), bare))(t); len(v.Problems) > 0 || !strings.Contains(fmt.Sprint(v.Warnings), "Helvetica is not embedded") {
		t.Errorf("a font left out: %+v", v)
	}
}

func TestDecompressionBomb(t *testing.T) {
	bomb := onePage("/Resources<<>>/Contents 4 0 R", stream("", deflate(make([]byte, 2*maxStreamBytes))))
	_, err := Verify(t.Context(), bomb)
	pdftest.Refused(t, err, refusal.TooLarge, "MiB")
	_, err = Split(t.Context(), bomb, nil, 1)
	pdftest.Refused(t, err, refusal.TooLarge, "MiB")
}

// Each of these objects is within pdfcpu's limits; only the worker's cap stops their sum.
func TestMemoryCap(t *testing.T) {
	large := "[" + strings.Repeat("<</a 0>>", 1000) + "]"
	_, err := Inspect(t.Context(), onePage("/Resources<<>>", slices.Repeat([]string{large}, 3000)...))
	pdftest.Refused(t, err, refusal.TooLarge, "512 MiB of memory")
}

func TestHugeImageIsNeverDecoded(t *testing.T) {
	in := onePage("/Resources<</XObject<</I 4 0 R>>>>",
		stream("/Type/XObject/Subtype/Image/Width 500000/Height 500000/ColorSpace/DeviceRGB/BitsPerComponent 8", deflate([]byte("a"))))
	if merged := must(Merge(t.Context(), []Input{in, in}))(t); merged[0].Pages != 2 {
		t.Errorf("%d pages", merged[0].Pages)
	}
}

func TestTooManyPages(t *testing.T) {
	_, err := Merge(t.Context(), slices.Repeat([]Input{ours(t, slices.Repeat([]string{"a"}, 1700)...)}, 3))
	pdftest.Refused(t, err, refusal.TooLarge, "5100 pages")
}

func TestDeadline(t *testing.T) {
	in := ours(t, "a")
	ctx, cancel := context.WithTimeout(t.Context(), time.Nanosecond)
	defer cancel()
	if _, err := Inspect(ctx, in); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestOutputsAtTheirLimit(t *testing.T) {
	const slack = 1 << 20 // for the file that is added
	earlier := make([]byte, 128<<20)
	for size, fits := range map[int]bool{len(earlier) - slack: true, len(earlier): false} {
		doc := must(open(t.Context(), ours(t, "a").PDF, model.COLLECT))(t)
		if _, err := write(t.Context(), []Output{{PDF: earlier[:size]}}, doc.Context, Output{}); (err == nil) != fits {
			t.Errorf("after %d bytes: %v", size, err)
		}
	}
}
