package order

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	engine "github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
)

// followDay works a stored total out again if the request's day has changed.
func (f *totalledForm) followDay(answers []form.Answer) error {
	find := func(name string) int {
		return slices.IndexFunc(answers, func(a form.Answer) bool { return a.Name == name })
	}
	if f.day == nil {
		return nil
	}
	day, total := find(f.day.Name), find(config.TotalAnswer)
	var stored Quote
	if hasQuote := day >= 0 && total >= 0 && json.Unmarshal(answers[total].Quote, &stored) == nil; !hasQuote {
		return nil
	}
	dayText, _, _ := strings.Cut(answers[day].Value, " ")
	from, fromErr := date.Parse(stored.Date)
	to, toErr := date.Parse(dayText)
	to = f.businessDay(to, answers[day].Value)
	if isMoved := fromErr == nil && toErr == nil && from != to; !isMoved {
		return nil
	}
	q, err := f.move(stored, from, to)
	if err != nil {
		return madoguchi.Errorf(madoguchi.Invalid, "%s", bilingual.Of(err).In(f.lang))
	}
	priced, err := f.answersOf(q, answers[total].Personal)
	for _, a := range priced {
		if i := find(a.Name); i >= 0 {
			answers[i] = a
		}
	}
	return err
}

// move keeps the prices at which the items were ordered, and takes the surcharges of the new day.
func (f *totalledForm) move(stored Quote, from, to date.Date) (Quote, error) {
	lines := slices.DeleteFunc(stored.Lines, func(l Line) bool { return l.ID == "" })
	var charges, goods []engine.Charge
	for _, line := range lines {
		if charges = append(charges, line.charge()); !line.Option {
			goods = append(goods, line.charge())
		}
	}
	asOrdered := *f
	asOrdered.rules.Tax, asOrdered.rules.Rounding = stored.direction(), tax.Rounding(stored.Rounding)
	bill, err := asOrdered.rules.Move(charges, goods, from, to)
	if err != nil {
		return Quote{}, err
	}
	q := asOrdered.quoteOf(bill)
	copy(q.Lines, lines)
	q.Date = to.String()
	return q, nil
}

func (l Line) charge() engine.Charge {
	c := engine.Charge{Title: l.Title(), Quantity: l.Quantity, Percent: string(l.Percent), IsMinimum: l.Minimum, NeedsShop: true}
	if rate, err := tax.ParseRate(string(l.TaxRate)); err == nil && l.Amount != nil {
		c.Amount, c.Rate, c.NeedsShop = *l.Amount, rate, false
	}
	return c
}

func (q Quote) direction() tax.Direction {
	if q.TaxIncluded {
		return tax.Extract
	}
	return tax.Add
}
