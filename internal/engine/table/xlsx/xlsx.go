// Package xlsx reads what a workbook's sheets show.
//
// A price list says much by its looks: a line through a sold row, a format that
// turns 22 into 22万円, a link behind a word. Libraries give those only from a
// sheet that they hold as a tree, at many times its size. So each part is read
// here once, as a stream of XML tokens, and time and memory follow the cells that
// hold something. Parts are found by their relationships, never by their names.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

// The two ways in which reading fails.
var (
	ErrDamaged  = errors.New("the workbook is damaged")
	ErrTooLarge = errors.New("the workbook is too large")
)

const (
	// maxDepth is far more nesting than any spreadsheet writes.
	maxDepth = 100
	// maxElements bounds a workbook's XML outside its sheets, which is mostly strings.
	maxElements = 10_000_000
)

// Limits bound what a workbook unpacks to. A shared string or a merged cell
// counts wherever it shows, since a small file can repeat one without end.
type Limits struct{ Bytes, Cells int }

// Book is an open workbook.
type Book struct {
	Tabs []Tab

	parts    map[string]*zip.File // by name in lower case
	styles   styles
	shared   []richText
	from1904 bool
	// left is what the sheets may still hold, and elements what the other parts may.
	left     Limits
	elements int
}

// Tab is a sheet that has not been read yet.
type Tab struct {
	Name   string
	Hidden bool
	part   string
}

// Open reads a workbook's list of sheets, its styles and its shared strings.
func Open(data []byte, limits Limits) (*Book, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, ErrDamaged
	}
	b := &Book{parts: map[string]*zip.File{}, left: limits, elements: maxElements}
	// The declared sizes can be trusted, since archive/zip refuses a part that turns out longer.
	room := uint64(max(limits.Bytes, 0))
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return nil, ErrTooLarge
		}
		room -= part.UncompressedSize64
		b.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	top, err := b.relations("")
	if err != nil {
		return nil, err
	}
	if err := b.readWorkbook(top.ofKind("officeDocument")); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Book) readWorkbook(part string) error {
	related, err := b.relations(part)
	if err != nil {
		return err
	}
	err = b.walkSmall(part, func(e *element) {
		switch e.opens {
		case "workbookPr":
			b.from1904 = b.from1904 || isTrue(e.attribute("date1904"))
		case "sheet":
			hidden := e.attribute("state") != "" && e.attribute("state") != "visible"
			b.Tabs = append(b.Tabs, Tab{e.attribute("name"), hidden, related[e.attribute("id")].target})
		}
	})
	if err == nil && len(b.Tabs) == 0 {
		return ErrDamaged
	}
	if name := related.ofKind("styles"); err == nil && b.has(name) {
		err = b.readStyles(name)
	}
	if name := related.ofKind("sharedStrings"); err == nil && b.has(name) {
		err = b.readShared(name)
	}
	return err
}

func (b *Book) has(part string) bool { return b.parts[strings.ToLower(part)] != nil }

// relation points to another part, or to an address outside the workbook.
type relation struct{ kind, target string }

// relations holds a part's relations by their ids.
type relations map[string]relation

// ofKind returns the target of a relation that a part has only one of, or "".
func (all relations) ofKind(kind string) string {
	target := ""
	for _, r := range all {
		if r.kind == kind {
			target = max(target, r.target) // the same in any order
		}
	}
	return target
}

// relations reads those of a part, or of the whole package for "".
func (b *Book) relations(part string) (relations, error) {
	folder, base := path.Split(part)
	name, all := folder+"_rels/"+base+".rels", relations{}
	if !b.has(name) {
		return all, nil
	}
	return all, b.walkSmall(name, func(e *element) {
		if e.opens != "Relationship" {
			return
		}
		r := relation{path.Base(e.attribute("Type")), e.attribute("Target")}
		if r.kind != "hyperlink" {
			inside, absolute := strings.CutPrefix(strings.ReplaceAll(r.target, `\`, "/"), "/")
			if r.target = inside; !absolute {
				r.target = path.Join(folder, inside)
			}
		}
		all[e.attribute("Id")] = r
	})
}

// element is one token of a part: a start tag, an end tag, or text.
type element struct {
	opens, closes string // the tag's name without its prefix
	attributes    []xml.Attr
	text          []byte // valid until the next token
	// in names the element around the token.
	in string
}

func (e *element) attribute(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// isOn reads a tag such as <strike/>, which may also be <strike val="0"/>.
func (e *element) isOn() bool { return e.attribute("val") == "" || isTrue(e.attribute("val")) }

func isTrue(value string) bool { return value == "1" || value == "true" }

// walkSmall walks a part other than a sheet.
func (b *Book) walkSmall(part string, visit func(*element)) error {
	return b.walk(part, func(e *element) error {
		if e.opens != "" {
			b.elements--
		}
		if b.elements < 0 {
			return ErrTooLarge
		}
		visit(e)
		return nil
	})
}

// walk visits each token of a part, which must be whole and well formed.
func (b *Book) walk(part string, visit func(*element) error) error {
	if !b.has(part) {
		return ErrDamaged
	}
	r, err := b.parts[strings.ToLower(part)].Open()
	if err != nil {
		return ErrDamaged
	}
	defer func() { _ = r.Close() }()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	open := []string{""}
	for e, started := new(element), false; ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && started && len(open) == 1 {
			return nil
		} else if err != nil || len(open) > maxDepth {
			return ErrDamaged
		}
		switch innermost := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			*e = element{opens: token.Name.Local, attributes: token.Attr, in: innermost}
			open, started = append(open, e.opens), true
		case xml.EndElement:
			if token.Name.Local != innermost || len(open) == 1 {
				return ErrDamaged
			}
			open = open[:len(open)-1]
			*e = element{closes: innermost, in: open[len(open)-1]}
		case xml.CharData:
			*e = element{text: token, in: innermost}
		default:
			continue
		}
		if err := visit(e); err != nil {
			return err
		}
	}
}
