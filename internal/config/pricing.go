package config

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
)

// Pricing holds the keys of a catalog that only totals read.
type Pricing struct {
	TaxRate string  `yaml:"tax_rate" doc:"standard (the default), reduced, a percent, or a column of these. The column may be private."`
	Per     string  `yaml:"per" doc:"Makes the items options, charged by the order or by the piece: order, piece, or a column that says which."`
	Breaks  *Breaks `yaml:"breaks" doc:"The column that says how many pieces a row's price is for."`
}

// Breaks are prices that depend on how many pieces are ordered.
type Breaks struct {
	Place
	Column  string `yaml:"column,required,short" doc:"The column of amounts, such as 部数. It must be shown."`
	Between string `yaml:"between" enum:"refuse,next,prorate,tiers" default:"refuse" doc:"For an amount that no row has: refuse it; charge the next larger row; or prorate the next smaller. With tiers, prices are for each piece, from a row's amount on."`
}

// TaxRateColumn returns the column that tax_rate names, or "" if it is itself a rate.
func (p *Pricing) TaxRateColumn() string {
	if _, isRate := order.ReadTaxRate(p.TaxRate); isRate {
		return ""
	}
	return p.TaxRate
}

// PerColumn returns the column that per names, or "".
func (p *Pricing) PerColumn() string {
	if order.IsBasis(p.Per) {
		return ""
	}
	return p.Per
}

func (b *Breaks) validate(c *Config) error {
	for _, catalog := range c.Catalogs {
		isShown := func(column string) bool { return fold.Key(column) == fold.Key(b.Column) }
		if catalog.Breaks == b && !slices.ContainsFunc(catalog.Show, isShown) {
			return b.Errorf("customers choose by this column, so add %q to show", "お客様が選ぶための列です。show に %q を加えてください", b.Column)
		}
	}
	return nil
}
