package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const (
	hostedConfig = `name: hosted
catalogs:
  models: {description: Bikes., file: prices.csv, name: 車種, show: [価格], aliases: aliases.csv}
forms:
  ask: {description: Ask., fields: {note: text}, notify: {webhook: "${HOOK}"}}
`
	hostedPrices = "車種,価格,原価\nジョルノ,50000,31337\nスーパーカブ50,98000,31337\n"
)

// hook is a webhook's receiver that can be down.
type hook struct {
	url   string
	down  atomic.Bool
	tries atomic.Int32
	got   sharedLog
}

func hostedShop(t *testing.T, moreConfig string) (*shop, *hook) {
	t.Helper()
	h := &hook{}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer h.tries.Add(1)
		if h.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = io.Copy(&h.got, r.Body)
	}))
	t.Cleanup(receiver.Close)
	h.url = receiver.URL + "/secret-hook"
	s := newShop(t, hostedConfig+moreConfig)
	s.write("prices.csv", hostedPrices)
	s.write("aliases.csv", "別名,正式名\nカブ,スーパーカブ\n")
	s.write(".env", "HOOK="+h.url+"\n")
	return s, h
}

// submitNote previews and confirms a request, in two processes, and returns the receipt.
func submitNote(t *testing.T, site *endpoint, note string) string {
	t.Helper()
	type answer struct {
		Token   string `json:"confirmation_token"`
		Receipt string `json:"receipt"`
	}
	preview := structured[answer](t, site.call("ask", fmt.Sprintf(`{"note":%q}`, note)))
	return structured[answer](t, site.call("ask", fmt.Sprintf(`{"note":%q,"confirmation_token":%q}`, note, preview.Token))).Receipt
}

func priceOf(site *endpoint, name string) string {
	site.t.Helper()
	return site.call("search_models", `{"query":"`+name+`"}`).body
}

func TestABundleServesBesideWordPress(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s := exampleShop(t, "bike-shop")
	holds(t, host.deploy(s, "/shop/ai"), host.url+"/shop/ai/mcp", "755", "work --once")
	site, state := host.at("/shop/ai"), host.find("shop/ai/state-*")
	index := host.root.path(host.find(state + "/index/*.index"))
	uploaded, err := os.Stat(index)
	must(t, err)

	session := connectGoClient(t, s, []string{site.url + "/mcp"}, nil)
	price, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_price", Arguments: map[string]string{"id": "スーパーカブ50"}})
	must(t, err)
	holdsTheCubsPrice(t, price.Content[0].(*mcp.TextContent).Text)
	holdsTheCubsPrice(t, site.request(http.MethodPost, "/api/tools/get_price", `{"id":"スーパーカブ50"}`).body)
	if now, err := os.Stat(index); err != nil || !now.ModTime().Equal(uploaded.ModTime()) {
		t.Errorf("the host did not use the ready index: %v", err)
	}
	holds(t, site.request(http.MethodGet, "/api/openapi.json", "").body, site.url)
	for _, front := range []string{"/shop/ai", "/shop/ai/"} {
		holds(t, host.get(front).body, "バイク買取のまどぐち", `"/shop/ai/tools/`)
	}
	s.run("smoke", site.url)

	for _, page := range []string{"/", "/2027/01/a-post/", "/aid", "/mcp", "/.well-known/other"} {
		holds(t, host.get(page).body, "WordPress")
	}
	holds(t, host.get("/.well-known/acme-challenge/token").body, "certificate")
	holds(t, host.root.read(".htaccess"), wordPressRules)

	t.Run("TypeScript client", func(t *testing.T) {
		holdsTheCubsPrice(t, succeed(t, testenv.Node(t, "client.mjs", site.url+"/mcp")))
	})
}

func TestABundleForTheSitesRootLeavesWordPressItsRules(t *testing.T) {
	t.Parallel()
	host := startApache(t, strictApache)
	s, _ := hostedShop(t, "")
	holds(t, host.deploy(s, "", "--no-options"), host.url+"/madoguchi/mcp")
	for _, base := range []string{"", "/madoguchi"} {
		holds(t, priceOf(host.at(base), "ジョルノ"), "50000")
		holds(t, host.request(http.MethodPost, base+"/api/tools/get_models", `{"id":"ジョルノ"}`).body, "50000")
		holds(t, host.get(base+"/healthz").body, "ok", "!WordPress")
		s.run("smoke", host.url+base)
	}
	for _, page := range []string{"/", "/privacy", "/a-post/"} {
		holds(t, host.get(page).body, "WordPress")
	}
	holds(t, host.root.read(".htaccess"), wordPressRules)
}

