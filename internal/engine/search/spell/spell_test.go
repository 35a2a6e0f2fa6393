package spell

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestKeysJoinSpellings(t *testing.T) {
	seen := map[string]string{}
	for _, spellings := range []string{
		"ヴァイオリン バイオリン ばいおりん ﾊﾞｲｵﾘﾝ ウ゛ァイオリン", "コンピューター コンピュータ こんぴゅうたあ コンピュ―タ- コンピユ一タ", "とうきょう トーキョー ときょ",
		"ヘッドフォン ヘッドホン ヘドホン", "ダイヤ ダイア", "はなぢ はなじ", "霞ヶ関 霞が関 霞ケ関 霞關", "髙﨑 高崎", "いすゞ いすず", "バス", "パス",
		"YZF-R1 yzfr1 ＹＺＦ－Ｒ１ Y.Z.F.R1 YZFーR1", "Ⅲ iii", "Café cafe", "BW'S bws", "CB4OO cb400", "1,000 1000", "ロボット 口ボット",
	} {
		words := strings.Fields(spellings)
		key := Parse(nil, words[0]).Key()
		if other, ok := seen[key]; ok {
			t.Errorf("%s and %s share a key", other, words[0])
		}
		seen[key] = words[0]
		for _, word := range words[1:] {
			if got := Parse(nil, word).Key(); got != key {
				t.Errorf("the key of %s is %s, but that of %s is %s", word, got, words[0], key)
			}
		}
	}
}

func TestFromRomaji(t *testing.T) {
	for romaji, want := range map[string]string{
		"shinjuku": "シンジュク", "sinzyuku": "シンジュク", "tsuchiura": "ツチウラ", "tutiura": "ツチウラ", "beppu": "ベップ", "matcha": "マッチャ",
		"gotemba": "ゴテンバ", "konnyaku": "コンニャク", "udonn": "ウドン", "ohta": "オウタ", "fuji": "フジ", "huzi": "フジ", "Ōsaka": "オサカ",
		"street": "", "k": "", "paris": "", "χ": "",
	} {
		text := Parse(nil, romaji)
		if kana, ok := FromRomaji(nil, text, 0, len(text)); kana.String() != want || ok != (want != "") {
			t.Errorf("%s is read %s, %v; want %s", romaji, kana, ok, want)
		}
	}
}

func TestSound(t *testing.T) {
	for kana, want := range map[string]string{"ファッション": "faSon", "ヴィーノ": "bi-no", "キャンディ": "kyandi", "ウォッチ": "woCi", "ツヅミ": "Tuzumi", "ワヲヰヺ": "waoibo"} {
		if got := Parse(nil, kana).Sound(); got != want {
			t.Errorf("%s sounds %s, want %s", kana, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"ｶﾞー1,000.5(㍿)", "ゝ゛ッ", "kyo'nn", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		text := Parse(nil, s)
		for i, c := range text {
			if c.From >= c.To || int(c.To) > len(s) || i > 0 && c.From < text[i-1].From || !utf8.ValidRune(c.R) {
				t.Fatalf("character %d of %q is %+v", i, s, c)
			}
		}
		if key := text.Key(); len(text) > MaxLength || utf8.RuneCountInString(key) > len(text) {
			t.Fatalf("%q has %d characters and the key %q", s, len(text), key)
		}
	})
}
