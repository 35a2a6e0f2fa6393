package table

import (
	"slices"
	"strings"
)

// Across turns a cross table into rows. Each cell of the Columns becomes a row, in
// which the column Name holds that cell's title and the column Value holds the cell.
type Across struct {
	Columns     []string
	Name, Value string
}

// The two columns that a cross table gains.
const crossingTitle, crossingValue = -1, -2

// selectAcross reads the columns that stand in the sheet, and then makes a row of each crossing.
func (f *File) selectAcross(columns []string) (*Table, error) {
	across := f.options.Across
	// sources says, for each column asked for, where it is among those read.
	sources := make([]int, len(columns))
	var plain []string
	for i, name := range columns {
		switch {
		case SameName(name, across.Name):
			sources[i] = crossingTitle
		case SameName(name, across.Value):
			sources[i] = crossingValue
		default:
			sources[i], plain = len(plain), append(plain, name)
		}
	}
	sel := selection{columns: slices.Concat(plain, across.Columns)}
	if sources[0] < 0 {
		sel.key = slices.IndexFunc(sel.columns, func(name string) bool { return name != SheetColumn && name != HeadingColumn })
	}
	wide, err := f.read(f.sheets, sel)
	if err != nil {
		return nil, err
	}
	if len(wide.Rows)*len(across.Columns)*len(columns) > maxCells {
		return nil, f.tooLarge()
	}
	t := &Table{Columns: columns, Sheets: wide.Sheets, SheetNotes: wide.SheetNotes, Notes: wide.Notes}
	var from *layout
	var layouts []*layout
	for _, row := range wide.Rows {
		if row.layout != from {
			from, layouts = row.layout, nil
			for i := range across.Columns {
				layouts = append(layouts, from.crossing(sources, len(plain)+i))
			}
		}
		offered := slices.ContainsFunc(row.Cells[len(plain):], isOffered)
		for i, crossing := range row.Cells[len(plain):] {
			// An item with no price at all is still an item.
			keepsItem := !offered && i == 0 && sources[0] >= 0
			if !isOffered(crossing) && !keepsItem {
				continue
			}
			made := row
			made.Cells, made.layout = make([]string, len(columns)), layouts[i]
			for column, source := range sources {
				switch {
				case source >= 0:
					made.Cells[column] = row.Cells[source]
				case keepsItem:
				case source == crossingTitle:
					made.Cells[column] = across.label(i)
				default:
					made.Cells[column] = crossing
				}
			}
			t.Rows = append(t.Rows, made)
			// The rest of the line's cells follow this row, and belong where it does.
			row.AfterGap = false
		}
	}
	if len(t.Rows) == 0 {
		return nil, ErrorAt(f.name, "there are no rows under the column names", "列名の下にデータの行がありません")
	}
	t.settleUnits()
	return t, nil
}

// isOffered reports whether a crossing holds anything but a dash or a cross.
func isOffered(cell string) bool { return strings.Trim(cell, "-－―‐–—ー×✕/／") != "" }

// label returns one of the columns' titles without the title of them all: 100 of "部数 100".
func (a Across) label(i int) string {
	return strings.TrimPrefix(a.Columns[i], a.Name+" ")
}

// crossing returns the layout of the rows that are made from one column of a cross table.
func (l *layout) crossing(sources []int, column int) *layout {
	made := *l
	made.positions, made.units = make([]int, len(sources)), make([]string, len(sources))
	for i, source := range sources {
		if made.positions[i] = absent; source == crossingValue {
			source = column
		}
		if source >= 0 {
			made.positions[i], made.units[i] = l.positions[source], l.units[source]
		}
	}
	return &made
}
