package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

func (e *endpoint) page(path string, headers ...string) reply {
	e.t.Helper()
	return e.request(http.MethodGet, path, "", headers...)
}

func (s *shop) storedReceipts() []formResult {
	s.t.Helper()
	return decode[[]formResult](s.t, s.run("requests", "list", "--json"))
}

func teaOrder() words { return words{"tea": "T1", "bags": "2", "email": "ann@example.com"} }

func TestPagesProtectTheirVisitors(t *testing.T) {
	t.Parallel()
	s := teaShop(t, "")
	srv := s.serve()

	home := srv.page("/")
	holds(t, home.header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'", "!unsafe", "!*")
	wantStatus(t, srv.page("/", "Host: other.example"), http.StatusForbidden)
	wantStatus(t, srv.page("/nothing"), http.StatusNotFound)

	confirmed := teaOrder()
	confirmed["confirmation_token"] = tokenOnPage(t, srv.postPage("/tools/order", teaOrder()))
	for _, header := range []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: https://other.example"} {
		wantStatus(t, srv.postPage("/tools/order", confirmed, header), http.StatusForbidden)
	}
	holds(t, srv.page("/tools/order?"+confirmed.form()).body, "Sencha Asatsuyu", "!ann@example.com")
	confirmed["bags"] = "3"
	holds(t, readable(srv.postPage("/tools/order", confirmed).body), "Nothing has been sent yet", "Bags 3", "!confirmation_token")
	if stored := s.storedReceipts(); len(stored) != 0 {
		t.Errorf("stored %v", stored)
	}

	holds(t, srv.page("/tools/calculate_age?birth_date=1989-01-07").body, "!1989-01-07", `method="post"`)
	holds(t, srv.postPage("/tools/calculate_age", words{"birth_date": "1989-01-07"}).header.Get("Cache-Control"), "no-store")
	wantStatus(t, srv.postPage("/tools/count_characters", words{"text": "\xff"}), http.StatusBadRequest)
	wantStatus(t, srv.request(http.MethodPost, "/tools/count_characters", `{"text":"a"}`), http.StatusBadRequest)
	wantStatus(t, srv.postPage("/tools/count_characters", words{"text": strings.Repeat("a", 2<<20)}), http.StatusRequestEntityTooLarge)
	holds(t, readable(srv.postPage("/tools/count_characters", words{"text": "a\r\nb"}).body), "UTF-8 bytes 3")
}

func TestPagesCompleteAnUnfinishedName(t *testing.T) {
	t.Parallel()
	srv := bikeShop(t).serve()
	holds(t, srv.page("/tools/search_models/live?query=P").body, "PCX125", "!<html")
}

func TestPagesSayWhenAMatchIsAGuess(t *testing.T) {
	t.Parallel()
	host := teaShop(t, "").cgi()
	holds(t, host.page("/tools/search_teas?query=Asatsuyu").body, "Sencha Asatsuyu", "!Not an exact match")
	holds(t, host.page("/tools/search_teas?query=Astasuyu").body, "Sencha Asatsuyu", "Not an exact match")
}

func TestPagesShowNothingPrivate(t *testing.T) {
	t.Parallel()
	srv := teaShop(t, "tools: {get_teas: {public: false}, order: {scope: staff}}\n").serve()
	holds(t, srv.page("/").body, "search_teas", "!get_teas", "!Order tea", "!We reply")
	holds(t, srv.page("/tools/search_teas?query=sencha").body, "12,600", "!get_teas")
	for _, got := range []reply{srv.page("/tools/get_teas?id=T1"), srv.page("/tools/order"), srv.postPage("/tools/order", teaOrder())} {
		if unknown := srv.page("/tools/unknown"); got.status != unknown.status || got.body != unknown.body {
			t.Errorf("a private tool differs from none: %d %s", got.status, readable(got.body))
		}
	}
	srv.log.await(t, `"order"`)

	srv = teaShop(t, "private: true\n").serve()
	holds(t, srv.page("/").body, "is private", "noindex", "!Harbour", "!tea-shop", "!Loose-leaf", "!/tools/")
	wantStatus(t, srv.page("/tools/search_teas/live?query=sencha"), http.StatusNotFound)

	srv = newShop(t, "toolsets: [japan]\npages: {enabled: false}\n").serve()
	wantStatus(t, srv.page("/"), http.StatusNotFound)
	wantStatus(t, srv.page("/tools/add_days"), http.StatusNotFound)
}

