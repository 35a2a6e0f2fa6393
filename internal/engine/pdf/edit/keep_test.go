package edit

import (
	"bytes"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
)

// wantJumps compares the links within a file, each written "from>to" in pages.
func wantJumps(t *testing.T, out Output, want ...string) {
	t.Helper()
	doc := must(open(t.Context(), out.PDF, model.VALIDATE))(t)
	var got []string
	for i, ref := range must(pageRefs(t.Context(), doc.Context))(t) {
		for _, annotation := range must(doc.DereferenceArray(must(doc.DereferenceDict(ref))(t)["Annots"]))(t) {
			link := must(doc.DereferenceDict(annotation))(t)
			place := link["Dest"]
			if action := must(doc.DereferenceDict(link["A"]))(t); action != nil {
				place = action["D"]
			}
			if place != nil {
				got = append(got, fmt.Sprintf("%d>%d", i+1, must(pdfcpu.PageNrFromDestination(t.Context(), doc.Context, place))(t)))
			}
		}
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("links %q, want %q", got, want)
	}
}

func plainStream(entries, data string) string { return stream(entries, deflate([]byte(data))) }

func isDark(page image.Image, x, y int) bool {
	red, _, _, _ := page.At(x, y).RGBA()
	return red < 0x4000
}

func TestActionsFollowTheirPages(t *testing.T) {
	const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Resources<<>>"
	in := assembleWith("/Names<</Dests<</Names[(end)[4 0 R/Fit]]>>>>", "<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]>>",
		page+"/Annots[<</Type/Annot/Subtype/Link/Rect[0 0 9 9]/A<</S/GoTo/D(end)>>>>]>>", page+">>")
	parts := must(Split(t.Context(), in, []string{"1", "2,1", "1-2"}, 0))(t)
	pdftest.Run(t, parts[0].PDF, "pdfinfo", "-url", "{}")
	wantJumps(t, parts[0])
	wantJumps(t, parts[1], "2>1")
	wantJumps(t, parts[2], "1>2")
	wantJumps(t, must(Merge(t.Context(), []Input{in, in}))(t)[0], "1>2", "3>4")
}

func TestMergeKeepsEveryFilesBookmarks(t *testing.T) {
	merged := must(Merge(t.Context(), []Input{ours(t, "a"), ours(t, "# b", "# c"), ours(t, "# d")}))(t)[0]
	outline := pdftest.Squeeze(string(pdftest.Run(t, merged.PDF, "qpdf", "--json", "--json-key=outlines", "{}")))
	got := ""
	for _, m := range regexp.MustCompile(`"destpageposfrom1":(\d).*?"title":"(.)"`).FindAllStringSubmatch(outline, -1) {
		got += m[2] + m[1]
	}
	if got != "b2c3d4" {
		t.Error(outline)
	}
}

func TestHiddenLayersStayHidden(t *testing.T) {
	in := assembleWith("/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Resources<</Properties<</L 5 0 R>>>>/Contents 4 0 R>>",
		plainStream("", "/OC /L BDC 0 0 99 99 re f EMC"), "<</Type/OCG/Name(cost)>>")
	merged := must(Merge(t.Context(), []Input{ours(t, "a"), in, in}))(t)[0]
	for _, part := range must(Split(t.Context(), Input{PDF: merged.PDF}, []string{"2", "3,3"}, 0))(t) {
		if isDark(pdftest.Picture(t, part.PDF), 50, 50) {
			t.Errorf("page %s shows its hidden layer", part.Range)
		}
	}
}

func TestPartsHoldNothingOfOtherPages(t *testing.T) {
	const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents %d 0 R>>"
	in := assemble("<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]/Resources<</XObject<</X 7 0 R>>>>>>", fmt.Sprintf(page, 5), fmt.Sprintf(page, 6),
		plainStream("", "q Q"), plainStream("", "/X Do"), plainStream("/Subtype/Form/BBox[0 0 9 9]", "% secret"))
	for i, part := range must(Split(t.Context(), in, nil, 1))(t) {
		if plain := pdftest.Run(t, part.PDF, "qpdf", "--qdf", "--preserve-unreferenced", "{}", "-"); bytes.Contains(plain, []byte("secret")) != (i == 1) {
			t.Errorf("part %d: %s", i+1, plain)
		}
	}
}

func TestWatermarkLeavesASealOnATurnedPage(t *testing.T) {
	for _, degrees := range []int{0, 90, 180, 270, -90} {
		in := onePage(fmt.Sprintf("/Rotate %d/Annots[<</Type/Annot/Subtype/Stamp/F 4/Rect[0 0 9 20]/AP<</N 4 0 R>>>>]", degrees),
			plainStream("/Subtype/Form/BBox[0 0 9 20]", "0 0 9 20 re f"))
		before, after := pdftest.Picture(t, in.PDF), pdftest.Picture(t, must(Watermark(t.Context(), in, stamp(t, "")))(t)[0].PDF)
		marked := 0
		for i := range 99 * 99 {
			if x, y := i%99, i/99; isDark(before, x, y) != isDark(after, x, y) {
				t.Fatalf("turned by %d, the seal has moved", degrees)
			} else if before.At(x, y) != after.At(x, y) {
				marked++
			}
		}
		if marked < 200 {
			t.Errorf("turned by %d, the mark covers %d pixels", degrees, marked)
		}
	}
}

func TestManyPagesKeepTheirOrder(t *testing.T) {
	var want []string
	for i := range 300 {
		want = append(want, strconv.Itoa(i))
	}
	in := ours(t, want...)
	wantPages(t, must(Split(t.Context(), in, []string{"60-"}, 0))(t)[0], want[59:]...)
	wantPages(t, must(Merge(t.Context(), []Input{in, in}))(t)[0], slices.Repeat(want, 2)...)
	want[199] += "社外秘"
	wantPages(t, must(Watermark(t.Context(), in, stamp(t, "200,200")))(t)[0], want...)
}

func TestCopyOfASignedFileSaysSo(t *testing.T) {
	signed := assembleWith("/AcroForm<</SigFlags 3/Fields[4 0 R]>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Resources<<>>/Annots[4 0 R]>>",
		"<</Type/Annot/Subtype/Widget/FT/Sig/T(s)/Rect[0 0 0 0]/P 3 0 R/V 5 0 R>>",
		"<</Type/Sig/Filter/Adobe.PPKLite/SubFilter/adbe.pkcs7.detached/ByteRange[0 1 2 3]/Contents<00>>>")
	plain := ours(t, "a")
	if !must(Merge(t.Context(), []Input{plain, signed}))(t)[0].Unsigned || !must(Watermark(t.Context(), signed, stamp(t, "")))(t)[0].Unsigned ||
		!must(Split(t.Context(), signed, nil, 1))(t)[0].Unsigned || must(Split(t.Context(), plain, nil, 1))(t)[0].Unsigned {
		t.Error("the loss of a signature is not told exactly when there was one")
	}
}
