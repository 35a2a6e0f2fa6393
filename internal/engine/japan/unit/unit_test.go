package unit

import (
	"math/big"
	"slices"
	"strings"
	"testing"
)

func TestExactValues(t *testing.T) {
	for line := range strings.Lines(`1 尺 m 10/33
1 寸 m 1/33
1 分 m 1/330
1 丈 m 100/33
1 間 m 20/11
1 町 m 1200/11
1 里 m 43200/11
1 鯨尺 m 25/66
1 坪 m² 400/121
1 ㎡ 歩 0.3025
1 畝 坪 30
1 反 m2 120000/121
1 町 平米 1200000/121
1 町歩 坪 3000
1 合 坪 1/10
1 合 勺 10
1 升 L 2401/1331
1 合 升 1/10
1 勺 升 1/100
1 斗 升 10
1 石 升 100
1 匁 g 3.75
1 分 g 0.375
1 貫 kg 3.75
1 斤 g 600
1 両 匁 10
1 us_cup tbsp 16
1 tablespoon teaspoons 3
1 tsp mL 4.92892159375
1 gallon_us L 3.785411784
1 gal(imp) L 4.54609
1 ツボ ヘイベイ 400/121
1 edo_tatami m2 1.5488
100 ºC ˚F 212
1 京間 m² 1.82405
1 中京間 m² 1.6562
1 江戸間 m² 1.5488
1 団地間 m² 1.445
6 畳 m² 9.72
6 帖 m² 9.72
1 キロ 匁 800/3
1 キロ 里 11/43.2
-40 ℃ °F -40
0 K 華氏 -459.67`) {
		f := strings.Fields(line)
		from, to, err := NewIndex().Pair(f[1], f[2])
		if err != nil {
			t.Errorf("%v: %v", f, err)
			continue
		}
		if got, err := Convert(rat(f[0]), from, to); err != nil || got.Cmp(rat(f[3])) != 0 {
			t.Errorf("%v: got %v, %v", f, got, err)
		}
	}
}

func rat(s string) *big.Rat {
	if numerator, denominator, ok := strings.Cut(s, "/"); ok {
		return new(big.Rat).Quo(rat(numerator), rat(denominator))
	}
	r, _ := new(big.Rat).SetString(s)
	return r
}

func TestNames(t *testing.T) {
	for want, names := range map[string]string{
		"km":     "KM,㎞,Kilometres,キロメートル,ｷﾛﾒｰﾄﾙ",
		"m²":     "m^2,sqm,square meters,square_metre,平方メートル,Ｍ２",
		"ft²":    "sq ft,sq. ft.,square feet,平方フィート",
		"cm³":    "㎤,cubic centimeters",
		"L":      "l,ℓ,㍑,litres",
		"mL":     "ml,ML,㏄",
		"km/h":   "km/hr,kph,kilometers per hour,キロメートル毎時,時速km,時速キロ",
		"m/s":    "㎧,meters per second,秒速メートル",
		"°C":     "C,℃,degrees Celsius,degC,度,度C,摂氏",
		"°F":     "℉,deg F,Fahrenheit",
		"in":     "inches,″",
		"nmi":    "NM,nautical miles",
		"京間":     "京間畳,畳(京間),畳（京間）,Kyōma,tatami_kyoma",
		"UK gal": "imperial gallons,imp gal",
		"":       "Mm,Mg,ms,cup,/h,平方,2,kg2,間畳",
	} {
		for name := range strings.SplitSeq(names, ",") {
			got := ""
			if units := NewIndex().lookup(name); units != nil {
				got = units[0].Name
			}
			if got != want {
				t.Errorf("%q is %q, want %q", name, got, want)
			}
		}
	}
}

func TestEveryAliasNamesItsUnit(t *testing.T) {
	for _, d := range definitions {
		for _, name := range append(strings.Fields(d.aliases), d.name) {
			if !slices.ContainsFunc(NewIndex().lookup(name), func(u Unit) bool { return u.Name == d.name }) {
				t.Errorf("%q does not name %s", name, d.name)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for why, names := range map[string][2]string{
		"length (分 to mm) or mass (分 to mg)": {"分", "ミリ"},
		"kg measures mass":                   {"kg", "m"},
		"US cup":                             {"cup", "mL"},
		"convert to is unknown":              {"m", "furlong"},
	} {
		if _, _, err := NewIndex().Pair(names[0], names[1]); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%v: %v, want %q", names, err, why)
		}
	}
}

func FuzzPair(f *testing.F) {
	f.Add("square feet", "畳(京間)")
	f.Fuzz(func(t *testing.T, a, b string) {
		from, to, err := NewIndex().Pair(a, b)
		if err != nil {
			return
		}
		there, _ := Convert(rat("7"), from, to)
		if back, err := Convert(there, to, from); err != nil || back.Cmp(rat("7")) != 0 {
			t.Errorf("7 %s came back from %s as %v, %v", a, b, back, err)
		}
	})
}
