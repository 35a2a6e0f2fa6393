package tax

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
)

// Rate is a tax rate in millionths of a percent.
type Rate int64

// Percent is a rate of 1%.
const Percent Rate = 1_000_000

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

// ParseSalesRate is ParseRate for a rate that goes on a sale. It allows a percent
// sign, and refuses 0.1, which is nearly always meant as 10.
func ParseSalesRate(percent string) (Rate, error) {
	rate, err := ParseRate(strings.TrimRight(percent, "%％"))
	if err == nil && rate > 0 && rate < Percent {
		err = bilingual.Error("Give the rate in percent: 10, not 0.1.", "税率は 0.1 ではなく 10 のように、パーセントで指定してください。")
	}
	return rate, err
}

// String returns the percentage without a sign, such as "10" or "8.25".
func (r Rate) String() string {
	whole := strconv.FormatInt(int64(r/Percent), 10)
	if r%Percent == 0 {
		return whole
	}
	return whole + "." + strings.TrimRight(strconv.FormatInt(int64(Percent+r%Percent), 10)[1:], "0")
}
