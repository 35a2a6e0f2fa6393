package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
)

// guardedConfig has each kind of guarded thing, and a public way to each.
const guardedConfig = `
url: https://shop.example
toolsets: [pdf, diagnostic]
limits: {rate: 100000/10m}
auth:
  keys: [{name: staff, key: a-long-key-for-the-staff, scopes: [staff]}, {name: plain, key: a-long-key-with-no-scope}]
  oidc: {issuer: ISSUER, client_id: shop, client_secret: secret}
catalogs:
  by_entry: {file: costs.csv, name: name, show: [cost], price: cost, minutes: minutes, scope: staff}
  by_tools: {file: costs.csv, name: name, show: [cost], price: cost}
  switched_off: {file: costs.csv, name: name, show: [cost], price: cost, scope: staff, enabled: false}
documents:
  guide: {files: [docs]}
  handbook: {files: [docs/handbook.md], scope: staff}
  manual: {files: [docs/manual.md]}
shop: {hours: {月-日: "10:00-12:00"}}
schedules:
  by_entry: {staff: [zqprivateStaff], scope: staff}
  by_tools: {}
  open: {}
forms:
  book_by_entry: {fields: {start: {type: slot, schedule: by_entry}}, scope: staff}
  book_by_tools: {fields: {start: {type: slot, schedule: by_tools}}}
  book_item: {fields: {item: {type: item, catalog: by_entry}, start: {type: slot, schedule: open}}}
  order_by_entry: {fields: {item: {type: item, catalog: by_entry}}}
  order_by_tools: {fields: {item: {type: item, catalog: by_tools}}}
  order_switched_off: {fields: {item: {type: item, catalog: switched_off}}}
  cart_by_entry: {fields: {items: {type: items, catalog: by_entry}}, total: {tax: add, quotation: 7d}}
  cart_by_tools: {fields: {items: {type: items, catalog: by_tools}}, total: {tax: add, quotation: 7d}}
  cart_switched_off: {fields: {items: {type: items, catalog: switched_off}}, total: {tax: add, quotation: 7d}}
pdf: {folder: docs/pdfs, scope: staff, issuer: {name: The Issuer}}
tools:
  find_by_tools_times: {scope: staff}
  search_by_tools: {scope: staff}
  get_by_tools: {scope: staff}
  search_manual: {scope: staff}
  get_manual: {scope: staff}
  list_pdfs: {public: true, enabled: false}
  create_pdf: {public: true}
  merge_pdf: {public: true}
  split_pdf: {public: true}
  watermark_pdf: {public: true}
  inspect_pdf: {public: true}
  verify_pdf: {public: true}
  save_pdf: {public: true}
  doctor: {public: true}
resources:
  docs: {folder: docs}
  staff: {folder: docs/staff, scope: staff}
  rota: {file: docs/rota.txt, scope: staff}
prompts:
  brief: {file: docs/brief.txt, scope: staff}
  quote:
    text: "{{by_entry}} {{by_tools}} {{switched_off}}"
    arguments: {by_entry: {catalog: by_entry}, by_tools: {catalog: by_tools}, switched_off: {catalog: switched_off}}
`

const (
	staffKey      = "Authorization: Bearer a-long-key-for-the-staff"
	plainKey      = "Authorization: Bearer a-long-key-with-no-scope"
	customerToken = "Authorization: Bearer a-token-of-some-customer"
	noCredentials = "Accept: */*"
)

// openIssuer vouches for every token, as a customer's with no scope.
func openIssuer(t *testing.T) string {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/introspect" {
			fmt.Fprint(w, `{"active": true, "sub": "7", "aud": "https://shop.example/mcp"}`)
		} else {
			fmt.Fprintf(w, `{"issuer": "http://%s", "introspection_endpoint": "http://%[1]s/introspect"}`, r.Host)
		}
	}))
	t.Cleanup(issuer.Close)
	return issuer.URL
}

