package passage_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

func spellingSample(t testing.TB) *passage.Index {
	page := passage.Page{ID: "a"}
	for _, p := range [][2]string{
		{"parking", "駐車場は店の裏です。"}, {"apply", "お申し込みは窓口へ。"}, {"beer", "ビールを冷やしています。"},
		{"net", "Wi-Fiが使えます。"}, {"card", "クレジットカードで支払えます。"}, {"smoke", "たばこは外でどうぞ。"},
		{"violin", "ヴァイオリンの教室です。"}, {"owner", "店主は髙橋です。"}, {"roe", "いくらの醤油漬けです。"},
		{"carpet", "カーペットを洗います。"}, {"mail", "We ship parcels with careful packing."}, {"salon", "シャンプーとトリートメント。"},
		{"late", strings.Repeat("とても長い前置きが続きます", 60) + "合言葉は柘榴です。"}, {"brand", "We stock Shimano parts."},
	} {
		page.Passages = append(page.Passages, passage.Passage{Heading: "#" + p[0][:1], Anchor: p[0], Text: p[1]})
	}
	return indexOf(t, page)
}

func TestSpelling(t *testing.T) {
	index := spellingSample(t)
	for question, want := range map[string]string{
		"ちゅうしゃじょう": "parking", "チュウシャジョウ": "parking", "chushajo": "parking", "駐車できますか": "parking",
		"申込": "apply", "申込みたい": "apply", "びーる": "beer", "ﾋﾞｰﾙ": "beer", "ＷＩＦＩ": "net", "wi fi": "net", "ワイファイ": "net",
		"カード": "card", "クレジツトカード": "card", "煙草": "smoke", "タバコ": "smoke", "tabako": "smoke",
		"バイオリン": "violin", "violin": "violin", "高橋さん": "owner", "柘榴": "late", "シマノ": "brand",
		"shipping a parcel": "mail", "parcles": "mail", "トリートメン": "salon", "shampoo": "salon",
		"祖母の米寿で親戚が集まるのですが、ビールはありますか": "beer", "車椅子でも洗いますか": "",
		"ビル": "", "ペット": "", "parking": "", "ありますか": "", "": "", "？": "", "会議室": "", "ギフトカード": "",
	} {
		result, err := index.Search(question, nil, 1)
		got := ""
		if len(result.Matches) > 0 {
			got = result.Matches[0].Anchor
		}
		if err != nil || got != want {
			t.Errorf("%s: got %q, want %q (%v)", question, got, want, err)
		}
	}
	if result, _ := index.Search("parcles", nil, 1); !result.Uncertain {
		t.Error("a guess is given as sure")
	}
	result, _ := index.Search("ガレージ", []string{"駐車場", "駐車"}, 5)
	if len(result.Matches) != 1 || !slices.Equal(result.Missing, []string{"ガレージ"}) {
		t.Errorf("other wordings: %+v", result)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	data, err := passage.Build([]passage.Page{{ID: "a", Passages: []passage.Passage{{Text: "駐車場"}}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	data[strings.LastIndex(string(data), "駐車場")]++
	index, err := passage.Open(data)
	if err == nil {
		_, err = index.Search("駐車場", nil, 1)
	}
	if !errors.Is(err, passage.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func FuzzSearch(f *testing.F) {
	index := spellingSample(f)
	for _, seed := range []string{"駐車場はありますか", "ッーァ", "wi-fi 1.5 ㍿", "何時", "\xff", strings.Repeat("ア", 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, question string) {
		first, err := index.Search(question, nil, 3)
		again, _ := index.Search(question, []string{question}, 3)
		if err != nil || len(first.Matches) > 3 || len(first.Matches) != len(again.Matches) {
			t.Errorf("%v, then %v (%v)", first, again, err)
		}
	})
}
