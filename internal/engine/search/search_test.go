package search

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// shop is a small catalog with something for every rule.
func shop() Source {
	const table = `
ジョルノ,ホンダ,50|ソロ,ホンダ,50|スーパーカブ50,ホンダ,50|スーパーカブ110,ホンダ,110|PCX125,ホンダ,125|PCX150,ホンダ,150
モンキー,ホンダ,50|モンキー125,ホンダ,125|CB400 SUPER FOUR,ホンダ,400|CRF250 RALLY,ホンダ,250|ホーネット250,ホンダ,250
ギア,ヤマハ,50|ビーノ,ヤマハ,50|SR400,ヤマハ,400|SR500,ヤマハ,500|MT-09,ヤマハ,900|YZF-R1,ヤマハ,1000|ドラッグスター400,ヤマハ,400
Ninja 250,カワサキ,250|Ninja H2,カワサキ,1000|バリオスII,カワサキ,250|バルカン2000,カワサキ,2050|ヴェルデ,スズキ,50|レッツ,スズキ,50
レッツ2,スズキ,50|ハヤブサ,スズキ,1300|916,ドゥカティ,900|たまねぎ 生|人参|自転車カバー|電動自転車|自転車|自転車の鍵|冷蔵庫
消火器|ほ乳びん（ガラス製）|デジタルカメラ|トラップ|フライ|パン|茶だんす|ビール|ビル|鎌ケ谷市,千葉県|四條畷市,大阪府
府中市,東京都|府中市,広島県|京都市,京都府|土浦市,茨城県|シールド 1.5m|シールド 15m|Garden Chair
豚骨ラーメン|担々麺|親子丼|鶏の唐揚げ|ソース焼きそば|食器洗い乾燥機|黒砂糖|パインアップル|ポテトチップス|鶏卵|うずら卵|さくらえび|くるまえび|えび
果糖|竹|枡|トランペット|ソプラノリコーダー|アルトリコーダー|イロハモミジ|Ｔシャツ|重曹|液体肥料|ほたてがい|Africa Twin|EOS Kiss|ARIUS YDP-165|耳栓|ぶり|まつげエクステ|七輪|スイートバジル|クリスマスローズ|ドン・ペリニヨン|黒霧島|α7C|MOTHER2|響|響 21年|ノンアルコールビール`
	bound := func(v float64) *float64 { return &v }
	src := Source{
		Shown: []Column{{Name: "区分"}},
		Topic: "bikes 買取対象の車両",
		Numbers: []Number{{Units: []string{"cc"}, Classes: []Class{
			{Words: []string{"原付"}, Max: bound(50)},
			{Words: []string{"原付二種"}, Min: bound(51), Max: bound(125)},
			{Words: []string{"大型"}, Min: bound(401)},
		}}},
		Aliases: []Alias{{Word: "スーフォア", Target: "cb400 super four"}, {Word: "隼", Target: "はやぶさ"}},
		Meta:    []byte("about"),
	}
	for i, row := range strings.FieldsFunc(table, func(r rune) bool { return r == '|' || r == '\n' }) {
		cells := append(strings.Split(row, ","), "", "")
		item := Item{ID: fmt.Sprint("A", 1000+i), Name: cells[0], Columns: [][]string{{cells[1]}}, Payload: []byte(row)}
		if cc, err := strconv.ParseFloat(cells[2], 64); err == nil {
			item.Numbers = [][]float64{{cc}}
		}
		kind := ""
		switch item.Name {
		case "四條畷市":
			item.Reading = "ｼｼﾞｮｳﾅﾜﾃｼ"
		case "CRF250 RALLY":
			item.Reading = "ダカール ゴウ"
		case "冷蔵庫", "消火器":
			kind = "収集不可"
		}
		src.Shown[0].Cells = append(src.Shown[0].Cells, kind)
		src.Items = append(src.Items, item)
	}
	return src
}