func newGuardedShop(t *testing.T) *shop {
	s := newShop(t, strings.Replace(guardedConfig, "ISSUER", openIssuer(t), 1))
	s.writeSettled("costs.csv", "name,cost,minutes\nTea zqprivateOne,zqprivateCost,5\nTea zqprivateTwo,zqprivateCost,5\nPot,zqprivateCost,77\n")
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	s.write("docs/pdfs/scan.png", picture.String())
	for _, name := range []string{"staff/pay.txt", "staff/zqprivateName.txt", "rota.txt", "brief.txt", "handbook.md", "manual.md"} {
		s.write("docs/"+name, "zqprivateText on wages")
	}
	s.write("docs/hours.txt", "open daily")
	s.run("call", "create_pdf", "markdown=# zqprivateTitle", "-o", "docs/pdfs/own.pdf")
	return s
}

// A way is one request that could reach something guarded. Staff are shown
// proof there, so that the others' silence is known to come from the guard.
type way struct{ method, path, body, proof string }

func waysToTool(tool, arguments, proof string) []way {
	return []way{
		{http.MethodPost, "/mcp", callBody(tool, arguments), proof},
		{http.MethodPost, "/api/tools/" + tool, arguments, proof},
		{http.MethodPost, "/madoguchi.v1.ToolService/CallTool", fmt.Sprintf(`{"name":%q,"arguments":%q}`, tool, arguments), proof},
	}
}

func wayOverMCP(method, params, proof string) way {
	return way{http.MethodPost, "/mcp", rpcBody(method, params), proof}
}

func waysToCatalog(name string, hasTools bool) []way {
	shown := "" // with its tools off, not even staff are shown anything by these
	if hasTools {
		shown = privateMark
	}
	complete := func(ref, argument string) way {
		return wayOverMCP("completion/complete", `{"ref":`+ref+`,"argument":{"name":"`+argument+`","value":"Tea"}}`, shown)
	}
	ways := []way{
		wayOverMCP("resources/read", `{"uri":"catalog://`+name+`/Pot"}`, shown),
		complete(`{"type":"ref/resource","uri":"catalog://`+name+`/{id}"}`, "id"),
		complete(`{"type":"ref/prompt","name":"quote"}`, name),
		{http.MethodGet, "/tools/search_" + name + "?query=Tea", "", ""},
		{http.MethodGet, "/tools/search_" + name + "?offset=0", "", ""},
		{http.MethodGet, "/sitemap.xml?part=1&catalog=" + name, "", ""},
		{http.MethodGet, "/tools/get_" + name + "?id=Pot", "", ""},
		{http.MethodGet, "/tools/order_" + name + "?item=Pot", "", ""},
		{http.MethodGet, "/api/tools/search_" + name + "?query=Tea", "", ""},
	}
	ways = append(ways, waysToTool("search_"+name, `{"query":"Tea"}`, shown)...)
	ways = append(ways, waysToTool("get_"+name, `{"id":"Pot"}`, shown)...)
	ways = append(ways, waysToTool("quote_cart_"+name, `{"items":[{"id":"Pot"}]}`, privateMark)...)
	ways = append(ways, waysToTool("cart_"+name, `{"items":[{"id":"Kettle"}]}`, privateMark)[0]) // an error with every id
	ways = append(ways, waysToTool("issue_cart_"+name+"_quotation", `{"items":[{"id":"Tea"}],"recipient":"a"}`, privateMark)[0])
	ways = append(ways, waysToTool("order_"+name, `{"item":"Pot"}`, privateMark)...) // a preview
	return append(ways, waysToTool("order_"+name, `{"item":"Tea"}`, privateMark)...) // an error with candidates
}

// waysToDocuments asks for a file of a collection. proof is "" if the collection must not have it.
func waysToDocuments(name, file, proof string) []way {
	return slices.Concat(
		waysToTool("search_"+name, `{"query":"wages"}`, proof), waysToTool("get_"+name, `{"id":"`+file+`"}`, proof),
		[]way{{http.MethodGet, "/tools/search_" + name + "?query=wages", "", ""}, {http.MethodGet, "/tools/get_" + name + "?id=" + file, "", ""}},
	)
}

// waysToSchedules ask for free times, directly and through a refusal that offers some.
func waysToSchedules() []way {
	return slices.Concat(
		waysToTool("find_by_entry_times", `{"date":"明日"}`, "10:30"),
		waysToTool("find_by_tools_times", `{"date":"明日"}`, "10:30"),
		waysToTool("book_by_tools", `{"start":"明日 9:00"}`, "10:30"),
		waysToTool("find_open_times", `{"items":[{"id":"Tea"}]}`, privateMark),
		waysToTool("find_open_times", `{"items":[{"id":"Pot"}]}`, "last_date"),
		[]way{
			wayOverMCP("tools/list", "{}", "zqprivateStaff"),
			{http.MethodGet, "/tools/move_request", "", ""},
			{http.MethodGet, "/tools/book_by_entry", "", ""},
			{http.MethodGet, "/calendars/by_entry/.ics", "", ""},
		},
	)
}

