// Package discovery lets crawlers, and assistants that have no connector, find what
// the site offers: lists that link to every item, /sitemap.xml, /robots.txt,
// /llms.txt, and schema.org data on the first page and on items' pages.
//
// It declares nothing of its own. A thing is listed only if a stranger may call the
// tool that shows it, and a catalog's items only if a stranger may also search them.
// A private server, or one with its pages off, has none of this.
package discovery

import (
	"net/http"
	"net/url"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/document"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// Sources are what there is to find.
type Sources struct {
	Catalogs  *catalog.Set
	Documents document.Set
	ShopDays  *calendar.Calendar // may be nil
	// Address returns the public address of the site that a request came to.
	Address func(*http.Request) string
}

type discovery struct {
	Sources
	site  *site.Builder
	frame *web.Site // once the routes are mounted
}

// Setup adds the routes and the lists. It comes after the features whose pages it adds to.
func Setup(b *site.Builder, sources Sources) {
	if b.Config.Private || b.Config.Pages.Off() {
		return
	}
	d := &discovery{Sources: sources, site: b}
	b.Pages(d.addLists)
	b.Routes(func(mux *http.ServeMux, frame *web.Site) {
		d.frame, frame.Describe = frame, d.describe
		mux.Handle("GET /sitemap.xml", frame.Guard(http.HandlerFunc(d.serveSitemap)))
		mux.Handle("GET /robots.txt", frame.Guard(http.HandlerFunc(d.serveRobots)))
		mux.Handle("GET /llms.txt", frame.Guard(http.HandlerFunc(d.serveSummary)))
	})
}

// publicTool returns the named tool if a stranger may use it, and otherwise nil.
func (d *discovery) publicTool(name string) *madoguchi.ToolInfo {
	listing := d.site.Server.Listing()
	if tool := listing.Tool(name); tool != nil && listing.Allows(&madoguchi.Caller{}, tool.Access) {
		return tool
	}
	return nil
}

// isOpen reports whether a stranger may call a tool from an address.
func (d *discovery) isOpen(name string) bool {
	tool := d.publicTool(name)
	return tool != nil && tool.Risk == madoguchi.Read && !tool.Long
}

// listedCatalogs returns those that a stranger may go through, item by item.
func (d *discovery) listedCatalogs() (entries []*config.Catalog) {
	for i := range d.site.Config.Catalogs {
		if entry := &d.site.Config.Catalogs[i]; d.isOpen(entry.SearchTool()) && d.isOpen(entry.GetTool()) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func itemLink(entry *config.Catalog, id string) string {
	return pages.Link(entry.GetTool(), url.Values{"id": {id}})
}
