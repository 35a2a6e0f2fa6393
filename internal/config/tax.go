package config

import (
	"cmp"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
)

// TaxRate changes consumption tax rates for a period.
type TaxRate struct {
	Place
	From      string `yaml:"from,required" doc:"The first day, as 2027-04-01."`
	Until     string `yaml:"until" doc:"The last day. By default there is none."`
	Standard  string `yaml:"standard" doc:"The standard rate, in percent."`
	Reduced   string `yaml:"reduced" doc:"The rate for food and drink, in percent."`
	Newspaper string `yaml:"newspaper" doc:"The rate for newspapers, in percent. It does not follow reduced."`
}

// TaxSchedule returns the rates that everything which works out tax must use.
func (c *Config) TaxSchedule() tax.Schedule {
	var schedule tax.Schedule
	for i := range c.TaxRates {
		changes, _ := c.TaxRates[i].changes() // validate has seen them
		schedule = append(schedule, changes...)
	}
	slices.SortStableFunc(schedule, func(a, b tax.Change) int { return cmp.Compare(a.From, b.From) })
	return schedule
}

func (r *TaxRate) validate(*Config) error {
	_, err := r.changes()
	return err
}

func (r *TaxRate) changes() (changes []tax.Change, err error) {
	var change tax.Change
	if change.From, err = date.Parse(r.From); err != nil {
		return nil, r.At("from").Explain(err)
	}
	if r.Until != "" {
		until, err := date.Parse(r.Until)
		if err != nil {
			return nil, r.At("until").Explain(err)
		}
		if until < change.From {
			return nil, r.At("until").Errorf("this is before `from`", "`from` より前の日付です")
		}
		change.Until = &until
	}
	for _, given := range []struct {
		class        tax.Class
		key, percent string
	}{
		{tax.Standard, "standard", r.Standard},
		{tax.Reduced, "reduced", r.Reduced},
		{tax.Newspaper, "newspaper", r.Newspaper},
	} {
		if given.percent == "" {
			continue
		}
		change.Class = given.class
		if change.Rate, err = tax.ParseSalesRate(given.percent); err != nil {
			return nil, r.At(given.key).Explain(err)
		}
		changes = append(changes, change)
	}
	if changes == nil {
		return nil, r.Errorf("give a rate: standard, reduced or newspaper", "standard、reduced、newspaper のいずれかの税率を指定してください")
	}
	return changes, nil
}
