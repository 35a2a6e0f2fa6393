package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
)

const teaChecks = `publish: {openai_challenge: token-1, registry_proof: "v=MCPv1; k=ed25519; p=AAAA"}
checks:
  - {tool: search_tea, arguments: {query: hojicha}, finds: [Hojicha]}
  - {tool: search_tea, arguments: {query: espresso}, finds_nothing: true}
  - {tool: get_tea, arguments: {id: espresso}, finds_nothing: true}
  - {tool: order_tea, arguments: {note: one}}
`

// inFront puts a web server of ours before a site.
func inFront(t *testing.T, site string, handle func(w http.ResponseWriter, r *http.Request, next http.Handler)) string {
	target, err := url.Parse(site)
	must(t, err)
	proxy := readingWhole(httputil.NewSingleHostReverseProxy(target))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, proxy) }))
	t.Cleanup(front.Close)
	return front.URL
}

// readingWhole reads a request before a proxy passes it on, as nginx does. Otherwise
// net/http closes the body when the reply begins, and a proxy that has yet to see
// the body's end cuts that reply short (go.dev/issue/40747).
func readingWhole(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a client that has gone needs no answer
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	})
}

func TestSmokeComparesTheServerWithTheLocalFiles(t *testing.T) {
	t.Parallel()
	live := teaStall(t, teaForm+teaChecks)
	srv := live.serve()
	local := teaStall(t, teaForm+teaChecks)
	holds(t, local.run("smoke", srv.url+"/mcp"), "Errors: 0", "MCP 2025-11-25: connects", "MCP 2026-07-28: connects", "the header arrives",
		"the data is as here", "finds Hojicha", "none is served", "ok       /.well-known/openai-apps-challenge", "ok       /.well-known/mcp-registry-auth")

	local.writeSettled("tea.csv", strings.Replace(teaTable, "800", "850", 1)+"Espresso,500,100\n")
	holds(t, local.fails("smoke", srv.url), "the server's data is not the local data")

	// Here order_tea only reads, but on the server it would submit.
	local = teaStall(t, `  other: {description: More., file: tea.csv, name: name, tools: {search: order_tea}}
publish: {openai_challenge: token-2}
checks:
  - {tool: order_tea, arguments: {note: one}}
  - {tool: search_tea, arguments: {query: matcha}, finds_nothing: true}
`)
	holds(t, local.fails("smoke", srv.url), "on the server this tool writes", "differ from the local config: order_tea, get_other",
		"wrongly finds Matcha Bowl", "error    /.well-known/openai-apps-challenge")
	holds(t, live.run("requests", "list", "--json"), "!receipt")
}

func TestDeploymentTellsNothingOfWhatIsPrivate(t *testing.T) {
	t.Parallel()
	const key = "0123456789abcdef0123456789abcdef"
	describe := func(table, config string) string {
		s := teaStall(t, config)
		s.writeSettled("tea.csv", table)
		return s.cgi().request(http.MethodGet, "/api/deployment", "").body
	}
	one := describe(teaTable, teaForm+"    notify: [{mail: a@shop.example}]\n")
	other := describe(strings.Replace(teaTable, "311", "312", 1), teaForm+"    notify: [{mail: b@shop.example}]\n")
	if one != other || !strings.Contains(one, `"shown"`) {
		t.Errorf("private values change the reply:\n%s\n%s", one, other)
	}
	auth := "auth: {keys: [{name: staff, key: " + key + "}]}\n"
	holds(t, describe(teaTable, auth+"tools: {get_tea: {public: false}, search_tea: {scope: staff}}\n"), "version", "!tea", "!shown")

	s := teaStall(t, auth+"private: true\n")
	host := s.cgi()
	holds(t, host.request(http.MethodGet, "/api/deployment", "").body, `"authorization":false`, "!version", "!tea")
	holds(t, s.run("smoke", host.url), "were not checked", "MADOGUCHI_KEY")
	s.env = []string{"MADOGUCHI_KEY=" + key}
	holds(t, s.run("smoke", host.url), "warnings: 0", "the data is as here", "finds Sencha", "!"+key)
	s.env = []string{"MADOGUCHI_KEY=wrong"}
	holds(t, s.fails("smoke", host.url), "does not accept the key")
}

func TestSmokeTellsWhoAnswered(t *testing.T) {
	t.Parallel()
	s := teaStall(t, "")
	site := s.serve().url
	page := func(w http.ResponseWriter, status int, title string) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, "<!DOCTYPE html><html><title>"+title+"</title></html>")
	}
	type handler = func(http.ResponseWriter, *http.Request, http.Handler)
	var cache sync.Map
	for name, c := range map[string]struct {
		front handler
		want  []string
	}{
		"firewall": {func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			body, _ := io.ReadAll(r.Body)
			if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("sencha")) {
				page(w, http.StatusNotImplemented, "Blocked \x1b[2J")
			} else {
				next.ServeHTTP(w, r)
			}
		}, []string{"ok       liveness", "a firewall or the web server refused", "501", "Blocked", "!\x1b"}},
		"cache": {func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			fresh := httptest.NewRecorder()
			next.ServeHTTP(fresh, r)
			kept, _ := cache.LoadOrStore(r.URL.Path, fresh)
			w.WriteHeader(kept.(*httptest.ResponseRecorder).Code)
			_, _ = w.Write(kept.(*httptest.ResponseRecorder).Body.Bytes())
		}, []string{"deployment: a cache answered", "MCP 2026-07-28: a cache answered"}},
		"another site": {func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { page(w, http.StatusOK, "My blog") },
			[]string{"this page is not madoguchi's", "My blog", "none is served"}},
		"redirect": {func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			http.Redirect(w, r, site+r.URL.Path, http.StatusMovedPermanently)
		}, []string{"the address redirects", "Location: " + site}},
		"filter on AI": {func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.HasPrefix(r.UserAgent(), "Claude-User") {
				page(w, http.StatusForbidden, "Forbidden")
			} else {
				next.ServeHTTP(w, r)
			}
		}, []string{"error    Claude-User: the site turns", "AIクローラー遮断設定", "ok       ChatGPT-User", "Errors: 1,"}},
		"lost header": {func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			r.Header.Del("Authorization")
			next.ServeHTTP(w, r)
		}, []string{"error    Authorization", "Errors: 1,"}},
		"open folder": {func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.HasSuffix(r.URL.Path, ".yaml") || strings.HasSuffix(r.URL.Path, ".csv") {
				next = http.FileServer(http.Dir(s.dir))
			}
			next.ServeHTTP(w, r)
		}, []string{"anybody can download", "/madoguchi.yaml", "/tea.csv", "!/.env", "Errors: 1,"}},
	} {
		t.Run(name, func(t *testing.T) { holds(t, s.fails("smoke", inFront(t, site, c.front)), c.want...) })
	}
	holds(t, s.fails("smoke", closedURL()), "cannot be reached")
	holds(t, s.fails("smoke", "shop"), "Give the server's address")
}
