package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

// plan is one catalog that init will write.
type plan struct {
	entry *config.Catalog
	list  *sheetList // nil for a shop

	// What it gave when it was tried.
	summary catalog.Summary
	sample  string
}

// try reads the source as the written config will.
func (p *plan) try(entry *config.Catalog, source *initSource, language madoguchi.Language) error {
	items, summary, err := catalog.New(entry, catalog.Options{Language: language}).Try(source.name, source.data)
	if p.summary = summary; len(items) > 0 {
		p.sample = items[0].Name
	}
	return err
}

// plan settles which catalogs there are, and what part each column plays in them.
func (v *interview) plan(source *initSource) ([]*plan, error) {
	if source.isShop {
		entry := &config.Catalog{WooCommerce: source.link, Name: v.flags.name, ID: v.flags.id, Show: splitColumns(v.flags.show)}
		v.askAboutShop()
		entry.Key, entry.Description = source.key(), v.flags.about
		return []*plan{{entry: entry}}, nil
	}
	settle := v.askAboutLists
	if v.asksNothing() {
		settle = v.takeFlags
	}
	plans, err := settle(source)
	if err != nil {
		return nil, errors.New(bilingual.Of(err).In(v.language))
	}
	if len(plans) == 0 {
		return nil, errors.New(v.language.Pick("Every sheet was left out, so nothing was written.", "シートがひとつも選ばれなかったので、何も書きません。"))
	}
	plans[0].entry.Description = v.flags.about
	taken := map[string]bool{}
	for i, p := range plans {
		p.entry.File, p.entry.URL, p.entry.Encoding = config.Path(source.file), source.link, v.flags.encoding
		if p.entry.Key = source.key(); i > 0 {
			p.entry.Key = shortName(p.list, source.key(), taken)
		}
		taken[p.entry.Key] = true
		if len(source.lists) > 1 || len(v.flags.sheets) > 0 || source.needsSheets && p.list.name() != "" {
			for _, sheet := range p.list.Sheets {
				p.entry.Sheet = append(p.entry.Sheet, sheet.Name)
			}
		}
		if len(plans) > 1 && len(p.list.Sheets) == 1 {
			p.entry.Title = p.list.name()
		}
	}
	return plans, nil
}

// shortName names a further catalog after its sheet, or else numbers it.
func shortName(list *sheetList, base string, taken map[string]bool) string {
	name := catalogName(list.name())
	switch {
	case table.Says(list.name(), "質問 faq") || table.Says(list.Columns[0], "質問 question"):
		name = "faq"
	case table.Says(list.name(), "オプション"):
		name = "options"
	case name == "sheet": // as in Sheet2
		name = ""
	}
	for n := len(taken) + 1; name == "" || taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	return name
}

// takeFlags serves the columns that --show names. Numbers count the columns of the largest list.
//
// A further list is served if it has all the named columns, or one that no list
// before it has. Sharing only some, such as 備考, does not make a list of staff public.
func (v *interview) takeFlags(source *initSource) ([]*plan, error) {
	lists := source.lists
	lists[0].numbered = true
	v.describe(source, lists[0])
	hasAll := func(l *sheetList) bool { _, err := l.find(v.flags.show); return err == nil }
	partial := !slices.ContainsFunc(lists, hasAll)
	wanted := splitColumns(v.flags.show)
	var plans []*plan
	var problem error
	for i, l := range lists {
		public, err := l.find(v.flags.show)
		if partial {
			public, wanted, err = l.findSome(splitColumns(v.flags.show), wanted)
		}
		var entry *config.Catalog
		if err == nil {
			entry, err = v.entry(l, l.survey.Name(), public)
		}
		soundsPrivate := table.IsPrivateTitle(l.name()) && len(v.flags.sheets) == 0 && len(plans) > 0
		if problem = cmp.Or(problem, err); err != nil || i > 0 && (soundsPrivate || len(entry.Show) == 0) {
			continue
		}
		plans = append(plans, &plan{entry: entry, list: l})
	}
	if partial && len(wanted) > 0 {
		_, err := lists[0].find(wanted[0])
		return nil, err
	}
	if len(plans) == 0 {
		return nil, problem
	}
	for _, l := range lists {
		if !slices.ContainsFunc(plans, func(p *plan) bool { return p.list == l }) {
			v.say("\nThe sheet %s is left out. Its columns are %s.\n", "\nシート %s は使いません。列は %s です。\n", l.name(), strings.Join(l.Columns, ", "))
		}
	}
	return plans, nil
}

// findSome returns the columns that the list has of some names, if one is among those still wanted.
func (l *sheetList) findSome(names, wanted []string) (columns []int, stillWanted []string, err error) {
	stillWanted = slices.Clone(wanted)
	for _, name := range names {
		found, missing := l.find(name)
		if err = cmp.Or(err, missing); missing == nil {
			columns = append(columns, found...)
			stillWanted = slices.DeleteFunc(stillWanted, func(other string) bool { return other == name })
		}
	}
	if len(stillWanted) < len(wanted) {
		err = nil
	}
	return columns, stillWanted, err
}

// entry proposes a catalog, with what --name and --id say in place of the proposals.
func (v *interview) entry(l *sheetList, name int, public []int) (*config.Catalog, error) {
	id := -1
	var err error
	if v.flags.name != "" {
		name, err = l.findOne(v.flags.name)
	}
	if v.flags.id != "" && err == nil {
		id, err = l.findOne(v.flags.id)
	}
	if err != nil {
		return nil, err
	}
	return l.survey.Entry(name, id, public), nil
}

// askAboutLists asks about each list in turn.
func (v *interview) askAboutLists(source *initSource) ([]*plan, error) {
	var plans []*plan
	var problem error
	for _, l := range source.lists {
		l.numbered = true
		if _, err := v.entry(l, 0, nil); err != nil { // --name or --id is not about this list
			problem = cmp.Or(problem, err)
			continue
		}
		v.describe(source, l)
		name, served := v.askName(l, len(source.lists) > 1)
		if !served {
			continue
		}
		entry, err := v.entry(l, name, v.askPublic(l, name))
		if err != nil {
			return nil, err
		}
		l.survey.Across(entry, v.language)
		if plans = append(plans, &plan{entry: entry, list: l}); len(plans) == 1 {
			v.askAboutShop()
		}
	}
	if len(plans) > 0 {
		problem = nil
	}
	return plans, problem
}
