package lexicon

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
)

// Function is what a word that names nothing does in a sentence.
type Function uint8

// The functions.
const (
	noFunction Function = iota
	Marker              // a particle that follows a noun: ばかり, について
	Ending              // follows a verb: ながら, っけ
	Helper              // a verb that follows another: しまっ, ください
	Aside               // stands anywhere: ちなみに, いわゆる, 最近
	Verb                // a form of a verb or an adjective: 扱っ, 見つから, 古く
	Counter             // follows a number: 丁, 錠
)

// Grammar yields the words that name nothing, in the forms of today's language.
func (l *Lexicon) Grammar() iter.Seq2[Word, Function] {
	return func(yield func(Word, Function) bool) {
		for id, row := range l.dict.Contents {
			function := l.function(id)
			if function == noFunction {
				continue
			}
			w := Word{Surface: surface(row), Reading: row[readingColumn]}
			if w.Surface != "" && !yield(w, function) {
				return
			}
		}
	}
}

func (l *Lexicon) function(id int) Function {
	switch major, minor, detail := l.partOfSpeech(id); {
	case major == "助動詞", minor == "接続助詞", minor == "終助詞":
		return Ending
	case major == "助詞", major == "形容詞" && minor == "接尾":
		return Marker
	case major == "動詞", major == "形容詞":
		if minor == "自立" {
			return Verb
		}
		return Helper
	case detail == "助数詞":
		return Counter
	case major == "副詞", major == "接続詞", major == "連体詞", major == "感動詞", major == "フィラー",
		minor == "代名詞", minor == "非自立", minor == "副詞可能":
		return Aside
	}
	return noFunction
}

// surface returns how an entry is written, or "" for a rare form. The
// dictionary keeps only the base form and the reading.
func surface(row []string) string {
	base, reading, conjugation, form := row[baseColumn], row[readingColumn], row[conjugationColumn], row[formColumn]
	_, size := utf8.DecodeLastRuneInString(base)
	root := base[:len(base)-size]
	switch {
	case form == "*", form == "基本形":
		return base
	case !slices.Contains([]string{"連用形", "連用タ接続", "連用テ接続", "未然形", "未然ウ接続", "仮定形"}, form):
		return ""
	case !strings.ContainsFunc(base, func(r rune) bool { return r > 'ゖ' }):
		return text.Hiragana(reading)
	case strings.HasPrefix(conjugation, "一段"):
		return root
	case strings.HasPrefix(conjugation, "五段"), strings.HasPrefix(conjugation, "サ変"), form == "連用テ接続":
		return root + text.Hiragana(reading[len(reading)-len("ク"):])
	case form == "連用タ接続":
		return root + "かっ"
	}
	return ""
}
