package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

const (
	// maxDepth is far more nesting than any spreadsheet writes.
	maxDepth = 100
	// maxElements bounds a workbook's XML outside its sheets, which is mostly strings.
	maxElements = 10_000_000
)

var errTooDeep = errors.New("the XML is nested too deeply")

// budget is what a workbook may still hold. A shared string or a merged cell
// counts as text wherever it is used, since a small file can repeat one without end.
type budget struct {
	elements, cells, text int
	sharedLengths         []int
}

func (b *budget) spent() bool { return b.elements < 0 || b.cells < 0 || b.text < 0 }

// admits reports whether a part's nesting and number of elements are bearable,
// and notes its shared strings. Any other fault is left to whatever reads the part.
func (b *budget) admits(part *zip.File) bool {
	r, err := part.Open()
	if err != nil {
		return true
	}
	defer func() { _ = r.Close() }()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	for depth, length := 0, 0; depth <= maxDepth && !b.spent(); {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			depth, b.elements = depth+1, b.elements-1
		case xml.CharData:
			length += len(token)
		case xml.EndElement:
			if depth--; token.Name.Local == "si" {
				b.sharedLengths, length = append(b.sharedLengths, length), 0
			}
		}
		if err != nil {
			return true
		}
	}
	return false
}

func (b *budget) useShared(index []byte) {
	i, _ := strconv.Atoi(string(bytes.TrimSpace(index))) // excelize too takes a bad index for 0
	if i >= 0 && i < len(b.sharedLengths) && !b.spent() {
		b.text -= b.sharedLengths[i]
	}
}

// sheetXML returns the part that a sheet's relationship id points to.
func sheetXML(book *excelize.File, id string) []byte {
	part := func(name string) []byte {
		content, _ := book.Pkg.Load(name)
		data, _ := content.([]byte)
		return data
	}
	var rels struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	if xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &rels) != nil {
		return nil
	}
	for _, rel := range rels.Relationship {
		if rel.ID != id {
			continue
		}
		if name, absolute := strings.CutPrefix(rel.Target, "/"); absolute {
			return part(name)
		}
		return part(path.Join("xl", rel.Target))
	}
	return nil
}

// hasFilteredTable reports whether any range that is formatted as a table has a
// filter on. A sheet's own XML does not say.
func hasFilteredTable(book *excelize.File) (found bool) {
	book.Pkg.Range(func(name, content any) bool {
		part, _ := name.(string)
		data, _ := content.([]byte)
		found = strings.HasPrefix(part, "xl/tables/") && bytes.Contains(data, []byte("filterColumn>")) // the end tag, so it holds a condition
		return !found
	})
	return found
}

// scanSheet finds what excelize's row reader does not tell: merged ranges, why rows are
// hidden, masked zeros, formulas without a saved value, and broken XML, at which it stops silently.
// Its other readers hold the whole sheet as a tree, at many times the size.
func scanSheet(s *sheet, data []byte, tableFiltered bool, zeros zeroTexts, left *budget) error {
	if len(data) == 0 {
		return io.ErrUnexpectedEOF
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = charset.NewReaderLabel
	s.unsaved, s.hidden, s.links = map[point]bool{}, map[int]bool{}, map[point]string{}
	line := -1
	var cell xml.StartElement
	var inValue, formula, saved, hidesZeros bool
	for depth := 0; depth <= maxDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			inValue = token.Name.Local == "v" || token.Name.Local == "t"
			switch token.Name.Local {
			case "c":
				cell, formula, saved = token, false, false
			case "f":
				formula = true
			case "v":
				saved = attribute(cell, "t") == "str" // a formula may come to ""
			case "row":
				line = s.scanRow(token, line+1)
			case "filters", "customFilters", "dynamicFilter", "colorFilter", "iconFilter", "top10":
				s.filtered = true
			case "sheetView":
				hidesZeros = attribute(token, "showZeros") != "" && !isTrue(attribute(token, "showZeros"))
			case "sheetPr":
				s.filtered = isTrue(attribute(token, "filterMode"))
			case "tablePart":
				s.filtered = s.filtered || tableFiltered
			case "hyperlink":
				if at, ok := parsePoint(attribute(token, "ref")); ok {
					s.links[at] = ""
				}
			case "mergeCell":
				if merged, ok := parseArea(attribute(token, "ref")); ok {
					s.merges = append(s.merges, merged)
				}
			}
		case xml.CharData:
			if saved = saved || inValue; inValue && attribute(cell, "t") == "s" {
				left.useShared(token)
			} else if inValue && string(token) == "0" {
				s.scanZero(cell, zeros, hidesZeros)
			}
		case xml.EndElement:
			depth, inValue = depth-1, false
			if token.Name.Local == "c" && formula && !saved {
				if at, ok := parsePoint(attribute(cell, "r")); ok {
					s.unsaved[at] = true
				}
			}
		}
	}
	return errTooDeep
}

// scanRow notes a hidden row, and returns its line. One in a group is only folded away.
func (s *sheet) scanRow(row xml.StartElement, line int) int {
	if number, err := strconv.Atoi(attribute(row, "r")); err == nil {
		line = number - 1
	}
	if level := attribute(row, "outlineLevel"); isTrue(attribute(row, "hidden")) && (level == "" || level == "0") {
		s.hidden[line] = true
	}
	return line
}

// scanZero notes a zero that the cell's format or the sheet's view masks.
func (s *sheet) scanZero(cell xml.StartElement, zeros zeroTexts, hidden bool) {
	shown, masked := zeros[attribute(cell, "s")]
	if kind := attribute(cell, "t"); (masked || hidden) && (kind == "" || kind == "n") {
		if at, ok := parsePoint(attribute(cell, "r")); ok {
			s.zeros = append(s.zeros, maskedZero{at, shown})
		}
	}
}

func isTrue(value string) bool { return value == "1" || value == "true" }

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func parsePoint(ref string) (point, bool) {
	column, line, err := excelize.CellNameToCoordinates(ref)
	return point{line - 1, column - 1}, err == nil
}

func parseArea(ref string) (area, bool) {
	from, to, _ := strings.Cut(ref, ":")
	first, firstOK := parsePoint(from)
	last, lastOK := parsePoint(to)
	return area{first, last}, firstOK && lastOK && first.line <= last.line && first.column <= last.column
}
