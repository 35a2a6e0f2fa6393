package decimal

import (
	"math/big"
	"testing"
)

func TestRound(t *testing.T) {
	for _, c := range []struct {
		in     string
		digits int
		want   string
		exact  bool
	}{
		{"0", 3, "0", true}, {"2.5", 1, "3", false}, {"-2.5", 1, "-3", false}, {"1.005", 3, "1.01", false},
		{"999.5", 3, "1000", false}, {"0.00125", 5, "0.00125", true}, {"123456", 2, "120000", false},
		{"1e400", 3, "1e400", true}, {"-1.25E-40", 2, "-1.3e-40", false},
	} {
		r, err := Parse(c.in)
		if err != nil {
			t.Fatal(err)
		}
		if got, exact := Round(r, c.digits); got != c.want || exact != c.exact {
			t.Errorf("%+v: got %s, %v", c, got, exact)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, s := range []string{"", "1e999999999", "1e-401", "0x10", "1/3", "1_0", "NaN", "1e"} {
		if r, err := Parse(s); err == nil {
			t.Errorf("Parse(%q) = %v", s, r)
		}
	}
}

func FuzzRound(f *testing.F) {
	f.Add("-1.25e3", uint8(2))
	f.Fuzz(func(t *testing.T, s string, digits uint8) {
		r, err := Parse(s)
		if err != nil {
			return
		}
		text, exact := Round(r, int(digits)+1)
		if back, ok := new(big.Rat).SetString(text); !ok || exact != (back.Cmp(r) == 0) {
			t.Errorf("%s became %s, exact: %v", s, text, exact)
		}
	})
}

func TestGroupDigits(t *testing.T) {
	for number, want := range map[string]string{
		"": "", "0": "0", "999": "999", "-999": "-999", "1000": "1,000", "-123456": "-123,456",
		"1234.56789": "1,234.56789", "0.00001": "0.00001", "1e+21": "1e+21", "9007199254740993": "9,007,199,254,740,993",
	} {
		if got := GroupDigits(number); got != want {
			t.Errorf("GroupDigits(%q) = %q, want %q", number, got, want)
		}
	}
}
