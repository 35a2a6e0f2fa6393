package discovery

import (
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/shop"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

const (
	// itemsPerSitemap bounds the work of one request. With more items in all,
	// /sitemap.xml is an index of parts.
	itemsPerSitemap = 10_000
	// maxAddressLength is what the sitemap protocol allows.
	maxAddressLength = 2047
)

type location struct {
	Address  string `xml:"loc"`
	Modified string `xml:"lastmod,omitempty"`
}

// A sitemap has either pages or, as an index, other sitemaps.
type sitemap struct {
	XMLName  xml.Name
	Pages    []location `xml:"url"`
	Sitemaps []location `xml:"sitemap"`
}

// A listed is a catalog with what it holds at the moment.
type listed struct {
	*config.Catalog
	catalog.Listing
}

// list calls the catalog's search as the visitor, so that listing it is guarded, limited and audited like any read.
func (d *discovery) list(r *http.Request, entry *config.Catalog) (listed, error) {
	_, err := d.site.Live.Call(r.Context(), &madoguchi.Request{
		Name: entry.SearchTool(), Arguments: jsontext.Value("{}"), Transport: "web",
		Caller: madoguchi.Caller{Address: d.site.Policy.Address(r)},
	})
	if err != nil {
		return listed{}, err
	}
	listing, err := d.Catalogs.Get(entry.Key).Listing(r.Context())
	return listed{entry, listing}, err
}

func (d *discovery) serveSitemap(w http.ResponseWriter, r *http.Request) {
	found, err := d.sitemap(r)
	switch {
	case err != nil: // a part of the whole would tell a crawler that the rest is gone
		refusal := madoguchi.AsError(err)
		http.Error(w, refusal.Message, d.site.Policy.Challenge(w.Header(), r, refusal))
		return
	case len(found.Pages)+len(found.Sitemaps) == 0:
		d.frame.NotFound(w, r)
		return
	}
	found.XMLName = xml.Name{Space: "http://www.sitemaps.org/schemas/sitemap/0.9", Local: "urlset"}
	if len(found.Sitemaps) > 0 {
		found.XMLName.Local = "sitemapindex"
	}
	base := d.Address(r)
	for _, list := range []*[]location{&found.Pages, &found.Sitemaps} {
		for i := range *list {
			(*list)[i].Address = base + (*list)[i].Address
		}
		*list = slices.DeleteFunc(*list, func(l location) bool { return len(l.Address) > maxAddressLength })
	}
	w.Header().Set("Content-Type", "application/xml; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(w, xml.Header)
	_ = xml.NewEncoder(w).Encode(found) // a client that has gone needs no answer
}

func partLink(catalogName string, part int) string {
	return "/sitemap.xml?" + url.Values{"catalog": {catalogName}, "part": {strconv.Itoa(part)}}.Encode()
}

// sitemap returns routes. Those of a part that does not exist are none.
func (d *discovery) sitemap(r *http.Request) (found sitemap, err error) {
	query := r.URL.Query()
	var catalogs []listed
	items := 0
	for _, entry := range d.listedCatalogs() {
		if query.Has("catalog") && query.Get("catalog") != entry.Key {
			continue
		}
		c, err := d.list(r, entry)
		if err != nil {
			return found, err
		}
		catalogs, items = append(catalogs, c), items+c.Items
	}
	switch part, _ := strconv.Atoi(query.Get("part")); {
	case query.Has("catalog"):
		if len(catalogs) == 1 && 1 <= part && part <= partsOf(items) {
			found.Pages, err = d.itemPages(r, catalogs[0], part)
		}
	case query.Has("part"):
		found.Pages = d.otherPages(r, catalogs)
	case items > itemsPerSitemap:
		found.Sitemaps = []location{{Address: "/sitemap.xml?part=pages"}}
		for _, c := range catalogs {
			for part := range partsOf(c.Items) {
				found.Sitemaps = append(found.Sitemaps, location{partLink(c.Key, part+1), c.Date})
			}
		}
	default:
		found.Pages = d.otherPages(r, catalogs)
		for _, c := range catalogs {
			more, err := d.itemPages(r, c, 1)
			if err != nil {
				return found, err
			}
			found.Pages = append(found.Pages, more...)
		}
	}
	return found, err
}

func partsOf(items int) int { return (items + itemsPerSitemap - 1) / itemsPerSitemap }

func (d *discovery) itemPages(r *http.Request, c listed, part int) (locations []location, err error) {
	ids, err := d.Catalogs.Get(c.Key).IDs(r.Context(), (part-1)*itemsPerSitemap, itemsPerSitemap)
	for _, id := range ids {
		locations = append(locations, location{itemLink(c.Catalog, id), c.Date})
	}
	return locations, err
}

// otherPages returns every page that search engines may list, but for items.
func (d *discovery) otherPages(r *http.Request, catalogs []listed) []location {
	locations := []location{{Address: "/"}}
	if d.isOpen(shop.ToolName) {
		locations = append(locations, location{Address: pages.Link(shop.ToolName, nil)})
	}
	for _, c := range catalogs {
		for _, category := range slices.Concat([]catalog.Category{{}}, c.Categories) {
			locations = append(locations, location{listLink(c.Catalog, category, 0), c.Date})
		}
	}
	for _, page := range d.Documents.Pages(r.Context()) {
		locations = append(locations, location{Address: page.To})
	}
	if d.site.Config.Pages.Privacy.File != "" {
		locations = append(locations, location{Address: "/privacy"})
	}
	if d.site.Config.Pages.Terms.File != "" {
		locations = append(locations, location{Address: "/terms"})
	}
	return locations
}
