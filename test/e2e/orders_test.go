package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/madoguchi-mcp/madoguchi/test/testenv/browser"
)

const printShopConfig = `
title: みどり印刷
language: ja
limits: {rate: 100000/10m}
tax_rates: [{from: 2090-01-01, standard: 20}]
catalogs:
  flyers: {title: チラシ, file: flyers.csv, name: サイズ, show: [色, 部数, 価格], price: 価格, breaks: 部数, note: 架空の価格です。}
  options: {title: オプション, file: options.csv, name: 名前, show: [料金, 単位], price: 料金, per: 単位, tax_rate: 税区分}
pdf: {issuer: {name: みどり印刷株式会社, registration_number: T7000012050002}}
forms:
  order:
    title: ご注文
    reply: お支払いは https://pay.example/midori からお願いします。
    fields:
      items: {type: items, label: 品目, catalog: [flyers, options]}
      day: {type: date, label: 納品日, future: true, optional: true}
      name: {type: text, label: お名前}
    total: {tax: add, shipping: 800, free_from: 10000, quotation: {valid: 30d, daily_cap: 2}}
`

const flyerPrices = "サイズ,色,部数,価格\nA4,片面カラー,100,2000\nA4,片面カラー,1000,4800\nA4,両面カラー,100,2800\nA4,両面カラー,1000,6720\n" +
	"A3,両面カラー,1000,\"12,770～\"\nA3,両面カラー,5000,要見積\n"

func printShop(t *testing.T) *shop {
	s := newShop(t, printShopConfig)
	s.writeSettled("flyers.csv", flyerPrices)
	s.writeSettled("options.csv", "名前,料金,単位,税区分,原価\n二つ折り,2,1枚あたり,,zqprivate\n特急仕上げ,30%増,印刷代に対して,,zqprivate\n"+
		"お茶,540,,軽減,zqprivate\n")
	s.run("call", "quote_order", `items=[{"id":"お茶"}]`) // a command waits for the indexes, however busy the machine is
	return s
}

const (
	flyerLine   = `{"id":"A4","variant":"両面カラー 1000部"}`
	foldedFlyer = `"items":[` + flyerLine + `,{"id":"二つ折り"},{"id":"特急仕上げ"}]`
)

func TestAQuoteAddsUpWhatTheTableSays(t *testing.T) {
	t.Parallel()
	srv := printShop(t).serve()
	for arguments, want := range map[string][]string{
		foldedFlyer:                         {`"subtotal":10736,"shipping":0,"tax":1073,"total":11809`, `"quantity":1000`, "架空の価格", "!zqprivate"},
		`"items":[` + flyerLine + `]`:       {`"subtotal":6720,"shipping":800,"tax":752,"total":8272`},
		foldedFlyer + `,"day":"2090-01-01"`: {`"tax":2147`},

		`"items":[` + flyerLine + `,{"id":"お茶","quantity":3}]`: {`{"rate":8,"tax":129,`, `"total":10021`, "!税区分"},
		`"items":[{"id":"A3","variant":"1000"}]`:               {`"total":14047,"minimum":true`, "最低料金"},
		`"items":[{"id":"A3","variant":"5000部"}]`:              {`"needs_shop":["A3 5000部"]`, `!"total"`},
		`"items":[{"id":"A4"}]`:                                {`"isError":true`, "items[0].variant", "片面カラー 100部", "両面カラー 1000部"},
		`"items":[{"id":"ポスター"}]`:                              {`"isError":true`, "A3", "二つ折り"},
		`"items":[{"id":"お茶","quantity":0}]`:                   {`"isError":true`, "quantity"},
		`"items":[{"id":"お茶","price":1}]`:                      {`"isError":true`, "price"},
	} {
		holds(t, srv.call("quote_order", "{"+arguments+"}").body, want...)
	}
}