func TestAuthorizationAndWellKnownPathsReachTheProgram(t *testing.T) {
	t.Parallel()
	const key = "a-key-for-the-staff-0123456789abcdef"
	for path, base := range map[string]string{"/ai": "/ai", "": "/madoguchi"} {
		host := startApache(t, strictApache)
		s, _ := hostedShop(t, "url: https://replaced.example\nprivate: true\n"+
			"publish: {openai_challenge: a-token, registry_proof: 'v=MCPv1; k=ed25519; p=AAAA'}\n"+
			"auth: {keys: [{name: staff, key: '${KEY}'}], oidc: ['"+host.url+"/issuer']}\n")
		s.env = []string{"KEY=" + key}
		host.deploy(s, path, "--no-options")

		const query = `{"query":"ジョルノ"}`
		for _, at := range []string{path, base, base + "/madoguchi.cgi"} {
			wantStatus(t, host.at(at).call("search_models", query), http.StatusUnauthorized)
			holds(t, host.at(at).call("search_models", query, "Authorization: Bearer "+key).body, "50000")
		}
		holds(t, host.get("/.well-known/openai-apps-challenge").body, "a-token")
		holds(t, host.get("/.well-known/mcp-registry-auth").body, "v=MCPv1")
		for _, suffix := range []string{"", base + "/mcp"} {
			holds(t, host.get("/.well-known/oauth-protected-resource"+suffix).body, `"resource":"`+host.url+base+`/mcp"`)
		}
	}
}

func TestABundlesLinkOpensTheConsoleOnce(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s, _ := hostedShop(t, "")
	link := regexp.MustCompile(`http://\S+#\S+`).FindString(host.deploy(s, "/ai"))
	receipt := submitNote(t, host.at("/ai"), "for the owner")
	page, secret, _ := strings.Cut(link, "#")
	holds(t, host.root.read(host.find("ai/private-*/README.txt")), "!"+secret)

	setUp := func() (*http.Client, string) {
		jar, err := cookiejar.New(nil)
		must(t, err)
		browser := &http.Client{Jar: jar}
		response, err := browser.PostForm(page, url.Values{"code": {link}, "new": {"a long password"}, "again": {"a long password"}})
		return browser, bodyOf(t, response, err)
	}
	browser, inbox := setUp()
	holds(t, inbox, receipt)
	_, refusal := setUp()
	holds(t, refusal, "!"+receipt)

	host.deploy(s, "/ai") // the owner stays signed in
	response, err := browser.Get(host.url + "/ai/admin")
	holds(t, bodyOf(t, response, err), receipt)
}

func bodyOf(t *testing.T, response *http.Response, err error) string {
	t.Helper()
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return string(text)
}

func TestNoPrivateFileCanBeDownloaded(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s, _ := hostedShop(t, "")
	host.deploy(s, "/ai")
	receipt := submitNote(t, host.at("/ai"), "my own words")
	secrets := []string{"!31337", "!secret-hook", "!catalogs:", "!SQLite format", "!my own words", "!" + receipt, "!Index of", "!work --once"}

	must(t, fs.WalkDir(os.DirFS(host.root.dir), "ai", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Dir(name) == "." || path.Dir(name) == "ai" && path.Ext(name) != "" {
			return nil //nolint:nilerr // SQLite's log files come and go
		}
		if got := host.get("/" + name); got.status != http.StatusForbidden {
			t.Errorf("%s: status %d", name, got.status)
		}
		holds(t, host.get("/ai/madoguchi.cgi/"+strings.TrimPrefix(name, "ai/")).body, secrets...)
		return nil
	}))
	for _, name := range []string{"", "madoguchi.yaml", "prices.csv", ".env", ".madoguchi/store.db", "madoguchi.cgi?requests+list", "?requests+list", "mcp?requests+list"} {
		holds(t, host.get("/ai/"+name).body, secrets...)
	}
	for _, folder := range []string{"ai/private-*", "ai/state-*"} {
		if info, err := os.Stat(host.root.path(host.find(folder))); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is open to other users: %v, %v", folder, info.Mode(), err)
		}
	}
}

