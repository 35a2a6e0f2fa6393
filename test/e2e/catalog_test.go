package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

const priceListConfig = `catalogs:
  models:
    file: prices.csv
    name: name
    show: [maker, price]
`

func priceList(price int) string {
	return fmt.Sprintf("name,maker,cost,price\nMonkey,Honda,77777,%d\nVino,Yamaha,77777,50\n", price)
}

// writeSettled writes a file that looks as if it was saved a while ago.
func (s *shop) writeSettled(name, text string) {
	s.t.Helper()
	s.write(name+".new", text)
	then := time.Now().Add(-time.Hour)
	must(s.t, os.Chtimes(s.path(name+".new"), then, then))
	must(s.t, os.Rename(s.path(name+".new"), s.path(name)))
}

func TestExampleShopQuotesAPrice(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "bike-shop")
	holds(t, s.run("call", "search_models", "query=2005年式のPCX"), `"name": "PCX125"`, `"価格": 200000`, "架空", "!原価", "!228305", `!"why"`)
	holds(t, s.run("call", "search_models", "query=スーフォア", "--explain"), "CB400 SUPER FOUR", `"why"`)
	holds(t, s.run("call", "search_models", "query=ホンダ"), `"counts"`, "お客様に確認", `!"rows"`)
	holds(t, s.run("call", "get_price", "id=じょるの"), `"id": "B028"`, `"状態": "不動"`, `"data_date"`, "!原価")
	holds(t, s.try("call", "get_price", "id=PCX").stderr, "PCX125", "PCX160")
}

func TestSavedTablesTakeEffect(t *testing.T) {
	bothWays(t, func(t *testing.T, start func(*shop) *endpoint) {
		s := newShop(t, "limits: {rate: off}\n"+priceListConfig)
		s.writeSettled("prices.csv", priceList(100))
		e := start(s)
		await := func(want string) (body string) {
			eventually(t, want, func() bool {
				got := e.call("get_models", `{"id":"Monkey"}`)
				structured[struct{}](t, got) // no call may fail meanwhile
				body = got.body
				return strings.Contains(body, want)
			})
			return body
		}
		await(`"price":100`)
		s.write("prices.csv", priceList(200))
		await(`"price":200`)
		s.writeSettled("prices.csv", "name,cost\nMonkey,77777\n")
		holds(t, await(`"warning"`), `"price":200`, "!cost", "!77777")
		e.log.await(t, "prices.csv A1")

		s.write("madoguchi.yaml", "limits: {rate: off}\n"+strings.Replace(priceListConfig, "maker, price", "maker", 1))
		eventually(t, "the price to be withdrawn", func() bool { return !strings.Contains(e.call("get_models", `{"id":"Monkey"}`).body, `"price"`) })
		s.writeSettled("prices.csv", priceList(300))
		eventually(t, "the fixed table", func() bool { return strings.Contains(e.call("get_models", `{"id":"Monkey"}`).body, "Honda") })
	})
}

func TestCGIProcessesIndexATableOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t, "toolsets: [japan]\n"+priceListConfig)
	s.writeSettled("prices.csv", priceList(100))
	e := s.cgi()
	holds(t, e.call("count_characters", `{"text":"a"}`).body, "graphemes")
	if _, err := os.Stat(s.path(".madoguchi/index")); err == nil {
		t.Error("a calculation opened the catalog")
	}
	var clients sync.WaitGroup
	for range 10 {
		clients.Go(func() { holds(t, e.call("search_models", `{"query":"monkey"}`).body, `"price":100`) })
	}
	clients.Wait()
	if n := strings.Count(e.log.String()+s.read(".madoguchi/error.log"), "read the table"); n != 1 {
		t.Errorf("the table was read %d times", n)
	}
}

func TestItemResourcesFollowTheGetTool(t *testing.T) {
	t.Parallel()
	for extra, want := range map[string]string{
		"":                                      "Honda",
		"    public: false\n":                   "!Honda",
		"tools: {get_models: {scope: staff}}":   "!Honda",
		"tools: {get_models: {enabled: false}}": "!Honda",
	} {
		s := newShop(t, priceListConfig+extra)
		s.writeSettled("prices.csv", priceList(100))
		holds(t, s.cgi().rpc("resources/read", `{"uri":"catalog://models/Monkey"}`).body, want, "!77777")
	}
}

func TestInitLoadsPublishersFiles(t *testing.T) {
	t.Parallel()
	for file, c := range map[string]struct{ show, want string }{
		"20201225-mxt_kagsei-mext_01110_012.xlsx": {"食品番号,コレステロール", "2478 品目、2478 行"},
		"000925835.xlsx":        {"団体コード,都道府県名（漢字）", "1965 品目、1985 行"},
		"tsu_gomi_original.csv": {"ID,分別区分", "3984 品目、3984 行"},
		"syukujitsu.csv":        {"国民の祝日・休日月日", "23 品目、1067 行"},
	} {
		holds(t, newShop(t, "").run("init", testenv.Shared(t, filepath.Join("catalogs", "originals", file)), "--show", c.show), c.want)
	}
}

func TestInitMakesAReadyForm(t *testing.T) {
	t.Parallel()
	s := newShop(t, "")
	s.write("価格表.csv", "品番,品名,よみ,メーカー,価格,原価\nA-1,大根,だいこん,山田農園,\"1,200円\",777\n")
	holds(t, s.run("init", "価格表.csv", "--show", "品番,メーカー,価格", "--notify", "owner@shop.example"), "180 日")
	config := s.read("madoguchi.yaml")
	holds(t, config, "language: ja", "notify: [{mail: owner@shop.example}]", "180 日", "!原価")
	if lines := strings.Count(config, "\n"); lines > 21 {
		t.Errorf("the config has %d lines", lines)
	}
	arguments := []string{"call", "submit_request", "item=ダイコン", "name=佐藤", "phone=090-1234-5678"}
	preview := s.run(arguments...)
	holds(t, preview, "confirmation_required", "大根", "1200", "!777\n")
	token := decode[struct {
		Token string `json:"confirmation_token"`
	}](t, preview).Token
	holds(t, s.run(append(arguments, "confirmation_token="+token)...), `"status": "submitted"`)
}
