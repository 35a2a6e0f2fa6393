package tax

import (
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
)

// Rate is a tax rate in millionths of a percent.
type Rate int64

// Percent is a rate of 1%. Standard and Reduced are the rates since October 2019.
const (
	Percent  Rate = 1_000_000
	Standard      = 10 * Percent
	Reduced       = 8 * Percent
)

// ParseRate reads a percentage from 0 to 100, such as "10" or "8.25".
func ParseRate(percent string) (Rate, error) {
	if whole, err := strconv.Atoi(percent); err == nil && 0 <= whole && whole <= 100 {
		return Rate(whole) * Percent, nil // spares an invoice a fraction for every line
	}
	if r, err := decimal.Parse(percent); err == nil {
		r.Mul(r, big.NewRat(int64(Percent), 1))
		if r.IsInt() && r.Sign() >= 0 && r.Num().Cmp(big.NewInt(int64(100*Percent))) <= 0 {
			return Rate(r.Num().Int64()), nil
		}
	}
	return 0, bilingual.Error("A rate is a percentage from 0 to 100 with at most 6 decimals, such as 10 or 8.",
		"税率は 10 や 8 のように、0から100までのパーセント（小数6桁まで）で指定してください。")
}

// String returns the percentage without a sign, such as "10" or "8.25".
func (r Rate) String() string {
	whole := strconv.FormatInt(int64(r/Percent), 10)
	if r%Percent == 0 {
		return whole
	}
	return whole + "." + strings.TrimRight(strconv.FormatInt(int64(Percent+r%Percent), 10)[1:], "0")
}

// RateOn returns the rate in force on a day. The reduced rate is for food,
// drink and newspapers; before there was one, they paid the standard rate.
func RateOn(day date.Date, reduced bool) Rate {
	switch {
	case day >= date.Of(2019, time.October, 1) && reduced:
		return Reduced
	case day >= date.Of(2019, time.October, 1):
		return Standard
	case day >= date.Of(2014, time.April, 1):
		return 8 * Percent
	case day >= date.Of(1997, time.April, 1):
		return 5 * Percent
	case day >= date.Of(1989, time.April, 1):
		return 3 * Percent
	}
	return 0
}

// ReducedRateInDoubt reports whether a day is in the two years for which a
// bill would tax food and drink at 1%.
func ReducedRateInDoubt(day date.Date) bool {
	return date.Of(2027, time.April, 1) <= day && day <= date.Of(2029, time.March, 31)
}
