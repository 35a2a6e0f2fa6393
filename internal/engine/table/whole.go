package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// Lists guesses the headers, and returns every column that has a name. Sheets with
// the same columns make one table, whose last column is then SheetColumn. The
// largest table comes first. A formula without a saved value is left empty, since
// its column may never be selected.
func (f *File) Lists() ([]*Table, error) {
	guesses := map[*sheet]selection{}
	for _, s := range f.sheets {
		sel, err := guessColumns(s)
		if err != nil {
			return nil, err
		}
		guesses[s] = sel
	}
	var lists []*Table
	var firstErr error
	for left := slices.Clone(f.sheets); ; {
		sel, source := largest(left, guesses)
		if source == nil {
			break
		}
		t, err := f.readWhole(left, sel)
		left = slices.DeleteFunc(left, func(s *sheet) bool {
			return s == source || err == nil && slices.ContainsFunc(t.Sheets, func(read SheetRows) bool { return read.Name == s.name })
		})
		firstErr = cmp.Or(firstErr, err)
		// Beside a list, a sheet of one column is more likely instructions than a second list.
		if err == nil && (len(lists) == 0 || len(sel.columns) > 1) {
			lists = append(lists, t)
		}
	}
	if len(lists) == 0 {
		return nil, cmp.Or(firstErr, ErrorAt(f.name, "found no row of column names; put one above the data",
			"列名の行が見つかりません。データの上に列名の行を入れてください"))
	}
	return lists, nil
}

// largest returns the columns under which the most cells stand, and a sheet that has them.
func largest(sheets []*sheet, guesses map[*sheet]selection) (best selection, source *sheet) {
	cellsUnder, most := map[string]int{}, 0
	for _, s := range sheets {
		sel := guesses[s]
		key := fold.Key(strings.Join(sel.columns, ","))
		if cellsUnder[key] += len(sel.columns) * len(s.rows); len(sel.columns) == 1 {
			cellsUnder[key] = 1
		}
		if cellsUnder[key] > most {
			best, source, most = sel, s, cellsUnder[key]
		}
	}
	return best, source
}

// readWhole reads the guessed columns, and those without a title that tell rows apart.
func (f *File) readWhole(sheets []*sheet, sel selection) (*Table, error) {
	own := len(sel.columns)
	sel.columns = append(slices.Clip(sel.columns), HeadingColumn, SheetColumn)
	t, err := f.read(sheets, sel)
	if err != nil {
		return nil, err
	}
	t.settleUnits()
	if len(t.Sheets) == 1 {
		t.dropColumn(own + 1)
	}
	if !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Cells[own] != "" }) {
		t.dropColumn(own)
	}
	return t, nil
}

// dropColumn removes a column that stands nowhere in the sheet, and has only such columns after it.
func (t *Table) dropColumn(column int) {
	t.Columns, t.Units = slices.Delete(t.Columns, column, column+1), slices.Delete(t.Units, column, column+1)
	for i := range t.Rows {
		t.Rows[i].Cells = slices.Delete(t.Rows[i].Cells, column, column+1)
	}
}

// guessColumns names the columns of a sheet's first table, and those that its further price lists add.
func guessColumns(s *sheet) (selection, error) {
	sel := selection{survey: true}
	blocks := sel.blocks(s)
	for _, b := range blocks {
		if len(b.header.titles) > maxColumns {
			return sel, ErrorAt(s.place, "the table has more than %d columns", "列が %d を超えています", maxColumns)
		}
	}
	if len(blocks) == 0 {
		return sel, nil
	}
	first := blocks[0].header
	main := &layout{block: *blocks[0], key: first.guessNames(blocks[0].end)}
	if sel.columns = first.names(); len(sel.columns) == 0 {
		return sel, nil
	}
	sel.key = max(slices.Index(sel.columns, first.name(main.key)), 0)
	known := map[string]bool{}
	for _, b := range blocks[1:] {
		const mostAdded = 100 // each is looked for in every table
		if len(known) >= mostAdded {
			break
		}
		names := b.header.findLike(sel.columns[sel.key])
		if len(names) == 0 {
			names = []int{b.otherNames(main)}
		}
		trial := sel
		trial.columns = slices.Clip(sel.columns)
		for _, column := range b.newColumns(first) {
			if name := b.header.name(column); column != names[0] && name != "" && !known[likeKey(name)] {
				trial.columns = append(trial.columns, name)
			}
		}
		if len(trial.columns) > len(sel.columns) && len(trial.columns) <= maxColumns && trial.fit(b, main) != nil {
			for _, name := range trial.columns[len(sel.columns):] {
				known[likeKey(name)] = true
			}
			sel = trial
		}
	}
	return sel, nil
}