func TestSearch(t *testing.T) {
	x := mustBuild(t, long(shop()))
	for topic, cases := range map[string][]string{
		"folding": {
			"ｓｒ４００=SR400", "ｼﾞｮﾙﾉ=ジョルノ", "じょるの=ジョルノ", "シ\u3099ョルノ=ジョルノ", "ビノ=ビーノ", "ヴィーノ=ビーノ", "ベルデ=ヴェルデ",
			"ジヨルノ=ジョルノ", "ホ―ネット=ホーネット250", "鎌ヶ谷市=鎌ケ谷市", "鎌が谷=鎌ケ谷市", "四条畷=四條畷市", "バリオス2=バリオスII",
			"バリオスⅡ=バリオスII", "レッツII=レッツ2", "mt09=MT-09", "MT-9=MT-09", "YZFR1=YZF-R1", "s.r 4-00=SR400", "ＭＴー０９=MT-09",
			"ビール=ビール|ノンアルコールビール", "ビル=ビル", "シールド 1.5m=シールド 1.5m", "シールド 15m=シールド 15m", "garden chairs=Garden Chair",
		},
		"scripts": {
			"玉葱=たまねぎ 生", "玉ねぎ=たまねぎ 生", "にんじん=人参", "哺乳瓶=ほ乳びん（ガラス製）", "箪笥=茶だんす", "しじょうなわて=四條畷市",
			"だかーる=CRF250 RALLY", "tsuchiura=土浦市", "tutiura=土浦市", "Kyōto-shi=京都市", "reizoko=冷蔵庫", "hayabusa=ハヤブサ", "ニンジャ250=Ninja 250",
			"忍者250=Ninja 250", "ラリー=CRF250 RALLY", "Hornet=ホーネット250", "DragStar=ドラッグスター400", "エスアール400=SR400",
			"ピーシーエックス150=PCX150", "Super Cub 110=スーパーカブ110", "ガーデンチェア=Garden Chair",
		},
		"typos": {
			"ジョノル=ジョルノ", "ドラッグター=ドラッグスター400", "ハヤブシ=ハヤブサ", "ハヤプサ=ハヤブサ", "モンキ一125=モンキー125",
			"モソキー125=モンキー125", "SR4OO=SR400", "PXC125=PCX125", "Nimja 250=Ninja 250", "冷蔵子=冷蔵庫", "消化器=消火器",
			"SR500=SR500", "PCX152=", "デジカメ=デジタルカメラ", "CB400SF=CB400 SUPER FOUR", "ドラッグス=ドラッグスター400",
		},
		"other readings": {
			"とんこつらーめん=豚骨ラーメン", "たんたんめん=担々麺", "oyakodon=親子丼", "から揚げ=鶏の唐揚げ", "パイナップル=パインアップル", "アマプラ=",
		},
		"short forms": {"食洗機=食器洗い乾燥機", "焼そば=ソース焼きそば", "黒糖=黒砂糖", "ポテチ=ポテトチップス", "四市=", "マツエク=まつげエクステ", "ドンペリ=ドン・ペリニヨン", "黒霧=黒霧島"},
		"kinds":       {"むきえび=えび|さくらえび|くるまえび", "洗濯機=", "むきえびの皿=", "ホンダ むきえび="},
		"sentences": {
			"ジョルノを売りたい=ジョルノ", "じょるのをうりたい=ジョルノ", "実家の納屋にソロが眠っていました=ソロ", "ヤマハのギアって売れますか=ギア",
			"I want to sell my Honda PCX 150=PCX150", "走行500キロのSR400=SR400", "ホンダジョルノ=ジョルノ", "2005年式のにんじゃ250=Ninja 250", "父のらりーを売りたい=CRF250 RALLY", "ヤマハのジョルノ=ジョルノ",
			"ジョルノ二台を売りたい=ジョルノ", "パン一切れ=パン", "冷蔵庫と消火器を捨てたい=冷蔵庫|消火器", "カワサキのバイク=Ninja 250|Ninja H2|バリオスII|バルカン2000",
		},
		"grammar": {
			"冷蔵庫ばかり気にしています=冷蔵庫", "ちなみにデジカメっぽいやつ=デジタルカメラ", "消火器じゃなかったっけ=消火器", "おすすめされたのはMT-09=MT-09",
			"たぶんそれじゃないかと思う=", "それとかって扱ってます？=", "Is there anything on MT-09?=MT-09", "耳かき=", "竹切りたい=竹", "栓の木=",
		},
		"remarks": {"デジタルカメラ修理=デジタルカメラ", "親子丼半丁=親子丼", "土浦方面=土浦市", "冷蔵庫レンタル=冷蔵庫", "七輪を捨てる=七輪", "響21年未開封=響 21年", "父のSRを売りたい=SR400|SR500", "娘のARIUSを手放す=ARIUS YDP-165"},
		"topic":   {"スズキの車両=ヴェルデ|レッツ|レッツ2|ハヤブサ", "スズキのバイク=ヴェルデ|レッツ|レッツ2|ハヤブサ", "スズキの機種=ヴェルデ|レッツ|レッツ2|ハヤブサ", "バイク="},
		"parts of words": {
			"ペット=", "てぃーしゃつ=Ｔシャツ", "リコーダー=アルトリコーダー|ソプラノリコーダー", "もみじ=イロハモミジ", "液肥=液体肥料", "帆立=ほたてがい",
			"アフリカツイン=Africa Twin", "イオスキス=EOS Kiss", "バジル=スイートバジル", "アルファ7C=α7C", "マザー2=MOTHER2",
		},
		"misses": {
			"ソロバン=", "ギアオイル=", "ラップ=", "フライパン=", "ホンダ フィット=", "ヤマハのピアノ=", "BMW 320i=", "営業時間を教えて=",
			"自転車保険=", "GIANT ESCAPE R1=", "ジョルダ650XT=", "クリスマスケーキ=", "？！=", "ありがとうございます=",
		},
		"numbers": {
			"ホンダ 125cc=PCX125|モンキー125", "ホンダの125のスクーター=PCX125|モンキー125", "124ccのPCX=PCX125", "原付のモンキー=モンキー",
			"原二のカブ=スーパーカブ110", "げんつき ヤマハ=ギア|ビーノ", "大型のSR=SR500", "ヤマハの500cc以上=SR500|MT-09|YZF-R1",
			"原付で、たしかホンダの125=PCX125|モンキー125", "2005年式のPCX=PCX125|PCX150", "平成2年のレッツ=レッツ|レッツ2", "H15 ジョルノ=ジョルノ",
			"2050年式=", "ホンダの125級=PCX125|モンキー125", "1300cc スクーター=ハヤブサ", "ジムニーの1300cc=", "1300ccのツアラー=ハヤブサ", "50年前のカブ=スーパーカブ50|スーパーカブ110", "バルカン2000=バルカン2000", "カワサキ H2=Ninja H2", "916を売りたい=916",
		},
		"conditions": {
			"スーフォア=CB400 SUPER FOUR", "すーふぉあ=CB400 SUPER FOUR", "隼=ハヤブサ", "東京都府中市=府中市", "府中市=府中市|府中市",
			"京都=京都市", "スズキ=ヴェルデ|レッツ|レッツ2|ハヤブサ", "Suzuki=ヴェルデ|レッツ|レッツ2|ハヤブサ", "収集不可=冷蔵庫|消火器",
			"収集不可の地域=", "a1000=ジョルノ",
		},
		"ranking": {"自転車=自転車|電動自転車|自転車の鍵|自転車カバー", "モンキー=モンキー|モンキー125", "自転車 鍵=自転車の鍵"},
	} {
		t.Run(topic, func(t *testing.T) {
			requireFinds(t, x, cases...)
		})
	}
	t.Run("frames", func(t *testing.T) { testFrames(t, x) })
	t.Run("result", func(t *testing.T) { testResult(t, x) })
	t.Run("uncertain", func(t *testing.T) { testUncertain(t, x) })
	t.Run("wordings", func(t *testing.T) { testWordings(t, x) })
	t.Run("resolve", func(t *testing.T) { testResolve(t, x) })
	t.Run("complete", func(t *testing.T) { testComplete(t, x) })
	t.Run("bounds", func(t *testing.T) { testBounds(t, x) })
}

