package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Across rewrites an entry whose public columns are those of a cross table, such as
// 100部 and 500部, so that each price is a row. It leaves any other entry as it is.
func (s *Survey) Across(entry *config.Catalog, language madoguchi.Language) {
	var rowsTitle, columnsTitle string
	for _, title := range s.table.Columns {
		if rows, columns, ok := table.SplitCorner(title); ok && (title == entry.Name || slices.Contains(entry.Show, title)) {
			rowsTitle, columnsTitle = rows, columns
			renameColumn(entry, title, rows)
		}
	}
	var cases, others []string
	for _, title := range entry.Show {
		column := slices.Index(s.table.Columns, title)
		isCase := columnsTitle != "" || table.IsCaseTitle(title) || table.IsCaseTitle(title[strings.LastIndexByte(title, ' ')+1:])
		if column >= 0 && isCase && s.holdsQuantities(column) && title != entry.ID && title != entry.Minutes {
			cases = append(cases, title)
		} else {
			others = append(others, title)
		}
	}
	if len(cases) < 2 {
		return
	}
	across := &config.Across{Columns: cases, Name: cmp.Or(columnsTitle, caseName(cases, language)), Value: language.Pick("price", "価格")}
	if slices.ContainsFunc(append([]string{entry.Name}, others...), func(title string) bool {
		return table.SameName(title, across.Name) || table.SameName(title, across.Value)
	}) {
		return
	}
	entry.Across, entry.Price, entry.Show = across, across.Value, slices.Concat(others, []string{across.Name, across.Value})
	// The other way round, the rows are the quantities and the titles name the items.
	name := slices.IndexFunc(s.table.Columns, func(title string) bool {
		rows, _, _ := table.SplitCorner(title)
		return title == entry.Name || rowsTitle == entry.Name && rows == rowsTitle
	})
	if _, counted := quantity.Parse(cases[0]); s.holdsQuantities(name) && !counted {
		entry.Name, entry.Show = across.Name, slices.Concat([]string{entry.Name}, others, []string{across.Value})
	}
}

func renameColumn(entry *config.Catalog, from, to string) {
	if entry.Name == from {
		entry.Name = to
	}
	if i := slices.Index(entry.Show, from); i >= 0 {
		entry.Show[i] = to
	}
}

// caseName returns what the columns of a cross table differ in: the title above them all, or else a word for their kind.
func caseName(cases []string, language madoguchi.Language) string {
	parent, _, _ := strings.Cut(cases[0], " ")
	shared := !slices.ContainsFunc(cases, func(title string) bool { return !strings.HasPrefix(title, parent+" ") })
	q, isQuantity := quantity.Parse(cases[0])
	switch {
	case shared && !table.IsPriceTitle(parent):
		return parent
	case isQuantity && q.Unit == "分":
		return language.Pick("length", "時間")
	case isQuantity && slices.Contains([]string{"部", "枚", "個", "本", "冊", "人", "回"}, q.Unit):
		return q.Unit + "数"
	case isQuantity:
		return language.Pick("quantity", "数量")
	case table.IsSize(cases[0]):
		return language.Pick("size", "サイズ")
	}
	return language.Pick("option", "条件")
}

// across returns the config's `across` as the reader takes it.
func (c *Catalog) across() table.Across {
	if across := c.config.Across; across != nil {
		return table.Across{Columns: across.Columns, Name: across.Name, Value: across.Value}
	}
	return table.Across{}
}
