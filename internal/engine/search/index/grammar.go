package index

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// FunctionWord is a word of the language, not of the catalog.
type FunctionWord struct {
	Kind   WordKind
	Number uint8 // for a unit, its Number
}

// WordKind is the part that a function word plays.
type WordKind uint8

const (
	Particle   WordKind = iota // follows a noun and ends its phrase
	Ending                     // follows the stem of a verb or an adjective
	Predicate                  // such an ending that shows the kana before it to be a verb
	VerbForm                   // a verb or an adjective in kanji, up to its ending
	Doing                      // a form of する, which makes a verb of the noun before it
	FreeWord                   // stands anywhere and names nothing
	Adverb                     // or another such word of the dictionary, which is rarer
	Request                    // a noun of asking or trading, whatever the goods
	Listing                    // such a noun that asks for everything
	Counter                    // follows a number, which is then no size
	AnyCounter                 // of the dictionary, which makes a count only of kanji: 半丁, but not 250級
	Unit                       // of one of the catalog's numbers
	Era
	YearMark
)

// These lists hold what is not taken from the dictionary: short words, set phrases
// and English. The words of trade are data, in package words.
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
	requests = `情報 詳細 方法 方 検索 希望 確認 何 私 僕 系 等 類 製 用 type types kind kinds`
	listings = `一覧 全部 全て 種類 リスト メニュー ラインナップ ラインアップ list lineup`
	counters = `万 千 億 円 個 台 本 枚 冊 人 名 回 件 点 箱 袋 缶 杯 歳 才 日 月 ヶ月 か月 週 時 分 秒 度 倍 割 階 個分 人前 切れ 粒 匹 脚 皿 パック キロ グラム
		センチ ミリ メートル リットル インチ km m cm mm kg g mg l ml kcal yen`
	eras      = `令和 平成 昭和 大正 明治`
	yearMarks = `年 年度 年代 年頃`
)

// grammar returns the function words: those above, the dictionary's, and the
// units of the catalog's numbers.
func (b *builder) grammar() *trie.Builder[FunctionWord] {
	type entry struct {
		written string
		word    FunctionWord
	}
	grammar, added := new(trie.Builder[FunctionWord]), map[entry]bool{}
	var text spell.Text
	add := func(word FunctionWord) {
		if e := (entry{text.Written(), word}); !added[e] {
			added[e] = true
			grammar.Add(e.written, word)
		}
	}
	for i, number := range b.src.Numbers {
		for _, word := range number.Units {
			text = spell.Parse(text, word)
			add(FunctionWord{Unit, uint8(i)})
		}
	}
	lists := [...]string{
		Particle: particles, Ending: endings, Predicate: predicates, Doing: doings,
		FreeWord: freeWords, Request: requests, Listing: listings,
		Counter: counters, Era: eras, YearMark: yearMarks,
	}
	for kind, list := range lists {
		for word := range strings.FieldsSeq(list) {
			text = spell.Parse(text, word)
			add(FunctionWord{Kind: WordKind(kind)})
		}
	}
	asking := words.Trade
	if b.questions {
		asking = words.Question
	}
	for kind, list := range [...][]string{Request: slices.Concat(asking.All(), b.src.TradeWords), YearMark: words.Year.All()} {
		for _, word := range list {
			text = spell.Parse(text, word)
			add(FunctionWord{Kind: WordKind(kind)})
		}
	}
	for w, function := range b.words.Grammar() {
		text = spell.Parse(text, w.Surface)
		if kind, ok := kindOf(text, function); ok && (kind != Request || !b.hasTerm(w)) {
			add(FunctionWord{Kind: kind})
		}
	}
	return grammar
}

// kindOf returns the kind of a function word of the dictionary, unless it is so
// short that it would turn up by chance, or is written as names are.
func kindOf(text spell.Text, function lexicon.Function) (kind WordKind, ok bool) {
	kanji, kana := text.Count(spell.Kanji), text.All(spell.Hiragana)
	switch function {
	case lexicon.Marker:
		return Particle, kana && len(text) > 1
	case lexicon.Ending:
		return Ending, kana && len(text) > 1
	case lexicon.Helper:
		return Ending, kana && len(text) > 2
	case lexicon.Verb:
		return VerbForm, 0 < kanji && kanji <= 2 && kanji < len(text) && text[kanji:].All(spell.Hiragana)
	case lexicon.Counter:
		return AnyCounter, kanji == len(text) && kanji > 0
	}
	if kana {
		return Adverb, len(text) > 2
	}
	return Request, kanji == 2 && len(text) == 2
}

func (v *vocabulary) hasTerm(w lexicon.Word) bool {
	_, ok := v.numbered[termName{w.Surface, w.Reading}]
	return ok
}
