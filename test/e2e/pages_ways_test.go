package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/madoguchi-mcp/madoguchi/test/testenv/browser"
)

func boxValue(tab *browser.Tab, name string) string {
	return browser.Eval[string](tab, `document.getElementsByName(`+strconv.Quote(name)+`)[0].value`)
}

func fill(tab *browser.Tab, name, text string) {
	tab.Do(chromedp.SetValue(chromedp.CSS("[name='"+name+"']"), text))
}

func TestPagesHaveNoDeadEnd(t *testing.T) {
	t.Parallel()
	s, _ := cakeShop(t, "toolsets: [japan]\n")
	s.write("logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4" fill="pink"/></svg>`)
	s.write("madoguchi.yaml", strings.Replace(s.read("madoguchi.yaml"), "pages: {", "pages: {logo: logo.svg, ", 1))
	tab, srv := browser.Start(t), s.serve()
	await := func(condition string) {
		t.Helper()
		eventually(t, condition, func() bool { return browser.Eval[bool](tab, "!!("+condition+")") })
	}

	// A broad search has prices, pictures, pages, filters and an order.
	tab.Open(srv.url)
	tab.Type("[type=search]", "ギフト")
	tab.Await("[data-results] .thumbnail")
	await(`document.querySelector(".thumbnail").naturalWidth && document.querySelector(".brand img").naturalWidth`)
	tab.Follow("[data-results] li a")
	holds(t, tab.Text("main"), "5号", "円", "詳しいページ", "!http")
	tab.Inspect("cakes-item")
	tab.Back()
	holds(t, boxValue(tab, "query")+tab.Text("main"), "ギフト", "27 件", "円〜")
	tab.Follow("[rel=next]")
	tab.Follow("[data-results] li a")
	tab.Follow(".back")
	tab.Do(chromedp.Click(chromedp.CSS(".refine summary")))
	holds(t, tab.Text("main"), "前のページ", "!次のページ")
	fill(tab, "min.価格", "９，０００円")
	fill(tab, "order", "-価格")
	tab.Follow(".refine button")
	holds(t, tab.Text("[data-results] li"), "焼き菓子セット28", "9,600円")
	holds(t, tab.Text("main")+boxValue(tab, "min.価格"), "4 件", "9000")
	tab.Do(chromedp.Click(chromedp.CSS(".refine summary")))
	tab.Inspect("cakes-list")

	// A miss leads on, and the form takes the customer's words.
	tab.Open(srv.url + "/tools/search_cakes?query=プリウス")
	holds(t, tab.Text("main"), "見つかりませんでした", "ホール", "03-0000-0000", "お取り置き")
	tab.Inspect("cakes-miss")
	tab.Follow("[data-results] .button.primary")
	holds(t, tab.Text(".chosen"), "プリウス（一覧にない品目）")
	tab.Follow(".chosen button")
	tab.Type("[name=cake]", "モンブラン")
	tab.Type("[name=phone]", "12")
	tab.Type("[name=note]", "午後に")
	tab.Load(chromedp.KeyEvent(kb.Tab + kb.Enter))
	tab.Do(chromedp.Click(chromedp.CSS("[type=radio][value^=unlisted]")))
	tab.Inspect("cakes-candidates")

	// Back and reload keep the form as it was left, and never offer to send it twice.
	fill(tab, "phone", "09012345678")
	tab.Follow(".button.primary")
	tab.Load(chromedp.Reload())
	holds(t, tab.Text("main"), "モンブラン（一覧にない品目）", "090-1234-5678")
	tab.Back()
	tab.Load(chromedp.Reload())
	holds(t, boxValue(tab, "phone")+boxValue(tab, "note")+tab.Text("main"), "09012345678午後に", "!赤字")
	tab.Type("[name=cake]", strings.Repeat(kb.Delete+kb.Backspace, 5)+"抹茶のムース") // typed after the tick
	tab.Follow(".button.primary")
	holds(t, tab.Text("main"), "抹茶のムース", "!モンブラン")
	tab.Follow("[name=confirmation_token]")
	receipt := tab.Text(".receipt dd")
	holds(t, tab.Text("main"), "抹茶のムース", "!090-1234-5678", "03-0000-0000", "!送信済み")
	tab.Inspect("cakes-receipt")
	for range 2 {
		tab.Back()
		holds(t, tab.Text("main")+browser.Eval[string](tab, "location.href"), receipt, "送信済み", "!修正する", "!0901234")
	}
	tab.Open(srv.url + "/tools/ask")
	holds(t, tab.Text("main"), "入力内容を確認する", "!"+receipt)

	// Rows come and go in place, and boxes take what people type.
	tab.Open(srv.url + "/tools/consumption_tax")
	tab.Do(chromedp.Click(chromedp.CSS("summary")), chromedp.Click(chromedp.CSS("[data-add]")), chromedp.Click(chromedp.CSS("[data-add]")))
	for i, amount := range []string{"999", "１２，３４５円", "¥6,000"} {
		tab.Type("[name='lines["+strconv.Itoa(i)+"].amount']", amount)
	}
	tab.Type("[name='lines[2].rate']", "8%")
	tab.Type("[name=date]", "令和8年1月12日")
	tab.Do(chromedp.Click(chromedp.CSS("[data-remove]")))
	tab.Follow(".button.primary")
	tab.Load(chromedp.Reload())
	holds(t, tab.Text("#answer"), "税込\n20,059")
	tab.Inspect("cakes-rows")
}

func TestFormsSayWhatTheyTake(t *testing.T) {
	t.Parallel()
	s, _ := cakeShop(t, `
  strict: {fields: {cake: {type: item, listed_only: true}, day: {type: date, future: true, optional: true}}}
  closed: {paused: true, fields: {phone: phone}}
`)
	holds(t, s.run("call", "ask", "cake=unlisted:モンブラン", "phone=09012345678"), "モンブラン（一覧にない品目）")
	holds(t, s.try("call", "strict", "cake=unlisted:モンブラン", "day=2099-01-05").stderr, "- cake:", "までの日付")
	called := s.run("call", "ask_by_link", "phone=09012345678")
	holds(t, called, `"confirmation_link"`, `!"confirmation_token"`)

	srv := s.serve()
	link := regexp.MustCompile(`/confirm/\w+`).FindString(called)
	holds(t, srv.request(http.MethodGet, link, "").body, "090-1234-5678", "電話番号")
	holds(t, srv.request(http.MethodGet, "/tools/closed", "").body, "受付を停止", "tel:0300000000", "!<form")
	typedAfterTick := url.Values{"cake": {"抹茶のムース", "ガトーショコラ"}, ":for:cake": {"ショコラ"}, ":noscript": {""}}
	preview := srv.request(http.MethodPost, "/tools/strict", typedAfterTick.Encode(), "Content-Type: application/x-www-form-urlencoded")
	holds(t, preview.body+preview.header.Get("Cache-Control"), "抹茶のムース", "private", "!ガトー")
}

// Every form is read empty, and after a post that is wrong or gives a result.
func TestJapanesePagesHaveNoEnglishLabel(t *testing.T) {
	t.Parallel()
	s, _ := cakeShop(t, "toolsets: [japan, pdf]\npdf: {public: true}\n")
	srv := s.serve()
	posts := map[string]string{
		"add_days":             "date=2027-02-28&months=1",
		"days_between":         "start=2027-02-28&end=2027-03-31",
		"calculate_age":        "birth_date=1989-01-07",
		"convert_japanese_era": "date=1989",
		"count_characters":     "text=髙橋",
		"create_pdf":           "markdown=本文",
		"create_invoice":       "issuer.name=店&recipient=客&items[0].description=品&items[0].unit_price=¥6,000&items[0].tax_rate=8%25",
	}
	unread := regexp.MustCompile(`(?s)<(head|textarea|dd|td)\b.*?</(head|textarea|dd|td)>|<[^>]*>|&\w+;`) // values may be in Latin letters
	names := regexp.MustCompile(`PDF|Markdown|Shift_JIS|UTF|Unicode|\w*\.pdf|\b(mm|cm|km|kg|lb|ft|mph|psi)\b`)
	english := regexp.MustCompile(`[A-Za-z][a-z_]{2,}|配列`)
	tools := regexp.MustCompile(`href="/tools/(\w+)"`).FindAllStringSubmatch(srv.request(http.MethodGet, "/", "").body, -1)
	for _, tool := range tools {
		path := "/tools/" + tool[1]
		post := func(body string) string {
			return srv.request(http.MethodPost, path, body, "Content-Type: application/x-www-form-urlencoded").body
		}
		result := post(posts[tool[1]])
		if posts[tool[1]] != "" {
			_, answer, _ := strings.Cut(result, `id="answer"`)
			holds(t, answer, "結果", "!same_day", "!civil_code")
		}
		for _, page := range []string{srv.request(http.MethodGet, path, "").body, post(""), result} {
			if words := english.FindAllString(names.ReplaceAllString(unread.ReplaceAllString(page, " "), ""), -1); words != nil {
				t.Errorf("%s shows %q", path, words)
			}
		}
	}
	if len(tools) < 15 {
		t.Errorf("the first page links to only %d tools", len(tools))
	}
}
