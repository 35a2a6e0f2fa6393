package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/madoguchi-mcp/madoguchi/test/testenv/browser"
)

// bikeShop is the example with the calculators.
func bikeShop(t *testing.T) *shop {
	s := exampleShop(t, "bike-shop")
	s.write("madoguchi.yaml", s.read("madoguchi.yaml")+"\ntoolsets: [japan]\n")
	return s
}

func TestPagesLeadFromSearchToReceipt(t *testing.T) {
	t.Parallel()
	s := bikeShop(t)
	tab, srv := browser.Start(t), s.serve()

	tab.Open(srv.url)
	holds(t, tab.Text("#assistant"), srv.url+"/mcp", "カスタムコネクタ", "半角の @", "コピー")
	tab.Inspect("ja-home")
	tab.Type("[type=search]", "ホンダの125のスクーター")
	tab.Await("[data-results] a[href*=get_price]")
	tab.Load(chromedp.KeyEvent(kb.Enter))
	holds(t, tab.Text("main"), "PCX", "ホンダ", "〜", "!お客様に", "!{")
	tab.Inspect("ja-search")

	tab.Open(srv.url + "/tools/search_models?query=スーパーカブ50プロ")
	tab.Follow("[data-results] a")
	holds(t, tab.Text("main"), "スーパーカブ50プロ", "129,000", "架空の価格", "!原価", "!151")
	tab.Inspect("ja-item")

	tab.Follow(".button.primary")
	holds(t, tab.Text(".chosen"), "スーパーカブ50プロ")
	tab.Inspect("ja-form")
	tab.Type("[name=name]", "山田 太郎")
	tab.Type("[name=note]", "平日の午後を希望します。\n鍵は2本あります。")
	tab.Type("[name=phone]", "12")
	if status := tab.Load(chromedp.KeyEvent(kb.Enter)); status != http.StatusUnprocessableEntity {
		t.Errorf("a wrong phone number gave %d", status)
	}
	holds(t, tab.Text("form"), "スーパーカブ50プロ", "入力内容を確認してください")
	tab.Inspect("ja-problem")
	tab.Do(chromedp.SetValue(chromedp.CSS("[name=phone]"), "０９０－１２３４－５６７８"))
	tab.Follow(".button.primary")
	holds(t, tab.Text("main"), "まだ送信されていません", "山田 太郎", "090-1234-5678", "129,000", "鍵は2本", "消去されます", "!confirmation_token")
	tab.Inspect("ja-preview")

	tab.Follow("[name=':edit']")
	tab.Follow(".button.primary")
	holds(t, s.run("requests", "list", "--json"), "!山田")
	tab.Follow("[name=confirmation_token]")
	receipt := tab.Text(".receipt dd")
	tab.Inspect("ja-receipt")
	tab.Load(chromedp.Reload())
	holds(t, tab.Text("main"), receipt)
	if stored := s.run("requests", "list", "--json"); strings.Count(stored, receipt) != 1 || strings.Count(stored, "山田") != 1 {
		t.Errorf("want one request, %s, in:\n%s", receipt, stored)
	}

	tab.Open(srv.url + "/tools/consumption_tax")
	tab.Type("[name=amount]", "１２，８００")
	tab.Follow(".button.primary")
	holds(t, tab.Text("#answer"), "税込\n14,080", "!including_tax")
	tab.Inspect("ja-tax")
	tab.Open(srv.url + "/tools/calculate_age")
	tab.Do(chromedp.SetValue(chromedp.CSS("[name=birth_date]"), "1989-01-07"), chromedp.SetValue(chromedp.CSS("[name=on]"), "2027-01-02"))
	tab.Follow(".button.primary")
	holds(t, tab.Text("#answer"), "満年齢\n37", "昭和64年1月7日", "37年 11か月 26日")
	tab.Inspect("ja-age")
}

const teaShopConfig = `
name: tea-shop
title: Harbour Tea
description: Loose-leaf tea by the bag, packed to order.
toolsets: [japan]
pages:
  privacy: privacy.md
  terms: https://shop.example/terms
  intro: {order: Tell us what you would like. We reply within a day.}
catalogs:
  teas:
    title: teas
    file: teas.csv
    id: SKU
    name: Tea
    search: [Origin]
    show: [Origin, Year, Size, Price]
    note: Invented prices, in yen.
    examples: [sencha, Uji]
forms:
  order:
    title: Order tea
    fields:
      tea: {type: item, catalog: teas}
      bags: {type: integer, min: 1, max: 20}
      wrap: {type: choice, label: Wrapping, choices: [Plain, Gift], optional: true}
      email: {type: email}
      note: {type: text, optional: true}
`

const hostile = `<img src=x onerror=alert(1)>"'></script>{{.}}`