// requireFinds checks queries, each followed by all the names that it finds, in order.
func requireFinds(t *testing.T, x *Index, cases ...string) {
	t.Helper()
	for _, c := range cases {
		query, want, _ := strings.Cut(c, "=")
		r := ask(t, x, Query{Text: query, Limit: 100})
		if got := strings.Join(namesOf(t, x, r.Matches), "|"); got != want || r.Total != len(r.Matches) {
			t.Errorf("%q finds %q (total %d), want %q", query, got, r.Total, want)
		}
	}
}

func TestNamesOfModelsMakeNoCompounds(t *testing.T) {
	var src Source
	for _, name := range []string{"モンキー", "アドレス110", "アドレス125", "ジャズ"} {
		src.Items = append(src.Items, Item{ID: name + "の番号", Name: name})
	}
	requireFinds(t, mustBuild(t, src), "モンキー不動車=モンキー", "メールアドレス=", "ジャズ喫茶=", "ジャズの不動車を売りたい=ジャズ")
}

// testFrames puts names into sentences, which must neither hide them nor find anything by themselves.
func testFrames(t *testing.T, x *Index) {
	for frame := range strings.SplitSeq("%sってどうなってますか|もしかして%sってまだあったりしますか|やっぱり%sにしようかなと思ってるんだけど|"+
		"%sさえあれば助かります|%sかどうかわからないのですが|いわゆる%sでございます|Could you tell me about %s please", "|") {
		requireFinds(t, x, fmt.Sprintf(frame, "それ")+"=")
		for _, name := range []string{"ジョルノ", "ぎあ", "SR400", "竹", "れいぞうこ", "うずら卵", "ほたてがい", "土浦市"} {
			want := namesOf(t, x, ask(t, x, Query{Text: name, Limit: 100}).Matches)
			requireFinds(t, x, fmt.Sprintf(frame, name)+"="+strings.Join(want, "|"))
		}
	}
}