func TestPagesStayUnderASubPath(t *testing.T) {
	t.Parallel()
	srv := teaShop(t, "url: https://shop.example/ai\n").serve()
	holds(t, srv.page("/ai/").body, "https://shop.example/ai/mcp")
	for _, path := range []string{"/", "/tools/search_teas?query=sencha", "/tools/get_teas?id=T1", "/tools/order", "/privacy", "/nothing"} {
		for _, link := range regexp.MustCompile(`(?:href|src|action|data-live|data-complete)="(/[^"#]*)`).FindAllStringSubmatch(srv.page("/ai"+path).body, -1) {
			if !strings.HasPrefix(link[1], "/ai/") {
				t.Errorf("%s links to %s", path, link[1])
			} else if link[1] != "/ai/terms" { // which leads to another site
				wantStatus(t, srv.page(link[1]), http.StatusOK)
			}
		}
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, srv.url+"/ai/terms", nil)
	must(t, err)
	response, err := http.DefaultTransport.RoundTrip(request) // follows no redirect
	must(t, err)
	defer response.Body.Close()
	holds(t, response.Header.Get("Location"), "https://shop.example/terms")
}

func TestPagesConfigMistakesAreNamed(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]string{
		"pages: {privacy: .env}":                             "a .md or .txt file",
		"pages: {terms: missing.md}":                         "missing.md",
		"toolsets: [japan]\npages: {intro: {add_dyas: Hi.}}": `"add_days"`,
	} {
		holds(t, newShop(t, config).try("serve", "--listen", "127.0.0.1:0").stderr, "madoguchi.yaml:", want)
	}
}

func TestPagesRunJobsAndGiveFiles(t *testing.T) {
	t.Parallel()
	srv := newShop(t, "toolsets: [japan, pdf]\ntools: {create_pdf: {public: true}, count_characters: {long: true}}\n").serve()
	holds(t, srv.postPage("/tools/create_pdf", words{"markdown": "# Hello"}).body, `href="data:application/octet-stream;base64,JVBER`, `download="Hello.pdf"`)

	page := srv.postPage("/tools/count_characters", words{"text": "four"})
	wantStatus(t, page, http.StatusAccepted)
	job := regexp.MustCompile(`name=":job" value="([^"]+)"`).FindStringSubmatch(page.body)[1]
	eventually(t, "the job's result", func() bool {
		return strings.Contains(readable(srv.postPage("/tools/count_characters", words{":job": job}).body), "Characters 4")
	})
}

// confirmationLink asks as an assistant does, and returns the link's route.
func (e *endpoint) confirmationLink(headers ...string) string {
	e.t.Helper()
	notice := e.call("order", teaOrder().json(), headers...)
	holds(e.t, notice.body, `!"confirmation_token"`)
	link := structured[struct {
		Link string `json:"confirmation_link"`
	}](e.t, notice).Link
	route, ours := strings.CutPrefix(link, e.url)
	if !ours {
		e.t.Fatalf("%s is not under %s", link, e.url)
	}
	return route
}

func TestPagesConfirmALinkOnce(t *testing.T) {
	t.Parallel()
	s := teaShop(t, "tools: {order: {confirm: link}}\n")
	for i, site := range []*endpoint{&s.serve().endpoint, s.cgi()} {
		link := site.confirmationLink()
		first, second := site.page(link), site.page(link)
		holds(t, readable(first.body), "Sencha Asatsuyu", "12,600", "ann@example.com")
		holds(t, first.header.Get("Cache-Control"), "no-store")
		wantStatus(t, site.page(link+"X"), http.StatusNotFound)
		wantStatus(t, site.postPage(link, words{"confirmation_token": tokenOnPage(t, first)}, "Sec-Fetch-Site: cross-site"), http.StatusForbidden)
		tokenOnPage(t, site.postPage(link, words{"confirmation_token": "forged"}))
		byAssistant := teaOrder()
		byAssistant["confirmation_token"] = tokenOnPage(t, first)
		holds(t, site.call("order", byAssistant.json()).body, `"isError":true`)
		if stored := s.storedReceipts(); len(stored) != i {
			t.Fatalf("stored %v before the button was pressed", stored)
		}
		if i == 0 {
			holdsNowhere(t, s.path(".madoguchi"), "ann@example.com", filepath.Base(link))
		}

		var presses sync.WaitGroup
		for _, token := range []string{tokenOnPage(t, first), tokenOnPage(t, second)} {
			presses.Go(func() { wantStatus(t, site.postPage(link, words{"confirmation_token": token}), http.StatusOK) })
		}
		presses.Wait()
		stored := s.storedReceipts()
		if len(stored) != i+1 {
			t.Fatalf("stored %v, want %d requests", stored, i+1)
		}
		holds(t, site.page(link).body, "Receipt number", "!confirmation_token", "!ann@example.com")
		s.run("requests", "erase", "ann@example.com") // or the next would be taken for a duplicate
	}
}

