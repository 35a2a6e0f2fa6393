package e2e

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// From a spreadsheet to a confirmed, notified request, the owner writes no config.
func TestInitAloneLeadsToANotifiedRequest(t *testing.T) {
	t.Parallel()
	s, hook := hostedShop(t, "")
	s.write("flowers.csv", "花よし 料金表\n\n品番,商品名,よみ,種類,価格,仕入値\n"+
		"F-01,胡蝶蘭,こちょうらん,鉢物,\"16,500円\",9111\nF-02,ﾊﾞﾗの花束,ばらのはなたば,花束,3300,1222\nF-03,ブーケ,ぶーけ,花束,2750,933\n")
	cmd := s.command("init", "flowers.csv", "--force", "--notify", hook.url)
	cmd.Stdin = strings.NewReader("\n１、４、５\n花よし\n花束と鉢花の販売価格です。\n")
	succeed(t, cmd)
	config := s.read("madoguchi.yaml")
	holds(t, config, "id: 品番", "reading: よみ", "search: [種類]") // so it is at its longest
	if lines := strings.Count(config, "\n"); lines > 21 {
		t.Errorf("%d lines:\n%s", lines, config)
	}
	for line := range strings.Lines(config) {
		if utf8.RuneCountInString(line) > 100 {
			t.Errorf("too long to read: %s", line)
		}
	}

	srv := s.serve()
	holds(t, srv.request("GET", "/", "").body, "花よし", "品目を検索", "お申し込み", "!Submit request", "!flowersを")
	holds(t, srv.rpc("tools/list", "{}").body, "花束と鉢花の販売価格です。")
	const arguments = `{"item":"こちょうらん","name":"佐藤 花","phone":"090-0000-0001"`
	token := structured[formResult](t, srv.call("submit_request", arguments+"}")).Token
	structured[formResult](t, srv.call("submit_request", fmt.Sprintf(`%s,"confirmation_token":%q}`, arguments, token)))
	hook.got.await(t, "佐藤 花")
	holds(t, hook.got.String(), "胡蝶蘭", "!仕入値")
}
