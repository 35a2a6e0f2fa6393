package xlsx

import (
	"strconv"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table/numfmt"
)

type font struct{ struck, bold bool }

// style is what a cell's looks say about its value.
type style struct {
	font
	formatID int
}

// styles holds what cells and conditional formats refer to by position.
type styles struct {
	cells []style
	// striking says of each conditional format whether it strikes text out.
	striking []bool
	codes    map[int]string
	// formats holds the codes that cells have used so far, parsed.
	formats map[int]numfmt.Format
}

func (b *Book) readStyles(part string) error {
	s := &b.styles
	s.codes = map[int]string{}
	var fonts []font
	var current font
	return b.walkSmall(part, func(e *element) {
		switch {
		case e.opens == "numFmt" && e.in == "numFmts":
			s.codes[number(e.attribute("numFmtId"))] = e.attribute("formatCode")
		case e.opens == "font", e.opens == "dxf":
			current = font{}
		case e.opens == "strike":
			current.struck = e.isOn()
		case e.opens == "b":
			current.bold = e.isOn()
		case e.closes == "font" && e.in == "fonts":
			fonts = append(fonts, current)
		case e.closes == "dxf":
			s.striking = append(s.striking, current.struck)
		case e.opens == "xf" && e.in == "cellXfs":
			s.cells = append(s.cells, style{at(fonts, number(e.attribute("fontId"))), number(e.attribute("numFmtId"))})
		}
	})
}

func (s *styles) format(id int) numfmt.Format {
	format, parsed := s.formats[id]
	if !parsed {
		code, custom := s.codes[id]
		if !custom {
			code = numfmt.Builtin(id)
		}
		if s.formats == nil {
			s.formats = map[int]numfmt.Format{}
		}
		format = numfmt.Parse(code)
		s.formats[id] = format
	}
	return format
}

// number reads an attribute whose default is 0.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// at returns an entry of a list, or the zero value for a position that the list lacks.
func at[T any](list []T, i int) T {
	if i < 0 || i >= len(list) {
		var none T
		return none
	}
	return list[i]
}