func TestAHostThatIgnoresTheRulesRevealsNoPrivateName(t *testing.T) {
	t.Parallel()
	host := startApache(t, deafApache)
	s, _ := hostedShop(t, "")
	host.deploy(s, "/ai")
	id := strings.TrimPrefix(host.find("ai/private-*"), "ai/private-")
	holds(t, priceOf(host.at("/ai/madoguchi.cgi"), "ジョルノ"), "50000", "!"+id)
	host.root.write(host.find("ai/private-*/prices.csv"), "PK, a workbook cut short")
	for _, name := range []string{"/", "/ai/", "/ai/?C=N", "/ai/.htaccess", "/ai/madoguchi.cgi/", "/ai/madoguchi.cgi/none", "/ai/madoguchi.yaml", "/.well-known/"} {
		holds(t, host.get(name).body, "!"+id, "!catalogs:")
	}
	eventually(t, "a warning", func() bool {
		got := priceOf(host.at("/ai/madoguchi.cgi"), "ジョルノ")
		holds(t, got, "!"+id)
		return strings.Contains(got, "warning")
	})
}

func TestANewBundleKeepsEveryRequestAndEveryWrite(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	const more = `databases: {shop: "sqlite:shop.db"}
queries:
  cancel: {description: Cancel., public: true, risk: write, write: true, sql: "UPDATE orders SET status = 'cancelled' WHERE number = 1003"}
  status: {description: Status., public: true, sql: "SELECT status FROM orders WHERE number = 1003"}
`
	owner := func() *shop {
		s, _ := hostedShop(t, more)
		s.write("shop.db", exampleShop(t, "orders").read("shop.db"))
		return s
	}
	s, site := owner(), host.at("/ai")
	host.deploy(s, "/ai")
	holds(t, site.call("status", "{}").body, "received")
	holds(t, site.call("cancel", "{}").body, "!isError")
	receipts := []string{submitNote(t, site, "first")}

	for i, s := range []*shop{s, owner()} { // from the same machine, and from another
		price := fmt.Sprint(61000 + i)
		s.write("prices.csv", strings.Replace(hostedPrices, "50000", price, 1))
		host.deploy(s, "/ai")
		eventually(t, "the new price", func() bool { return strings.Contains(priceOf(site, "ジョルノ"), price) })
		holds(t, site.call("status", "{}").body, "cancelled")
		receipts = append(receipts, submitNote(t, site, price))
		holds(t, s.run("requests", "list", "--config", host.root.path("ai")), receipts...)
	}
}

func TestANewBundleKeepsThePricesUploadedInTheConsole(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s, _ := hostedShop(t, "")
	site, link := host.at("/ai"), regexp.MustCompile(`\S+/admin/setup#\w+`)
	site.console().setUp(link.FindString(host.deploy(s, "/ai")), ownerPassword)
	c := site.signedIn()
	c.publish(c.upload("models", "new.csv", strings.Replace(hostedPrices, "50000", "55000", 1)))

	host.deploy(s, "/ai")
	holds(t, priceOf(site, "ジョルノ"), "55000") // at once, while the file is still settling
	holds(t, c.get("/admin/prices").body, "<strong>new.csv</strong>")

	s.write("prices.csv", strings.Replace(hostedPrices, "50000", "61000", 1))
	host.deploy(s, "/ai")
	eventually(t, "the changed file's price", func() bool { return strings.Contains(priceOf(site, "ジョルノ"), "61000") })
}

func TestPricesAliasesAndThePauseChangeByUpload(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s, _ := hostedShop(t, "")
	host.deploy(s, "/ai")
	site, private := host.at("/ai"), host.find("ai/private-*")+"/"

	// Even before the first request, the bundle's table is the last good one.
	host.root.write(private+"prices.csv", "車名,値段\nジョルノ,1\n")
	eventually(t, "a warning", func() bool {
		got := priceOf(site, "ジョルノ")
		holds(t, got, "50000")
		return strings.Contains(got, "warning")
	})
	host.root.write(private+"prices.csv", "車種,価格,原価\nジョルノ,6") // an upload that stalled
	for start := time.Now(); time.Since(start) < 2*time.Second; time.Sleep(100 * time.Millisecond) {
		holds(t, priceOf(site, "ジョルノ"), "50000")
	}
	host.root.write(private+"prices.csv", strings.Replace(hostedPrices, "50000", "62000", 1))
	host.root.write(private+"aliases.csv", "別名,正式名\nまるいやつ,ジョルノ\n")
	eventually(t, "the alias", func() bool { return strings.Contains(priceOf(site, "まるいやつ"), "62000") })

	host.root.write(private+"pause.txt", "")
	holds(t, site.call("ask", `{"note":"paused"}`).body, `"isError":true`)
	must(t, os.Remove(host.root.path(private+"pause.txt")))
	holds(t, submitNote(t, site, "resumed"), "R-")
}

