package words

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Polarity says whether a thing is there or allowed.
type Polarity uint8

// The polarities.
const (
	Neutral Polarity = iota
	Affirmed
	Denied
)

// PolarityAt reads a word that affirms or denies the word before it, as in
// ペット可 and 修復歴なし. It returns the word's end too.
func PolarityAt(text spell.Text, i int) (Polarity, int) {
	if i >= len(text) {
		return Neutral, 0
	}
	polarity, list := polarWords(text[i].Written())
	for word := range strings.FieldsSeq(list) {
		end := text.Match(i, word)
		// One kanji is such a word only at the end of a run: 可 but not 可燃.
		if end > 0 && (end > i+1 || !text.Continues(end)) {
			return polarity, end
		}
	}
	return Neutral, 0
}

// polarWords returns the words that begin with a character, the longest first.
func polarWords(first rune) (Polarity, string) {
	switch first {
	case '不', '非', '未', '禁', '抜':
		return Denied, "不可能 不可 不使用 非対応 未対応 禁止 抜き"
	case '無', 'な', 'ナ', 'n':
		return Denied, "無し 無 なし ナシ ng"
	case '可', '対', '有', '付', '入':
		return Affirmed, "可能 可 対応 有り 有 付き 付 入り"
	case 'あ', 'ア', 'つ', 'o':
		return Affirmed, "あり アリ つき ok"
	}
	return Neutral, ""
}

// DeniedByPrefix reports whether the word at a position follows a prefix that
// turns it round: 非課税, 無糖, ノンアルコール.
func DeniedByPrefix(text spell.Text, i int) bool {
	if !text.Continues(i) {
		return false
	}
	if i >= 2 && text.Match(i-2, "ノン") == i {
		return !text.Continues(i - 2) // not the end of キヤノン
	}
	return strings.ContainsRune("不非無", text[i-1].R) && (i < 2 || text.Match(i-2, "是非") == 0)
}

// PolarityOf reads a cell such as ペット可, なし or ×. The subject is what it
// affirms or denies, and is empty if that is the column itself.
func PolarityOf(cell string) (subject spell.Text, polarity Polarity) {
	switch strings.ToLower(cell) {
	case "○", "◯", "〇", "◎", "●", "✓", "yes", "true":
		return nil, Affirmed
	case "×", "✕", "✗", "no", "false", "none":
		return nil, Denied
	}
	text := spell.Parse(nil, cell)
	for i := range text {
		if polarity, end := PolarityAt(text, i); end == len(text) {
			return text[:i], polarity
		}
	}
	return nil, Neutral
}
