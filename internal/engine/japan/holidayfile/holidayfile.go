// Package holidayfile reads the Cabinet Office's list of holidays,
// syukujitsu.csv, also after it has been through a spreadsheet.
package holidayfile

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Read returns holidays in which the file wins for the years that it covers.
// Each row holds a date and a name.
func Read(file *table.File) (calendar.Holidays, error) {
	var list []calendar.Holiday
	for _, row := range file.Grid() {
		column := dateColumn(row.Cells)
		day, err := date.Parse(row.Cells[column])
		others := slices.Concat(row.Cells[column+1:], row.Cells[:column])
		name := slices.IndexFunc(others, isFilled)
		switch {
		case err != nil && (row.Lone || list == nil && !startsWithDigit(row.Cells[column])):
			continue // a title, a note or the header
		case err != nil:
			return calendar.Holidays{}, bilingual.Error("%s: %s", "%s: %s", row.Place(column), err)
		case name < 0:
			return calendar.Holidays{}, bilingual.Error("%s: This date has no name beside it.", "%s: この日付の隣に祝日の名前がありません。", row.Place(column))
		}
		list = append(list, calendar.Holiday{Date: day, Name: others[name]})
	}
	return calendar.Listed(list)
}

// dateColumn returns the cell that holds a date, or else the first filled one.
func dateColumn(cells []string) int {
	column := slices.IndexFunc(cells, func(cell string) bool {
		_, err := date.Parse(cell)
		return err == nil
	})
	if column < 0 {
		return slices.IndexFunc(cells, isFilled)
	}
	return column
}

func isFilled(cell string) bool { return cell != "" }

func startsWithDigit(cell string) bool { return strings.IndexAny(cell, "0123456789") == 0 }
