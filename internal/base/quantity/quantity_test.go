package quantity

import (
	"fmt"
	"testing"
)

func TestNumber(t *testing.T) {
	for text, want := range map[string]string{
		"220000": "220000", "220,000": "220000", "２２０，０００円": "220000", "22万円": "220000", "22.5万": "225000", "1万5千円": "15000",
		"1万5000": "15000", "1億2千万円": "120000000", "¥1,980": "1980", "￥1,980-": "1980", `\500`: "500", "▲500": "-500", "-¥5": "-5",
		"0": "0", "0.10": "0.10", "12.0": "12", "2.2E+05": "220000", "1,234.50": "1234.50",
		"応相談": "", "007": "", "1,23": "", "12,5": "", "22万円～": "", "約22万": "", "1万5": "", "万": "", "$5": "", "5%": "", "1E5": "",
		"4.90123E+12": "", "1234567890123456": "", "03-1234": "", "1.2.3": "", ".5": "", "1E+0x": "",
		"12.000": "", "1200.000": "1200", "2千5": "", "1億2000": "", "1億2千": "", "2千500": "2500", "1億2000万": "120000000", "1 200": "", "1'200": "",
	} {
		if got, ok := Number(text); ok != (want != "") || ok && got != want {
			t.Errorf("Number(%q) = %q, %t; want %q", text, got, ok, want)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1億2千万5,000円", "-2.2E+05", "¥1,980-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if number, ok := Number(text); ok {
			if again, ok := Number(number); !ok || again != number {
				t.Errorf("%q gives %q, which gives %q", text, number, again)
			}
		}
	})
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"500": "{500 500 }", "¥1,980": "{1980 1980 円}", "6.6万円～": "{66000 +Inf 円}", "6,600～": "{6600 +Inf }",
		"～5000円": "{-Inf 5000 円}", "1000-2000": "{1000 2000 }", "7〜8万円": "{70000 80000 円}", "5000円〜1万円": "{5000 10000 円}",
		"5000〜1万円": "{5000 10000 円}", "約60分": "{60 60 分}", "1時間30分": "{90 90 分}", "1時間半": "{90 90 分}", "1.5時間": "{90 90 分}",
		"60〜90分": "{60 90 分}", "1〜2時間": "{60 120 分}", "3.2万km": "{32000 32000 km}", "１２５ｃｃ": "{125 125 cc}", "$5.50": "{5.5 5.5 $}",
		"1,980円（税込）": "{1980 1980 円}", "▲500": "{-500 -500 }", "-500円": "{-500 -500 円}", "+550円": "{550 550 円}", "10%": "{10 10 %}",
		"3000円から": "{3000 +Inf 円}", "from $20": "{20 +Inf $}", "45 min": "{45 45 分}", "25㎡": "{25 25 m2}", "10名まで": "{-Inf 10 名}",
		"応相談": "", "": "", "03-1234-5678": "", "2024-04-01": "", "007": "", "1万5": "", "12,5": "", "A-100": "", "5W-30": "", "9-5": "",
		"10:00": "", "5kg〜10分": "", "～": "",
	} {
		if got, ok := Parse(text); ok != (want != "") || ok && fmt.Sprint(got) != want {
			t.Errorf("Parse(%q) = %v, %t; want %s", text, got, ok, want)
		}
	}
}

func TestIn(t *testing.T) {
	for _, c := range []struct{ text, unit, want string }{
		{"79000円", "万円", "{7.9 7.9 万円}"}, {"90分", "時間", "{1.5 1.5 時間}"}, {"800m", "km", "{0.8 0.8 km}"},
		{"32000km", "万km", "{3.2 3.2 万km}"}, {"12", "万円", "{12 12 万円}"}, {"5kg", "円", ""},
	} {
		q, _ := Parse(c.text)
		if got, ok := q.In(c.unit); ok != (c.want != "") || ok && fmt.Sprint(got) != c.want {
			t.Errorf("%s in %s = %v, %t; want %s", c.text, c.unit, got, ok, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"約7〜8万円（税込）", "1時間30分", "from $5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if q, ok := Parse(text); ok && !(q.Min <= q.Max) {
			t.Errorf("%q gives %v", text, q)
		}
	})
}
