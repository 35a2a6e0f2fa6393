package document

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

func outline(passages []passage.Passage) string {
	var parts []string
	for _, p := range passages {
		parts = append(parts, strings.ReplaceAll(p.Parents, "\n", ">")+p.Heading+"="+p.Text)
	}
	return strings.Join(parts, "; ")
}

func TestFormats(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.md", "intro\n# A\n## B\none\ntwo\n## Closed today\n## C\n10~12, 14~18 ~~old~~ <!-- note -->", "T=intro; A>B=one\ntwo; A>Closed today=Closed today; A>C=10~12, 14~18"},
		{"a.md", "---\ntitle: x\nauthor: me\n---\r\n|a|b|\r\n|-|-|\r\n|1|2|", "T=a | b\n1 | 2"},
		{"a.txt", "■ 送料\n500円 <税込>\n■ 定休日：火曜\n【返品】\nQ1. いつまで？\nA. 7日", "送料=500円 <税込>\n■ 定休日：火曜; 返品>Q1. いつまで？=A. 7日"},
		{"a.html", `<header>menu</header><h2><img alt=A></h2>1 &amp;lt; <s>2</s><p hidden>x</p><div id=comments>spam</div><script>x</script><footer>c</footer>`, "A=1 &lt;"},
		{"a.html", `out<main><header><h1>A</h1></header><details><summary>Q</summary>yes</details><dl><dt>k<dd style="display: none">v</dl></main>`, "A>Q=yes\nk\nv"},
		{"a.html", `<table><tr><td><h2>A</h2>one<td><h2>B</h2><ruby>二<rt>に</rt></ruby></table>`, "A=one; B=二"},
	} {
		m, err := parseFile(c.name, c.text)
		if got := outline(split("T", m.lines)); err != nil || got != c.want {
			t.Errorf("%s: got %q, want %q (%v)", c.text, got, c.want, err)
		}
	}
	if m, _ := parseFile("a.md", "---\ndraft: true\n---\nsoon"); !m.noindex {
		t.Error("a draft is read")
	}
}

func TestACutTableKeepsItsHeader(t *testing.T) {
	m, _ := parseFile("a.md", "|size|price|\n|-|-|\n"+strings.Repeat("|large|1000 yen|\n", 200))
	passages := split("T", m.lines)
	if len(passages) < 2 || slices.ContainsFunc(passages, func(p passage.Passage) bool { return !strings.HasPrefix(p.Text, "size | price\n") }) {
		t.Error(outline(passages))
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"# a\nb", "<table><tr><td>a<h1>b", "【a】\nQ.", "---\na: [\n---", strings.Repeat("あ", 999), "<urlset><url><loc>a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parseSitemap([]byte(text))
		for _, name := range []string{"a.md", "a.txt", "a.html"} {
			m, _ := parseFile(name, strings.ToValidUTF8(text, ""))
			for _, p := range split("T", m.lines) {
				if len(p.Text) > 2*maxPassageSize || !utf8.ValidString(p.Text) {
					t.Errorf("%s: %q", name, p.Text)
				}
			}
		}
	})
}

// A mockSite serves bodies by path. A body may be "status N" or "to ADDRESS".
type mockSite struct {
	mu     sync.Mutex
	bodies map[string]string
	asked  map[string]bool
	url    string
}

func newMockSite(t *testing.T, bodies map[string]string) *mockSite {
	s := &mockSite{bodies: bodies, asked: map[string]bool{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.asked[r.URL.Path] = true
		body, status := s.bodies[r.URL.Path], 0
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/header" {
			w.Header().Set("X-Robots-Tag", "noindex, nofollow")
		}
		if _, err := fmt.Sscanf(body, "status %d", &status); err == nil {
			w.WriteHeader(status)
		} else if to, ok := strings.CutPrefix(body, "to "); ok {
			http.Redirect(w, r, to, http.StatusFound)
		} else if body == "" {
			http.NotFound(w, r)
		} else {
			fmt.Fprint(w, body)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *mockSite) set(path, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bodies[path] = body
}

func urlset(links ...string) string {
	return "<urlset><url><loc>" + strings.Join(links, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

func texts(c *Collection) (all string) {
	for _, page := range c.Pages {
		all += page.ID + " " + outline(page.Passages) + "\n"
	}
	return all
}

func TestSitemapReadsOnlyWhatIsPublishedOnItsOwnHost(t *testing.T) {
	other := newMockSite(t, map[string]string{"/": "<p>theirs"})
	oldPage, _ := japanese.ShiftJIS.NewEncoder().String("<meta charset=Shift_JIS><h1>送料</h1>無料")
	s := newMockSite(t, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /staff\nDisallow: /内部", "/faq": "<h1>FAQ</h1>yes", "/old": oldPage, "/again": "to /faq",
		"/staff": "no", "/内部": "no", "/blog/1": "no", "/header": "no", "/meta": `<meta name=ROBOTS content="NOINDEX">no`, "/members": "status 403",
		"/away": "to " + other.url, "/inside": "to /staff", "/locked": `<form class=post-password-form>no</form>`,
		"/large":       strings.Repeat("x", maxPageSize+1),
		"/sitemap.xml": "<sitemapindex><sitemap><loc>/a.xml</loc></sitemap><sitemap><loc>/sitemap.xml</loc></sitemap><sitemap><loc>" + other.url + "/</loc></sitemap></sitemapindex>",
		"/a.xml": urlset("/faq", "/faq#top", "/old", "/again", "/staff", "/内部", "/blog/1", "/header", "/meta", "/members", "/away", "/inside",
			"/locked", "/gone", "/large", other.url),
	})
	var earlier *passage.Page
	site := Site{Address: s.url + "/sitemap.xml", Exclude: []string{"/blog/"}, Earlier: func(string) *passage.Page { return earlier }}
	const want = "/faq FAQ=yes\n/old 送料=無料\n"
	c, err := site.ReadSitemap(t.Context())
	if err != nil || texts(c) != want {
		t.Fatalf("got %v, %v", c, err)
	}
	if len(other.asked) > 0 || s.asked["/staff"] || s.asked["/内部"] || s.asked["/blog/1"] {
		t.Errorf("asked for %v and %v", slices.Sorted(maps.Keys(s.asked)), other.asked)
	}

	earlier = &c.Pages[1]
	s.set("/old", "status 503")
	if c, err := site.ReadSitemap(t.Context()); err != nil || texts(c) != want {
		t.Errorf("a page that fails for a moment is not kept: %v, %v", c, err)
	}
	tooMany := make([]string, MaxPages+1)
	for i := range tooMany {
		tooMany[i] = fmt.Sprint("/", i)
	}
	for _, fault := range [][3]string{
		{"/a.xml", urlset("/old"), "503"}, {"/a.xml", urlset(tooMany...), "5000 pages"}, {"/a.xml", "<urlset><url><loc>/faq</loc></url>", "whole sitemap"},
		{"/a.xml", "<html>", "whole sitemap"}, {"/robots.txt", "status 500", "robots.txt"}, {"/robots.txt", "to " + other.url, "another host"},
	} {
		s.set(fault[0], fault[1])
		if _, err := site.ReadSitemap(t.Context()); err == nil || !strings.Contains(err.Error(), fault[2]) {
			t.Errorf("%.50s: got %v", fault, err)
		}
	}
}
