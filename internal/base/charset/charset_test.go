package charset

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func TestAFewJapaneseWordsAmongASCII(t *testing.T) {
	for name, enc := range map[string]encoding.Encoding{
		"Shift_JIS": japanese.ShiftJIS, "UTF-8": unicode.UTF8, "UTF-8 with BOM": unicode.UTF8BOM,
		"UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	} {
		for _, word := range []string{"花", "薔薇", "ﾊﾞﾗ", "ｶｰﾈｰｼｮﾝ ｶｽﾐｿｳ ﾁｭｰﾘｯﾌﾟ ｶﾞｰﾍﾞﾗ", "髙橋①㈱", "表", "胡蝶蘭、鉢植、観葉植物、仏花、供花", "お祝いの花束をお届けします。"} {
			for _, lines := range []int{0, 1, 300} {
				want := strings.Repeat("# the name that customers see\n", lines) + "description: " + word + "\n"
				data, _ := enc.NewEncoder().Bytes([]byte(want))
				if got, err := Decode(data); got != want {
					t.Errorf("%s in %s after %d lines: %v", word, name, lines, err)
				}
			}
		}
	}
}

func TestErrors(t *testing.T) {
	if _, err := DecodeAs([]byte("a"), "klingon"); !errors.Is(err, errUnknown) {
		t.Error(err)
	}
	if _, err := DecodeAs([]byte("a\nb\xff\n"), "utf-8"); err == nil || !strings.HasPrefix(err.Error(), "line 2 is not utf-8") {
		t.Error(err)
	}
}
