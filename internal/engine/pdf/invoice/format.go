package invoice

import (
	"math/big"
	"strconv"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
)

const maxDecimals = 4

func printable(r *big.Rat) bool {
	decimals, exact := r.FloatPrec()
	return exact && decimals <= maxDecimals
}

func figure(r *big.Rat) string {
	decimals, _ := r.FloatPrec()
	return decimal.GroupDigits(r.FloatString(decimals))
}

func amount(n int64) string { return decimal.GroupDigits(strconv.FormatInt(n, 10)) }

func yen(n int64) string {
	if n < 0 {
		return "-¥" + amount(-n)
	}
	return "¥" + amount(n)
}
