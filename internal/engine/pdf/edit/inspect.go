package edit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// maxListed bounds each list in a description.
const maxListed = 100

// Info describes a PDF. Of one that needs a password, only that is known.
type Info struct {
	Version          string     `json:"version,omitempty"`
	Pages            int        `json:"pages,omitzero"`
	PageSizes        []PageSize `json:"page_sizes,omitempty"`
	Metadata         Metadata   `json:"metadata,omitzero"`
	Fonts            []Font     `json:"fonts,omitempty"`
	Encrypted        bool       `json:"encrypted"`
	PasswordRequired bool       `json:"password_required"`
	Form             bool       `json:"form,omitzero"`
	Signed           bool       `json:"signed,omitzero"`
	// Truncated is set when there are more fonts or sizes than are listed.
	Truncated bool `json:"truncated,omitzero"`
}

// PageSize is a size, as displayed, and how many pages have it.
type PageSize struct {
	WidthMM  float64 `json:"width_mm"`
	HeightMM float64 `json:"height_mm"`
	Pages    int     `json:"pages"`
}

// Metadata is what a PDF says of itself.
type Metadata struct {
	Title    string `json:"title,omitempty"`
	Author   string `json:"author,omitempty"`
	Subject  string `json:"subject,omitempty"`
	Keywords string `json:"keywords,omitempty"`
	Creator  string `json:"creator,omitempty"`
	Producer string `json:"producer,omitempty"`
	Created  string `json:"created,omitempty"`
	Modified string `json:"modified,omitempty"`
}

// Font is a font that a PDF uses.
type Font struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Embedded bool   `json:"embedded"`
	Subset   bool   `json:"subset"`
}

func inspect(ctx context.Context, in Input) (Info, error) {
	doc, err := open(ctx, in.PDF, model.LISTINFO)
	if err != nil {
		if explain(err, "").Kind == refusal.Encrypted {
			return Info{Encrypted: true, PasswordRequired: true}, nil
		}
		return Info{}, err
	}
	sizes, err := pageSizes(ctx, doc.Context)
	fonts := listFonts(doc.Context)
	return Info{
		Version: doc.VersionString(), Pages: doc.PageCount, Metadata: metadata(doc.Context),
		PageSizes: sizes[:min(len(sizes), maxListed)], Fonts: fonts[:min(len(fonts), maxListed)],
		Truncated: max(len(sizes), len(fonts)) > maxListed,
		Encrypted: doc.Encrypt != nil, Form: doc.Form != nil, Signed: doc.signed(),
	}, err
}

func metadata(doc *model.Context) Metadata {
	x := doc.XRefTable
	return Metadata{
		Title: clean(x.Title), Author: clean(x.Author), Subject: clean(x.Subject), Keywords: clean(x.Keywords),
		Creator: clean(x.Creator), Producer: clean(x.Producer), Created: moment(x.CreationDate), Modified: moment(x.ModDate),
	}
}

// clean makes a string from a file short, and valid UTF-8.
func clean(text string) string { return fmt.Sprintf("%.500s", strings.ToValidUTF8(text, "\uFFFD")) }

func moment(text string) string {
	if t, ok := types.DateTime(text, true); ok {
		return t.Format(time.RFC3339)
	}
	return clean(text)
}

func pageSizes(ctx context.Context, doc *model.Context) ([]PageSize, error) {
	dims, err := doc.PageDims(ctx)
	millimetres := func(points float64) float64 { return math.Round(points*254/72) / 10 }
	var sizes []PageSize
	for _, dim := range dims {
		size := PageSize{WidthMM: millimetres(dim.Width), HeightMM: millimetres(dim.Height)}
		at := slices.IndexFunc(sizes, func(s PageSize) bool { return s.WidthMM == size.WidthMM && s.HeightMM == size.HeightMM })
		if at < 0 {
			at, sizes = len(sizes), append(sizes, size)
		}
		sizes[at].Pages++
	}
	return sizes, err
}

// listFonts looks at every object, and so also finds the fonts of forms and stamps.
func listFonts(doc *model.Context) []Font {
	var fonts []Font
	for _, entry := range doc.Table {
		dict, ok := entry.Object.(types.Dict)
		if kind := nameIn(doc, dict, "Subtype"); ok && nameIn(doc, dict, "Type") == "Font" && !strings.HasPrefix(kind, "CIDFont") {
			fonts = append(fonts, describeFont(doc, dict, kind))
		}
	}
	slices.SortFunc(fonts, func(a, b Font) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return slices.Compact(fonts)
}

func describeFont(doc *model.Context, dict types.Dict, kind string) Font {
	name := nameIn(doc, dict, "BaseFont")
	if descendants, _ := doc.DereferenceArray(dict["DescendantFonts"]); len(descendants) > 0 {
		dict, _ = doc.DereferenceDict(descendants[0])
	}
	descriptor, _ := doc.DereferenceDict(dict["FontDescriptor"])
	font := Font{Name: cmp.Or(name, nameIn(doc, descriptor, "FontName")), Type: kind}
	font.Embedded = kind == "Type3" || descriptor["FontFile"] != nil || descriptor["FontFile2"] != nil || descriptor["FontFile3"] != nil
	if tag, rest, found := strings.Cut(font.Name, "+"); found && len(tag) == 6 {
		font.Name, font.Subset = rest, true
	}
	return font
}

func nameIn(doc *model.Context, dict types.Dict, key string) string {
	object, _ := doc.Dereference(dict[key])
	name, _ := object.(types.Name)
	return clean(string(name))
}
