package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// columns says which columns of a selected table play which part. The name is
// always the first; -1 stands for a part that no column plays.
type columns struct {
	names                 []string
	id, reading           int
	search, numbers, show []int
	where, terms          []int
}

const nameColumn = 0

// group is the rows of one item.
type group struct {
	id, name string
	rows     []table.Row
}

// grouper sorts a table's rows into items.
type grouper struct {
	columns
	groups []*group
	byKey  map[string]*group
	// outline is set for a table that often leaves a name blank to mean "as above".
	outline bool

	continued, skipped, unnamed, unnumbered, scattered table.Tally
}

// groupRows leaves out the rows that keep refuses, unless keep is nil.
func groupRows(t *table.Table, cols columns, keep func(table.Row) bool) ([]*group, []bilingual.Text, error) {
	g := &grouper{columns: cols, byKey: make(map[string]*group, len(t.Rows))}
	nameless := 0
	for _, row := range t.Rows {
		if row.Cells[nameColumn] == "" {
			nameless++
		}
	}
	if nameless > 0 && nameless == len(t.Rows) {
		return nil, nil, table.ErrorAt(t.Rows[0].Place(nameColumn), "the column %q holds no names", "列 %q に名前がひとつもありません", cols.names[nameColumn])
	}
	g.outline = 3*nameless >= len(t.Rows)

	var above *table.Row
	rows := make([]*table.Row, 0, len(t.Rows))
	for i := range t.Rows {
		row := &t.Rows[i]
		if above != nil && g.continues(*row, *above) {
			g.inherit(row, *above)
		}
		above = row
		switch {
		case keep != nil && !keep(*row):
		case row.Cells[nameColumn] == "" && cell(*row, g.id) == "", row.Lone && g.id > nameColumn:
			g.skipped.Add(row.Place(nameColumn))
			above = nil
		default:
			rows = append(rows, row)
		}
	}
	g.nameByHeadings(rows)
	for _, row := range rows {
		if err := g.add(*row); err != nil {
			return nil, nil, err
		}
	}
	g.assignIDs()

	notes := g.continued.Note(nil, "a row without a name was read as part of the item above", "名前のない行を、上の品目の続きとして読みます")
	notes = g.skipped.Note(notes, "a row without a name or an id was skipped", "名前か ID のない行なので読みません")
	notes = g.unnamed.Note(notes, "the name is empty, so the item goes by its other columns", "名前が空欄なので、ほかの列の値を名前にします")
	notes = g.unnumbered.Note(notes, "the id is empty, so the name serves as the id", "ID が空欄なので、名前を ID にします")
	notes = g.scattered.Note(notes, "this item is on an earlier sheet too, and its rows were joined; to tell them apart, add `(sheet)` to `show`",
		"前のシートにもある品目なので、ひとつにまとめます。区別するには show に `(sheet)` を加えてください")
	return g.groups, notes, nil
}

func cell(row table.Row, column int) string {
	if column < 0 {
		return ""
	}
	return row.Cells[column]
}

// continues reports whether a row that leaves out its name or id belongs to the
// item above, as when merged cells are saved as CSV. A row whose name was only
// forgotten must not lend its price to another item.
func (g *grouper) continues(row, above table.Row) bool {
	name, id := row.Cells[nameColumn], cell(row, g.id)
	switch {
	case row.AfterGap || row.Lone && !slices.ContainsFunc(row.Cells, isNumber):
		return false
	case row.Variant:
		return true
	case id != "":
		return name == "" && id == cell(above, g.id)
	case name != "" && (g.id < 0 || name != above.Cells[nameColumn]):
		return false
	}
	leftOut := g.id >= 0
	for _, column := range g.search {
		if value := row.Cells[column]; value == "" {
			leftOut = leftOut || above.Cells[column] != ""
		} else if value != above.Cells[column] {
			return false
		}
	}
	return leftOut || g.outline
}

func isNumber(text string) bool {
	_, ok := quantity.Number(text)
	return ok
}

func (g *grouper) inherit(row *table.Row, above table.Row) {
	row.Lone = false
	if row.Cells[nameColumn] == "" && cell(*row, g.id) == "" {
		g.continued.Add(row.Place(nameColumn))
	}
	for _, column := range slices.Concat([]int{nameColumn, g.id, g.reading}, g.search, g.numbers, g.where) {
		if column >= 0 && row.Cells[column] == "" {
			row.Cells[column] = above.Cells[column]
		}
	}
}

// add puts a row with its item.
func (g *grouper) add(row table.Row) error {
	name, id := row.Cells[nameColumn], cell(row, g.id)
	if strings.Contains(id, "E+") && strings.Trim(id, "0123456789.E+") == "" {
		return table.ErrorAt(row.Place(g.id), "a spreadsheet shortened the id to %s; format the column as text and enter it again",
			"ID が %s と省略されています。列の表示形式を「文字列」にして入力し直してください", id)
	}
	key := g.key(row)
	item := g.byKey[key]
	switch {
	case item == nil:
		item = &group{id: id, name: name}
		g.byKey[key], g.groups = item, append(g.groups, item)
	case item.name == "":
		item.name = name
	case name != "" && !table.SameName(name, item.name):
		return table.ErrorAt(row.Place(g.id), "the id %q is %q here, but %q at %s; give each item its own id",
			"ID %q はここでは %q ですが、%[4]s では %[3]q です。品目ごとに別の ID を付けてください", id, name, item.name, item.rows[0].Place(g.id))
	}
	if n := len(item.rows); n > 0 && item.rows[n-1].Sheet() != row.Sheet() && !slices.Contains(g.names, table.SheetColumn) {
		g.scattered.Add(row.Place(nameColumn))
	}
	item.rows = append(item.rows, row)
	return nil
}

// key is the same for all rows of one item.
func (g *grouper) key(row table.Row) string {
	if id := cell(row, g.id); id != "" {
		return id
	}
	return g.nameKey(row)
}

// nameKey is the same for the rows that a customer would ask for in the same words.
func (g *grouper) nameKey(row table.Row) string {
	key := cellEnd + fold.Key(row.Cells[nameColumn])
	for _, column := range g.search {
		key += cellEnd + fold.Key(row.Cells[column])
	}
	return key
}

// assignIDs completes the items that lack a name or an id. What it makes up is
// public, so it draws on no column that is not shown.
func (g *grouper) assignIDs() {
	taken, uses := map[string]bool{}, map[string]int{}
	for _, item := range g.groups {
		if item.id == "" {
			uses[item.name]++
		} else if item.name == "" {
			g.unnamed.Add(item.rows[0].Place(nameColumn))
			if item.name = g.traits(item); item.name == "" {
				item.name = item.id
			}
		}
	}
	numbered := map[string]int{}
	for _, item := range g.groups {
		if item.id != "" {
			continue
		}
		if g.id >= 0 {
			g.unnumbered.Add(item.rows[0].Place(g.id))
		}
		base := strings.Join(strings.Fields(item.name), " ")
		if traits := g.traits(item); uses[item.name] > 1 && traits != "" {
			base += " (" + traits + ")"
		}
		for item.id = base; taken[item.id] || g.byKey[item.id] != nil; {
			numbered[base]++
			item.id = fmt.Sprintf("%s #%d", base, numbered[base]+1)
		}
		taken[item.id] = true
	}
}

// traits joins an item's values in the columns that are both searched and shown.
func (g *grouper) traits(item *group) string {
	var values []string
	for _, column := range g.search {
		if value := item.rows[0].Cells[column]; value != "" && slices.Contains(g.show, column) {
			values = append(values, value)
		}
	}
	return strings.Join(values, ", ")
}
