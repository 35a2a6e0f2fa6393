package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// Each visitor follows redirects, and looks the same on every hop, as behind a proxy.
func TestPagesRedirectToHTTPSAndNeverLoop(t *testing.T) {
	const (
		page   = "/a%2Fb?q=1"
		clean  = "https://shop.example/ai" + page
		marked = clean + "&" + redirectedMark
	)
	site := &Site{Policy: &edge.Policy{PublicURL: "https://shop.example/ai"}}
	handler := site.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.URL.RequestURI())
	}))
	for name, c := range map[string]struct{ target, host, peer, header, redirects string }{
		"a stranger":               {page, "shop.example", "192.0.2.1:1", "", marked},
		"CGI over http":            {"http://shop.example" + page, "shop.example", "127.0.0.1:1", "", marked},
		"a proxy that says http":   {page, "127.0.0.1:8080", "127.0.0.1:1", "X-Forwarded-Proto: http", marked},
		"a browser on http":        {page, "shop.example", "127.0.0.1:1", "Upgrade-Insecure-Requests: 1", marked},
		"TLS":                      {"https://shop.example" + page, "shop.example", "192.0.2.1:1", "", ""},
		"proxies that say https":   {page, "shop.example", "192.0.2.1:1", "X-Forwarded-Proto: HTTPS, http", ""},
		"a browser on https":       {page, "shop.example", "192.0.2.1:1", "Sec-Fetch-Mode: navigate", ""},
		"a silent local proxy":     {page, "shop.example", "127.0.0.1:1", "", ""},
		"a trial":                  {page, "localhost:8080", "172.17.0.1:1", "Upgrade-Insecure-Requests: 1", ""},
		"the mark, now over https": {page + "&" + redirectedMark, "shop.example", "192.0.2.1:1", "X-Forwarded-Proto: https", clean},
	} {
		var redirects []string
		for target := c.target; len(redirects) < 5; {
			w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
			r.Host, r.RemoteAddr = c.host, c.peer
			if key, value, ok := strings.Cut(c.header, ": "); ok {
				r.Header.Set(key, value)
			}
			handler.ServeHTTP(w, r)
			if w.Code != http.StatusPermanentRedirect {
				if w.Body.String() != page {
					t.Errorf("%s: the page was asked for as %s", name, w.Body)
				}
				break
			}
			redirects = append(redirects, w.Header().Get("Location"))
			target = strings.TrimPrefix(w.Header().Get("Location"), site.Policy.PublicURL)
		}
		if got := strings.Join(redirects, " "); got != c.redirects {
			t.Errorf("%s: redirected to %q, want %q", name, got, c.redirects)
		}
	}
}