func TestAnOrderShowsOneTotalEverywhere(t *testing.T) {
	t.Parallel()
	var chats sharedLog
	mock := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		form := r.PostFormValue("body")
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(&chats, r.URL.Path, form, string(body))
	}))
	t.Cleanup(mock.Close)
	s := printShop(t)
	s.writeSettled("madoguchi.yaml", printShopConfig+fmt.Sprintf(`    notify:
      - line: {token: t, to: U0123456789abcdef0123456789abcdef, url: %[1]q}
      - chatwork: {token: t, room: 123, url: %[1]q}
`, mock.URL))
	s.setPassword(ownerPassword)
	srv := s.serve()
	order := func(token string) reply {
		return srv.call("order", `{`+foldedFlyer+`,"name":"山田","confirmation_token":"`+token+`"}`)
	}
	stale := structured[formResult](t, order(""))
	holds(t, stale.Preview, "二つ折り × 1,000: 2,000円", "11,809")

	s.write("flyers.csv", strings.Replace(flyerPrices, "6720", "7000", 1))
	eventually(t, "the new price", func() bool { return strings.Contains(srv.call("quote_order", "{"+foldedFlyer+"}").body, "12210") })
	holds(t, order(stale.Token).body, "!submitted")
	done := order(structured[formResult](t, order("")).Token)
	receipt := structured[formResult](t, done).Receipt
	holds(t, done.body, `"total":12210`, "https://pay.example/midori")

	s.write("flyers.csv", flyerPrices)
	eventually(t, "the old price", func() bool { return strings.Contains(srv.call("quote_order", "{"+foldedFlyer+"}").body, "11809") })
	holds(t, order(structured[formResult](t, order("")).Token).body, receipt, `"repeated":true`, `"total":12210`)

	chats.await(t, "/v2/bot/message/push")
	chats.await(t, "/v2/rooms/123/messages")
	owner := srv.signedIn()
	page := "/admin/requests/" + receipt
	for _, text := range append(strings.Split(chats.String(), "/v2/")[1:], owner.get(page).body, s.run("requests", "list")) {
		holds(t, text, "特急仕上げ (30%): 2,100円", "12,210")
	}
	holds(t, owner.get("/admin/requests.csv").body, "特急仕上げ (30%): 2,100円", ",12210,")
	holds(t, s.run("requests", "list", "--json"), `"total": 12210`, `"id": "A4"`)

	holds(t, owner.post(page+"/document", "kind", "receipt").body, "%PDF-")
	holds(t, owner.get("/admin/activity").body, "kind=receipt", "total=12210")
	holds(t, srv.request(http.MethodPost, page+"/document", "kind=invoice", formType).body, "!%PDF-")
	s.run("requests", "erase", receipt)
	holds(t, owner.get(page).body, "2,100円", "!山田")
	holds(t, owner.post(page+"/document", "kind", "invoice").body, "宛名")
	holds(t, owner.post(page+"/document", "kind", "invoice", "recipient", "上").body, "%PDF-")
}

func TestAStrangerGetsANumberedQuotation(t *testing.T) {
	servedBothWays(t, printShop, func(t *testing.T, s *shop, e *endpoint) {
		issue := func(items string) reply {
			return e.call("issue_order_quotation", `{`+items+`,"recipient":"zqpersonal商店"}`)
		}
		holds(t, issue(`"items":[{"id":"A3","variant":"5000部"}]`).body, "お見積りが必要", "!blob")
		first := issue(foldedFlyer)
		holds(t, first.body, `"blob":"JVBER`, `"total":11809`)
		issued := structured[struct {
			Number     string `json:"number"`
			ValidUntil string `json:"valid_until"`
		}](t, first)
		if last, _ := time.Parse(time.DateOnly, issued.ValidUntil); time.Until(last) < 28*24*time.Hour {
			t.Errorf("got %+v", issued)
		}
		holds(t, issue(foldedFlyer).body, "blob", "!"+issued.Number)
		holds(t, issue(foldedFlyer).body, "上限", "!blob")
		holds(t, e.rpc("tools/list", "{}").body, "quote_order", "!create_invoice", "!verify_pdf")

		s.setPassword(ownerPassword)
		owner := e.signedIn()
		holds(t, owner.get("/admin/quotations?number="+strings.ToLower(issued.Number[2:])).body, issued.Number, "11,809円", "!zqpersonal")
		holds(t, owner.get("/admin/quotations?number=ZZZZZZZ").body, "!"+issued.Number)
		holds(t, owner.get("/admin/activity").body, issued.Number, "total=11809", "!zqpersonal")
	})
}

