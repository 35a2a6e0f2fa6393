package order

import (
	"math"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
)

// scale is how many parts of a yen, or of a percent, a price is counted in.
const scale = 10_000

// A Price is what a cell says that something costs.
type Price struct {
	parts     int64 // see scale; negative for a discount
	IsPercent bool
	IsMinimum bool
	// tax is set if the cell itself says whether it includes tax.
	tax tax.Direction
}

// IsDiscount reports whether the price lowers a total.
func (p Price) IsDiscount() bool { return p.parts < 0 }

// ReadPrice reads 1,980円, 6,600～, 無料, ▲500, 30%増 or 10%引. unit is that of a
// bare number, or "" for yen. It refuses all that a person would have to judge.
func ReadPrice(cell, unit string) (p Price, ok bool) {
	text, remark, _ := strings.Cut(strings.ToLower(fold.Plain(cell)), "(")
	switch strings.TrimSuffix(remark, ")") {
	case "":
	case "税込", "税込み", "内税":
		p.tax = tax.Extract
	case "税抜", "税抜き", "税別", "外税":
		p.tax = tax.Add
	default:
		return p, false
	}
	if text = strings.TrimSpace(text); text == "無料" || text == "free" {
		return p, true
	}
	sign := 1.0
	if rest, found := cutAnySuffix(text, "値引き", "値引", "割引", "引き", "引", "off", "オフ"); found {
		text, sign = strings.TrimLeft(rest, "-▲△"), -1
	} else {
		text, _ = cutAnySuffix(text, "割増", "増し", "増", "加算", "up", "アップ")
	}
	q, ok := quantity.Parse(text)
	isRough := strings.ContainsAny(text, "約お") || strings.HasPrefix(text, "a") // 約, およそ, about, approx.
	if q.Unit == "" && !strings.ContainsAny(text, "億万千百") {
		q.Unit = unit
	}
	isYen := false
	if p.IsPercent = q.Unit == "%"; !p.IsPercent {
		q, isYen = q.In("円")
	}
	p.IsMinimum = q.Max > q.Min
	isVagueDiscount := p.IsMinimum && sign*q.Min < 0
	if !ok || isRough || !isYen && !p.IsPercent || math.IsInf(q.Min, 0) || isVagueDiscount {
		return p, false
	}
	// Whatever is too large stays so, and is refused when it is added.
	whole, fraction := math.Modf(sign * max(-MaxAmount-1, min(q.Min, MaxAmount+1)))
	p.parts = int64(whole)*scale + int64(math.Round(fraction*scale))
	return p, true
}

func cutAnySuffix(text string, suffixes ...string) (string, bool) {
	for _, suffix := range suffixes {
		if rest, found := strings.CutSuffix(text, suffix); found {
			return strings.TrimSpace(rest), true
		}
	}
	return text, false
}

// A TaxRate is a class of goods, whose rate follows the date, or one fixed rate.
type TaxRate struct {
	class   tax.Class
	fixed   tax.Rate
	isFixed bool
}

// ReadTaxRate reads standard, reduced, their Japanese names, or a percentage.
// An empty text is standard.
func ReadTaxRate(text string) (TaxRate, bool) {
	switch text = fold.Key(text); text {
	case "", "standard", "標準", "標準税率":
		return TaxRate{class: tax.Standard}, true
	case "reduced", "軽減", "軽減税率":
		return TaxRate{class: tax.Reduced}, true
	case "exempt", "非課税", "不課税":
		return TaxRate{isFixed: true}, true
	}
	rate, err := tax.ParseSalesRate(text)
	return TaxRate{fixed: rate, isFixed: true}, err == nil
}

func (r TaxRate) on(day date.Date, rates tax.Schedule) tax.Rate {
	if r.isFixed {
		return r.fixed
	}
	return rates.On(day, r.class)
}

// basis is what an option is charged by.
type basis int

const (
	notAnOption basis = iota
	byOrder
	byPiece
	byOther // such as by the hour, which only the customer can count
)

// readBasis reads order, piece, 1件, 一式, 1枚あたり and their like.
func readBasis(cell string) basis {
	text := strings.TrimPrefix(strings.TrimPrefix(fold.Key(cell), "per"), "/")
	text, _ = cutAnySuffix(text, "あたり", "当たり", "当り", "につき", "ごと", "毎")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "1"), "一")
	switch {
	case cell == "":
		return notAnOption
	case slices.Contains([]string{"order", "件", "式", "注文", "ご注文"}, text):
		return byOrder
	case slices.Contains([]string{"piece", "each", "sheet", "copy"}, text), slices.Contains(strings.Split(counters, ""), text):
		return byPiece
	}
	return byOther
}

// IsBasis reports whether a config's `per` is itself a basis, and so names no column.
func IsBasis(text string) bool { return text == "order" || text == "piece" }
