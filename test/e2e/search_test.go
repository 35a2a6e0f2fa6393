package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"
)

func TestSearchSurvivesADamagedIndexUnderCGI(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "bike-shop")
	site := s.cgi()
	search := func() string {
		return site.call("search_models", `{"query":"父の2005年式のにんじゃ250を売りたい"}`).body
	}
	first := search()
	holds(t, first, "Ninja 250", `"2005年式"`, "!Ninja 400")
	holds(t, site.call("search_models", `{"query":"ホンダのバイク"}`).body, "スーパーカブ50")
	holds(t, site.call("search_models", `{"query":"ホンダ フィット"}`).body, `"total":0`, "スーパーカブ50")

	files, err := filepath.Glob(s.path(".madoguchi/index/*.index"))
	if err != nil || len(files) != 1 {
		t.Fatalf("index files: %q, %v", files, err)
	}
	good, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	damaged := make([]byte, len(good))
	copy(damaged, good[:len(good)/4])
	copy(damaged[len(good)-4096:], good[len(good)-4096:])
	if err := os.WriteFile(files[0], damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	if again := search(); again != first {
		t.Errorf("after the damage:\n%s\nbefore:\n%s", again, first)
	}
}

func TestAVisitorBrowsesAndIsLedOnFromAMiss(t *testing.T) {
	t.Parallel()
	s := exampleShop(t, "bike-shop")
	holds(t, s.cgi().call("search_models", `{"filters":[{"column":"メーカー","is":["honda"]}]}`).body, `"next_offset":25`, "スーパーカブ50")

	srv := s.serve()
	page := func(arguments url.Values) string { return srv.page("/tools/search_models?" + arguments.Encode()).body }
	holds(t, page(url.Values{"offset": {"0"}}), "スーパーカブ50", "offset=25")
	holds(t, page(url.Values{"query": {"ロレックス"}}), "見つかりませんでした", "filters=", "ヤマハ")
	holds(t, page(url.Values{"filters": {`[{"column":"メーカー","is":["ヤマハ"]}]`}}), "メーカー: ヤマハ", "!スーパーカブ50")
	holds(t, page(url.Values{"query": {"1000cc以上を安い順"}}), "排気量: 1000〜", "価格 の小さい順")
}
