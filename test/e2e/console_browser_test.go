package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
	"github.com/madoguchi-mcp/madoguchi/test/testenv/browser"
)

// askForVisit submits the example's form.
func (e *endpoint) askForVisit(model, name, phone, note string) {
	e.t.Helper()
	const tool = "submit_kaitori_request"
	arguments := fmt.Sprintf(`{"model":%q,"name":%q,"phone":%q,"note":%q`, model, name, phone, note)
	token := structured[formResult](e.t, e.call(tool, arguments+"}")).Token
	structured[formResult](e.t, e.call(tool, fmt.Sprintf(`%s,"confirmation_token":%q}`, arguments, token)))
}

// inventHistory gives the chart a month to draw.
func (s *shop) inventHistory() {
	st := store.New(store.Options{Dir: s.path(".madoguchi")})
	var tallies []activity.Tally
	for ago := range int64(29) {
		calls := 150 - 3*ago + ago*ago%7*11
		tallies = append(tallies, activity.Tally{
			Day: date.Today(time.Now()) - date.Date(ago), Counts: activity.Counts{Calls: calls, Misses: calls / 14, Errors: ago % 3},
		})
	}
	must(s.t, activity.NewRecorder(st, "", st.Log()).Add(s.t.Context(), tallies))
	must(s.t, st.Close())
}

func chooseFile(b *browser.Tab, path string) {
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{path}))
}

// An owner's first day, in each language. With SCREENSHOTS set, it pictures every page.
func TestConsoleInABrowser(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"ja", "en"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			s := exampleShop(t, "bike-shop")
			s.write("madoguchi.yaml", strings.Replace(s.read("madoguchi.yaml"), "language: ja", "language: "+language, 1))
			s.inventHistory()
			srv, b := s.serve(), browser.Start(t)
			inspect := func(page string) { b.Inspect("console-" + language + "-" + page) }

			b.Open(srv.url + "/admin")
			inspect("closed")
			b.Open(srv.setupLink())
			holds(t, browser.Eval[string](b, "location.href"), "!#")
			inspect("setup")
			b.Type("#new", "correct horse")
			b.Load(chromedp.SendKeys(chromedp.CSS("#again"), "correct horse"+kb.Enter))
			inspect("welcome")

			srv.askForVisit("B001", "佐藤 美咲", "090-0000-0001", "平日の午後が希望です")
			srv.askForVisit("B020", "鈴木 一郎", "080-0000-0002", "3 年ほど動かしていません。書類はそろっています。")
			srv.askForVisit("B041", "高橋 健太", "070-0000-0003", "土曜日は在宅しています")
			srv.askForVisit("B033", "田中 花子", "03-0000-0004", "鍵は 2 本あります")
			b.Open(srv.url + "/admin")
			b.Follow(".requests .item")
			b.Type("#note", "Saturday at two")
			b.Follow("[value=contacted]")
			holds(t, b.Text("[aria-pressed=true]")+browser.Eval[string](b, "note.value"), map[string]string{"ja": "連絡済み", "en": "Contacted"}[language], "Saturday at two")
			inspect("request")
			b.Follow(".back")
			inspect("inbox")
			b.Do(chromedp.Click(chromedp.CSS(".many summary")))
			b.Do(chromedp.Click(chromedp.CSS(".tick input")))
			inspect("inbox-many")
			b.Follow("[value=ticked]")
			holds(t, b.Text("[href$=spam]"), "1")

			prices := strings.NewReplacer(",極上,98000,", ",極上,980000,", ",良好,80000,", ",良好,84000,", "B002,", "B999,").Replace(s.read("prices.csv"))
			s.write("2月の価格表.csv", prices)
			b.Follow("nav [href$=prices]")
			chooseFile(b, s.path("2月の価格表.csv"))
			b.Follow("main .primary")
			holds(t, b.Text(".suspect"), "スーパーカブ50", "980,000", "×10")
			inspect("review")
			b.Do(chromedp.Click(chromedp.CSS("[type=checkbox]")))
			b.Follow("main .primary")
			holds(t, srv.call("get_price", `{"id":"B001"}`).body, "980000")
			inspect("prices")

			for query, times := range map[string]int{"郵便屋さんのやつ": 7, "ゴリラ君": 4, "電動キックボード": 3, "ホンダのビッグワン": 2, "折り返し 090-1234-5678": 1} {
				for range times {
					srv.call("search_models", fmt.Sprintf(`{"query":%q}`, query))
				}
			}
			b.Follow("nav [href$=misses]")
			b.Follow(".misses a.chip")
			b.Type("#search", "cub")
			b.Await(".choice[value=B001]")
			inspect("choose")
			b.Follow(".choice[value=B001]")
			holds(t, srv.call("search_models", `{"query":"郵便屋さんのやつ"}`).body, "B001")
			inspect("misses")
			b.Follow(".offer")
			if n := browser.Eval[int](b, "document.querySelectorAll('.aliases form').length"); n != 2 {
				t.Errorf("one tap made no alias:\n%s", b.Text("main"))
			}

			b.Follow("nav [href$=activity]")
			inspect("activity")
			b.Follow(".account")
			inspect("account")
			b.Follow("[action$=signout] button")
			inspect("signin")
		})
	}
}

func TestConsoleShowsHostileTextAsText(t *testing.T) {
	t.Parallel()
	const markup = `"><img src=x onerror=alert(1)></textarea><script>alert(2)</script>`
	hostile := markup + strings.Repeat("w", 30)
	cell := `"` + strings.ReplaceAll(hostile, `"`, `""`) + `"`
	s := exampleShop(t, "bike-shop")
	s.setPassword("correct horse")
	e, b := s.cgi(), browser.Start(t)
	e.askForVisit("B001", hostile, "090-0000-0001", hostile)
	e.call("search_models", fmt.Sprintf(`{"query":%q}`, hostile))
	s.write("<b>x.csv", strings.NewReplacer(",スーパーカブ50,", ","+cell+",", ",極上,", ","+cell+",").Replace(s.read("prices.csv")))
	shown := func(page string) {
		t.Helper()
		holds(t, b.Text("main"), markup)
		if browser.Eval[bool](b, `!!document.querySelector("main img, main script")`) {
			t.Errorf("%s took text for markup", page)
		}
		b.Inspect("console-hostile-" + page)
	}

	b.DisableScripts()
	b.Open(e.url + "/admin")
	b.Load(chromedp.SendKeys(chromedp.CSS("#password"), "correct horse"+kb.Enter))
	shown("inbox")
	b.Follow(".requests .item")
	b.Type("#note", hostile)
	b.Follow("[action$=note] button")
	shown("request")
	b.Follow("nav [href$=misses]")
	shown("misses")
	b.Follow(".misses a.chip")
	shown("choose")
	b.Follow("nav [href$=prices]")
	chooseFile(b, s.path("<b>x.csv"))
	b.Follow("main .primary")
	shown("review")
	b.Follow("main .primary")
	holds(t, b.Text(".file"), "<b>x.csv")
}
