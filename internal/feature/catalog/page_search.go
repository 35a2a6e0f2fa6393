package catalog

import (
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

type searchBox struct {
	Title, Intro string
	To, Argument string
	Query        string
	Live         bool
	Examples     []web.Link
	Results      *resultList
}

// box asks for a query or, if the visitor may not search, for an item's name.
func (p *catalogPages) box(v *pages.Visit) searchBox {
	tool, box := p.entry.GetTool(), searchBox{Argument: "id"}
	if offers(v, p.entry.SearchTool()) {
		tool, box = p.entry.SearchTool(), searchBox{Argument: "query", Live: true}
		for _, example := range p.entry.Examples {
			box.Examples = append(box.Examples, web.Link{Text: example, To: p.searchLink(example)})
		}
	}
	box.Title, box.Intro, box.To = v.Tool(tool).Title, v.Intros[tool], pages.Link(tool, nil)
	return box
}

func (p *catalogPages) showBox(v *pages.Visit) template.HTML {
	return v.Templates(templateFiles).Part(v.R, "box", "home", p.box(v))
}

// resultList is a search's outcome: a Problem, matches, or suggestions.
type resultList struct {
	Problem     string
	Total       int
	Uncertain   bool
	Matches     []listedItem
	Suggestions []listedItem
	Ignored     []string
	Narrow      []web.Link
	Notes       footer

	status int // of the page; 0 for 200
}

type listedItem struct {
	Name, To string
	Summary  string       // what its rows have in common
	Amount   pages.Fact   // the span of its last column of numbers
	Table    *pages.Table // when there is no page to link to
	Cut      bool
}

func (p *catalogPages) showSearch(v *pages.Visit, values url.Values) {
	query := values.Get("query")
	p.showResults(v, query, p.search(v, query, true))
}

// showResults shows only the box if results is nil.
func (p *catalogPages) showResults(v *pages.Visit, query string, results *resultList) {
	box := p.box(v)
	box.Query, box.Results = query, results
	page := web.Page{Status: results.httpStatus(), Title: box.Title, Indexable: query == "", Data: box}
	v.Templates(templateFiles, "box", "results", "footnotes").Render(v.W, v.R, "search", page)
}

func (p *catalogPages) showLive(v *pages.Visit) {
	results := p.search(v, v.R.URL.Query().Get("query"), false)
	v.Templates(templateFiles, "footnotes").RenderPart(v.W, v.R, "results", "results", web.Page{Status: results.httpStatus(), Data: results})
}

func (r *resultList) httpStatus() int {
	if r == nil {
		return 0
	}
	return r.status
}

// search returns nil for an empty query.
func (p *catalogPages) search(v *pages.Visit, query string, asked bool) *resultList {
	if strings.TrimSpace(query) == "" {
		return nil
	}
	found, failure := pages.Read[searchResult](v, p.entry.SearchTool(), url.Values{"query": {query}}, asked)
	if failure != nil {
		return &resultList{Problem: v.Explain(failure), status: v.Status(failure)}
	}
	r := &resultList{Total: found.Total, Uncertain: found.Uncertain, Ignored: found.Ignored, Notes: found.footer}
	for _, m := range found.Matches {
		r.Matches = append(r.Matches, p.listed(v, m))
	}
	for _, near := range found.Suggestions {
		r.Suggestions = append(r.Suggestions, p.listed(v, match{itemName: near.itemName}))
	}
	for _, count := range found.Counts {
		if slices.Contains(p.entry.Search, count.Column) && len(count.Values) > 1 {
			for _, kind := range count.Values {
				r.Narrow = append(r.Narrow, web.Link{Text: kind.Value, Count: kind.Count, To: p.searchLink(query + " " + kind.Value)})
			}
		}
	}
	return r
}

func (p *catalogPages) listed(v *pages.Visit, m match) listedItem {
	item := listedItem{Name: m.Name}
	switch {
	case offers(v, p.entry.GetTool()):
		item.To = p.itemLink(m.ID)
		if m.MoreRows == 0 { // a summary of some rows could mislead
			item.Summary, item.Amount = v.Summarise(pages.RowsOf(m.Rows))
		}
	case len(m.Rows) > 0:
		item.Table, item.Cut = v.TableOf(pages.RowsOf(m.Rows)), m.MoreRows > 0
	default:
		item.To = p.searchLink(m.Name)
	}
	return item
}
