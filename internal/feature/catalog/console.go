package catalog

import (
	"embed"
	"html/template"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

//go:embed templates
var templateFiles embed.FS

const (
	pricesRoute = "/admin/prices"
	missesRoute = "/admin/misses"
)

// A visit is one request to the catalogs' pages of the console.
type visit struct {
	*console.Visit
	catalogs map[string]*Catalog
	overlay  *mirror
}

func (s *Set) consoleSection() console.Section {
	on := func(page func(*visit) error) console.Handler {
		return func(v *console.Visit) error { return page(&visit{v, s.catalogs, s.overlay}) }
	}
	section := console.Section{
		Scope:     "console:prices",
		Templates: templateFiles,
		Funcs:     template.FuncMap{"amount": amount, "factor": factor},
		Routes: map[string]console.Handler{
			"GET /admin/prices":                     on((*visit).prices),
			"GET /admin/prices/{catalog}/{upload}":  on((*visit).review),
			"POST /admin/prices/{catalog}/{upload}": on((*visit).publish),
			"POST /admin/prices/{catalog}/undo":     on((*visit).undo),
			"POST /admin/prices/{catalog}/again":    on((*visit).uploadAgain),
			"POST /admin/prices/{catalog}/held":     on((*visit).reviewHeld),
			"POST /admin/prices/{catalog}/fetch":    on((*visit).fetchNow),
			"GET /admin/misses":                     on((*visit).misses),
			"GET /admin/misses/{catalog}":           on((*visit).chooseItem),
			"POST /admin/misses/{catalog}/alias":    on((*visit).addAlias),
			"POST /admin/misses/{catalog}/unalias":  on((*visit).removeAlias),
			"POST /admin/misses/{catalog}/dismiss":  on((*visit).dismiss),
		},
		Uploads: map[string]console.Handler{"POST /admin/prices/{catalog}": on((*visit).upload)},
		Actions: map[string]bilingual.Text{
			"publish":      {EN: "Prices published", JA: "価格表を公開"},
			"undo":         {EN: "Publishing undone", JA: "価格表の公開を取り消し"},
			"add alias":    {EN: "Alias added", JA: "別名を登録"},
			"remove alias": {EN: "Alias removed", JA: "別名を削除"},
		},
	}
	if len(s.catalogs) > 0 {
		section.Tabs = []console.Tab{
			{Title: bilingual.Text{EN: "Prices", JA: "価格表"}, Route: pricesRoute, Icon: "tag"},
			{Title: bilingual.Text{EN: "Misses", JA: "該当なし"}, Route: missesRoute, Icon: "search"},
		}
	}
	return section
}
