package e2e

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch/fetchtest"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

func TestInitKeepsASheetsLinkOutOfTheConfig(t *testing.T) {
	t.Parallel()
	sheet := &fetchtest.Sheet{}
	google := httptest.NewServer(sheet)
	defer google.Close()
	link := google.URL + fetchtest.SheetLink
	s := newShop(t, "")
	s.write(".env", "OTHER=1")
	holds(t, s.fails("init", link, "--show", "price", "--force"), "!SecretSheetId")

	sheet.Share("name,price,cost\nTea,300,111\n")
	holds(t, s.run("init", link, "--show", "price", "--force"), "1 items", "!SecretSheetId")
	holds(t, s.read("madoguchi.yaml"), "url: ${SHEET_URL}", "!SecretSheetId")
	holds(t, s.read(".env"), "OTHER=1\nSHEET_URL='"+link+"'\n")
	holds(t, s.run("call", "get_items", "id=Tea"), `"price": 300`, "!111")
}

func TestInitTakesAShopsAddress(t *testing.T) {
	t.Parallel()
	shop := &fetchtest.Shop{}
	shop.Stock(fetchtest.Product{ID: 1, Name: "どら焼き", Yen: 1200})
	site := httptest.NewServer(shop)
	defer site.Close()
	s := newShop(t, "")
	s.run("init", site.URL+"/shop", "--force")
	holds(t, s.read("madoguchi.yaml"), "woocommerce: ", "language: ja")
	holds(t, s.run("call", "search_products", "query=どらやき"), "1200")
}

func TestInitGivesEachSheetACatalog(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	for sheet, rows := range map[string][][]any{
		"Sheet1": {{"品名", "価格", "備考"}, {"カット", 4950, "ブロー込"}, {"カラー", 6600}, {"パーマ", 7700}},
		"よくある質問": {{"質問", "回答"}, {"駐車場は？", "2台あります。"}},
		"スタッフ":   {{"氏名", "備考"}, {"山田", "土曜は休み"}},
	} {
		_, err := book.NewSheet(sheet)
		for i, row := range rows {
			err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	s := newShop(t, "")
	if err := book.SaveAs(s.path("menu.xlsx")); err != nil {
		t.Fatal(err)
	}
	s.run("init", "menu.xlsx", "--force", "--notify", "owner@shop.example")
	holds(t, s.read("madoguchi.yaml"), "\n  menu:", "\n  faq:", "!スタッフ")
	holds(t, s.run("init", "menu.xlsx", "--force", "--show", "価格,備考"), "シート スタッフ は使いません")
	holds(t, s.read("madoguchi.yaml"), "\n  menu:", "!faq", "!スタッフ")
	s.run("init", "menu.xlsx", "--force", "--show", "価格,回答")
	holds(t, s.run("call", "get_faq", "id=駐車場は？"), "2台")
}

func TestInitServesTheSampleShops(t *testing.T) {
	t.Parallel()
	for file, c := range map[string]struct{ answers, tool, id, want string }{
		"cars/cars.xlsx":               {"\ny\n", "get_cars", "C1", `"支払総額": 1398000`},
		"print/price.xlsx":             {"\ny\n", "get_price", "A4", `"価格": 6720`},
		"salon/menu.xlsx":              {"\ny\n\n\nn\ny\n", "get_menu", "カット", "土日祝は全メニュー+550円"},
		"sweets/wc-product-export.csv": {"\ny\n", "get_wc_product_export", "10", `"説明": "卵・小麦を含みます。賞味期限は5日。"`},
	} {
		s := newShop(t, "")
		cmd := s.command("init", testenv.Shared(t, "shops/"+file), "--force")
		cmd.Stdin = strings.NewReader(c.answers)
		succeed(t, cmd)
		holds(t, s.run("call", c.tool, "id="+c.id), c.want)
	}
}
