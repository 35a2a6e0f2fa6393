package cli

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/suggest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

// sheetList is the rows of the sheets that have the same columns.
type sheetList struct {
	*table.Table
	survey *catalog.Survey
	// numbered is set while a number may stand for one of its columns.
	numbered bool
}

// name returns what the owner calls the list: its first sheet's name, or "" for a text file.
func (l *sheetList) name() string { return l.Sheets[0].Name }

func splitColumns(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",、，", r) })
}

// find returns the columns of a list of names or numbers.
func (l *sheetList) find(list string) ([]int, error) {
	if column, err := l.findOne(list); err == nil { // a name may hold a comma
		return []int{column}, nil
	}
	var columns []int
	for _, part := range splitColumns(list) {
		words := []string{part}
		if _, err := l.findOne(part); err != nil && strings.Trim(fold.Key(part), "0123456789") == "" {
			words = strings.Fields(part) // "2 3 5"
		}
		for _, word := range words {
			column, err := l.findOne(word)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns, nil
}

func (l *sheetList) findOne(word string) (int, error) {
	if column := slices.IndexFunc(l.Columns, func(title string) bool { return table.SameName(title, word) }); column >= 0 {
		return column, nil
	}
	if n, err := strconv.Atoi(fold.Plain(word)); err == nil && l.numbered && n >= 1 && n <= len(l.Columns) {
		return n - 1, nil
	}
	// Japanese titles hold spaces only where rows of a header were joined, so 美品
	// may stand for "価格 美品", as it may in a config.
	first, _ := utf8.DecodeRuneInString(word)
	isSubtitle := func(title string) bool { return first >= 0x3000 && strings.HasSuffix(title, " "+word) }
	if column := slices.IndexFunc(l.Columns, func(title string) bool {
		rows, _, isCorner := table.SplitCorner(title)
		return isCorner && table.SameName(rows, word)
	}); column >= 0 {
		return column, nil
	}
	if column := slices.IndexFunc(l.Columns, isSubtitle); column >= 0 && !slices.ContainsFunc(l.Columns[column+1:], isSubtitle) {
		return column, nil
	}
	if near := suggest.Closest(word, l.Columns); near != "" {
		return 0, bilingual.Error("There is no column %q. Did you mean %q?", "列 %q はありません。%q の間違いではありませんか。", word, near)
	}
	return 0, bilingual.Error("There is no column %q.", "列 %q はありません。", word)
}
