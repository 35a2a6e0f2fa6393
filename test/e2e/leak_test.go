package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// Every planted value is a word that starts with one of these, and goes on to
// say where it was planted. Case is ignored, as search and mail addresses fold it.
const (
	privateMark  = "zqprivate"  // columns and fields that are not passed on
	secretMark   = "zqsecret"   // keys, passwords and secret addresses
	personalMark = "zqpersonal" // what a customer says of himself
	// Numbers and dates cannot hold a word; see clean for the others.
	personalPhone = "090-8264-1957"
)

// leakShop is testdata/leak, with a mock behind all that it calls.
type leakShop struct {
	*shop
	upstream sharedLog // the bodies that the mock was sent
	broken   atomic.Bool
}

func newLeakShop(t *testing.T) *leakShop {
	s := &leakShop{shop: newShop(t, "")}
	must(t, os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", "leak"))))
	closed := closedURL()
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if strings.Contains(r.URL.Path, "/v1/") {
			fmt.Fprintf(&s.upstream, "telemetry %q\n", body)
			return
		}
		fmt.Fprintf(&s.upstream, "other %q\n", body)
		w.Header().Set("X-Debug", "zqprivateHeader")
		switch echo := fmt.Sprint("zqprivateErrorBody", r.URL, r.Header, string(body)); {
		case strings.Contains(r.URL.Path, "garbled"):
			fmt.Fprint(w, `{"zqprivateMember": `, echo)
		case strings.Contains(r.URL.Path, "moved"):
			http.Redirect(w, r, closed+"/zqprivateRedirect?"+r.URL.RawQuery, http.StatusFound)
		case strings.Contains(r.URL.Path, "refused") || s.broken.Load():
			http.Error(w, echo, http.StatusBadRequest)
		default:
			fmt.Fprint(w, `{"name": "Sencha", "cost": "zqprivateField", "stock": {"count": 5, "shelf": "zqprivateNested"}}`)
		}
	}))
	t.Cleanup(mock.Close)
	s.write(".env", strings.NewReplacer("MOCK", mock.URL, "CLOSED", strings.TrimPrefix(closed, "http://")).Replace(s.read("env.txt")))
	must(t, os.Remove(s.path("env.txt")))
	must(t, os.Mkdir(s.path("pdfs"), 0o755))
	s.writeSettled("teas.csv", s.read("teas.csv"))
	s.writeSettled("madoguchi.yaml", s.read("madoguchi.yaml"))
	db, err := sql.Open("sqlite", s.path("shop.db"))
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), s.read("shop.sql"))
	must(t, err)
	return s
}

// clean fails if text holds a marker, but for the kinds that belong there.
func (s *leakShop) clean(where, text string, belong ...string) {
	s.t.Helper()
	for kind, pattern := range map[string]string{
		privateMark:  privateMark + `\w*|7,?391,?582`,
		secretMark:   secretMark + `\w*`,
		personalMark: personalMark + `\w*|090-?8264-?1957|1931-07-19`,
	} {
		if at := regexp.MustCompile(`(?i)` + pattern).FindStringIndex(text); at != nil && !slices.Contains(belong, kind) {
			s.t.Errorf("%s holds %s: …%s…", where, text[at[0]:at[1]], text[max(0, at[0]-200):min(len(text), at[1]+100)])
		}
	}
}

func personalAnswers() words {
	return words{"tea": "Sencha", "name": "zqpersonalName", "phone": personalPhone, "email": "zqpersonalMail@example.com",
		"address": "東京都港区zqpersonalStreet", "born": "1931-07-19"}
}

func (w words) with(name, value string) words {
	changed := maps.Clone(w)
	changed[name] = value
	return changed
}

// leakCall is a call, and text that proves that it went the way that was meant.
type leakCall struct {
	tool      string
	arguments words
	want      string
}

