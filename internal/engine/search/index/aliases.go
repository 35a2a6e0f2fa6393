package index

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// aliases holds the owner's aliases by the first character of their target.
type aliases map[rune][]alias

type alias struct {
	term   uint32
	target spell.Text
	key    string
}

// aliasesOf indexes a list, with the term that termOf gives the word at each position.
func aliasesOf(list []Alias, termOf func(i int, word spell.Text) uint32) aliases {
	all := aliases{}
	for i, a := range list {
		word, target := spell.Parse(nil, a.Word), spell.Parse(nil, a.Target)
		if len(word) > 0 && len(target) > 0 {
			first, _ := target.Label(0, spell.Silent)
			all[first] = append(all[first], alias{termOf(i, word), target, target.Key()})
		}
	}
	return all
}

// Targeted reports, for each alias, whether some item's name contains its target.
func Targeted(list []Alias, items []Item) []bool {
	all := aliasesOf(list, func(i int, _ spell.Text) uint32 { return count(list[:i]) })
	found := make([]bool, len(list))
	var name spell.Text
	for i := 0; i < len(items) && len(all) > 0; i++ {
		name = spell.Parse(name, items[i].Name)
		for _, o := range all.appendFor(nil, name, NameSize{}) {
			found[o.Term] = true
		}
	}
	return found
}

// appendFor adds the aliases of a name, each in the place of its target.
func (all aliases) appendFor(rows []Occurrence, name spell.Text, size NameSize) []Occurrence {
	if len(all) == 0 {
		return rows
	}
	for i := range name {
		first, _ := name.Label(i, spell.Silent)
		for _, a := range all[first] {
			end := min(i+len(a.target), len(name))
			cutsNumber := name[i].Kind == spell.Digit && name.Continues(i) || name[end-1].Kind == spell.Digit && name.Continues(end)
			if !cutsNumber && strings.HasPrefix(name[i:].Key(), a.key) {
				to := min(uint8(end), size.Whole)
				rows = append(rows, Occurrence{Term: a.term, From: min(uint8(i), to), To: to, Role: WholeUnit | Leads})
			}
		}
	}
	return rows
}
