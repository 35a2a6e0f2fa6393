package edit

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// stamper draws over pages and changes nothing else. pdfcpu's own watermark
// takes the rotation off a page, and leaves its seals, fields and links behind.
type stamper struct {
	doc      *model.Context
	diagonal bool
	name     string // of the form and of the opacity, in each page's resources
	form     types.Object
	size     *types.Rectangle
	opacity  types.Dict
}

func watermark(ctx context.Context, in Input, mark Mark) ([]Output, error) {
	doc, err := openToChange(ctx, in.PDF, model.ADDWATERMARKS)
	if err != nil {
		return nil, err
	}
	pages, err := parsePages(mark.Pages, doc.PageCount)
	if err = cmp.Or(err, checkContents(doc.Context, decodes)); err != nil {
		return nil, err
	}
	s := stamper{doc: doc.Context, diagonal: mark.Diagonal, name: rand.Text(), opacity: types.Dict{"ca": types.Float(mark.Opacity)}}
	if err := s.importForm(ctx, mark.Stamp); err != nil {
		return nil, err
	}
	slices.Sort(pages)
	for _, number := range slices.Compact(pages) {
		if err := s.stamp(ctx, number); err != nil {
			return nil, err
		}
	}
	return write(ctx, nil, doc.Context, Output{Pages: doc.PageCount, Unsigned: doc.signed()})
}

// importForm copies the stamp's page into the file, but not into its page tree.
func (s *stamper) importForm(ctx context.Context, stamp []byte) error {
	source, err := open(ctx, stamp, model.ADDWATERMARKS)
	if err != nil {
		return err
	}
	tree, err := s.doc.DereferenceDict(s.doc.RootDict["Pages"])
	if err != nil {
		return err
	}
	kids, count := tree["Kids"], tree["Count"]
	if err := pdfcpu.AddPages(ctx, source.Context, s.doc, []int{1}, false); err != nil {
		return err
	}
	page, err := s.doc.DereferenceDict(tree.ArrayEntry("Kids")[len(kids.(types.Array))])
	if tree["Kids"], tree["Count"] = kids, count; err != nil {
		return err
	}
	s.form, s.size = page.ArrayEntry("Contents")[0], types.RectForArray(page.ArrayEntry("MediaBox"))
	form, _, err := s.doc.DereferenceStreamDict(s.form)
	if err == nil {
		form.Dict["Type"], form.Dict["Subtype"] = types.Name("XObject"), types.Name("Form")
		form.Dict["BBox"], form.Dict["Resources"] = page["MediaBox"], page["Resources"]
	}
	return err
}

// stamp draws on top, because a scan or a filled background would hide a mark beneath it.
func (s *stamper) stamp(ctx context.Context, number int) error {
	page, _, inherited, err := s.doc.PageDict(ctx, number, false)
	if err != nil {
		return err
	}
	resources := inherited.Resources
	if resources == nil {
		resources = types.Dict{}
		page["Resources"] = resources
	}
	for kind, resource := range map[string]types.Object{"XObject": s.form, "ExtGState": s.opacity} {
		named, _ := s.doc.DereferenceDict(resources[kind])
		if named == nil {
			named = types.Dict{}
			resources[kind] = named
		}
		named[s.name] = resource
	}
	before, beforeErr := s.doc.StreamDictIndRef([]byte("q\n"))
	after, afterErr := s.doc.StreamDictIndRef(fmt.Appendf(nil, "\nQ q /Artifact BMC /%s gs %s cm /%[1]s Do EMC Q\n",
		s.name, s.matrix(cmp.Or(inherited.CropBox, inherited.MediaBox), inherited.Rotate)))
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	page["Contents"] = slices.Concat(types.Array{*before}, contentsOf(s.doc, page), types.Array{*after})
	return nil
}

// matrix centres the stamp on a page that is shown turned clockwise by so many degrees.
func (s *stamper) matrix(box *types.Rectangle, degrees int) string {
	const filled = 0.8
	width, height := math.Abs(box.Width()), math.Abs(box.Height())
	if degrees%180 != 0 {
		width, height = height, width
	}
	var angle float64
	if s.diagonal {
		angle = math.Atan2(height, width)
	}
	w, h := s.size.Width(), s.size.Height()
	sin, cos := math.Sincos(angle)
	scale := filled * min(width/(w*cos+h*sin), height/(w*sin+h*cos))
	sin, cos = math.Sincos(angle + float64(degrees)*math.Pi/180)
	sin, cos = scale*sin, scale*cos
	centre := box.Center()
	return fmt.Sprintf("%.4f %.4f %.4f %.4f %.2f %.2f", cos, sin, -sin, cos, centre.X-(w*cos-h*sin)/2, centre.Y-(w*sin+h*cos)/2)
}
