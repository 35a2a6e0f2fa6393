package discovery

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// maxSummaryPages is how many of the shop's own pages llms.txt names.
const maxSummaryPages = 100

func serveText(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(w, text) // a client that has gone needs no answer
}

// serveRobots only names the sitemap. It counts where the server has the root of its host.
func (d *discovery) serveRobots(w http.ResponseWriter, r *http.Request) {
	serveText(w, "User-agent: *\nDisallow:\n\nSitemap: "+d.Address(r)+"/sitemap.xml\n")
}

// serveSummary answers llms.txt: a heading, a quoted summary, some text, and lists of links.
func (d *discovery) serveSummary(w http.ResponseWriter, r *http.Request) {
	cfg, base := d.site.Config, d.Address(r)
	pick := cfg.Language.Pick
	var text strings.Builder
	link := func(title, route string) { fmt.Fprintf(&text, "- [%s](%s)\n", inline(title), base+route) }

	fmt.Fprintf(&text, "# %s\n\n", inline(cmp.Or(cfg.Title, cfg.Name)))
	if cfg.Description != "" {
		fmt.Fprintf(&text, "> %s\n\n", inline(cfg.Description))
	}
	fmt.Fprintf(&text, "%s %s/mcp\n\n", pick("The MCP server (Streamable HTTP) is at", "MCP サーバー（Streamable HTTP）のアドレス:"), base)
	for _, detail := range []string{d.frame.Contact.Phone, d.frame.Contact.Email, d.frame.Contact.Address} {
		if detail != "" {
			text.WriteString(inline(detail) + "\n\n")
		}
	}

	text.WriteString(pick("## Pages\n\n", "## ページ\n\n"))
	for _, entry := range d.listedCatalogs() {
		link(d.listTitle(entry), listLink(entry, catalog.Category{}, 0))
	}
	for _, tool := range d.site.Server.Listing().Tools {
		if d.publicTool(tool.Name) != nil && tool.Category != "job" {
			link(cmp.Or(tool.Title, tool.Name), pages.Link(tool.Name, nil))
		}
	}
	documents := d.Documents.Pages(r.Context())
	for _, page := range documents[:min(len(documents), maxSummaryPages)] {
		link(page.Text, page.To)
	}
	text.WriteString("\n## Optional\n\n") // llms.txt fixes this heading
	link("Sitemap", "/sitemap.xml")
	link("OpenAPI", "/api/openapi.json")
	serveText(w, text.String())
}

// inline keeps text on its line, and from being read as a link.
func inline(text string) string {
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`).Replace(strings.Join(strings.Fields(text), " "))
}