// leakCalls succeed or fail in every way that has a marker within reach.
func leakCalls() []leakCall {
	calls := []leakCall{
		{"search_teas", words{"query": "sencha"}, "1200"},
		{"search_teas", words{"query": "senhca uji"}, "Sencha"},
		{"search_teas", words{"query": "zq"}, "hint"},
		{"search_teas", words{"query": "nothing like it"}, "hint"},
		{"get_teas", words{"id": "Sencha"}, "1200"},
		{"get_teas", words{"id": "Uji"}, "Gyokuro"},
		{"search_pots", words{"query": "teapot"}, "5500"},
		{"get_pots", words{"id": "Teapot"}, "5500"},
		{"find_pot", words{"name": "Teapot", "asker": "zqpersonalAsker"}, "5500"},
		{"find_pot", words{"name": "Teapot", "asker": strings.Repeat("zqpersonalLong", 99)}, "asker"},
		{"bad_path", words{}, ""},
		{"far_postgres", words{}, "later"},
		{"far_mysql", words{}, "later"},
		{"stock", words{"sku": "fine", "asker": "zqpersonalAsker"}, "Sencha"},
		{"stock", words{"sku": "refused", "asker": "zqpersonalAsker"}, "400"},
		{"stock", words{"sku": "garbled", "asker": "zqpersonalAsker"}, "JSON"},
		{"stock", words{"sku": "moved", "asker": "zqpersonalAsker"}, ""},
		{"closed_api", words{"asker": "zqpersonalAsker"}, ""},
		{"slow_stock", words{"asker": "zqpersonalAsker"}, ""},
		{"count_characters", words{"text": "zqpersonalText"}, "14"},
		{"calculate_age", words{"birth_date": "zqpersonalDate"}, "birth_date"},
		{"create_pdf", words{"markdown": "zqpersonalLetter", "delivery": "id"}, "pages"},
		{"inspect_pdf", words{"file": "../.env"}, ""},
		{"doctor", words{}, ""},
		{"order", personalAnswers().with("confirmation_token", "forged"), "token"},
		{"order", personalAnswers().with("tea", "Uji"), "Gyokuro"},
		{"order", personalAnswers().with("address", "大阪府大阪市zqpersonalFar"), "address"},
		{"order", personalAnswers().with("name", strings.Repeat("zqpersonalLong", 99)), "name"},
	}
	for _, field := range []string{"phone", "email", "born"} {
		calls = append(calls, leakCall{"order", personalAnswers().with(field, "zqpersonalWrong"), field})
	}
	return calls
}

func TestNoMarkerLeaks(t *testing.T) {
	t.Parallel()
	s := newLeakShop(t)
	s.setPassword("zqsecretPassword")
	srv, host := s.serve(), s.cgi()
	sites := map[string]*endpoint{"serve": &srv.endpoint, "CGI": host}

	s.broken.Store(true) // so that each notification fails once, with an echo of all that it held
	s.submitEverywhere(sites)
	eventually(t, "a failed notification", func() bool { return strings.Contains(s.run("requests", "list"), "400") })
	s.broken.Store(false)

	s.callOver("gRPC", grpcTransport(&srv.endpoint))
	s.callOver("REST", restTransport(&srv.endpoint))
	for name, site := range sites {
		s.callOver("MCP by "+name, mcpTransport(site))
		s.browse(name, site)
		s.useConsole(name, site)
	}
	s.useStdio()
	s.runCommands()

	// A table and a config that go bad under a running server.
	s.writeSettled("teas.csv", strings.Replace(s.read("teas.csv"), "price", "renamed", 1))
	eventually(t, "the warning", func() bool { return strings.Contains(srv.call("get_teas", `{"id":"Sencha"}`).body, "warning") })
	s.writeSettled("madoguchi.yaml", s.read("madoguchi.yaml")+"retention: ${STAFF_KEY}\n")
	srv.log.await(t, "retention")
	s.browse("serve with broken files", &srv.endpoint)
	s.clean("CGI with broken files", host.call("get_teas", `{"id":"Sencha"}`).body+host.call("doctor", "{}").body+host.page("/").body)
	checked := s.try("check")
	s.clean("check of a broken config", checked.stdout+checked.stderr)

	srv.stop()
	holds(t, srv.log.String(), `"tool":"order"`, `"tea":"Sencha"`)
	s.clean("serve's log", srv.log.String())
	s.clean("the web server's log", host.log.String())
	s.checkStateAndUpstream()
}