func waysToGuardedThings() []way {
	ways := []way{
		wayOverMCP("resources/list", "{}", privateMark),
		wayOverMCP("resources/read", `{"uri":"madoguchi://resources/staff/pay.txt"}`, privateMark),
		wayOverMCP("resources/read", `{"uri":"madoguchi://resources/rota"}`, privateMark),
		wayOverMCP("prompts/get", `{"name":"brief"}`, privateMark),
		{http.MethodGet, "/api/deployment", "", "by_tools"},
		{http.MethodGet, "/api/openapi.json", "", "search_by_entry"},
		{http.MethodGet, "/", "", ""},
		{http.MethodGet, "/sitemap.xml", "", ""},
		{http.MethodGet, "/llms.txt", "", ""},
	}
	for _, name := range []string{"staff/pay.txt", "rota.txt", "brief.txt", "handbook.md", "manual.md", "pdfs/own.pdf", "pdfs/scan.png"} {
		ways = append(ways, wayOverMCP("resources/read", `{"uri":"madoguchi://resources/docs/`+name+`"}`, ""))
	}
	for _, call := range [][3]string{
		{"create_pdf", `{"markdown":"![](scan.png)"}`, "expires_at"},
		{"merge_pdf", `{"files":["own.pdf","own.pdf"]}`, "expires_at"},
		{"split_pdf", `{"file":"own.pdf"}`, "expires_at"},
		{"watermark_pdf", `{"file":"own.pdf","text":"x"}`, "expires_at"},
		{"inspect_pdf", `{"file":"own.pdf"}`, privateMark},
		{"verify_pdf", `{"file":"own.pdf"}`, "problems\\\":[]"},
		{"save_pdf", `{"file":"own.pdf","path":"copy.pdf"}`, "new file"},
		{"save_pdf", `{"file":"JVBERi0xLjcKJSVFT0YK","path":"own.pdf"}`, "overwrite"},
		{"doctor", `{}`, ""},
	} {
		ways = append(ways, waysToTool(call[0], call[1], call[2])[0]) // the other transports share its handler
	}
	ways = append(ways, waysToDocuments("handbook", "handbook.md", privateMark)...)
	ways = append(ways, waysToDocuments("manual", "manual.md", privateMark)...)
	ways = append(ways, waysToDocuments("guide", "docs/rota.txt", "")...)
	ways = append(ways, waysToSchedules()...)
	ways = append(ways, waysToCatalog("by_entry", true)...)
	ways = append(ways, waysToCatalog("by_tools", true)...)
	return append(ways, waysToCatalog("switched_off", false)...)
}

func TestNoWayLeadsRoundAGuard(t *testing.T) {
	t.Parallel()
	s := newGuardedShop(t)
	srv := s.serve()
	for _, w := range waysToGuardedThings() {
		if got := srv.request(w.method, w.path, w.body, staffKey).body; !strings.Contains(got, w.proof) {
			t.Errorf("%+v did not work for staff: %.300s", w, got)
		}
		for _, caller := range []string{noCredentials, plainKey, customerToken} {
			got := srv.request(w.method, w.path, w.body, caller).body
			proved := w.proof != "" && strings.Contains(strings.ReplaceAll(got, "order_"+w.proof, ""), w.proof)
			if proved || strings.Contains(got, privateMark) || strings.Contains(got, `"blob"`) {
				t.Errorf("%+v with %s: %.300s", w, caller, got)
			}
		}
	}
	for _, catalog := range []string{"by_entry", "by_tools", "switched_off"} {
		holds(t, srv.postPage("/tools/order_"+catalog, words{"item": "Pot"}).body, "!"+privateMark)
		holds(t, srv.postPage("/tools/cart_"+catalog, words{"items[0].id": "Tea zqprivateon", ":edit": ""}).body, "!zqprivateOne", "!zqprivateCost")
	}
	holds(t, srv.page("/tools/book_by_tools").body, `name="start"`, "!10:30")
	holds(t, srv.rpc("resources/read", `{"uri":"madoguchi://resources/docs/hours.txt"}`).body, "open daily")
	holds(t, srv.call("search_guide", `{"query":"open"}`).body, "open daily")

	for _, caller := range []string{noCredentials, plainKey} {
		there := srv.rpc("resources/read", `{"uri":"madoguchi://resources/staff/pay.txt"}`, caller)
		absent := srv.rpc("resources/read", `{"uri":"madoguchi://resources/staff/more/なし.txt"}`, caller)
		if there.status != absent.status || there.body != absent.body {
			t.Errorf("a refusal tells which files exist: %s, but %s", there.body, absent.body)
		}
	}

	s.write("docs/pdfs/.old/own.pdf", s.read("docs/pdfs/own.pdf"))
	must(t, os.Symlink(".old/own.pdf", s.path("docs/pdfs/link.pdf")))
	holds(t, srv.call("inspect_pdf", `{"file":"link.pdf"}`, staffKey).body, "no such file")
}

