package catalog

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// nameByHeadings puts a row's heading before its name where the name alone would
// mislead: it is only a size, as 300g under サーロイン is, or the sheet has it under
// another heading too, with other values. No other heading becomes public.
func (g *grouper) nameByHeadings(rows []*table.Row) {
	hasHeading := func(row *table.Row) bool {
		label, section := row.Headings()
		return label != "" || section != ""
	}
	if !slices.ContainsFunc(rows, hasHeading) {
		return
	}
	namesakes := map[string][]*table.Row{}
	for _, row := range rows {
		key := row.Sheet() + g.nameKey(*row)
		namesakes[key] = append(namesakes[key], row)
	}
	// The rows of one id keep one name, that of the first.
	renamed := map[[2]string]string{}
	needs := map[*table.Row]headingsNeeded{}
	for _, same := range namesakes {
		need := g.headingsNeeded(same)
		for _, row := range same {
			needs[row] = need
		}
	}
	for _, row := range rows {
		name, id := row.Cells[nameColumn], cell(*row, g.id)
		if earlier, ok := renamed[[2]string{id, name}]; ok {
			row.Cells[nameColumn] = earlier
		} else if name != "" {
			row.Cells[nameColumn] = needs[row].name(*row)
		}
		if id != "" {
			renamed[[2]string{id, name}] = row.Cells[nameColumn]
		}
	}
}

// headingsNeeded says which headings tell some rows of one name apart.
type headingsNeeded struct{ label, section bool }

func (g *grouper) headingsNeeded(same []*table.Row) headingsNeeded {
	var need headingsNeeded
	first := same[0]
	firstLabel, firstSection := first.Headings()
	labels := map[string]string{}
	differ, oneID := false, cell(*first, g.id) != ""
	for _, row := range same {
		label, section := row.Headings()
		other, seen := labels[section]
		labels[section] = label
		need.label = need.label || seen && other != label || label != firstLabel && (section == "" || firstSection == "")
		need.section = need.section || section != firstSection
		oneID = oneID && cell(*row, g.id) == cell(*first, g.id)
		differ = differ || slices.ContainsFunc(g.show, func(column int) bool { return row.Cells[column] != first.Cells[column] })
	}
	if table.IsSize(first.Cells[nameColumn]) {
		return headingsNeeded{label: need.label || firstSection == "", section: true}
	}
	if !differ || oneID { // one item, listed twice
		return headingsNeeded{}
	}
	return need
}

func (need headingsNeeded) name(row table.Row) string {
	label, section := row.Headings()
	name := row.Cells[nameColumn]
	if need.section && section != "" && section != name {
		name = section + " " + name
	}
	if need.label && label != "" {
		name = label + " " + name
	}
	return name
}
