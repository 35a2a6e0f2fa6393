package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// Catalog ties a search tool to the tool that gives one item, and to the forms
// that ask for one.
type Catalog struct {
	Name        string
	Search, Get string   // tools
	Examples    []string // queries
	Searched    []string // columns whose values narrow a query
	Forms       []ItemField
}

// ItemField is a form's field that takes an item of a catalog.
type ItemField struct{ Tool, Field string }

// The results of a catalog's tools, as far as pages show them.
type (
	footnotes struct {
		Note    string `json:"note"`
		Date    string `json:"data_date"`
		Warning string `json:"warning"`
	}
	item struct {
		ID       string `json:"id"`
		Name     string `json:"name"`
		Rows     []node `json:"rows"`
		MoreRows int    `json:"more_rows"`
		footnotes
	}
	found struct {
		Total       int      `json:"total"`
		Uncertain   bool     `json:"uncertain"`
		Matches     []item   `json:"matches"`
		Suggestions []item   `json:"suggestions"`
		Ignored     []string `json:"ignored"`
		Counts      []struct {
			Column string `json:"column"`
			Values []struct {
				Value string `json:"value"`
				Count int    `json:"count"`
			} `json:"values"`
		} `json:"counts"`
		footnotes
	}
)

// catalogOf returns the catalog of a tool that may be called from an address.
// One that the owner made long, or gave a risk, is a tool like any other.
func (p *pages) catalogOf(tool *madoguchi.ToolInfo) *Catalog {
	if tool == nil || tool.Risk != madoguchi.Read || tool.Long {
		return nil
	}
	for i := range p.Catalogs {
		if c := &p.Catalogs[i]; c.Search == tool.Name || c.Get == tool.Name {
			return c
		}
	}
	return nil
}

// offers reports whether the visitor may use the named tool of a catalog.
func (p *pages) offers(v *visit, tool string) bool { return p.catalogOf(v.tool(tool)) != nil }

// lookUp calls a catalog's tool. Only a call that the visitor asked for uses up
// their allowance and can be a miss; the others count as type-ahead.
func lookUp[T any](p *pages, v *visit, tool string, arguments url.Values, asked bool) (result T, failure *madoguchi.Error) {
	request := madoguchi.Request{Name: tool, Arguments: v.listing.Tool(tool).ArgumentsFromText(arguments)}
	reply, failure := p.call(v, request, callmode.Mode{TypeAhead: !asked})
	if failure != nil {
		return result, failure
	}
	if err := json.Unmarshal(reply.Structured, &result); err != nil {
		return result, madoguchi.AsError(err)
	}
	return result, nil
}

func link(tool, argument, value string) string {
	return toolsPath + tool + "?" + argument + "=" + url.QueryEscape(value)
}

type searchBox struct {
	Title, Intro string
	To, Argument string
	Query        string
	Live         bool
	Examples     []web.Link
	Results      *results
}

// searchBox has no To if the visitor may use neither tool.
func (p *pages) searchBox(v *visit, c *Catalog) searchBox {
	switch {
	case p.offers(v, c.Search):
		box := searchBox{Title: v.tool(c.Search).Title, Intro: p.Intros[c.Search], To: toolsPath + c.Search, Argument: "query", Live: true}
		for _, example := range c.Examples {
			box.Examples = append(box.Examples, web.Link{Text: example, To: link(c.Search, "query", example)})
		}
		return box
	case p.offers(v, c.Get):
		return searchBox{Title: v.tool(c.Get).Title, Intro: p.Intros[c.Get], To: toolsPath + c.Get, Argument: "id"}
	}
	return searchBox{}
}

// results are a search's outcome: a Problem, matches, or suggestions.
type results struct {
	Problem     string
	Total       int
	Uncertain   bool
	Matches     []match
	Suggestions []match
	Ignored     []string
	Narrow      []web.Link
	Notes       footnotes
}

type match struct {
	Name, To string
	Summary  string // what its rows have in common
	Amount   fact   // the span of its last column of numbers
	Table    *table // when there is no page to link to
	Cut      bool
}

func (p *pages) catalogPage(v *visit, c *Catalog, tool *madoguchi.ToolInfo, values url.Values) {
	box, status := p.searchBox(v, c), http.StatusOK
	switch id := values.Get("id"); {
	case tool.Name == c.Get && id != "":
		one, failure := lookUp[item](p, v, c.Get, url.Values{"id": {id}, "offset": {values.Get("offset")}}, true)
		if failure == nil {
			p.itemPage(v, c, one, values.Get("offset"))
			return
		}
		box.Query, box.Results, status = id, p.insteadOfItem(v, c, id, failure), p.status(v, failure)
	case tool.Name == c.Search:
		box.Query = values.Get("query")
		box.Results, status = p.search(v, c, box.Query, true)
	}
	p.render(v, "search", web.Page{Status: status, Title: box.Title, Indexable: box.Query == "", Data: box}, "box", "results", "table")
}