// submitEverywhere confirms requests. Only a preview may repeat what the customer said.
func (s *leakShop) submitEverywhere(sites map[string]*endpoint) {
	for name, site := range sites {
		answers := personalAnswers().with("name", "zqpersonalBy"+name)
		preview := site.call("order", answers.json())
		holds(s.t, preview.body, "zqpersonalBy")
		s.clean("a preview", preview.body, personalMark)
		token := structured[formResult](s.t, preview).Token
		for range 2 { // the second is answered from the ledger
			receipt := site.call("order", answers.with("confirmation_token", token).json()).body
			holds(s.t, receipt, "submitted")
			s.clean("a receipt", receipt)
		}

		page := site.postPage("/tools/order", personalAnswers())
		s.clean("a preview page", page.body, personalMark)
		page = site.postPage("/tools/order", personalAnswers().with("confirmation_token", tokenOnPage(s.t, page)))
		holds(s.t, page.body, "R-")
		s.clean("a receipt page", page.body)

		link := regexp.MustCompile(`/confirm/[\w-]+`).FindString(site.call("order_by_link", `{"phone":"`+personalPhone+`"}`).body)
		holds(s.t, site.page(link).body, personalPhone)

		// The database refuses this write with a message that holds a marker.
		refused := site.call("rename_pot", site.confirmed("rename_pot", `{"asker":"zqpersonalAsker"}`)).body
		holds(s.t, refused, `"isError":true`)
		s.clean("a refused write", refused)
	}
}

func (s *leakShop) callOver(name string, call transport) {
	for _, c := range leakCalls() {
		got := call(c.tool, c.arguments)
		holds(s.t, got.result+got.failure, c.want)
		s.clean(c.tool+" over "+name, got.result+got.failure)
	}
}

