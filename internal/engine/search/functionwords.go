package search

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// functionWord is a word of the language, not of the catalog.
type functionWord struct {
	kind   wordKind
	number uint8 // for a unit, its Number
}

type wordKind uint8

const (
	particle   wordKind = iota // follows a noun and ends its phrase
	ending                     // follows the stem of a verb or an adjective
	predicate                  // such an ending that shows the kana before it to be a verb
	verbForm                   // a verb or an adjective in kanji, up to its ending
	doing                      // a form of する, which makes a verb of the noun before it
	freeWord                   // stands anywhere and names nothing
	adverb                     // or another such word of the dictionary, which is rarer
	request                    // a noun of asking or trading, whatever the goods
	listing                    // such a noun that asks for everything
	counter                    // follows a number, which is then no size
	anyCounter                 // of the dictionary, which makes a count only of kanji: 半丁, but not 250級
	unit                       // of one of the catalog's numbers
	era
	yearMark
	atLeast
	atMost
	above
	below
)

// These lists hold what is not taken from the dictionary: short words, set phrases
// and English. They never hold a trade's own words.
const (
	particles = `の は が を に で と も へ や か ね よ な には では とは にも なら です でした でしょう だ だった だと みたい らしい
		a an the of for to in on at by from with about and or is are was were be do does did`
	endings    = `た て だ で ました ません ば う る れる られ れ せる させ ん い く かっ そう てる いる し さ っ まま ず`
	predicates = `ます ました ません ましょう たい たく ない なく なかっ てる ている ています ていた られ れる った`
	doings     = `する し した して したい します しよう すれ され させ でき`
	freeWords  = `これ それ あれ どれ この その あの どの ここ そこ どこ どう どうやって なに なん いくら いつ なぜ いかが えっと まだ もう すぐ
		ください おねがい お ご うち もの こと やつ ため よう ほう とき いる いた いて います いない ある あっ あり なる なっ なり
		いい よい よろしい ない ほしい もらえ もらい もらっ わから わかり おもっ おもい つかっ くれ いただけ いただき おしえて いらない
		i im id me my we our you your it its this that these those there what whats which where when how
		much many can could would should will have has had want need like looking look find show tell know
		please get got any some all anything something one ones also just still if whether available not no hi hello thanks old new used`
	requests = `価格 値段 料金 金額 費用 相場 見積 在庫 取扱 買取 査定 売却 購入 販売 注文 予約 処分 商品
		製品 情報 詳細 方法 方 検索 希望 確認 中古 新品 何 私 僕 系 等 類 製 用 シリーズ
		モデル タイプ メーカー price prices cost costs quote stock buy sell selling order model models type types kind kinds`
	listings = `一覧 全部 全て 種類 リスト メニュー ラインナップ ラインアップ list lineup`
	counters = `万 千 億 円 個 台 本 枚 冊 人 名 回 件 点 箱 袋 缶 杯 歳 才 日 月 ヶ月 か月 週 時 分 秒 度 倍 割 階 個分 人前 切れ 粒 匹 脚 皿 パック キロ グラム
		センチ ミリ メートル リットル インチ km m cm mm kg g mg l ml kcal yen`
	eras      = `令和 平成 昭和 大正 明治`
	yearMarks = `年 年式 年製 年型 年版 年度 年代 年頃 年モデル 式`
)

// grammar returns the function words: those above, the dictionary's, and the
// units of the catalog's numbers.
func (b *builder) grammar() *trie.Builder[functionWord] {
	type entry struct {
		written string
		word    functionWord
	}
	grammar, added := new(trie.Builder[functionWord]), map[entry]bool{}
	var text spell.Text
	add := func(word functionWord) {
		if e := (entry{text.Written(), word}); !added[e] {
			added[e] = true
			grammar.Add(e.written, word)
		}
	}
	for i, number := range b.src.Numbers {
		for _, word := range number.Units {
			text = spell.Parse(text, word)
			add(functionWord{unit, uint8(i)})
		}
	}
	lists := [...]string{
		particle: particles, ending: endings, predicate: predicates, doing: doings, freeWord: freeWords, request: requests, listing: listings,
		counter: counters, era: eras, yearMark: yearMarks, atLeast: "以上", atMost: "以下 以内 まで", above: "超", below: "未満",
	}
	for kind, list := range lists {
		for word := range strings.FieldsSeq(list) {
			text = spell.Parse(text, word)
			add(functionWord{kind: wordKind(kind)})
		}
	}
	for w, function := range b.words.Grammar() {
		text = spell.Parse(text, w.Surface)
		if kind, ok := kindOf(text, function); ok && (kind != request || !b.hasTerm(w)) {
			add(functionWord{kind: kind})
		}
	}
	return grammar
}

// kindOf returns the kind of a function word of the dictionary, unless it is so
// short that it would turn up by chance, or is written as names are.
func kindOf(text spell.Text, function lexicon.Function) (kind wordKind, ok bool) {
	kanji, kana := text.Count(spell.Kanji), text.All(spell.Hiragana)
	switch function {
	case lexicon.Marker:
		return particle, kana && len(text) > 1
	case lexicon.Ending:
		return ending, kana && len(text) > 1
	case lexicon.Helper:
		return ending, kana && len(text) > 2
	case lexicon.Verb:
		return verbForm, 0 < kanji && kanji <= 2 && kanji < len(text) && text[kanji:].All(spell.Hiragana)
	case lexicon.Counter:
		return anyCounter, kanji == len(text) && kanji > 0
	}
	if kana {
		return adverb, len(text) > 2
	}
	return request, kanji == 2 && len(text) == 2
}

func (v *vocabulary) hasTerm(w lexicon.Word) bool {
	_, ok := v.numbered[termName{w.Surface, w.Reading}]
	return ok
}
