package e2e

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
)

const foundConfig = `
title: Tea </script> & Co
limits: {rate: 100000/10m}
shop: {phone: 03-0000-0000, address: 1 Sample Street, hours: {月-金: "10:00-19:00"}}
documents: {guide: {files: [faq.md]}}
catalogs:
  teas: {file: teas.csv, name: name, show: [kind, price, grams], price: price, for_sale: true}
  bought: {file: teas.csv, name: name, show: [price], price: price}
  lookup: {file: teas.csv, name: name, show: [price]}
tools: {search_lookup: {enabled: false}}
`

type sitemapFile struct {
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

func readSitemap(t *testing.T, site *endpoint, address string) (found sitemapFile) {
	t.Helper()
	must(t, xml.Unmarshal([]byte(site.request(http.MethodGet, strings.TrimPrefix(address, site.url), "").body), &found))
	return found
}

func newFoundShop(t *testing.T) *shop {
	s := newShop(t, foundConfig)
	s.writeSettled("faq.md", faq)
	s.writeSettled("teas.csv", "name,kind,price,grams,cost\nSencha & <b>,green,1200,100,zqprivateCost\nMatcha,green,3000,30,zqprivateCost\nAssam,black,900,100,zqprivateCost\n")
	return s
}

func TestCrawlersFindEveryItemAndOnlyWhatIsShown(t *testing.T) {
	t.Parallel()
	s := newFoundShop(t)
	for _, site := range []*endpoint{&s.serve().endpoint, s.cgi()} {
		get := func(route string) string { return site.request(http.MethodGet, route, "").body }
		all := readSitemap(t, site, "/sitemap.xml").Pages
		holds(t, strings.Join(all, "\n"), "get_teas?id=Assam", "get_bought?id=Assam", "is=green", "get_guide?id=faq.md", "get_shop_info", "!lookup")
		for _, address := range all {
			page := site.request(http.MethodGet, strings.TrimPrefix(address, site.url), "")
			wantStatus(t, page, http.StatusOK)
			holds(t, page.body, "!noindex", "!"+privateMark, "!</script> &", "!& <b>")
		}
		holds(t, get("/"), "search_teas?offset=0", `"@type":"LocalBusiness"`, `"telephone":"03-0000-0000"`, `"closes":"19:00"`)
		holds(t, get("/tools/search_teas?offset=0&column=kind&is=green"), "<small>price</small> 3,000", "!Assam", "!<script")
		holds(t, get("/tools/get_teas?id=Matcha"), "3,000", `"offers":{"@type":"Offer","priceCurrency":"JPY","price":3000}`)
		holds(t, get("/tools/get_bought?id=Matcha"), "3,000", "!<script")
		holds(t, get("/llms.txt"), site.url+"/mcp", "03-0000-0000", "search_teas?offset=0")
		holds(t, get("/robots.txt"), "Sitemap: "+site.url+"/sitemap.xml")
		for _, route := range []string{
			"/tools/search_teas?offset=0&column=cost&is=zqprivateCost", "/tools/search_teas?offset=99", "/tools/search_teas?offset=x",
			"/sitemap.xml?catalog=lookup&part=1", "/sitemap.xml?catalog=teas&part=2",
		} {
			wantStatus(t, site.request(http.MethodGet, route, ""), http.StatusNotFound)
		}
	}

	s.write("madoguchi.yaml", foundConfig+"private: true\nauth: {keys: [{name: a, key: a-long-key-for-the-staff}]}")
	site := s.cgi()
	for _, route := range []string{"/sitemap.xml", "/llms.txt", "/robots.txt"} {
		wantStatus(t, site.request(http.MethodGet, route, ""), http.StatusNotFound)
	}
	holds(t, site.request(http.MethodGet, "/", "").body, "!ld+json", "!offset=")
}

func TestALargeCatalogsSitemapComesInParts(t *testing.T) {
	t.Parallel()
	s := newShop(t, "catalogs: {parts: {file: parts.csv, name: name}}")
	var table strings.Builder
	table.WriteString("name,price\n")
	for i := range 10_005 {
		fmt.Fprintf(&table, "Part %d,100\n", i)
	}
	s.writeSettled("parts.csv", table.String())
	site := &s.serve().endpoint
	var sizes []int
	for _, part := range readSitemap(t, site, "/sitemap.xml").Sitemaps {
		sizes = append(sizes, len(readSitemap(t, site, part).Pages))
	}
	holds(t, fmt.Sprint(sizes), "[2 10000 5]")
}

func TestSmokeSaysWhetherCrawlersGetThrough(t *testing.T) {
	t.Parallel()
	s := newFoundShop(t)
	srv := s.serve()
	holds(t, s.try("smoke", srv.url).stdout, "crawlers: can reach", "!Nothing tells")
	target, err := url.Parse(srv.url)
	must(t, err)
	for robots, want := range map[string]string{
		"User-agent: OAI-SearchBot\nDisallow: /tools/": "robots.txt turns OAI-SearchBot away",
		"": "Claude-SearchBot does not get the sitemap",
	} {
		host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/robots.txt":
				fmt.Fprint(w, robots)
			case strings.Contains(r.UserAgent(), "Claude-SearchBot"):
				w.WriteHeader(http.StatusForbidden)
			default:
				httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
			}
		}))
		t.Cleanup(host.Close)
		holds(t, s.try("smoke", host.URL).stdout, want)
	}
}