func TestPagesLinkDiesWhenTheRiskIsLowered(t *testing.T) {
	t.Parallel()
	s := teaShop(t, "tools: {order: {confirm: link}}\n")
	host := s.cgi()
	link := host.confirmationLink()
	s.write("madoguchi.yaml", teaShopConfig+"tools: {order: {risk: write}}\n")
	wantStatus(t, host.page(link), http.StatusNotFound)
	if stored := s.storedReceipts(); len(stored) != 0 {
		t.Errorf("opening the link stored %v", stored)
	}
}

func TestPagesLinkDiesWithTheKeyThatAskedForIt(t *testing.T) {
	t.Parallel()
	const settings = "tools: {order: {confirm: link}}\nauth: {keys: {name: staff, key: %s}}\n"
	s := teaShop(t, fmt.Sprintf(settings, "the-first-long-secret"))
	host := s.cgi()
	stored := host.confirmationLink(s.newKey("sato"))
	configured := host.confirmationLink("Authorization: Bearer the-first-long-secret")
	token := tokenOnPage(t, host.page(stored))

	s.run("key", "revoke", "sato")
	wantStatus(t, host.page(stored), http.StatusNotFound)
	s.newKey("sato")
	wantStatus(t, host.postPage(stored, words{"confirmation_token": token}), http.StatusNotFound)

	wantStatus(t, host.page(configured), http.StatusOK)
	s.write("madoguchi.yaml", teaShopConfig+fmt.Sprintf(settings, "the-second-long-secret"))
	wantStatus(t, host.page(configured), http.StatusNotFound)
	if stored := s.storedReceipts(); len(stored) != 0 {
		t.Errorf("stored %v", stored)
	}
}

func TestPagesTypeAheadRecordsNoMiss(t *testing.T) {
	servedBothWays(t, consoleShop, func(t *testing.T, s *shop, e *endpoint) {
		wantStatus(t, e.page("/tools/search_teas/live?query=quinoa"), http.StatusOK)
		wantStatus(t, e.page("/tools/search_teas?query=walnut"), http.StatusOK)
		s.setPassword(ownerPassword)
		holds(t, e.signedIn().get("/admin/misses").text, "walnut", "!quinoa")
	})
}

func TestPagesSpeakToTheCustomer(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\ncatalogs: {teas: {file: teas.csv, name: name}}\ntools: {get_teas: {risk: write}}")
	s.write("teas.csv", "name,price\nSencha Asatsuyu,1\nSencha Yabukita,2\n")
	host := s.cgi()
	holds(t, readable(host.postPage("/tools/count_characters", words{"text": "茶"}).body), "UTF-8 bytes", "Shift_JIS bytes", "!Utf", "!Graphemes")
	holds(t, readable(host.postPage("/tools/add_days", words{"days": "1"}).body), "Date is required.", "!a string")
	holds(t, readable(host.postPage("/tools/get_teas", words{"id": "Sencha"}).body), "No single item", "!the customer", "!search_teas")
}

func TestAnyOriginIsRefusedWhereAToolWrites(t *testing.T) {
	t.Parallel()
	holds(t, teaShop(t, `origins: ["*"]`).try("call", "search_teas", "query=sencha").stderr, "order writes")
}

func holdsNowhere(t *testing.T, folder string, secrets ...string) {
	t.Helper()
	files := os.DirFS(folder)
	must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if os.IsNotExist(err) { // a CGI request's background work has removed it
			return nil
		}
		for _, secret := range secrets {
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds %q", name, secret)
			}
		}
		return err
	}))
}
