package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

func isDitto(cell string) bool {
	return cell == "〃" || cell == "同上" || cell == "″" || strings.EqualFold(cell, "ditto")
}

// ditto returns the value that a ditto mark stands for, or else the mark. It
// writes it into the sheet, so that the mark below looks only one line up.
func (b *body) ditto(at point) string {
	s, above := b.layout.sheet, at
	for above.line--; s.withdrawn(above.line) && isDitto(s.at(above.line, at.column)); {
		above.line--
	}
	if m, ok := b.merged[above]; ok {
		above.line = m.first.line
	}
	cell := &s.rows[at.line][at.column]
	if above.line > b.layout.header.bottom {
		*cell = cmp.Or(s.at(above.line, at.column), *cell)
	}
	return *cell
}

// fillDown completes the columns that name a group, such as a maker, only in
// its first row, as merged cells do once they are saved as CSV.
func (b *body) fillDown(rows []Row) {
	for i, column := range b.layout.positions {
		if column < 0 || column >= b.layout.positions[0] || !titlesGroups(b.table.Columns[i]) || !namesGroupsOnce(rows, i) {
			continue
		}
		group := ""
		for _, row := range rows {
			if row.AfterGap {
				group = ""
			}
			if group = cmp.Or(row.Cells[i], group); row.Cells[i] != group && row.Cells[0] != "" {
				row.Cells[i] = group
				b.filledDown.Add(row.Place(i))
			}
		}
	}
}

// titlesGroups reports whether a title says that its column sorts items into groups.
// The cells alone cannot: "sold out" beside one item must not spread to the next.
func titlesGroups(title string) bool {
	const endings = `分類 種類 種別 区分 部門 カテゴリ ジャンル グループ シリーズ メーカ ブランド 都道府県 地域 地方 エリア
		category group section department type kind series maker make manufacturer brand region`
	title = strings.TrimSuffix(strings.TrimRight(fold.Key(title), "名ー"), "name")
	return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(title, ending) })
}

// namesGroupsOnce reports whether a column starts with a word, holds several
// and repeats none, and is often blank beside a name.
func namesGroupsOnce(rows []Row, column int) bool {
	groups, blanks := map[string]bool{}, 0
	for _, row := range rows {
		switch cell := row.Cells[column]; {
		case cell == "" && len(groups) == 0, groups[cell]:
			return false
		case cell != "":
			groups[cell] = true
		case row.Cells[0] != "":
			blanks++
		}
	}
	return len(groups) > 1 && 2*blanks >= len(groups)
}