// leakRequests are MCP's other methods, and messages that are wrong.
func leakRequests() []string {
	return []string{
		rpcBody("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`),
		rpcBody("tools/list", "{}"), rpcBody("resources/list", "{}"), rpcBody("resources/templates/list", "{}"), rpcBody("prompts/list", "{}"),
		rpcBody("resources/read", `{"uri":"catalog://teas/Sencha"}`),
		rpcBody("resources/read", `{"uri":"madoguchi://resources/hours"}`),
		rpcBody("prompts/get", `{"name":"quote","arguments":{"tea":"Sencha"}}`),
		rpcBody("completion/complete", `{"ref":{"type":"ref/prompt","name":"quote"},"argument":{"name":"tea","value":"z"}}`),
		rpcBody("completion/complete", `{"ref":{"type":"ref/resource","uri":"catalog://teas/{id}"},"argument":{"name":"id","value":""}}`),
		callBody("order", `{"name":["zqpersonalList"],"phone":{"a":"zqpersonalObject"}}`),
		callBody("order", `{"name":"zqpersonalOnce","name":"zqpersonalTwice"}`),
		callBody("order", `{"name":zqpersonalBare}`),
		callBody("order", `"zqpersonalString"`),
		callBody("ordre", personalAnswers().json()),
		callBody("order", personalAnswers().with("nmae", "zqpersonalTypo").json()),
	}
}

// browse asks for all that a stranger, a key's holder and the holder of a wrong key can.
func (s *leakShop) browse(name string, site *endpoint) {
	for _, header := range []string{"Accept: */*", "Authorization: Bearer zqsecretStaffKey", "Authorization: Bearer zqsecretWrongKey"} {
		for _, body := range leakRequests() {
			s.clean(body+" by "+name, fmt.Sprint(site.request(http.MethodPost, "/mcp", body, header)))
		}
		for _, path := range []string{
			"/", "/healthz", "/readyz", "/metrics", "/api/openapi.json", "/api/deployment", "/privacy", "/.well-known/oauth-protected-resource",
			"/tools/search_teas?query=uji", "/tools/get_teas?id=Sencha", "/tools/get_teas?id=Uji", "/tools/order?tea=Sencha", "/tools/stock",
			"/sitemap.xml", "/llms.txt", "/robots.txt", "/tools/search_teas?offset=0", "/tools/search_pots?offset=0",
			"/api/tools/search_teas?query=sencha", "/admin", "/admin/requests.csv", "/admin/prices", "/confirm/unknown", "/files/unknown",
			"/.env", "/madoguchi.yaml", "/teas.csv", "/shop.db", "/.madoguchi/store.db", "/assets/..%2f.env",
		} {
			s.clean(path+" by "+name, fmt.Sprint(site.page(path, header)))
		}
	}
	for _, c := range leakCalls() { // a form comes back filled in
		s.clean("the page of "+c.tool+" by "+name, site.postPage("/tools/"+c.tool, c.arguments).body, personalMark)
	}
	s.clean("what is for staff", site.rpc("resources/read", `{"uri":"madoguchi://resources/margins"}`).body+site.call("costs", "{}").body)
	holds(s.t, site.call("costs", "{}", "Authorization: Bearer zqsecretStaffKey").body, "zqprivateSupplier")
}

func (s *leakShop) useConsole(name string, site *endpoint) {
	c := site.console()
	s.clean("a failed sign-in", c.post("/admin/signin", "password", "zqsecretWrongPassword").body)
	inbox := c.post("/admin/signin", "password", "zqsecretPassword").body
	holds(s.t, inbox, "zqpersonalName")
	request := regexp.MustCompile(`/admin/requests/R-[\w-]+`).FindString(inbox)
	for _, route := range []string{"/admin", request, "/admin/requests.csv"} {
		s.clean(route+" by "+name, c.get(route).body, personalMark)
	}
	for _, route := range []string{"/admin/prices", "/admin/misses", "/admin/misses/teas?miss=x&search=sencha", "/admin/activity", "/admin/account"} {
		s.clean(route+" by "+name, c.get(route).body)
	}
	s.clean("a test notification", c.post("/admin/test").body, personalMark)
	review := c.upload("teas", "new.csv", strings.Replace(s.read("teas.csv"), "1200", "1300", 1))
	holds(s.t, review.text, "Sencha")
	s.clean("a review", review.body)
}

func (s *leakShop) useStdio() {
	lines := leakRequests()
	for _, c := range leakCalls() {
		lines = append(lines, callBody(c.tool, c.arguments.json()))
	}
	for i := range lines {
		lines[i] = strings.Replace(lines[i], `"id":1`, fmt.Sprint(`"id":`, i), 1)
	}
	cmd := s.command("stdio")
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	got := finish(s.t, cmd)
	holds(s.t, got.stdout, "1200", "5500")
	s.clean("stdio", got.stdout+got.stderr)
}

func (s *leakShop) runCommands() {
	commands := [][]string{
		{"call"}, {"call", "search_teas", "query=uji sencha", "--explain"}, {"schema"}, {"check"}, {"key", "list"}, {"key", "list", "--json"},
		{"connect", "claude-code", "--url", "https://shop.example", "--key"}, {"connect", "cursor"}, {"connect", "claude-api", "--url", "https://shop.example"},
		{"requests", "test"}, {"requests", "retry"}, {"work", "--once"}, {"backup", "backup.db"}, {"store", "move"},
		{"smoke", s.serve().url},
	}
	for _, c := range leakCalls() {
		commands = append(commands, []string{"call", c.tool, c.arguments.json()})
	}
	for _, args := range commands {
		got := s.try(args...)
		s.clean(fmt.Sprint(args[:min(2, len(args))]), got.stdout+got.stderr)
	}
	if runtime.GOOS == "linux" { // elsewhere the binary under test is not one for a server
		s.clean("bundle", s.run("bundle", "--os", "linux"))
	}
	for _, args := range [][]string{{"requests", "list"}, {"requests", "list", "--json"}, {"requests", "export"}} {
		got := s.try(args...)
		holds(s.t, got.stdout, "zqpersonalName")
		s.clean(fmt.Sprint(args), got.stdout, personalMark)
		s.clean(fmt.Sprint("the log of ", args), got.stderr)
	}
}

// checkStateAndUpstream looks at what was written down, and what was sent away.
func (s *leakShop) checkStateAndUpstream() {
	state := os.DirFS(s.path(".madoguchi"))
	must(s.t, fs.WalkDir(state, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := fs.ReadFile(state, name) // a CGI request's background work may have removed it
		switch {
		case strings.HasPrefix(name, "store.db"), strings.HasPrefix(name, "backups/"): // they have the requests, and the uploaded table
			s.clean(name, string(content), personalMark, privateMark)
		case strings.HasSuffix(name, ".last-good"): // a copy of the config, or of a price file to compare the next with
			s.clean(name, string(content), privateMark)
		default:
			s.clean(name, string(content))
		}
		return nil
	}))
	holds(s.t, s.read(".madoguchi/audit.log"), `"tool":"order"`)
	holds(s.t, s.upstream.String(), "telemetry ", "zqpersonalName")
	for line := range strings.Lines(s.upstream.String()) {
		if strings.HasPrefix(line, "telemetry ") {
			s.clean("telemetry", line)
		} else {
			s.clean("a notification or API call", line, personalMark)
		}
	}
}