func testResult(t *testing.T, x *Index) {
	if r := ask(t, x, Query{Text: "2005年式の黒いジョルノ、マフラー付き", Limit: 5}); !slices.Equal(r.Ignored, []string{"2005年式", "黒い", "マフラー付き"}) {
		t.Errorf("ignored %q", r.Ignored)
	}
	r := ask(t, x, Query{Text: "ヤマハ ｱｯﾌﾟﾗｲﾄﾋﾟｱﾉ", Limit: 5})
	if near := namesOf(t, x, r.Suggestions); r.Total != 0 || !slices.Contains(near, "ギア") || !slices.Equal(r.Ignored, []string{"ｱｯﾌﾟﾗｲﾄﾋﾟｱﾉ"}) {
		t.Errorf("a maker beside an unknown name gives %+v, near %q", r, near)
	}
	all := ask(t, x, Query{Text: "ホンダ", Limit: 100})
	if few := ask(t, x, Query{Text: "ホンダ", Limit: 2}); few.Total != 11 || !slices.Equal(few.Matches, all.Matches[:2]) {
		t.Errorf("the best two are %+v, of %v", few, all.Matches)
	}
	// A searched column may be private, so even its right spelling is not told.
	r = ask(t, x, Query{Text: "ほんだ もんきい", Limit: 5, Explain: true})
	want := `"ほんだ" is in a searched column as written; "もんきい" is in the name as a variant spelling; the query gives the whole name; ` +
		`accepted by the rule "every word is found"`
	if len(r.Why) != 2 || r.Why[r.Matches[0]] != want || !strings.Contains(r.Why[r.Matches[1]], "not asked for: 3") {
		t.Errorf("why: %v", r.Why)
	}
}

func testUncertain(t *testing.T, x *Index) {
	for query, want := range map[string]bool{
		"じょるの": false, "Hornet": false, "2005年式のジョルノを売りたい": false, "ホンダの125": false,
		"PXC125": true, "ハヤプサ": true, "食洗機": true, "むきえび": true, "ジョルノのミラー": true, "ヤマハのジョルノ": true,
	} {
		if r := ask(t, x, Query{Text: query, Limit: 5}); r.Total == 0 || r.Uncertain != want {
			t.Errorf("%q gives %+v, want matches with Uncertain %v", query, r, want)
		}
	}
	r := ask(t, x, Query{Text: "ハヤプサ", Wordings: []string{"ソロ"}, Limit: 5})
	if got := namesOf(t, x, r.Matches); !slices.Equal(got, []string{"ソロ", "ハヤブサ"}) || !r.Uncertain {
		t.Errorf("a sure wording does not come first: %q in %+v", got, r)
	}
	if r := ask(t, x, Query{Text: "ハヤプサ", Wordings: []string{"ハヤブサ"}, Limit: 5}); r.Total != 1 || r.Uncertain {
		t.Errorf("a wording does not settle a guess: %+v", r)
	}
	r = ask(t, x, Query{Text: "フライパン", Limit: 5})
	if near := namesOf(t, x, r.Suggestions); !slices.Equal(near, []string{"フライ"}) {
		t.Errorf("a name inside the word is not suggested: %q", near)
	}
}

