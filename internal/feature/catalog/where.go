package catalog

import (
	"hash/fnv"
	"maps"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// A rowKey knows an item or a row again in another version of the table. The
// columns of `where` play no part in it.
type rowKey uint64

// A rowFilter applies `where` to one reading of a table, before the rows become
// items, so the other rows shape no id, count or suggestion.
//
// It also notes which rows were on each side. While a changed table is held back,
// that lets the rows which it moved out of `where` go from the last good one too.
type rowFilter struct {
	inside, outside map[rowKey]bool
	// gone marks further rows to leave out, and dropped lists the marks that were met.
	gone    map[rowKey]bool
	dropped []rowKey
}

func newRowFilter(left []rowKey) *rowFilter {
	f := &rowFilter{inside: map[rowKey]bool{}, outside: map[rowKey]bool{}, gone: map[rowKey]bool{}}
	for _, key := range left {
		f.gone[key] = true
	}
	return f
}

// keeper returns the test of a row, or nil if every row is kept.
func (f *rowFilter) keeper(entry *config.Catalog, cols columns) func(table.Row) bool {
	if len(cols.where) == 0 {
		return nil
	}
	wanted := make([][]string, len(cols.where))
	for i, column := range entry.WhereColumns() {
		for _, value := range entry.Where[column] {
			wanted[i] = append(wanted[i], comparableValue(value))
		}
	}
	return func(row table.Row) bool {
		side := f.inside
		isWanted := true
		for i, column := range cols.where {
			if !slices.Contains(wanted[i], comparableValue(row.Cells[column])) {
				side, isWanted = f.outside, false
			}
		}
		for _, key := range keysOf(row, cols) {
			side[key] = true
			if isWanted && f.gone[key] {
				f.dropped, isWanted = append(f.dropped, key), false
			}
		}
		return isWanted
	}
}

func comparableValue(text string) string {
	if number, ok := quantity.Number(text); ok {
		return number
	}
	return fold.Key(text)
}

// keysOf returns the key of a row's item, and that of the row itself.
func keysOf(row table.Row, cols columns) [2]rowKey {
	hash := fnv.New64a()
	add := func(columns ...int) rowKey {
		for _, column := range columns {
			if column == nameColumn || column == cols.id || !slices.Contains(cols.where, column) {
				_, _ = hash.Write([]byte(cell(row, column) + cellEnd))
			}
		}
		return rowKey(hash.Sum64())
	}
	if cell(row, cols.id) != "" {
		return [2]rowKey{add(cols.id), add(cols.show...)}
	}
	add(nameColumn)
	return [2]rowKey{add(cols.search...), add(cols.show...)}
}

// left returns the keys that this reading has only outside `where`, and those of
// earlier that it has not brought back.
func (f *rowFilter) left(earlier []rowKey) []rowKey {
	keys := slices.AppendSeq(slices.Clone(earlier), maps.Keys(f.outside))
	return slices.DeleteFunc(keys, func(key rowKey) bool { return f.inside[key] })
}