func TestAPrivateServerOpensNothingToStrangersOrOutsideTokens(t *testing.T) {
	t.Parallel()
	s := newShop(t, `
url: https://shop.example
private: true
toolsets: [japan]
telemetry: {prometheus: {public: true}}
auth:
  keys: [{name: plain, key: a-long-key-with-no-scope}]
  oidc: {issuer: '`+openIssuer(t)+`', client_id: shop, client_secret: secret}
`)
	srv := s.serve()
	holds(t, srv.log.String(), "do not open", "count_characters")
	for caller, want := range map[string]int{noCredentials: 401, customerToken: 403, plainKey: 200} {
		wantStatus(t, srv.request(http.MethodGet, "/metrics", "", caller), want)
		wantStatus(t, srv.request(http.MethodPost, "/api/tools/count_characters", `{"text":"a"}`, caller), want)
	}
}

func TestOnlyStaffGetADocumentInTheIssuersName(t *testing.T) {
	t.Parallel()
	s := newShop(t, `
url: https://shop.example
toolsets: [pdf]
pdf: {public: true, issuer: {name: 株式会社見本モータース, registration_number: T7000012050002}}
auth:
  keys: [{name: staff, key: a-long-key-for-the-staff}]
  oidc: {issuer: '`+openIssuer(t)+`', client_id: shop, client_secret: secret}
`)
	s.setPassword("a long password")
	srv := s.serve()
	holds(t, srv.rpc("tools/list", "{}").body, `"name":"create_pdf"`, `!"name":"create_invoice"`, `"readOnlyHint":false`)

	const receipt = `{"kind":"receipt","number":"R-77","recipient":"客","items":[{"description":"修理","unit_price":5000}]}`
	for _, caller := range []string{noCredentials, customerToken} {
		letter := structured[pdfResult](t, srv.call("create_pdf", `{"markdown":"# 領収書"}`, caller))
		if letter.URL != "" {
			t.Errorf("a stranger's document is served at %s", letter.URL)
		}
		for _, call := range [][2]string{
			{"create_invoice", receipt},
			{"create_pdf", `{"markdown":"# 領収書 ¥990,000\n\n見本 **ﾓｰﾀｰｽ**"}`},
			{"create_pdf", `{"markdown":"|&#35211;本|モータース|\n|-|-|"}`},
			{"create_pdf", `{"markdown":"登録番号 Ｔ7-0000-1205-0002"}`},
			{"watermark_pdf", `{"file":"` + letter.ID + `","text":"見本モータース 領収済"}`},
		} {
			holds(t, srv.call(call[0], call[1], caller).body, `"isError":true`, "!expires_at")
		}
	}

	holds(t, srv.call("create_pdf", `{"markdown":"見本モータース"}`, staffKey).body, "https://shop.example/files/")
	holds(t, srv.call("create_invoice", receipt, staffKey).body, "https://shop.example/files/")
	srv.log.await(t, `"note":"kind=receipt number=\"R-77\" total=5500"`)
	console := srv.console()
	console.post("/admin/signin", "password", "a long password")
	holds(t, console.get("/admin/activity").body, "kind=receipt", "R-77", "total=5500")
}