func teaShop(t *testing.T, moreConfig string) *shop {
	s := newShop(t, teaShopConfig+moreConfig)
	s.write("privacy.md", "# Your data\n\nWe keep **little**.\n\n<script>alert(1)</script>\n\n[x](javascript:alert(1))\n")
	cell := `"` + strings.ReplaceAll(hostile, `"`, `""`) + `"`
	s.write("teas.csv", `SKU,Tea,Origin,Year,Size,Price,Cost
T1,Sencha Asatsuyu,Kagoshima,2026,100 g,1400,777
T1,Sencha Asatsuyu,Kagoshima,2026,1 kg,12600,7777
T2,Sencha Yabukita,Shizuoka,2026,100 g,1100,777
T2,Sencha Yabukita,Shizuoka,2026,1 kg,9800,7777
T3,Gyokuro,Uji,2025,50 g,3200,777
T4&x=#?/,Hojicha `+strings.Repeat("long", 30)+`,`+cell+`,2026,`+cell+`,900,777
T5,`+cell+`,Uji,2026,50 g,500,777
`)
	return s
}

func TestPagesWorkWithoutScriptsUnderCGI(t *testing.T) {
	t.Parallel()
	s := teaShop(t, "")
	tab, host := browser.Start(t), s.cgi()
	tab.DisableScripts()

	tab.Open(host.url + "/")
	holds(t, tab.Text("main"), host.url+"/mcp", "half-width @", "We reply within a day", "!Copy")
	if colour := browser.Eval[string](tab, "getComputedStyle(document.body).backgroundColor"); colour == "rgba(0, 0, 0, 0)" {
		t.Error("the stylesheet did not load under the sub-path")
	}
	tab.Type("[type=search]", "sencha")
	tab.Follow(".search button")
	holds(t, tab.Text("main"), "2 found", "1,400 – 12,600", "Year 2026", "!777")
	tab.Follow("a[href*=T1]")
	tab.Follow(".button.primary")
	tab.Follow(".chosen button")

	tab.Type("[name=tea]", "sencha")
	tab.Type("[name=bags]", "2")
	tab.Type("[name=email]", "ann@example.com")
	tab.Follow(".button.primary")
	holds(t, tab.Text("form"), "Please choose one of these", "Sencha Yabukita", "!customer")
	tab.Do(chromedp.Click(chromedp.CSS("[value=T2]")))
	tab.Follow(".button.primary")
	holds(t, tab.Text("main"), "Sencha Yabukita", "9,800", "ann@example.com")
	tab.Follow("[name=confirmation_token]")
	holds(t, s.run("requests", "list", "--json"), tab.Text(".receipt dd"), "Sencha Yabukita")

	tab.Open(host.url + "/tools/consumption_tax")
	tab.Do(chromedp.Click(chromedp.CSS("summary")))
	tab.Type("[name='lines[0].amount']", "1000")
	tab.Follow("[name=':edit']")
	tab.Type("[name='lines[1].amount']", "500")
	tab.Type("[name='lines[1].rate']", "8")
	tab.Follow(".button.primary")
	holds(t, tab.Text("#answer"), "Including tax\n1,640")
}

func TestPagesShowHostileTextAsText(t *testing.T) {
	t.Parallel()
	tab, srv := browser.Start(t), teaShop(t, "").serve()
	inspect := func(name string, parts ...string) {
		t.Helper()
		holds(t, tab.Text("main"), parts...)
		if markup := browser.Eval[int](tab, `document.querySelectorAll("body img, body script, [href^=javascript]").length`); markup > 0 {
			t.Errorf("%s: text became markup", name)
		}
		tab.Inspect("en-" + name)
	}
	tab.Open(srv.url)
	inspect("home", "Order tea")
	tab.Type("[type=search]", "Uji")
	tab.Await("[data-results] a")
	inspect("live", hostile, "Gyokuro")

	tab.Open(srv.url + "/tools/search_teas")
	tab.Type("[type=search]", `"><img src=y onerror=alert(2)>zzz`)
	tab.Follow(".search button")
	inspect("query")
	tab.Open(srv.url + "/tools/search_teas?query=hojicha")
	tab.Follow("[data-results] a")
	inspect("item", hostile, "900")
	tab.Follow(".button.primary")
	tab.Follow(".chosen button")
	tab.Type("[name=tea]", "ho")
	tab.Do(chromedp.WaitReady(chromedp.CSS("datalist option[value^=Hojicha]")))
	tab.Type("[name=tea]", "jicha")
	tab.Type("[name=bags]", "1")
	tab.Type("[name=email]", "ann@example.com")
	tab.Type("[name=note]", "</textarea>"+hostile+"\nEmail: forged@example.com")
	tab.Follow(".button.primary")
	inspect("preview", "</textarea>"+hostile+"\nEmail: forged@example.com")
	tab.Follow("[name=':edit']")
	inspect("form")
	holds(t, browser.Eval[string](tab, `document.querySelector("textarea").value`), "</textarea>"+hostile)

	tab.Follow("footer a")
	inspect("privacy", "We keep little", "!alert")
	tab.Open(srv.url + "/tools/days_between")
	tab.Do(chromedp.SetValue(chromedp.CSS("[name=start]"), "2026-04-27"), chromedp.SetValue(chromedp.CSS("[name=end]"), "2026-05-11"))
	tab.Follow(".button.primary")
	inspect("days", "Days\n14", "2 weeks 0 days")
}
