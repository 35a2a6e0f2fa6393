package tax

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func TestCalculate(t *testing.T) {
	for name, c := range map[string]struct {
		lines     []Line
		direction Direction
		rounding  Rounding
		want      Amounts
	}{
		"rounded once, not per line": {[]Line{{105, 10 * Percent}, {105, 10 * Percent}, {105, 10 * Percent}}, Add, Floor, Amounts{315, 31, 346}},
		"rounded once per rate":      {[]Line{{105, 10 * Percent}, {110, 8 * Percent}, {100, 10 * Percent}}, Add, Floor, Amounts{315, 28, 343}},
		"net is what is left":        {[]Line{{6000, 10 * Percent}}, Extract, Floor, Amounts{5455, 545, 6000}},
		"floats give 110.00…01":      {[]Line{{100, 10 * Percent}}, Add, Ceil, Amounts{100, 10, 110}},
		"floats give 999.99…":        {[]Line{{1100, 10 * Percent}}, Extract, Floor, Amounts{1000, 100, 1100}},
		"a half goes up":             {[]Line{{105, 10 * Percent}}, Add, Round, Amounts{105, 11, 116}},
		"a refund cancels its sale":  {[]Line{{-105, 10 * Percent}}, Add, Round, Amounts{-105, -11, -116}},
		"lines that cancel":          {[]Line{{math.MaxInt64, 10 * Percent}, {math.MaxInt64, 10 * Percent}, {math.MinInt64, 10 * Percent}, {math.MinInt64, 10 * Percent}, {-98, 10 * Percent}}, Add, Floor, Amounts{-100, -10, -110}},
		"the largest price":          {[]Line{{math.MaxInt64, 10 * Percent}}, Extract, Floor, Amounts{8384883669867978007, 838488366986797800, math.MaxInt64}},
	} {
		if got, err := Calculate(c.lines, c.direction, c.rounding); err != nil || got.Amounts != c.want {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, c.want)
		}
	}
	if got, err := Calculate([]Line{{math.MaxInt64, 10 * Percent}}, Add, Floor); err == nil {
		t.Errorf("a total past int64 gave %+v", got)
	}
}

func TestTaxAgreesWithUnboundedArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		line := Line{int64(random.Uint64()) >> random.IntN(64), Rate(random.Int64N(int64(100*Percent) + 1))}
		if random.IntN(2) == 0 {
			line.Rate -= line.Rate % Percent // whole rates reach exact halves
		}
		direction, divisor := Add, int64(100*Percent)
		if random.IntN(2) == 0 {
			direction, divisor = Extract, divisor+int64(line.Rate)
		}
		for rounding, bias := range map[Rounding]int64{Floor: 0, Round: divisor / 2, Ceil: divisor - 1} {
			price := big.NewInt(line.Amount)
			tax := new(big.Int).Mul(price, big.NewInt(int64(line.Rate)))
			tax.Quo(tax.Add(tax, big.NewInt(bias*int64(price.Sign()))), big.NewInt(divisor))
			fits := direction == Extract || price.Add(price, tax).IsInt64()
			got, err := Calculate([]Line{line}, direction, rounding)
			if (err == nil) != fits || fits && got.Tax != tax.Int64() {
				t.Fatalf("%+v, %s, %s: got %+v, %v; want %s", line, direction, rounding, got, err, tax)
			}
		}
	}
}

func TestParseRate(t *testing.T) {
	for s, want := range map[string]string{"10": "10", "8.250": "8.25", "0.05": "0.05", "1e2": "100", "-1": "", "100.1": "", "0.0000001": ""} {
		if got, err := ParseRate(s); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("ParseRate(%s) = %v, %v; want %q", s, got, err, want)
		}
	}
}

func TestRateOn(t *testing.T) {
	for s, want := range map[string][2]Rate{
		"1989-03-31": {0, 0}, "1989-04-01": {3, 3}, "1997-03-31": {3, 3}, "1997-04-01": {5, 5},
		"2014-03-31": {5, 5}, "2014-04-01": {8, 8}, "2019-09-30": {8, 8}, "2019-10-01": {10, 8},
	} {
		day, err := date.Parse(s)
		if got := ([2]Rate{Schedule{}.On(day, Standard) / Percent, Schedule{}.On(day, Reduced) / Percent}); err != nil || got != want {
			t.Errorf("%s: %d, %v; want %d", s, got, err, want)
		}
	}
}