func TestACutSearchSaysSo(t *testing.T) {
	var src Source
	add := func(name string) { src.Items = append(src.Items, Item{ID: strconv.Itoa(len(src.Items)), Name: name}) }
	for i := range 200 {
		suffix := string([]rune{'a' + rune(i/26), 'a' + rune(i%26)})
		if add("widget" + suffix); i < 80 {
			add("gadget" + suffix)
		}
	}
	const many = 10_000 // a fifth of those that a short query may judge
	for range many {
		add("冷蔵庫")
		add("消火器")
	}
	x := mustBuild(t, src)
	for query, all := range map[string]int{
		"gadget": 80, "widget": 200, "冷蔵庫と消火器": 2 * many, "冷蔵庫と消火器" + strings.Repeat("です", 90): 2 * many,
	} {
		if r := ask(t, x, Query{Text: query, Limit: 5}); r.Total == 0 || r.Total < all && !r.Incomplete || r.Total == all && r.Incomplete && len(query) < 50 {
			t.Errorf("%q finds %d of %d, and Incomplete is %v", query, r.Total, all, r.Incomplete)
		}
	}
}

func testWordings(t *testing.T, x *Index) {
	r := ask(t, x, Query{Text: "fridge", Wordings: []string{"ホンダ フィット", "冷蔵庫", "れいぞうこ", "ソロ"}, Limit: 5, Explain: true})
	if got := namesOf(t, x, r.Matches); !slices.Equal(got, []string{"冷蔵庫", "ソロ"}) || r.Total != 2 || len(r.Why) < 2 || r.Suggestions != nil {
		t.Errorf("found %q in %+v", got, r)
	}
	r = ask(t, x, Query{Text: "ホンダ", Wordings: []string{"冷蔵庫"}, Limit: 4})
	if got := namesOf(t, x, r.Matches); len(got) != 4 || got[3] != "冷蔵庫" || r.Total != 12 {
		t.Errorf("a full list leaves no room for a wording: %q of %d", got, r.Total)
	}
}

func testResolve(t *testing.T, x *Index) {
	for text, want := range map[string]string{
		"A1000": "ジョルノ", " ａ１０００ ": "ジョルノ", "もんきー": "モンキー", "jitensha": "自転車", "ほにゅうびん": "ほ乳びん（ガラス製）",
		"ニンジャ250": "Ninja 250", "広島の府中市": "府中市", "ハヤプサ": "ハヤブサ",
		"府中市": "?府中市|府中市", "PCX": "?PCX125|PCX150", "Ninja 650": "?Ninja H2|Ninja 250", "ヤマハのジョルノ": "?ジョルノ", "ロレックス": "?",
		"黒糖": "?黒砂糖", "SRX400": "?SR400",
	} {
		item, candidates, err := x.Resolve(text, 5)
		got := "?" + strings.Join(namesOf(t, x, candidates), "|")
		if item >= 0 {
			got = namesOf(t, x, []int{item})[0]
		}
		if got != want || err != nil {
			t.Errorf("Resolve(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func testComplete(t *testing.T, x *Index) {
	for typed, want := range map[string]string{
		"じょ": "ジョルノ", "モ": "モンキー", "pc": "PCX125", "PCX15": "PCX150", "れいぞ": "冷蔵庫", "ヤマハ ド": "ドラッグスター400", "haya": "ハヤブサ",
		"n": "Ninja H2", "冷": "冷蔵庫", "レッツ": "レッツ", "は": "ハヤブサ",
	} {
		if got := namesOf(t, x, must(x.Complete(typed, 5))(t)); len(got) == 0 || got[0] != want {
			t.Errorf("Complete(%q) = %q, want %s first", typed, got, want)
		}
	}
}

func testBounds(t *testing.T, x *Index) {
	longest := strings.Repeat("あ", MaxQueryLength)
	ask(t, x, Query{Text: longest, Wordings: slices.Repeat([]string{longest}, MaxWordings)})
	for _, q := range []Query{{Text: longest + "あ"}, {Wordings: []string{longest + "あ"}}, {Wordings: make([]string, MaxWordings+1)}} {
		if _, err := x.Search(q); !errors.Is(err, ErrQueryTooLong) {
			t.Errorf("a query beyond the bounds gives %v", err)
		}
	}
}
