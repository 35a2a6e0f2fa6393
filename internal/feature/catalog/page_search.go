package catalog

import (
	"html/template"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

type searchBox struct {
	Title, Intro string
	To, Argument string
	Query        string
	Live         bool
	Examples     []web.Link
	All          string // the address of the whole list
	Results      *resultList
}

// box asks for a query or, if the visitor may not search, for an item's name.
func (p *catalogPages) box(v *pages.Visit) searchBox {
	tool, box := p.entry.GetTool(), searchBox{Argument: "id"}
	if offers(v, p.entry.SearchTool()) {
		tool, box = p.entry.SearchTool(), searchBox{Argument: "query", Live: true}
		box.All = pages.Link(tool, url.Values{"offset": {"0"}})
		for _, example := range p.entry.Examples {
			box.Examples = append(box.Examples, web.Link{Text: example, To: p.searchLink(example)})
		}
	}
	web.AllowPictures(v.W, p.catalog.pictureOrigins(v.R.Context()))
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
	Conditions  []string // that were applied
	Narrow      []web.Link
	More        string // the address of the next page
	Previous    string
	Refine      *refinement
	Notes       footer

	// These are the ways on from a miss.
	All     string
	Forms   []pages.Card
	Contact web.Contact

	status int // of the page; 0 for 200
}

type listedItem struct {
	Name, To string
	Picture  string
	Summary  string       // what its rows have in common
	Amount   pages.Fact   // the span of its last column of numbers
	Table    *pages.Table // when there is no page to link to
	Cut      bool
	Add      []addButton
}

// showSearch takes the tool's own arguments from the address.
func (p *catalogPages) showSearch(v *pages.Visit, values url.Values) {
	arguments, ok := p.searchArgumentsOf(values)
	if !ok {
		problem := v.Language.Pick("Please write the bounds as numbers, such as 30000.", "絞り込みの範囲は 30000 や 3万 のように数字で入力してください。")
		results := &resultList{Problem: problem, Refine: p.refinementOf(v, arguments, nil), status: http.StatusUnprocessableEntity}
		p.showResults(v, values.Get("query"), results)
		return
	}
	p.showResults(v, values.Get("query"), p.list(v, arguments, true))
}

// showResults shows only the box if results is nil.
func (p *catalogPages) showResults(v *pages.Visit, query string, results *resultList) {
	box := p.box(v)
	box.Query, box.Results = query, results
	page := web.Page{Status: results.httpStatus(), Title: box.Title, Indexable: results == nil, Data: box}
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
	return p.list(v, url.Values{"query": {query}}, asked)
}

// list returns nil if there are no arguments.
func (p *catalogPages) list(v *pages.Visit, arguments url.Values, asked bool) *resultList {
	if len(arguments) == 0 {
		return nil
	}
	found, failure := pages.Read[searchResult](v, p.entry.SearchTool(), arguments, asked)
	if failure != nil {
		return &resultList{Problem: v.Explain(failure), status: v.Status(failure)}
	}
	r := &resultList{
		Total: found.Total, Uncertain: found.Uncertain, Ignored: found.Ignored, Notes: found.footer,
		Conditions: conditionsOf(&found, v.Language),
	}
	for _, m := range found.Matches {
		r.Matches = append(r.Matches, p.listed(v, m, found.Units))
	}
	for _, near := range found.Suggestions {
		r.Suggestions = append(r.Suggestions, p.listed(v, match{itemName: near.itemName}, nil))
	}
	if found.NextOffset > 0 {
		next := maps.Clone(arguments)
		next.Set("offset", strconv.Itoa(found.NextOffset))
		r.More = pages.Link(p.entry.SearchTool(), next)
	}
	if offset, _ := strconv.Atoi(arguments.Get("offset")); offset > 0 {
		previous := maps.Clone(arguments)
		previous.Set("offset", strconv.Itoa(max(offset-pageSize, 0)))
		r.Previous = pages.Link(p.entry.SearchTool(), previous)
	}
	if found.Total > 1 || arguments.Has("filters") {
		r.Refine = p.refinementOf(v, arguments, p.catalog.unitsWith(found.Units))
	}
	for _, count := range found.Counts {
		if slices.Contains(p.entry.Search, count.Column) && len(count.Values) > 1 {
			for _, kind := range count.Values {
				r.Narrow = append(r.Narrow, web.Link{Text: kind.Value, Count: kind.Count, To: p.searchLink(arguments.Get("query") + " " + kind.Value)})
			}
		}
	}
	if found.Total == 0 {
		p.leadOn(v, r, arguments.Get("query"))
	}
	return r
}

// leadOn gives a miss the categories, the whole list, the forms and the phone.
func (p *catalogPages) leadOn(v *pages.Visit, r *resultList, query string) {
	if categories := categoriesOf(p.columns(v)); len(categories) > 0 {
		r.Narrow = p.categoryLinks(categories[0])
	}
	r.All, r.Forms, r.Contact = p.box(v).All, v.Featured(), v.Site.Contact
	for _, form := range p.forms {
		i := slices.IndexFunc(r.Forms, func(card pages.Card) bool { return card.To == pages.Link(form.tool, nil) })
		if i >= 0 && form.takesUnlisted && query != "" {
			r.Forms[i].To = pages.Link(form.tool, url.Values{form.field: {Unlisted + query}})
		}
	}
}

// categoryLinks lead a person, who has no assistant to rephrase a miss, to what there is.
func (p *catalogPages) categoryLinks(category columnCount) []web.Link {
	var links []web.Link
	for _, kind := range category.Values {
		filters, _ := json.Marshal([]columnFilter{{Column: category.Column, Is: []string{kind.Value}}})
		links = append(links, web.Link{Text: kind.Value, Count: kind.Count, To: pages.Link(p.entry.SearchTool(), url.Values{"filters": {string(filters)}})})
	}
	return links
}

func (p *catalogPages) listed(v *pages.Visit, m match, units map[string]string) listedItem {
	item := listedItem{Name: m.Name, Add: p.addButtons(v, m.itemName), Picture: p.pictureOf(v, m.Rows)}
	switch {
	case offers(v, p.entry.GetTool()):
		item.To = p.itemLink(m.ID)
		if m.MoreRows == 0 { // a summary of some rows could mislead
			item.Summary, item.Amount = v.Summarise(p.forPeople(v, m.Rows, units, longestInSummary), p.catalog.shownAs(p.entry.Price))
		}
	case len(m.Rows) > 0:
		item.Table, item.Cut = v.TableOf(p.forPeople(v, m.Rows, units, math.MaxInt)), m.MoreRows > 0
	default:
		item.To = p.searchLink(m.Name)
	}
	return item
}
