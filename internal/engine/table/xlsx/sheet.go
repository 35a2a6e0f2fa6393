package xlsx

import (
	"slices"
	"strings"
)

// Sheet is what one sheet shows.
type Sheet struct {
	// Rows hold each cell's text. A row ends at its last filled cell.
	Rows [][]string
	// Merges are the merged ranges that hold text, cut to the rows.
	Merges []Area
	// Links holds the addresses behind cells, of any scheme.
	Links map[Point]string
	// Struck holds the cells whose whole text is struck out. Of a cell that is
	// struck out in part, Rows holds the rest.
	Struck map[Point]bool
	// MaybeStruck holds the cells that a conditional format may strike out, by a
	// formula that could not be worked out.
	MaybeStruck map[Point]bool
	// Unsaved holds the formulas for which the file has no value.
	Unsaved map[Point]bool
	// Hidden holds the lines that are hidden, but not those of a folded group.
	Hidden map[int]bool
	// Bold holds the lines whose first filled cell is bold.
	Bold map[int]bool
	// Filtered is set when a filter may be what hides lines.
	Filtered bool
}

// At returns a cell's text, which is "" outside the rows.
func (s *Sheet) At(line, column int) string { return at(at(s.Rows, line), column) }

// sheetReader builds a sheet from its tokens.
type sheetReader struct {
	*Sheet
	book       *Book
	related    relations
	hidesZeros bool
	next       Point // where a row or a cell stands that does not say
	row        []string
	cell       cell
	inline     textReader
	rules      ruleReader
	// bracketed holds the negative numbers that show in brackets. typesBrackets is set once text does.
	bracketed     []Point
	typesBrackets bool
	// linkCells holds, for a formula such as HYPERLINK(H2), the cell with the address.
	linkCells map[Point]Point
}

// Read reads one sheet.
func (b *Book) Read(tab Tab) (*Sheet, error) {
	related, err := b.relations(tab.part)
	if err != nil {
		return nil, err
	}
	r := &sheetReader{book: b, related: related, linkCells: map[Point]Point{}, Sheet: &Sheet{
		Links: map[Point]string{}, Struck: map[Point]bool{}, MaybeStruck: map[Point]bool{}, Unsaved: map[Point]bool{},
		Hidden: map[int]bool{}, Bold: map[int]bool{},
	}}
	if err := b.walk(tab.part, r.visit); err != nil {
		return nil, err
	}
	for from, to := range r.linkCells {
		r.Links[from] = r.At(to.Line, to.Column)
	}
	r.restoreBrackets()
	r.trimMerges()
	r.applyRules()
	return r.Sheet, b.checkLeft()
}

func (b *Book) checkLeft() error {
	if b.left.Bytes < 0 || b.left.Cells < 0 {
		return ErrTooLarge
	}
	return nil
}

func (r *sheetReader) visit(e *element) error {
	var err error
	switch {
	case e.opens == "c":
		err = r.openCell(e)
	case e.closes == "c":
		err = r.closeCell()
	case e.in == "v":
		r.cell.value = append(r.cell.value, e.text...)
	case e.in == "f":
		r.cell.formula = append(r.cell.formula, e.text...)
	case e.opens == "v":
		r.cell.hasValue = true
	case e.opens == "f":
		r.cell.hasFormula = true
	case r.cell.open:
		r.inline.visit(e)
	case e.opens == "row":
		err = r.openRow(e)
	case e.closes == "row":
		r.closeRow()
	default:
		r.rules.visit(e, r.book)
		err = r.visitSetting(e)
	}
	if err != nil {
		return err
	}
	return r.book.checkLeft()
}

// visitSetting reads what stands before and after the rows.
func (r *sheetReader) visitSetting(e *element) error {
	switch e.opens {
	case "filters", "customFilters", "dynamicFilter", "colorFilter", "iconFilter", "top10":
		r.Filtered = true
	case "sheetPr":
		r.Filtered = isTrue(e.attribute("filterMode"))
	case "sheetView":
		r.hidesZeros = e.attribute("showZeros") != "" && !isTrue(e.attribute("showZeros"))
	case "mergeCell":
		if merged, ok := parseArea(e.attribute("ref")); ok {
			r.Merges = append(r.Merges, merged)
		}
	case "hyperlink":
		r.addLink(e)
	case "tablePart": // a range that is formatted as a table keeps its filter in a part of its own
		part := r.related[e.attribute("id")].target
		if delete(r.related, e.attribute("id")); r.book.has(part) {
			return r.book.walkSmall(part, func(e *element) { r.Filtered = r.Filtered || e.opens != "" && e.in == "filterColumn" })
		}
	}
	return nil
}

func (r *sheetReader) addLink(e *element) {
	linked, ok := parseArea(e.attribute("ref"))
	address := r.related[e.attribute("id")].target
	if !ok || address == "" {
		return
	}
	if fragment := e.attribute("location"); fragment != "" && !strings.Contains(address, "#") {
		address += "#" + fragment
	}
	r.eachFilled(linked, func(p Point) {
		r.Links[p] = address
		r.book.left.Bytes -= len(address)
	})
}

// eachFilled visits the cells of a range that hold text. It counts against the
// limit of cells, since ranges may overlap.
func (r *sheetReader) eachFilled(area Area, visit func(Point)) {
	for line := area.First.Line; line <= min(area.Last.Line, len(r.Rows)-1) && r.book.checkLeft() == nil; line++ {
		r.book.left.Cells--
		for column := area.First.Column; column <= min(area.Last.Column, len(r.Rows[line])-1); column++ {
			if r.book.left.Cells--; r.Rows[line][column] != "" {
				visit(Point{line, column})
			}
		}
	}
}

func (r *sheetReader) openRow(e *element) error {
	if given := e.attribute("r"); given != "" {
		r.next.Line = number(given) - 1
	}
	if r.next.Line < 0 || r.next.Line >= maxLines {
		return ErrDamaged
	}
	r.next.Column, r.row = 0, append(r.row[:0], at(r.Rows, r.next.Line)...)
	if isTrue(e.attribute("hidden")) && number(e.attribute("outlineLevel")) == 0 {
		r.Hidden[r.next.Line] = true
	}
	return nil
}

func (r *sheetReader) closeRow() {
	if line := r.next.Line; len(r.row) > 0 {
		missing := max(0, line+1-len(r.Rows))
		r.Rows = append(r.Rows, make([][]string, missing)...)
		r.Rows[line] = slices.Clone(r.row)
		r.book.left.Cells -= missing + len(r.row)
	}
	r.next.Line++
}

func (r *sheetReader) trimMerges() {
	r.Merges = slices.DeleteFunc(r.Merges, func(m Area) bool { return r.At(m.First.Line, m.First.Column) == "" })
	for i := 0; i < len(r.Merges) && r.book.checkLeft() == nil; i++ {
		m := &r.Merges[i]
		m.Last.Line = min(m.Last.Line, len(r.Rows)-1)
		cells := (m.Last.Line - m.First.Line + 1) * (m.Last.Column - m.First.Column + 1)
		r.book.left.Cells -= cells
		r.book.left.Bytes -= cells * len(r.At(m.First.Line, m.First.Column))
	}
}
