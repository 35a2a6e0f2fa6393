package catalog

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Alias is another word for every item whose name contains Target.
type Alias = search.Alias

// readAliases reads a table of two columns, the alias and its target. It needs
// no header; with one, the columns may stand anywhere.
func (c *Catalog) readAliases(data []byte, items []search.Item) (aliases []Alias, notes []string, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil, nil
	}
	f, err := table.Open(filepath.Base(string(c.config.Aliases)), data, table.Options{})
	if err != nil {
		return nil, nil, c.wrap(c.config.At("aliases"), err)
	}
	rows, word, target := findAliasColumns(f.Grid())
	var incomplete, idle table.Tally
	var places []string
	for _, row := range rows {
		if cell(row, word) == "" || cell(row, target) == "" {
			incomplete.Add(row.Place(0))
			continue
		}
		aliases = append(aliases, Alias{Word: row.Cells[word], Target: row.Cells[target]})
		places = append(places, row.Place(target))
	}
	for i, targeted := range search.Targeted(aliases, items) {
		if !targeted {
			idle.Add(places[i])
		}
	}
	found := incomplete.Note(nil, "a row that lacks the alias or its target was skipped", "別名か対象のない行なので読みません")
	found = idle.Note(found, "no item's name contains this target, so its alias finds nothing",
		"この対象を名前に含む品目がないので、別名で検索しても見つかりません")
	return aliases, c.render(found), nil
}

// findAliasColumns returns the rows under the header, if there is one, and the
// two columns, or -1 for one that is missing.
func findAliasColumns(rows []table.Row) (body []table.Row, word, target int) {
	for i, row := range rows {
		word = indexOfTitle(row.Cells, "alias", "aliases", "別名", "愛称", "通称", "略称", "呼び名")
		if word < 0 || row.Lone {
			continue
		}
		if target = indexOfTitle(row.Cells, "target", "name", "対象", "正式名", "正式名称", "名前"); target < 0 {
			target = firstFilled(row.Cells, word)
		}
		return rows[i+1:], word, target
	}
	for _, row := range rows {
		if !row.Lone {
			word = firstFilled(row.Cells, -1)
			return rows, word, firstFilled(row.Cells, word)
		}
	}
	return rows, -1, -1
}

func indexOfTitle(cells []string, titles ...string) int {
	return slices.IndexFunc(cells, func(text string) bool { return slices.Contains(titles, fold.Key(text)) })
}

func firstFilled(cells []string, except int) int {
	for i, text := range cells {
		if text != "" && i != except {
			return i
		}
	}
	return -1
}
