package xlsx

import (
	"strconv"
	"strings"
)

// The size of a sheet.
const maxLines, maxColumns = 1 << 20, 1 << 14

// Point is a cell's position. Lines and columns count from zero.
type Point struct{ Line, Column int }

// Area is a range of cells, both corners included.
type Area struct{ First, Last Point }

// String returns the cell's name, such as B3.
func (p Point) String() string {
	letters := ""
	for n := p.Column + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters + strconv.Itoa(p.Line+1)
}

// parsePoint reads a name such as B3 or $B$3.
func parsePoint(name string) (Point, bool) {
	name = strings.ToUpper(strings.ReplaceAll(name, "$", ""))
	column := 0
	for ; name != "" && name[0] >= 'A' && name[0] <= 'Z' && column <= maxColumns; name = name[1:] {
		column = 26*column + int(name[0]-'A') + 1
	}
	line := number(name)
	return Point{line - 1, column - 1}, line >= 1 && line <= maxLines && column >= 1 && column <= maxColumns
}

// parseArea reads B3:C5, or one cell.
func parseArea(name string) (Area, bool) {
	from, to, isRange := strings.Cut(name, ":")
	if !isRange {
		to = from
	}
	first, firstOK := parsePoint(from)
	last, lastOK := parsePoint(to)
	return Area{first, last}, firstOK && lastOK && first.Line <= last.Line && first.Column <= last.Column
}
