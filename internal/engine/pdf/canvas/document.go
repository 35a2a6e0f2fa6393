// Package canvas writes PDF files: text in one embedded font, rules, images
// and links, at positions in points from the top left of the page.
//
// The writer is our own because the libraries that were tried fail on Japanese:
// fpdf drops kanji at line breaks and rejects 𠮷, and gopdf and tdewolff/canvas
// cannot embed a subset of the built-in font, whose outlines are CFF. Writing a
// PDF is a small job beside reading one, which is left to pdfcpu.
package canvas

import (
	"bytes"
	"compress/zlib"
	"crypto/rand"
	"fmt"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
)

// ref is the number of an indirect object.
type ref int

func (r ref) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

// Document is a PDF being written. Each page is compressed as soon as the next
// one starts, so memory follows the size of the result.
type Document struct {
	Glyphs *font.Subset

	width, height float64
	out           []byte
	offsets       []int
	deflater      *zlib.Writer
	deflated      bytes.Buffer
	content       []byte // the open page's operators
	pages         []page
	pixels        int // decoded so far
	linkBytes     int // that Finish will write
	bookmarks     []bookmark
}

type page struct {
	self     ref
	contents []ref
	links    []link
	images   []ref
}

// New starts a document, with its first page open.
func New(f *font.Font, width, height float64) *Document {
	d := &Document{Glyphs: f.NewSubset(), width: width, height: height}
	d.out = append(d.out, "%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"...)
	d.deflater, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only on an unknown level
	d.pages = []page{{self: d.reserve()}}
	return d
}

// Pages returns the number of pages so far.
func (d *Document) Pages() int { return len(d.pages) }

// Size returns about how many bytes the pages so far take.
func (d *Document) Size() int { return len(d.out) + d.linkBytes }

// NewPage ends the open page and starts another.
func (d *Document) NewPage() {
	d.flush(d.page())
	d.pages = append(d.pages, page{self: d.reserve()})
}

// EachPage calls draw for each page, counted from 1, to add text and rules to
// it: for what depends on the number of pages.
func (d *Document) EachPage(draw func(number int)) {
	d.flush(d.page())
	for i := range d.pages {
		draw(i + 1)
		d.flush(&d.pages[i])
	}
}

func (d *Document) page() *page { return &d.pages[len(d.pages)-1] }

func (d *Document) flush(to *page) {
	if len(d.content) > 0 {
		to.contents = append(to.contents, d.compressed("", d.content))
		d.content = d.content[:0]
	}
}

// Finish returns the file.
func (d *Document) Finish(title string) ([]byte, error) {
	if err := d.Glyphs.Err(); err != nil {
		return nil, err
	}
	d.flush(d.page())
	catalog := d.add("<</Type/Catalog/Pages %v%s>>", d.pageTree(), d.outline())
	info := d.add("<</Title %s/Producer(madoguchi)/CreationDate(D:%sZ)>>",
		textString(title), time.Now().UTC().Format("20060102150405"))

	start := len(d.out)
	d.out = fmt.Appendf(d.out, "xref\n0 %d\n0000000000 65535 f \n", len(d.offsets)+1)
	for _, offset := range d.offsets {
		d.out = fmt.Appendf(d.out, "%010d 00000 n \n", offset)
	}
	return fmt.Appendf(d.out, "trailer\n<</Size %d/Root %v/Info %v/ID[(%[4]s)(%[4]s)]>>\nstartxref\n%d\n%%%%EOF\n",
		len(d.offsets)+1, catalog, info, rand.Text(), start), nil
}

func (d *Document) pageTree() ref {
	tree, typeface, anchors := d.reserve(), d.embedFont(), d.anchors()
	kids := make([]ref, len(d.pages))
	for i, p := range d.pages {
		var images strings.Builder
		for _, image := range p.images {
			fmt.Fprintf(&images, "/I%d %v", int(image), image)
		}
		if p.contents == nil {
			p.contents = []ref{d.stream("", []byte("q Q"))}
		}
		d.define(p.self, "<</Type/Page/Parent %v/MediaBox[0 0 %.2f %.2f]/Resources<</Font<</F %v>>/XObject<<%s>>>>/Contents%v/Annots%v>>",
			tree, d.width, d.height, typeface, images.String(), p.contents, d.annotations(p.links, anchors))
		kids[i] = p.self
	}
	d.define(tree, "<</Type/Pages/Count %d/Kids%v>>", len(kids), kids)
	return tree
}

func (d *Document) reserve() ref {
	d.offsets = append(d.offsets, 0)
	return ref(len(d.offsets))
}

func (d *Document) define(r ref, format string, args ...any) {
	d.offsets[r-1] = len(d.out)
	d.out = fmt.Appendf(d.out, "%d 0 obj\n", int(r))
	d.out = append(fmt.Appendf(d.out, format, args...), "\nendobj\n"...)
}

func (d *Document) add(format string, args ...any) ref {
	r := d.reserve()
	d.define(r, format, args...)
	return r
}

func (d *Document) stream(entries string, data []byte) ref {
	const end = "\nendstream\nendobj\n"
	r := d.reserve()
	d.offsets[r-1] = len(d.out)
	d.out = fmt.Appendf(d.out, "%d 0 obj\n<<%s/Length %d>>\nstream\n", int(r), entries, len(data))
	d.out = append(append(d.out, data...), end...) // not through fmt, which would copy data once more
	return r
}

func (d *Document) compressed(entries string, data []byte) ref {
	const worthCompressing = 256
	if len(data) < worthCompressing {
		return d.stream(entries, data)
	}
	d.deflated.Reset()
	d.deflater.Reset(&d.deflated)
	_, _ = d.deflater.Write(data) // writing to memory cannot fail
	_ = d.deflater.Close()
	return d.stream(entries+"/Filter/FlateDecode", d.deflated.Bytes())
}

// textString encodes text in hexadecimal, so that it can never be read as syntax.
func textString(text string) []byte {
	return append(appendUTF16([]byte("<FEFF"), text), '>')
}

func appendUTF16(out []byte, text string) []byte {
	for _, unit := range utf16.Encode([]rune(text)) {
		out = appendHex(out, unit)
	}
	return out
}

func appendHex(out []byte, n uint16) []byte {
	const digits = "0123456789ABCDEF"
	return append(out, digits[n>>12], digits[n>>8&15], digits[n>>4&15], digits[n&15])
}
