package e2e

import (
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const teaTable = "name,price,cost\nSencha,800,311\nHojicha,600,277\nMatcha Bowl,3000,1234\n"

const teaConfig = `name: tea
description: Prices of tea.
catalogs:
  tea: {description: Tea for sale., file: tea.csv, name: name, show: [price], examples: [sencha]}
`

// teaForm has its risk lowered, so that one call would submit it.
const teaForm = `forms:
  order_tea:
    description: Order tea.
    risk: write
    fields: {note: text}
`

func teaStall(t *testing.T, more string) *shop {
	s := newShop(t, teaConfig+more)
	s.writeSettled("tea.csv", teaTable)
	return s
}

// fails runs a command that must exit with 1, and returns all that it printed.
func (s *shop) fails(args ...string) string {
	s.t.Helper()
	got := s.try(args...)
	if got.code != 1 {
		s.t.Errorf("%v: exit %d\n%s%s", args, got.code, got.stdout, got.stderr)
	}
	return got.stdout + got.stderr
}

// countingServer counts the connections and the requests that it gets.
func countingServer(t *testing.T) (url string, connections, requests *atomic.Int32) {
	connections, requests = new(atomic.Int32), new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.URL, connections, requests
}

// closedURL is the address of a server of ours that has stopped.
func closedURL() string {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	return server.URL
}

func TestCheckPassesOnAConfigWithEverything(t *testing.T) {
	t.Parallel()
	hook, connections, requests := countingServer(t)
	s := exampleShop(t, "orders")
	s.writeSettled("prices.csv", "車種,メーカー,状態,価格\nPCX125,ホンダ,良好,164000\nSR400,ヤマハ,良好,420000\n")
	s.write(".env", "CHAT_WEBHOOK="+hook+"/secret-path\nSTAFF_KEY=0123456789abcdef0123456789abcdef\n")
	s.write("madoguchi.yaml", `name: bike-shop
instructions: Use for selling a motorcycle. Not for buying, repairs or parts.
url: https://shop.example
toolsets: [japan, pdf, diagnostic]
limits: {rate: 300/10m}
catalogs:
  models:
    description: Motorcycle models that the shop buys.
    file: prices.csv
    name: 車種
    search: [メーカー]
    show: [メーカー, 状態, 価格]
    examples: [2005年式のPCX]
    tools: {get: get_price}
forms:
  submit_kaitori_request:
    description: Ask the shop to visit and appraise a motorcycle.
    fields: {model: {type: item, catalog: models}, phone: {type: phone}}
    notify:
      - webhook: ${CHAT_WEBHOOK}
databases:
  shop: {url: "sqlite:shop.db"}
queries:
  find_order:
    description: Look up one order by its number.
    database: shop
    params: {number: {type: integer}}
    sql: SELECT status, ships_on FROM orders WHERE number = :number
auth:
  keys:
    - {name: staff, key: "${STAFF_KEY}"}
checks:
  - {tool: search_models, arguments: {query: ホンダの125のスクーター}, finds: [PCX125]}
  - {tool: get_price, arguments: {id: ｐｃｘ125}, finds: [pcx125], expect: {rows: [{価格: 164000.0}]}}
  - {tool: get_price, arguments: {id: プリウス}, finds_nothing: true}
  - {tool: consumption_tax, arguments: {amount: 1000, rate: 10, direction: add}, expect: {tax: 100}}
  - {tool: add_days, arguments: {date: nonsense, days: 1}, fails: true}
`)
	holds(t, s.run("check"), "Errors: 0, warnings: 0", "database shop", "query find_order", "font", "!secret-path")
	eventually(t, "the webhook to be tried", func() bool { return connections.Load() > 0 })
	if requests.Load() != 0 {
		t.Error("check sent a notification")
	}
}

func TestCheckTriesEachNotificationTarget(t *testing.T) {
	t.Parallel()
	s := teaStall(t, teaForm+`    notify: [{webhook: "`+closedURL()+`/secret-path"}]`)
	holds(t, s.fails("check"), "error    form order_tea: its notification target", "!secret-path")
}

func TestDoctorOnTheNetworkHidesDetailsAndIsNotRepeated(t *testing.T) {
	t.Parallel()
	const key = "0123456789abcdef0123456789abcdef"
	hook, connections, _ := countingServer(t)
	s := teaStall(t, teaForm+`    notify: [{webhook: "`+hook+`/secret-path"}]
toolsets: [diagnostic]
databases: {missing: "sqlite:hidden-folder/missing.db"}
auth: {keys: [{name: staff, key: `+key+`}]}
`)
	host := s.cgi()
	if got := host.call("doctor", "{}"); got.status != http.StatusUnauthorized {
		t.Errorf("without a key: %d %s", got.status, got.body)
	}
	holds(t, host.call("capabilities", "{}").body, "search_tea", `"risk":"write"`, `"calls":300`, "!doctor", "!verify_pdf")

	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() {
			got, err := host.send(http.MethodPost, "/mcp", callBody("doctor", "{}"), "Authorization: Bearer "+key)
			if err != nil {
				t.Error(err)
			}
			holds(t, got.body, `"subject":"database missing","status":"error"`, `"remedy"`, `"state folder"`, `"store"`, `"font"`, `"holidays"`,
				"!"+s.dir, "!hidden-folder", "!secret-path", "!127.0.0.1", "!"+key)
		})
	}
	wg.Wait()
	eventually(t, "the webhook to be tried", func() bool { return connections.Load() > 0 })
	if n := connections.Load(); n != 1 {
		t.Errorf("the webhook was tried %d times", n)
	}
	holds(t, s.run("call", "doctor"), "missing.db")
}

func TestCheckTriesASharedStore(t *testing.T) {
	t.Parallel()
	server := testenv.OwnPostgres(t)
	s := newShop(t, "toolsets: [japan]\nstore: \""+server.NewDatabase(t)+"\"\n")
	holds(t, s.run("check"), "store: answers")
	server.Stop()
	holds(t, s.fails("check"), "error    store: does not answer")
}
