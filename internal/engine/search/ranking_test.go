package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// pantry is a catalog whose names have headings and several words.
func pantry() Source {
	const table = `
魚醤油 いしる|（しょうゆ類） こいくちしょうゆ|（しょうゆ類） 白しょうゆ|甘納豆|だいず ［納豆類］ 糸引き納豆|だいず ［納豆類］ 寺納豆
ぶた ばらベーコン|ぶた ばら 脂身つき 生|しめじ 生|しめじ 素揚げ|クリーム 乳脂肪|今川焼 クリーム入り|ミルクチョコレート|ホワイトチョコレート
キウイフルーツ 緑|キウイフルーツ 黄|マヨネーズ|ポテトチップス|黒砂糖,砂糖及び甘味類|あんず 砂糖漬,果実類|かぼちゃ 生|和風料理 煮物類 牛飯の具|和風料理 大根の煮物
ハンガー（木製）|針金|ダンボール|ビール箱（段ボール）|フライパン|フライパン（セラミック製）|鍋（金属製）|浴槽（ステンレス）|傘|ふたのビニール
ベビーバス|サッカーゴール|ボール（サッカー）|冷蔵庫|木綿豆腐|プラスチックモデル|ファンタジーX|ファンタジーXVI
本醸造,川辺醸造|大吟醸,髙橋酒造|牛乳パック|出汁パック|横浜市神奈川区,神奈川県|横浜市,神奈川県|大分市,大分県`
	var src Source
	for i, row := range strings.FieldsFunc(table, func(r rune) bool { return r == '|' || r == '\n' }) {
		name, column, _ := strings.Cut(row, ",")
		src.Items = append(src.Items, Item{ID: fmt.Sprint("P", 1000+i), Name: name, Columns: [][]string{{column}}})
	}
	return src
}

func TestThePlainItemComesFirst(t *testing.T) {
	requireFinds(t, mustBuild(t, long(pantry())),
		"醤油=（しょうゆ類） こいくちしょうゆ|（しょうゆ類） 白しょうゆ|魚醤油 いしる", "納豆=だいず ［納豆類］ 糸引き納豆|だいず ［納豆類］ 寺納豆|甘納豆",
		"豚バラ=ぶた ばら 脂身つき 生|ぶた ばらベーコン", "砂糖=黒砂糖|あんず 砂糖漬", "神奈川の横浜=横浜市|横浜市神奈川区", "かぼちゃの煮物=かぼちゃ 生",
		"ハンガー 針金=ハンガー（木製）|針金", "針金 ハンガー=針金|ハンガー（木製）", "傘 ビニール=傘|ふたのビニール", "鍋（ステンレス製）=鍋（金属製）|浴槽（ステンレス）",
		"段ボール箱=ダンボール|ビール箱（段ボール）", "プラモデル=プラスチックモデル", "ファンタジー16=ファンタジーXVI")
}

func TestAPieceOfAnotherWordDoesNotCount(t *testing.T) {
	requireFinds(t, mustBuild(t, long(pantry())),
		"しめじの栄養素が知りたい=しめじ 生|しめじ 素揚げ", "生クリーム=クリーム 乳脂肪", "今日の為替レート=",
		"牛乳パックの出し方=牛乳パック", "出しパック=出汁パック", "髙橋酒造と川辺醸造=大吟醸|本醸造",
		"フライパン（鉄製）=フライパン|フライパン（セラミック製）")
}

func TestAChoiceOfValuesListsEach(t *testing.T) {
	x := mustBuild(t, shop())
	for query, want := range map[string][]string{
		"スズキかドゥカティ":         {"ヴェルデ", "レッツ", "レッツ2", "ハヤブサ", "916"},
		"ホンダやヤマハの400":       {"CB400 SUPER FOUR", "SR400", "ドラッグスター400"},
		"ホンダ or スズキの1300cc": {"ハヤブサ"},
		"千葉県と茨城県と大阪府":       {"鎌ケ谷市", "土浦市", "四條畷市"},
		"ホンダとフィット":          nil,
	} {
		got := namesOf(t, x, ask(t, x, Query{Text: query, Limit: 100}).Matches)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestASentenceKeepsTheBestMatchOfItsSubject(t *testing.T) {
	x := mustBuild(t, long(pantry()))
	first := func(query string) []string { return namesOf(t, x, ask(t, x, Query{Text: query, Limit: 1}).Matches) }
	for subject := range strings.FieldsSeq("キウイ マヨ ポテチ 黒糖 しめじ 醤油 豚バラ フライパソ れいぞうこ もめんどうふ おおいたし プラモデル") {
		want := first(subject)
		if want == nil {
			t.Errorf("%q finds nothing", subject)
		}
		for noun := range strings.FieldsSeq("カロリー 食物繊維量 栄養素 サイズ 特徴 評判") {
			for frame := range strings.FieldsSeq("%sの%s %sの%sを教えてください %sの%sはどのくらいですか %sは%sが気になります") {
				query := fmt.Sprintf(frame, subject, noun)
				if got := first(query); !slices.Equal(got, want) {
					t.Errorf("%q finds %q first, want %q", query, got, want)
				}
			}
		}
	}
	requireFinds(t, x, "バスの時刻表=", "サッカーの試合結果=") // everyday words, in their everyday meaning
}
