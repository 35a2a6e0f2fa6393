package passage

import (
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// A role is what a word of the language does in a question, whatever the text.
type role uint8

const (
	noRole   role = iota
	function      // grammar, which tells nothing
	asking        // stands in questions on any subject, and so tells little
	aside         // tells little if the text lacks it: 最近, 今度
)

// These are what the dictionary and the stemmer's list lack. They never hold a trade's own words.
const (
	functionWords = `の は が を に で と も へ や か ね よ な た て だ し お ご ん う る い く
		could would may might must shall im ive id ill dont doesnt cant isnt whats theres please hi hello thanks`
	askingWords = `何 私 僕 方 方法 場合 可能 必要 大丈夫 対応 利用 希望 確認 質問 情報 詳細 内容 予定 店 店舗 御社 教 知 使 願 出来 欲 思 頂 下 行 来
		know tell ask want need like get got go come take make give use help offer provide sell buy allow possible available
		ok okay much many long way thing anything something someone one also still really information policy shop store`
)

// grammarOf returns the roles of words, by how they are written. Latin words are stems.
func grammarOf(words *lexicon.Lexicon) *trie.Builder[role] {
	var grammar trie.Builder[role]
	var text spell.Text
	added := map[string]bool{}
	add := func(written string, r role) {
		if !added[written] {
			added[written] = true
			grammar.Add(written, r)
		}
	}
	for r, list := range []string{function: functionWords, asking: askingWords} {
		for word := range strings.FieldsSeq(list) {
			if text = spell.Parse(text, word); text.All(spell.Letter) {
				add(stem(word), role(r)) //nolint:gosec // an index of this list
			} else {
				add(text.Written(), role(r)) //nolint:gosec // as above
			}
		}
	}
	for word, kind := range words.Grammar() {
		switch text = spell.Parse(text, word.Surface); {
		case len(text) < 2:
		case text.All(spell.Hiragana):
			add(text.Written(), function)
		case kind == lexicon.Aside && !slices.ContainsFunc(text, func(c spell.Char) bool { return !c.Kind.Japanese() }):
			add(text.Written(), aside)
		}
	}
	return &grammar
}

// stem returns what the forms of an English word share.
func stem(word string) string { return english.Stem(word, true) }

func isStopWord(word string) bool { return len(word) < 2 || english.IsStopWord(word) }
