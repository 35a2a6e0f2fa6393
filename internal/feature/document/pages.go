package document

import (
	"context"
	"embed"
	"html/template"
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

//go:embed templates
var templateFiles embed.FS

// searchPage is the search box, with what it found if there was a Query.
type searchPage struct {
	searchResult
	Title, Intro, To string
	Query, Problem   string
	Examples         []web.Link
	// Link returns the route of a section's page. It is nil if the visitor may not read those.
	Link func(id string) string
}

type sectionPage struct {
	getResult
	Parts  []part
	Source string // the address of the original, if it is on another site
	Back   web.Link
	Link   func(id string) string
}

type part struct{ Heading, Text string }

// hasPublicPage reports whether a stranger may call a tool from an address.
func (c *collection) hasPublicPage(name string) bool {
	listing := c.site.Server.Listing()
	tool := listing.Tool(name)
	return tool != nil && tool.Risk == madoguchi.Read && !tool.Long && listing.Allows(&madoguchi.Caller{}, tool.Access)
}

// Pages links to each file that a stranger may both find and read. The pages of a
// web site are left to that site.
func (s Set) Pages(ctx context.Context) (links []web.Link) {
	for _, c := range s {
		if c.Address() != "" || !c.hasPublicPage(c.SearchTool()) || !c.hasPublicPage(c.GetTool()) {
			continue
		}
		served, err := c.current(ctx)
		if err != nil {
			continue
		}
		all, _ := served.index.Pages() // the next search rebuilds a damaged index
		for _, page := range all {
			links = append(links, web.Link{Text: page.Title, To: c.link(page.ID)})
		}
	}
	return links
}

func (c *collection) addViews(views pages.Views) {
	views.Categories["document"] = pages.View{ForAssistants: true}
	if c.hasPublicPage(c.SearchTool()) {
		views.Tools[c.SearchTool()] = pages.View{Page: c.showSearch, Home: c.showBox, Below: len(c.site.Config.Catalogs) > 0}
	}
	if c.hasPublicPage(c.GetTool()) {
		views.Tools[c.GetTool()] = pages.View{Page: c.showSection}
	}
}

func (c *collection) box(v *pages.Visit) searchPage {
	tool := c.SearchTool()
	page := searchPage{Title: v.CardOf(v.Tool(tool)).Title, Intro: v.Intros[tool], To: pages.Link(tool, nil)}
	for _, example := range c.Examples {
		page.Examples = append(page.Examples, web.Link{Text: example, To: pages.Link(tool, url.Values{"query": {example}})})
	}
	if c.hasPublicPage(c.GetTool()) {
		page.Link = c.link
	}
	return page
}

func (c *collection) showBox(v *pages.Visit) template.HTML {
	return v.Templates(templateFiles).Part(v.R, "passages", "home", c.box(v))
}

func (c *collection) showSearch(v *pages.Visit, values url.Values) {
	page := c.box(v)
	var failure *madoguchi.Error
	if page.Query = strings.TrimSpace(values.Get("query")); page.Query != "" {
		page.searchResult, failure = pages.Read[searchResult](v, c.SearchTool(), url.Values{"query": {page.Query}}, true)
	}
	if failure != nil {
		page.Problem = v.Explain(failure)
	}
	v.Templates(templateFiles).Render(v.W, v.R, "passages", web.Page{
		Status: v.Status(failure), Title: page.Title, Indexable: page.Query == "", Data: page,
	})
}

func (c *collection) showSection(v *pages.Visit, values url.Values) {
	page := sectionPage{Link: c.link, Back: web.Link{Text: c.language.Pick("Home", "トップ"), To: "/"}}
	if c.hasPublicPage(c.SearchTool()) {
		box := c.box(v)
		page.Back = web.Link{Text: box.Title, To: box.To}
	}
	if values.Get("id") == "" {
		v.Site.Redirect(v.W, v.R, page.Back.To)
		return
	}
	var failure *madoguchi.Error
	if page.getResult, failure = pages.Read[getResult](v, c.GetTool(), url.Values{"id": {values.Get("id")}}, true); failure != nil {
		switch failure.Code {
		case madoguchi.NotFound:
			v.Site.NotFound(v.W, v.R)
		case madoguchi.Invalid: // several sections have the title
			v.Site.Redirect(v.W, v.R, page.Back.To+"?"+url.Values{"query": {values.Get("id")}}.Encode())
		default:
			v.Site.Fail(v.W, v.R, v.Status(failure), v.Explain(failure))
		}
		return
	}
	for i, text := range strings.Split("\n\n"+page.Text, "\n\n## ") {
		if heading, rest, _ := strings.Cut(text, "\n"); i > 0 {
			page.Parts = append(page.Parts, part{heading, rest})
		} else if text != "" {
			page.Parts = append(page.Parts, part{Text: strings.TrimSpace(text)})
		}
	}
	if c.Address() != "" {
		page.Source = page.URL
	}
	// A search engine should list the original, if there is one.
	v.Templates(templateFiles).Render(v.W, v.R, "section", web.Page{Title: page.Title, Indexable: page.Source == "", Data: page})
}
