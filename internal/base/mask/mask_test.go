package mask_test

import (
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/base/mask"
)

func TestContactsAreHidden(t *testing.T) {
	for text, want := range map[string]string{
		"りんご 090-9999-8888 taro@c.example":  "りんご *** ***",
		"TEL０９０ー１２３４ー５６７８です":                "TEL***です",
		"090\u200b1234\u200b5678":           "***",
		"(03) 1234‐5678 か +81 90.1234.5678": "*** か ***",
		"〇九〇の一二三四の五六七八":                     "***",
		"0120-12-12":                         "***",
		"2027-01-12 090 1234 5678":           "***",
		"メールはTaro.Y＠Shop.Example.JPまで":       "メールは***まで",
		"taro (AT) example.jp, hana[at]x.jp": "***, ***",
		"たろうアットマークgmail.com":                 "***",
		"taro@日本語.jp です":                     "*** です",
	} {
		if got := mask.Contacts(text); got != want {
			t.Errorf("Contacts(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOtherTextIsUnchanged(t *testing.T) {
	for _, text := range []string{
		"", "ＣＢ１３００ 2005（黒）", "ZX-10R 2018年式 12,000km", "2027-01-12 14:00", "2027/1/5", "2027-01-04T09:30:00+09:00", "@", "単価 @",
	} {
		if got := mask.Contacts(text); got != text {
			t.Errorf("Contacts(%q) = %q", text, got)
		}
	}
	if allocations := testing.AllocsPerRun(10, func() { mask.Contacts("2005年式のＰＣＸ 125cc") }); allocations > 0 {
		t.Errorf("a usual query allocates %v times", allocations)
	}
}

func FuzzContacts(f *testing.F) {
	f.Add("カブ", "まで")
	f.Add("1 (", "@\xff")
	f.Add("a@", "b@")
	f.Fuzz(func(t *testing.T, before, after string) {
		got := mask.Contacts(before + "、 090-7531-8642 、" + after + "、 hanako@example.jp")
		others := before + after + mask.Contacts(before+after+" a@b")
		for _, secret := range []string{"7531", "8642", "hanako"} {
			if strings.Contains(got, secret) && !strings.Contains(others, secret) {
				t.Errorf("%q is left in %q", secret, got)
			}
		}
	})
}
