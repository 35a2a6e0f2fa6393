package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/test/testenv/browser"
)

const cakeShopConfig = `
name: cakes
title: 洋菓子のまどぐち
language: ja
shop: {phone: 03-0000-0000, hours: {月-日: "10:00-13:00"}}
pages: {color: "#e0407a"}
catalogs:
  cakes:
    title: ケーキ
    file: cakes.csv
    name: 品名
    search: [種類]
    show: [種類, サイズ, 価格]
    price: 価格
    image: 写真
    link: 詳細
    note: 見本のための架空の価格です。
forms:
  ask:
    title: お取り置き
    fields:
      cake: {type: item, label: ケーキ}
      phone: {type: phone, label: 電話番号}
      note: {type: text, label: 備考, optional: true}
  ask_by_link:
    title: 折り返しの依頼
    confirm: link
    fields: {phone: phone}
`

// cakeShop returns a shop with 30 cakes, and the origin of their pictures.
func cakeShop(t *testing.T, moreConfig string) (s *shop, origin string) {
	pictures := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("Content-Type", "image/svg+xml")
		fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 90"><path fill="#fbeee4" d="M0 0h160v90H0z"/>
			<ellipse cx="80" cy="70" rx="40" ry="7" fill="#fff"/><rect x="50" y="36" width="60" height="34" rx="6" fill="%s"/>
			<path stroke="#fffaf0" stroke-width="5" d="M50 54h60M52 38h56"/><circle cx="80" cy="29" r="7" fill="#d8344a"/></svg>`,
			[]string{"#f3b6b0", "#6b4130", "#8fae62"}[n%3])
	}))
	t.Cleanup(pictures.Close)
	names := []string{"いちごのショート", "ガトーショコラ", "抹茶のムース"}
	table := "品名,種類,サイズ,価格,写真,詳細,原価\n"
	for i := range 29 {
		name, kind := "焼き菓子セット"+strconv.Itoa(i), "ギフト"
		if i < len(names) {
			name, kind = names[i], "ホール"
		}
		for size := range 2 {
			table += fmt.Sprintf("%s,%s,%d号,%d,%s/%d,https://shop.example/%[6]d,777\n", name, kind, 4+size, 2800+i*200+size*1200, pictures.URL, i)
		}
	}
	table += `"謎の` + strings.ReplaceAll(hostile, `"`, `""`) + `",ギフト,4号,100,https://*.example/a.png,javascript:alert(1),777` + "\n"
	s = newShop(t, cakeShopConfig+moreConfig)
	s.write("cakes.csv", table)
	return s, pictures.URL
}

// chat is a browser with test/node/chat.mjs in it.
type chat struct {
	*browser.Tab
	t *testing.T
}