func TestFiftyProcessesUnderApache(t *testing.T) {
	host := startApache(t, stockApache)
	// As a range, since a single address may not send a form so many requests.
	s, _ := hostedShop(t, "limits: {ranges: {here: {addresses: [127.0.0.1], rate: 180/1h}}}\n")
	host.deploy(s, "/ai")
	site := host.at("/ai")
	atOnce := func(call func(i int)) {
		var callers sync.WaitGroup
		for i := range 50 {
			callers.Go(func() { call(i) })
		}
		callers.Wait()
	}

	// No store or signing key exists yet, and all must agree on one.
	receipts := make([]string, 50)
	atOnce(func(i int) { receipts[i] = submitNote(t, site, fmt.Sprint("note ", i)) })
	holds(t, s.run("requests", "list", "--limit", "100", "--config", host.root.path("ai")), receipts...)

	prices, record := host.find("ai/private-*/prices.csv"), host.find("ai/state-*/index/catalog.*.json")
	recordBefore := host.root.read(record)
	host.root.write(prices, strings.Replace(hostedPrices, "50000", "63000", 1))
	for _, file := range []string{prices, host.find("ai/private-*/aliases.csv")} { // no call waits for one that was just saved
		must(t, os.Chtimes(host.root.path(file), time.Time{}, time.Now().Add(-time.Minute)))
	}
	atOnce(func(int) { holds(t, priceOf(site, "ジョルノ"), "ジョルノ", "!isError") })
	eventually(t, "the new index", func() bool { return host.root.read(record) != recordBefore }) // calls would be counted
	holds(t, priceOf(site, "ジョルノ"), "63000")
	if n := strings.Count(host.root.read(host.find("ai/state-*/error.log")), "read the table"); n != 1 {
		t.Errorf("the new table was indexed %d times", n)
	}

	var answered atomic.Int32
	atOnce(func(int) {
		if site.call("search_models", `{"query":"カブ"}`).status == http.StatusOK {
			answered.Add(1)
		}
	})
	if want := int32(180 - 151); answered.Load() != want {
		t.Errorf("%d calls were let through, and %d were left of the allowance", answered.Load(), want)
	}
}

func TestNotificationsFollowTheReplyALaterRequestAndCron(t *testing.T) {
	t.Parallel()
	host := startApache(t, stockApache)
	s, hook := hostedShop(t, "")
	host.deploy(s, "/ai")
	site := host.at("/ai")
	hook.got.await(t, submitNote(t, site, "at once"))

	failOnce := func(note string) string {
		hook.down.Store(true)
		defer hook.down.Store(false)
		before := hook.tries.Load()
		receipt := submitNote(t, site, note)
		eventually(t, "a first try", func() bool { return hook.tries.Load() > before })
		return receipt
	}
	receipt := failOnce("with a later request")
	eventually(t, "a second try", func() bool {
		host.get("/ai/healthz")
		return strings.Contains(hook.got.String(), receipt)
	})

	receipt = failOnce("by cron")
	must(t, os.Chmod(host.root.path("ai/madoguchi.cgi"), 0o644)) // as after an upload
	line := host.root.read(host.find("ai/private-*/cron.txt"))
	eventually(t, "cron's try", func() bool {
		host.cron(line)
		return strings.Contains(hook.got.String(), receipt)
	})

	receipt = failOnce("by the script")
	script := host.root.path(host.find("ai/private-*/cron.sh"))
	must(t, os.Chmod(script, 0o755))
	eventually(t, "the script's try", func() bool {
		host.cron("* * * * * " + script)
		return strings.Contains(hook.got.String(), receipt)
	})
}
