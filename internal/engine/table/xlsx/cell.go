package xlsx

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table/numfmt"
)

// cell is the cell whose tokens are being read.
type cell struct {
	open                 bool
	kind                 string // its attribute t
	style                style
	value, formula       []byte
	hasValue, hasFormula bool
}

func (r *sheetReader) openCell(e *element) error {
	if name := e.attribute("r"); name != "" {
		given, ok := parsePoint(name)
		if !ok {
			return ErrDamaged
		}
		r.next.Column = given.Column
	}
	if r.next.Column >= maxColumns {
		return ErrDamaged
	}
	r.cell = cell{
		open: true, kind: e.attribute("t"), style: at(r.book.styles.cells, number(e.attribute("s"))),
		value: r.cell.value[:0], formula: r.cell.formula[:0],
	}
	return nil
}

func (r *sheetReader) closeCell() error {
	c, here := &r.cell, r.next
	c.open = false
	r.next.Column++
	text, struck, err := r.shown()
	if err != nil {
		return err
	}
	comesToNothing := c.hasValue && c.kind == "str"
	if c.hasFormula && len(c.value) == 0 && text == "" && !comesToNothing {
		r.Unsaved[here] = true
	}
	if c.hasFormula {
		r.addFormulaLink(here, string(c.formula))
	}
	if text == "" {
		return nil
	}
	if struck {
		r.Struck[here] = true
	}
	if c.style.bold && len(r.row) == 0 {
		r.Bold[here.Line] = true
	}
	r.row = append(r.row, make([]string, max(0, here.Column+1-len(r.row)))...)
	r.row[here.Column] = text
	r.book.left.Bytes -= len(text)
	return nil
}

// shown returns the cell's text as the sheet shows it, and whether all of it is struck out.
func (r *sheetReader) shown() (text string, struck bool, err error) {
	c, inline := &r.cell, r.inline.take()
	format, value := r.book.styles.format(c.style.formatID), strings.TrimSpace(string(c.value))
	rich := richText{all: string(c.value)}
	switch {
	case inline.all != "":
		rich = inline
	case value == "", c.kind == "e":
		return value, c.style.struck, nil
	case c.kind == "b":
		return strings.ToUpper(strconv.FormatBool(isTrue(value))), c.style.struck, nil
	case c.kind == "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(r.book.shared) {
			return "", false, ErrDamaged
		}
		rich = r.book.shared[i]
		r.book.left.Bytes -= len(rich.runs)
	case c.kind == "d":
		return r.isoMoment(value, format), c.style.struck, nil
	case c.kind == "", c.kind == "n":
		const largest = 1e300 // rounding must not reach infinity
		if n, err := strconv.ParseFloat(value, 64); err == nil && math.Abs(n) < largest {
			if n == 0 && r.hidesZeros {
				return "", false, nil
			}
			if format.InBrackets(n) {
				r.bracketed = append(r.bracketed, Point{r.next.Line, r.next.Column - 1})
			}
			return format.Number(n, r.book.from1904), c.style.struck, nil
		}
	}
	text, struck = rich.shown(c.style.struck)
	text = format.Text(text)
	r.typesBrackets = r.typesBrackets || isBracketedFigure(text)
	return text, struck, nil
}

func isBracketedFigure(text string) bool {
	inner, opens := strings.CutPrefix(text, "(")
	inner, closes := strings.CutSuffix(inner, ")")
	return opens && closes && inner != "" && strings.Trim(inner, "0123456789.,") == ""
}

// restoreBrackets puts the negative numbers back in their brackets on a sheet that also
// has such figures as text. There they mean something else, such as an estimate,
// and are negative only because a spreadsheet takes a typed (8.8) for -8.8.
func (r *sheetReader) restoreBrackets() {
	for _, p := range r.bracketed {
		if figure, negative := strings.CutPrefix(r.At(p.Line, p.Column), "-"); negative && r.typesBrackets {
			r.Rows[p.Line][p.Column] = "(" + figure + ")"
		}
	}
}

// isoMoment shows a date or a time that the file holds as text, such as 2021-01-01T10:10:10.
func (r *sheetReader) isoMoment(value string, format numfmt.Format) string {
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly, time.TimeOnly, "T15:04:05"} {
		moment, err := time.Parse(layout, strings.TrimSuffix(value, "Z"))
		if err != nil {
			continue
		}
		days, code := numfmt.Days(moment, r.book.from1904), "yyyy-mm-dd hh:mm"
		if moment.Year() == 0 {
			days, code = days-math.Floor(days), "h:mm"
		} else if days == math.Floor(days) {
			code = "yyyy-mm-dd"
		}
		if r.cell.style.formatID == 0 {
			format = numfmt.Parse(code)
		}
		return format.Number(days, r.book.from1904)
	}
	return value
}

// addFormulaLink notes the address in HYPERLINK or IMAGE, if it is spelled out or is one cell.
func (r *sheetReader) addFormulaLink(here Point, formula string) {
	name, arguments, _ := strings.Cut(strings.TrimPrefix(formula, "_xlfn."), "(")
	if !strings.EqualFold(name, "HYPERLINK") && !strings.EqualFold(name, "IMAGE") {
		return
	}
	if quoted, ok := strings.CutPrefix(strings.TrimSpace(arguments), `"`); ok {
		address, rest, _ := strings.Cut(quoted, `"`)
		if strings.IndexAny(strings.TrimSpace(rest), ",)") == 0 {
			r.Links[here] = address
		}
	} else if end := strings.IndexAny(arguments, ",)"); end > 0 {
		if source, ok := parsePoint(strings.TrimSpace(arguments[:end])); ok {
			r.linkCells[here] = source
		}
	}
}
