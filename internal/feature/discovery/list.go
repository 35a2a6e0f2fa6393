package discovery

import (
	"cmp"
	"embed"
	"html/template"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

//go:embed templates
var templateFiles embed.FS

// listPage is one page of a catalog's items, or of a category's.
type listPage struct {
	Title       string
	Back        web.Link
	First, Last int
	Items       template.HTML
	Next        string
	Groups      []categoryGroup
	listResult
}

type categoryGroup struct {
	Column string
	Links  []web.Link
}

// listResult is what a list reads of the search tool's result.
type listResult struct {
	Total      int               `json:"total"`
	Matches    []catalog.Match   `json:"matches"`
	NextOffset int               `json:"next_offset"`
	Units      map[string]string `json:"units"`
	Note       string            `json:"note"`
	Date       string            `json:"data_date"`
	Warning    string            `json:"warning"`
}

// listLink returns the route of a list, from an offset. The zero category is every item.
func listLink(entry *config.Catalog, of catalog.Category, offset int) string {
	values := url.Values{"offset": {strconv.Itoa(offset)}}
	if of.Column != "" {
		values["column"], values["is"] = []string{of.Column}, []string{of.Value}
	}
	return pages.Link(entry.SearchTool(), values)
}

// addLists has each catalog's search page show a list when it is asked for no words and no order.
// The search box links to that.
func (d *discovery) addLists(views pages.Views) {
	for _, entry := range d.listedCatalogs() {
		search := views.Tools[entry.SearchTool()]
		both := search
		both.Page = func(v *pages.Visit, values url.Values) {
			if values.Has("offset") && !slices.ContainsFunc([]string{"query", "filters", "sort_by"}, values.Has) {
				d.showList(v, entry, values)
			} else {
				search.Page(v, values)
			}
		}
		views.Tools[entry.SearchTool()] = both
	}
}

func (d *discovery) listTitle(entry *config.Catalog) string {
	return d.site.Config.Language.Sprintf("List of %s", "%sの一覧", cmp.Or(entry.Title, entry.Key))
}

func (d *discovery) showList(v *pages.Visit, entry *config.Catalog, values url.Values) {
	listing, _ := d.Catalogs.Get(entry.Key).Listing(v.R.Context()) // the call below fails too, and says why
	offset, err := strconv.Atoi(values.Get("offset"))
	arguments := url.Values{"offset": {strconv.Itoa(offset)}}
	page := listPage{Title: d.listTitle(entry), Back: web.Link{Text: v.Site.Title, To: "/"}}
	// Only the categories that are linked have pages, so that a crawler meets no end of them.
	at := slices.IndexFunc(listing.Categories, func(c catalog.Category) bool {
		return c.Column == values.Get("column") && c.Value == values.Get("is")
	})
	if isUnknown := at < 0 && values.Has("column") && listing.Items > 0; err != nil || offset < 0 || isUnknown {
		v.Site.NotFound(v.W, v.R)
		return
	}
	var of catalog.Category
	if at >= 0 {
		of = listing.Categories[at]
		page.Title, page.Back = of.Column+": "+of.Value, web.Link{Text: page.Title, To: listLink(entry, catalog.Category{}, 0)}
		filter, _ := json.Marshal(struct { // its strings come from the index, which holds valid text
			Column string   `json:"column"`
			Is     []string `json:"is"`
		}{of.Column, []string{of.Value}})
		arguments.Set("filters", "["+string(filter)+"]")
	}
	var failure *madoguchi.Error
	if page.listResult, failure = pages.Read[listResult](v, entry.SearchTool(), arguments, true); failure != nil {
		v.Site.Fail(v.W, v.R, v.Status(failure), v.Explain(failure))
		return
	}
	if len(page.Matches) == 0 && offset > 0 {
		v.Site.NotFound(v.W, v.R)
		return
	}
	page.Items = d.Catalogs.ListOf(v, entry.Key, arguments, page.Matches, page.Units)
	page.group(entry, listing.Categories)
	page.First, page.Last = offset+1, offset+len(page.Matches)
	if page.NextOffset > 0 {
		page.Next = listLink(entry, of, page.NextOffset)
	}
	v.Templates(templateFiles).Render(v.W, v.R, "list", web.Page{Title: page.Title, Indexable: true, Data: page})
}

func (p *listPage) group(entry *config.Catalog, categories []catalog.Category) {
	for _, c := range categories {
		if last := len(p.Groups) - 1; last < 0 || p.Groups[last].Column != c.Column {
			p.Groups = append(p.Groups, categoryGroup{Column: c.Column})
		}
		group := &p.Groups[len(p.Groups)-1]
		group.Links = append(group.Links, web.Link{Text: c.Value, Count: c.Items, To: listLink(entry, c, 0)})
	}
}

func indexOfColumn(row catalog.Row, column string) int {
	return slices.IndexFunc(row, func(cell catalog.Cell) bool { return column != "" && table.SameName(cell.Column, column) })
}
