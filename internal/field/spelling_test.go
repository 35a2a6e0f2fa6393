package field

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestCleanText(t *testing.T) {
	for text, want := range map[string]string{
		" ﾔﾏﾀﾞ ﾊﾟｰﾂ ":         "ヤマダ パーツ",
		"ＰＣＸ１２５です！":           "PCX125です！",
		"\ufa19田　髙﨑 ㈱①":       "\ufa19田　髙﨑 ㈱①",
		"a\r\nb\rc\u2028d\te": "a\nb\nc\nd e",
		"\x1b[2Ja\x00\u202eb": "[2Jab",
		"\ufeff\u200b　":       "",
		"👨\u200d👩\u200d👧 ok":  "👨\u200d👩\u200d👧 ok",
	} {
		if got := cleanText(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// checkSpellings takes the wanted spelling, or "" for a refusal, to its inputs.
func checkSpellings(t *testing.T, clean func(string) (string, error), cases map[string][]string) {
	for want, texts := range cases {
		for _, text := range texts {
			if got, err := clean(text); got != want || (err == nil) != (want != "") {
				t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
			}
		}
	}
}

func TestCleanPhone(t *testing.T) {
	checkSpellings(t, cleanPhone, map[string][]string{
		"090-1234-5678": {
			"09012345678", "０９０ー１２３４ー５６７８", "090−1234‐5678", "090 1234 5678", "090.1234.5678", "TEL: 090(1234)5678", "℡090ｰ1234ｰ5678",
			"+81 90-1234-5678", "＋８１（０）９０１２３４５６７８", "819012345678", "〇九〇の一二三四の五六七八", "\u202a+81 90 1234 5678\u202c",
			"携帯電話：090-1234-5678", "☎️090_1234_5678（自宅）", "Phone: 0081-90-1234-5678", "電話番号は09012345678です。",
		},
		"03-1234-5678":  {"(03)1234-5678", "+81312345678"},
		"0467123456":    {"0467-12-3456"},
		"0120-123-456":  {"0120-12-3456"},
		"0800-123-4567": {"08001234567"},
		"+442079460958": {"+44 (0)20 7946 0958"},
		"+14155550123":  {"+1 (415) 555-0123"},
		"":              {"", "なし", "1234-5678", "090-1234-567", "03-1234-56789", "9012345678", "0000000000", "+81", "090-1234-5678/03-1234-5678", "+0123456789", "03-1234-5678 内線12", "+1 415 555 01AB", "R-03123-45678"},
	})
}

func TestCleanEmail(t *testing.T) {
	checkSpellings(t, cleanEmail, map[string][]string{
		"Taro@example.co.jp":  {"Taro@Example.CO.JP", "Ｔａｒｏ＠ｅｘａｍｐｌｅ．ｃｏ．ｊｐ", "mailto:Taro@example。co。jp", "山田 <Taro@example.co.jp>", "Taro @ example.co.jp", "メール：Taro@example.co.jpです。", "「Taro@example.co.jp」"},
		"t-y@my-shop.example": {"tーy@myーshop.example"},
		"a@ラーメン.jp":           {"a@ラーメン.jp"},
		"a..b.@docomo.ne.jp":  {"a..b.@docomo.ne.jp"},
		"":                    {"taro", "taro@example", "@example.com", "a@example..com", "a@x.example, b@x.example", "a@x.example\nBcc: b@x.example", "a b@x.example", "たろう@example.com", "a@example.こm"},
	})
}

func TestCleanAddress(t *testing.T) {
	if got := cleanAddress("港区芝公園４ー２−８\nタワー　１０Ｆ"); got != "港区芝公園4-2-8 タワー 10F" {
		t.Errorf("got %q", got)
	}
}

func TestInArea(t *testing.T) {
	for _, c := range []struct {
		area    string
		in, out []string
	}{
		{"東京都", []string{"東京都港区1-1", "〒105-0011 東京都港区", "日本、〒105-0011 東京都港区", "東京 港区"}, []string{"京都府京都市", "大阪府大阪市 東京都ビル", "港区1-1"}},
		{"京都", []string{"京都府宇治市"}, []string{"東京都港区"}},
		{"石川県", []string{"石川県金沢市"}, []string{"福島県石川郡石川町", "石川町1-1"}},
		{"東京都府中市", []string{"東京都 府中市宮町"}, []string{"広島県府中市", "東京都港区", "府中市府川町"}},
		{"東京都北区", []string{"東京都北区王子"}, []string{"北区梅田1-1", "大阪市北区"}},
		{"東京都調布市", []string{"調布市小島町"}, []string{"小島町1-1"}},
		{"東京都", []string{"世田谷区三宿1-1"}, []string{"横浜市中区"}},
		{"神奈川県", []string{"〒231-0023 横浜市中区山下町"}, []string{"中区山下町"}},
		{"埼玉県", []string{"さいたま市大宮区"}, nil},
		{"港区", []string{"東京都港区"}, []string{"大阪府大阪市港区"}},
		{"大阪市", []string{"大阪府大阪市北区"}, []string{"大阪府東大阪市"}},
		{"茅ヶ崎市", []string{"神奈川県茅ケ崎市"}, nil},
		{"葉山町", []string{"神奈川県三浦郡葉山町堀内"}, []string{"神奈川県三浦市"}},
		{"神奈川県三浦郡葉山町", []string{"神奈川県葉山町"}, nil},
		{"余市町", []string{"北海道余市郡余市町"}, nil},
		{"上郡町", []string{"兵庫県赤穂郡上郡町", "上郡町大持"}, nil},
		{"愛知県蒲郡市", []string{"蒲郡市旭町"}, []string{"愛知県市旭町"}},
		{"東京２３区内", []string{"東京都港区芝", "住所：〒154-0005 世田谷区三宿"}, []string{"東京都八王子市", "大阪市港区", "港区芝"}},
		{"横浜市内", []string{"郵便番号231-0023 神奈川県横浜市中区"}, []string{"神奈川県川崎市"}},
		{"東京都内全域", []string{"東京都八王子市"}, nil},
		{"稚内", []string{"北海道稚内市"}, nil},
		{"目黒区緑が丘", []string{"目黒区緑ヶ丘1-1"}, nil},
		{"宮城県塩竈市", []string{"宮城県塩釜市港町", "塩竃市港町", "宮城縣鹽竈市"}, []string{"宮城県仙台市"}},
		{"四條畷市", []string{"大阪府四条畷市"}, nil},
		{"神奈川県川崎市", []string{"川﨑市幸区", "神奈川県川嵜市"}, []string{"宮城県柴田郡川崎町"}},
		{"長崎県", []string{"長﨑県諌早市"}, []string{"宮﨑県延岡市"}},
		{"奈良県葛城市", []string{"奈良県葛\U000E0100城市"}, nil},
		{"葛\U000E0100飾区", []string{"葛飾区亀有"}, nil},
		{"龍ケ崎市", []string{"茨城県竜ヶ崎市", "竜崎市"}, nil},
		{"一関市", []string{"岩手県一ノ関市"}, []string{"岩手県一戸町"}},
		{"西之表市", []string{"鹿児島県西ノ表市"}, nil},
		{"つがる市", []string{"青森県つがる市"}, []string{"青森県鶴田町"}},
		{"York", []string{"1 High St, york"}, []string{"Yorkshire"}},
	} {
		for _, address := range c.in {
			if !inArea([]string{"沖縄県", c.area}, address) {
				t.Errorf("%s is in %s", address, c.area)
			}
		}
		for _, address := range c.out {
			if inArea([]string{"沖縄県", c.area}, address) {
				t.Errorf("%s is not in %s", address, c.area)
			}
		}
	}
}

func TestAnAreaThatNothingCouldMatchIsAMistake(t *testing.T) {
	for area, vague := range map[string]bool{"関東": true, "首都圏": true, "横浜市周辺": true, "東京都、埼玉県": true, "都内": true, "東海市": false, "北九州市": false} {
		if _, err := TypeOf("address").Check(&Spec{Area: []string{area}}); (err != nil) != vague {
			t.Errorf("%s: got %v", area, err)
		}
	}
}

func TestAChoiceIsReadInEitherKana(t *testing.T) {
	f := &Field{Spec: Spec{Choices: []string{"ガス", "ケス"}}}
	for text, want := range map[string]string{"がす": "ガス", "ｹｽ": "ケス"} {
		if got := f.cleanChoice(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

// FuzzSpelling checks that a cleaned answer stays as it is when sent again, as
// it is when an assistant copies it from the preview.
func FuzzSpelling(f *testing.F) {
	for _, seed := range []string{"＋８１（０）９０１２３４５６７８", "山田 <Ｔ@example。jp>", "〒105-0011 東京 港区１ー２", "ﾀﾞ\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		inArea([]string{"東京都港区", text}, text)
		for _, clean := range []func(string) (string, error){
			cleanPhone, cleanEmail,
			func(s string) (string, error) { return cleanText(s), nil },
			func(s string) (string, error) { return cleanAddress(s), nil },
		} {
			once, err := clean(text)
			if err != nil {
				continue
			}
			if twice, _ := clean(once); twice != once || strings.ContainsFunc(once, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Errorf("%q became %q, then %q", text, once, twice)
			}
		}
	})
}
