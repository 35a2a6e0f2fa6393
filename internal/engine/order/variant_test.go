package order_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
)

// item reads a table whose cells are parted by |. The last column holds the prices,
// and a title that ends in * is that of the pieces.
func item(name string, between order.Between, titles string, rows ...string) *order.Item {
	it := &order.Item{Catalog: "goods", ID: name, Name: name, Between: between}
	for title := range strings.SplitSeq(titles, "|") {
		column := order.Column{Title: strings.TrimSuffix(title, "*")}
		if column.Title != title {
			column.Role = order.Pieces
		}
		it.Columns = append(it.Columns, column)
	}
	it.Columns[len(it.Columns)-1].Role = order.Ignored
	for _, row := range rows {
		cells := strings.Split(row, "|")
		it.Rows = append(it.Rows, order.Row{Cells: cells, Terms: order.Terms{Price: cells[len(cells)-1]}})
	}
	return it
}

func flyer(between order.Between) *order.Item {
	return item("A4", between, "色|部数*|価格",
		"片面カラー|100|2000", "片面カラー|1000|4800", "片面カラー|3000|8900",
		"両面カラー|100|2800", "両面カラー|1000|6720", "両面カラー|3000|12460")
}

func TestAVariantPicksOneRowOrListsTheChoices(t *testing.T) {
	shirt := item("Tシャツ", "", "サイズ|丈|在庫|価格", "M||5|1000", "M|ロング|7|1200", "L||5|1100", "LL||100|1300")
	pen := item("ペン", order.Tiers, "色|数量*|単価", "赤|10個～|100", "赤|50個～|90", "青|1～49|120", "青|50～|95")
	for _, c := range []struct {
		item     *order.Item
		variant  string
		quantity int64
		want     string // the variant and its price, or part of the error
	}{
		{flyer(""), "両面カラー 1000部", 0, "両面カラー 1000部=6720"},
		{flyer(""), "Ａ４　１，０００枚、両面ｶﾗｰ", 0, "両面カラー 1000部=6720"},
		{flyer(""), "色:片面カラー 部数:100", 0, "片面カラー 100部=2000"},
		{flyer(""), "両面カラー1千部", 0, "両面カラー 1000部=6720"},
		{flyer(""), "", 0, `several variants. Choose one of these: "片面カラー 100部", "片面カラー 1000部"`},
		{flyer(""), "1000部", 0, `these: "片面カラー 1000部", "両面カラー 1000部"`},
		{flyer(""), "片面カラー 2000部", 0, "not listed"}, // though a row's price is 2000
		{flyer(""), "片面カラー 10000部", 0, "not listed"},
		{flyer(""), "片面カラー 1000箱", 0, "not listed"},
		{flyer(""), "両面カラー 1000部 光沢", 0, "not listed"},
		{flyer(""), "A3 両面カラー 1000部", 0, "not listed"},
		{flyer(order.Next), "両面カラー 2000枚", 0, "両面カラー 2000部=12460"},
		{flyer(order.Next), "2000枚", 0, "several variants"},
		{flyer(order.Prorate), "両面カラー 2000枚", 0, "両面カラー 2000部=6720"},
		{flyer(order.Prorate), "両面カラー 50枚", 0, "smallest order of A4 is 100"},
		{shirt, "m", 0, "M=1000"},
		{shirt, "ロング M", 0, "M ロング=1200"},
		{shirt, "LL", 0, "LL=1300"},
		{shirt, "100", 0, "not listed"},
		{pen, "赤", 49, "赤=100"},
		{pen, "赤", 50, "赤=90"},
		{pen, "青", 0, "青=120"},
		{pen, "赤", 9, "smallest order of ペン is 10"},
		{pen, "", 9, "several variants"},
		{item("カット", "", "価格", "4950"), "", 2, "=4950"},
		{item("カット", "", "価格", "4950"), "ロング", 0, "has no variants"},
		{item("羊羹", "", "variation|price", "サイズ: 大|2000", "サイズ: 小|1000"), "大", 0, "サイズ: 大=2000"},
	} {
		line, err := c.item.Choose(c.variant, c.quantity)
		if err == nil && line.Variant+"="+line.Row.Price != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %q × %d: got %q %v, %v; want %s", c.item.Name, c.variant, c.quantity, line.Variant, line.Row, err, c.want)
		}
	}
}

func TestEveryListedChoicePicksItsOwnRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := []string{"", "あり", "なし", "M", "m", "M L", "L", "10", "100", "10枚", "#2", "A"}
	for range 2000 {
		var rows []string
		for i := range 1 + random.IntN(8) {
			pick := func() string { return values[random.IntN(len(values))] }
			rows = append(rows, fmt.Sprintf("%s|%s|%s|%d", pick(), pick(), pick(), i))
		}
		it := item("A", order.Next, []string{"a|b|c|price", "a|b|枚数*|price"}[random.IntN(2)], rows...)
		for i, variant := range it.Variants() {
			if line, err := it.Choose(variant, 1); err != nil || line.Row != &it.Rows[i] {
				t.Fatalf("%q of %q: got %v, %v", variant, rows, line.Row, err)
			}
		}
	}
}

func TestLength(t *testing.T) {
	for text, want := range map[string]int{"60": 60, "1:30": 90, "0:15:00": 15, "1時間半": 90, "60〜90分": 90, "45分～": 45, "要相談": 0, "": 0, "3kg": 0} {
		if got := (order.Terms{Minutes: text}).Length(); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
	if got := (order.Terms{Minutes: "1.5", MinutesUnit: "時間"}).Length(); got != 90 {
		t.Errorf("1.5 hours: got %d", got)
	}
}

func FuzzChooseAndAdd(f *testing.F) {
	f.Add("両面カラー 2,000枚", "両面カラー", "1000部", "6,720円～", uint8(2), int64(3))
	f.Add("", "", "10～", "30%増", uint8(3), int64(10))
	f.Fuzz(func(t *testing.T, variant, colour, pieces, price string, rule uint8, quantity int64) {
		it := flyer([]order.Between{order.Refuse, order.Next, order.Prorate, order.Tiers}[rule%4])
		it.Rows[0] = order.Row{Cells: []string{colour, pieces, price}, Terms: order.Terms{Price: price}}
		line, err := it.Choose(variant, quantity)
		if err != nil {
			return
		}
		bill, err := order.Rules{}.Add([]order.Line{line}, 20000, true)
		if err == nil && (bill.Including < 0 || bill.Including > order.MaxAmount) {
			t.Errorf("total %d", bill.Including)
		}
	})
}