// insteadOfItem searches for a name that did not fit exactly one item.
func (p *pages) insteadOfItem(v *visit, c *Catalog, name string, failure *madoguchi.Error) *results {
	if failure.Code != madoguchi.Invalid && failure.Code != madoguchi.NotFound {
		return &results{Problem: p.explain(failure)}
	}
	if !p.offers(v, c.Search) {
		return &results{}
	}
	near, _ := p.search(v, c, name, false)
	return near
}

func (p *pages) typeAhead(v *visit, tool *madoguchi.ToolInfo) {
	c := p.catalogOf(tool)
	if c == nil || c.Search != tool.Name {
		p.Site.NotFound(v.w, v.r)
		return
	}
	near, status := p.search(v, c, v.r.URL.Query().Get("query"), false)
	p.Site.Templates(templateFiles, nil, "table").RenderPart(v.w, v.r, "results", "results", web.Page{Status: status, Data: near})
}

// search returns nil for an empty query.
func (p *pages) search(v *visit, c *Catalog, query string, asked bool) (*results, int) {
	if strings.TrimSpace(query) == "" {
		return nil, http.StatusOK
	}
	all, failure := lookUp[found](p, v, c.Search, url.Values{"query": {query}}, asked)
	if failure != nil {
		return &results{Problem: p.explain(failure)}, p.status(v, failure)
	}
	r := &results{Total: all.Total, Uncertain: all.Uncertain, Ignored: all.Ignored, Notes: all.footnotes, Matches: p.matches(v, c, all.Matches), Suggestions: p.matches(v, c, all.Suggestions)}
	for _, count := range all.Counts {
		if slices.Contains(c.Searched, count.Column) && len(count.Values) > 1 {
			for _, kind := range count.Values {
				r.Narrow = append(r.Narrow, web.Link{Text: kind.Value, Count: kind.Count, To: link(c.Search, "query", query+" "+kind.Value)})
			}
		}
	}
	return r, http.StatusOK
}

func (p *pages) matches(v *visit, c *Catalog, items []item) []match {
	matches, linked := make([]match, len(items)), p.offers(v, c.Get)
	for i, it := range items {
		m := &matches[i]
		switch m.Name = it.Name; {
		case linked && it.MoreRows > 0: // a summary of some rows could mislead
			m.To = link(c.Get, "id", it.ID)
		case linked:
			m.To = link(c.Get, "id", it.ID)
			m.Summary, m.Amount = p.summarise(it.Rows)
		case len(it.Rows) > 0:
			m.Table, m.Cut = p.tableOf(it.Rows, nil), it.MoreRows > 0
		default:
			m.To = link(c.Search, "query", it.Name)
		}
	}
	return matches
}

// summarise tells an item's rows in a line.
func (p *pages) summarise(rows []node) (summary string, amount fact) {
	if len(rows) == 0 {
		return "", fact{}
	}
	columns, priced := rows[0].members, -1
	for at := len(columns) - 1; at >= 0 && priced < 0; at-- {
		if span := p.span(rows, at); span != "" {
			priced, amount = at, fact{Label: columns[at].name, Text: span}
		}
	}
	var parts []string
	for at, first := range columns {
		switch {
		case at == priced || first.empty() || varies(rows, at):
		case first.isNumber():
			parts = append(parts, first.name+" "+p.say(first))
		default:
			parts = append(parts, first.text)
		}
	}
	return strings.Join(parts, p.pick(" · ", "・")), amount
}

// span gives the least and the greatest of a column's amounts, or "" if it has none.
func (p *pages) span(rows []node, column int) string {
	var amounts []node
	for _, row := range rows {
		if n := row.members[column]; n.isNumber() {
			amounts = append(amounts, n)
		}
	}
	if len(amounts) == 0 || namesALabel(amounts[0].name) {
		return ""
	}
	bySize := func(a, b node) int { return cmp.Compare(sizeOf(a), sizeOf(b)) }
	least, greatest := slices.MinFunc(amounts, bySize), slices.MaxFunc(amounts, bySize)
	if least.text == greatest.text {
		return p.say(least)
	}
	return p.say(least) + p.pick(" – ", "〜") + p.say(greatest)
}

func sizeOf(number node) float64 {
	size, _ := strconv.ParseFloat(number.text, 64) // out of range gives an infinity, which compares rightly
	return size
}

// varies relies on every row of a catalog having the same columns.
func varies(rows []node, column int) bool {
	return slices.ContainsFunc(rows, func(row node) bool { return row.members[column].text != rows[0].members[column].text })
}