func TestASurchargeFollowsTheDayAndAQuoteItsForm(t *testing.T) {
	t.Parallel()
	s := newShop(t, `
catalogs: {menu: {file: menu.csv, name: name, show: [price], price: price}}
forms:
  book:
    fields: [items, {day: {type: date, future: true}}]
    total: {tax: included, surcharges: [{name: Weekend, price: 550, per: item, days: 土日祝, dates: [12-29..12-30]}]}
  trade: {fields: [items], total: add}
  clinic: {fields: {items: {type: items, personal: true}}, total: add, risk: write}
  old: {fields: [items], total: add, enabled: false}
tools: {trade: {scope: staff}}
auth: {keys: [{name: staff, key: a-long-key-for-the-staff, scopes: [staff]}]}
`)
	s.writeSettled("menu.csv", "name,price\nCut,4950\nSpa,3300\n")
	s.run("call", "get_menu", "id=Cut")
	srv := s.serve()
	const items = `{"items":[{"id":"Cut"},{"id":"Spa"}]`
	for day, want := range map[string]string{
		"": `8250,"minimum":true`, "2041-01-08": `8250,"tax_`, "2041-01-12": "9350", "2041-02-11": "9350", "2041-12-30": "9350",
	} {
		holds(t, srv.call("quote_book", items+`,"day":"`+day+`"}`).body, `"total":`+want)
	}
	holds(t, srv.call("quote_trade", items+"}").body, "!9075")
	holds(t, srv.call("quote_trade", items+"}", staffKey).body, `"total":9075`)
	holds(t, srv.rpc("tools/list", "{}", staffKey).body, "!quote_old")

	done := srv.call("clinic", items+"}")
	holds(t, done.body, `"total":9075`, "!Spa")
	s.run("requests", "erase", structured[formResult](t, done).Receipt)
	holds(t, s.run("requests", "list", "--json"), "!Spa")
}

func TestPagesShowTheTotalBeforeAskingForAName(t *testing.T) {
	t.Parallel()
	s := printShop(t)
	s.setPassword(ownerPassword)
	tab, srv := browser.Start(t), s.serve()
	tab.Open(srv.url + "/tools/search_flyers?query=A4")
	tab.Inspect("ja-order-search")
	tab.Follow(".addable button")
	holds(t, tab.Text(".cart"), "A4", "種類と数量が決まると")
	tab.Load(chromedp.SetValue(chromedp.CSS(".cart select"), "両面カラー 1000部"))
	holds(t, tab.Text(".sum"), "送料", "8,272円")
	tab.Follow(".cart a[href*=search_options]")
	tab.Follow("button[value='二つ折り']")
	tab.Open(srv.url + "/tools/get_options?id=お茶")
	tab.Follow(".button.primary")
	tab.Follow("button[value='items[2].id']")
	holds(t, tab.Text(".cart"), "二つ折り × 1,000", "10,472円", "!お茶")
	tab.Inspect("ja-order-cart")

	tab.Follow(".sum a")
	tab.Type("[name=recipient]", "山田商店")
	tab.Follow(".actions .button.primary")
	holds(t, tab.Text("#answer"), "見積書_Q-")

	tab.Open(srv.url + "/tools/order")
	tab.Type("[name=name]", "山田")
	tab.Follow(".actions .button.primary")
	holds(t, tab.Text("main"), "まだ送信されていません", "10,472")
	tab.Inspect("ja-order-preview")
	tab.Follow("[name=confirmation_token]")
	holds(t, tab.Text("main"), "受け付けました", "10,472")
	holds(t, tab.Text("main a[href^='https://pay']"), "https://pay.example/midori")
	tab.Inspect("ja-order-receipt")
	tab.Open(srv.url + "/tools/order")
	holds(t, tab.Text(".cart"), "!A4")

	tab.Open(srv.url + "/admin")
	tab.Type("[name=password]", ownerPassword)
	tab.Follow(".button.primary")
	tab.Follow("a[href*='/requests/R-']")
	holds(t, tab.Text("main"), "請求書", "領収書", "10,472")
	tab.Inspect("ja-order-request")
	tab.Open(srv.url + "/admin/quotations?number=Q")
	holds(t, tab.Text("main"), "10,472円")
	tab.Inspect("ja-order-quotations")
}
