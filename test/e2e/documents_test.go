package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const faq = "# よくある質問\n## 駐車場\n店の裏に2台あります。\n## 返品\n7日以内なら<b>承ります</b>。1 < 2\n### 送料\nお客様のご負担です。\n"

func TestDocumentsAnswerAndFollowTheirFiles(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"serve", "cgi"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, "url: https://shop.example\nlimits: {rate: 100000/10m}\ndocuments: {site: {files: [faq.md], examples: [駐車場]}}")
			s.writeSettled("faq.md", faq)
			site := s.cgi()
			if mode == "serve" {
				site = &s.serve().endpoint
			}
			ask := func(query string) string { return site.call("search_site", words{"query": query}.json()).body }
			holds(t, ask("ちゅうしゃじょうはありますか"), `"id":"faq.md#1"`, `"title":"駐車場"`, "裏に2台", "https://shop.example/tools/get_site", "!返品")
			holds(t, ask("サウナ"), `"matches":[]`, `"titles":["駐車場","返品","送料"]`)
			holds(t, site.call("get_site", `{"id":"返品"}`).body, "7日以内", "ご負担", "!裏に2台")
			holds(t, site.call("get_site", `{"id":"faq.md"}`).body, "7日以内", "裏に2台")
			holds(t, site.call("get_site", `{"id":"../madoguchi.yaml"}`).body, `"isError":true`)
			page := func(path string) string {
				return site.request(http.MethodGet, path, "", "X-Forwarded-Proto: https").body
			}
			holds(t, page("/"), "/tools/search_site")
			holds(t, page("/tools/search_site?query=返品"), "1 &lt; 2", "id=faq.md%232")
			holds(t, page("/tools/get_site?id=faq.md%232"), "<h2>送料</h2>")

			s.writeSettled("faq.md", "")
			eventually(t, "the warning", func() bool { return strings.Contains(ask("駐車場"), "last good") })
			holds(t, ask("駐車場"), "裏に2台")
			holds(t, s.try("check").stdout, "faq.md: the file is empty")
			s.writeSettled("faq.md", strings.Replace(faq, "2台", "5台", 1))
			eventually(t, "the new text", func() bool { return strings.Contains(ask("駐車場"), "裏に5台") })
			holds(t, ask("駐車場"), "!last good")
		})
	}
}

func TestDocumentsFollowASiteAndOutliveIt(t *testing.T) {
	t.Parallel()
	var text atomic.Pointer[string]
	text.Store(new("two cars"))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case *text.Load() == "":
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/sitemap.xml":
			fmt.Fprintf(w, "<urlset><url><loc>http://%s/visit</loc></url></urlset>", r.Host)
		case r.URL.Path == "/visit":
			fmt.Fprintf(w, "<!doctype html><h2 id=cars>Parking</h2><p>Room for %s.", *text.Load())
		default:
			http.NotFound(w, r)
		}
	}))
	defer web.Close()
	s := newShop(t, "limits: {rate: 100000/10m}\ndocuments: {site: {sitemap: '"+web.URL+"/sitemap.xml', refresh: 1s}}")
	site := s.cgi()
	ask := func() string { return site.call("search_site", `{"query":"Can I park?"}`).body }
	holds(t, ask(), "two cars", web.URL+"/visit#cars")
	text.Store(new("five cars"))
	eventually(t, "the new text", func() bool { return strings.Contains(ask(), "five cars") })
	text.Store(new(""))
	eventually(t, "the warning", func() bool { return strings.Contains(ask(), "last good") })
	holds(t, ask(), "five cars")
	holds(t, s.try("refresh").stderr, "503")
}

func TestDocumentsRebuildADamagedIndexAndRefusePrivateFiles(t *testing.T) {
	t.Parallel()
	s := newShop(t, "documents: {site: {files: [faq.md]}}")
	s.write("faq.md", faq)
	holds(t, s.run("check"), "3 passages in 1 pages")
	indexes, _ := filepath.Glob(s.path(".madoguchi/index/*.index"))
	data, err := os.ReadFile(indexes[0])
	must(t, err)
	must(t, os.WriteFile(indexes[0], []byte(strings.Replace(string(data), "2台", "9台", 1)), 0o600))
	holds(t, s.run("call", "search_site", "query=駐車場"), "2台")

	s.write("madoguchi.yaml", "documents: {site: {files: [.]}}")
	holds(t, s.try("call", "search_site", "query=駐車場").stderr, "would give away")
}