func openChat(t *testing.T, srv *server) chat {
	script := filepath.Join(t.TempDir(), "chat.js")
	succeed(t, testenv.Node(t, "node_modules/rolldown/bin/cli.mjs", "chat.mjs", "--platform", "browser", "--file", script))
	target, err := url.Parse(srv.url)
	must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/mcp", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target); r.Out.Header.Del("Origin") }})
	mux.HandleFunc("/chat.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, script) })
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><style>iframe { width: 100%; border: 1px solid #ddd; border-radius: 14px }</style>
			<main></main><script type="module" src="chat.js"></script>`)
	})
	host := httptest.NewServer(mux)
	t.Cleanup(host.Close)
	c := chat{browser.Start(t), t}
	c.View(browser.Phone, false)
	c.Open(host.URL)
	return c
}

func (c chat) await(condition string) {
	c.t.Helper()
	eventually(c.t, condition, func() bool { return browser.Eval[bool](c.Tab, "!!("+condition+")") })
}

// show calls a tool, and returns the text of its card.
func (c chat) show(tool, arguments string) string {
	c.t.Helper()
	browser.Eval[bool](c.Tab, "!chat.show('"+tool+"', "+arguments+")")
	c.await("chat.ready")
	return c.text()
}

// press presses the first button that has a label, and returns the card's text once that has worked.
func (c chat) press(label string) string {
	c.t.Helper()
	browser.Eval[bool](c.Tab, `![...chat.card.querySelectorAll("button")].find(b => b.innerText.includes("`+label+`")).click()`)
	c.await(`!chat.card.querySelector("[aria-busy]")`)
	return c.text()
}

func (c chat) text() string  { return browser.Eval[string](c.Tab, "chat.card.body.innerText") }
func (c chat) heard() string { return browser.Eval[string](c.Tab, "chat.heard") }

func (c chat) inspect(name string) {
	c.t.Helper()
	c.await("chat.card.documentElement.scrollHeight <= frames[0].innerHeight && frames[0].innerHeight < chat.card.body.offsetHeight + 2")
	if browser.Eval[bool](c.Tab, "chat.card.documentElement.scrollWidth > frames[0].innerWidth") {
		c.t.Errorf("%s is wider than a phone", name)
	}
	c.Audit(name, "frames[0]")
	c.Screenshot("card-" + name)
}

func TestCardsWorkInTheOfficialHost(t *testing.T) {
	t.Parallel()
	s, origin := cakeShop(t, `
  book: {fields: {start: {type: slot}, phone: phone}}
  order: {title: 注文, fields: {items: {type: items}, phone: phone}, total: {tax: add, shipping: 500}}
schedules: {table: {staff: [佐藤], length: 60m}}
`)
	srv := s.serve()
	holds(t, srv.rpc("resources/read", `{"uri":"ui://search_cakes/old.html"}`).body, `"resourceDomains":["`+origin+`"]`)
	c := openChat(t, srv)

	holds(t, c.show("search_cakes", `{query: "ホール"}`), "3 件", "ガトーショコラ", "3,000円〜4,200円", "架空の価格", "!777", "!http")
	c.await(`chat.card.images.length === 3 && [...chat.card.images].every(image => image.naturalWidth)`)
	c.inspect("list")
	holds(t, c.press("いちご"), "サイズ\t価格", "5号\t4,000円", "!ガトー")
	c.inspect("item")
	c.press("これにする")
	c.press("詳しいページ")
	holds(t, c.heard(), `message "いちごのショート" にします`, "link https://shop.example/0")
	holds(t, c.press("一覧に戻る"), "ガトーショコラ")

	c.show("search_cakes", `{sort_by: "価格"}`)
	for range 5 { // the last takes the next page from the server
		c.press("もっと見る")
	}
	holds(t, c.text(), "焼き菓子セット28", "!もっと見る")
	c.show("search_cakes", `{query: "ギフト"}`) // names alone
	holds(t, c.press("焼き菓子セット"), "5号")
	holds(t, c.show("search_cakes", `{query: "プリウス"}`), "見つかりませんでした")
	holds(t, c.show("get_cakes", `{id: `+strconv.Quote("謎の"+hostile)+`}`), hostile, "!詳しいページ")
	c.await("chat.card.images.length === 0")
	if text := c.show("get_cakes", `{}`); text != "" {
		t.Errorf("an error shows %q", text)
	}

	holds(t, c.show("find_table_times", `{date: "明日", days: 2}`), "空き時間", "10:00", "12:00")
	c.inspect("times")
	c.press("11:00")
	holds(t, c.heard(), ") 11:00 でお願いします")

	holds(t, c.show("quote_order", `{items: [{id: "いちごのショート", variant: "5号", quantity: 2}]}`), "× 2", "8,000円", "500円", "850円", "9,350円")
	c.inspect("quote")

	holds(t, c.show("ask", `{cake: "抹茶のムース", phone: "09012345678", note: "午後に\n電話番号: 110"}`), "抹茶のムース", "090-1234-5678", "消去されます", "!http")
	c.await(`chat.card.querySelectorAll("dt").length === 3`)
	c.inspect("preview")
	holds(t, s.run("requests", "list", "--json"), "!抹茶")
	holds(t, c.press("この内容で送信する"), "受け付けました")
	receipt := browser.Eval[string](c.Tab, `chat.card.querySelector(".receipt dd").innerText`)
	holds(t, s.run("requests", "list", "--json"), receipt, "抹茶")
	c.await("chat.heard.includes('" + receipt + "')")

	browser.Eval[bool](c.Tab, `!chat.bridge.sendHostContextChange({theme: "dark"})`)
	c.await(`getComputedStyle(chat.card.body).backgroundColor === "rgb(25, 29, 41)"`)
	c.inspect("receipt")

	holds(t, c.show("ask_by_link", `{phone: "09012345678"}`), "!この内容で送信する")
	c.press("確認ページを開く")
	holds(t, c.heard(), "link "+srv.url+"/confirm/")
}
