package config

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// The names of the answers that a total adds to a request.
const (
	BreakdownAnswer = "breakdown"
	TotalAnswer     = "total"
)

// Total has a form's items added up.
type Total struct {
	Place
	Tax        string      `yaml:"tax,required,short" enum:"add,included" doc:"Whether tax is added to the table's prices, or included in them. Shipping follows it."`
	Rounding   string      `yaml:"rounding" enum:"floor,round,ceil" default:"floor" doc:"What happens to a fraction of a yen."`
	Shipping   int         `yaml:"shipping" doc:"Yen for each order."`
	FreeFrom   int         `yaml:"free_from" doc:"The subtotal from which shipping is free."`
	Surcharges []Surcharge `yaml:"surcharges" doc:"What is added on some days of supply."`
	Quotation  *Quotation  `yaml:"quotation" doc:"Lets whoever may use the form have a numbered PDF quotation in the name of pdf.issuer."`
}

// Surcharge is added to an order on some days.
type Surcharge struct {
	Place
	Name  string   `yaml:"name,required" doc:"What the line is called."`
	Price string   `yaml:"price,required" doc:"Yen, or a percentage of the goods, such as 20%."`
	Per   string   `yaml:"per" enum:"order,item" default:"order" doc:"Whether a price in yen is charged once, or for each item."`
	Days  string   `yaml:"days" doc:"Weekdays and holidays, as in 土日祝 or 'sat, sun, holidays'."`
	Dates []string `yaml:"dates" doc:"Dates or ranges of them, as in 12-29..01-03."`
}

// Quotation says how PDF quotations are issued.
type Quotation struct {
	Place
	Valid    Duration `yaml:"valid,required,short" doc:"How long a quotation holds, such as 30d."`
	DailyCap int      `yaml:"daily_cap" default:"200" doc:"How many callers without credentials may have in 24 hours, in all."`
}

// QuoteTool returns the name of the tool that adds up the form's items.
func (f *Form) QuoteTool() string { return "quote_" + f.Key }

// QuotationTool returns the name of the tool that issues that as a PDF.
func (f *Form) QuotationTool() string { return "issue_" + f.Key + "_quotation" }

// ItemsFields returns the form's fields of type items.
func (f *Form) ItemsFields() []FormField {
	return slices.DeleteFunc(slices.Clone(f.Fields), func(declared FormField) bool { return declared.Type != field.Items })
}

// HasTotals reports whether some form has a total.
func (c *Config) HasTotals() bool {
	return slices.ContainsFunc(c.Forms, func(f Form) bool { return f.Total != nil })
}

func (t *Total) validate(c *Config) error {
	form := &c.Forms[slices.IndexFunc(c.Forms, func(f Form) bool { return f.Total == t })]
	problems := []error{t.notNegative("shipping", t.Shipping), t.notNegative("free_from", t.FreeFrom), t.checkPrices(c, form)}
	if t.Shipping > order.MaxAmount {
		problems = append(problems, t.At("shipping").Errorf("this is too large", "金額が大きすぎます"))
	}
	if t.FreeFrom > 0 && t.Shipping == 0 {
		problems = append(problems, t.At("free_from").Errorf("this goes with shipping", "shipping と一緒に使う設定です"))
	}
	if len(t.Surcharges) > 0 && form.DayField() == nil {
		problems = append(problems, t.At("surcharges").Errorf("the form needs a slot, or a date with `future: true`",
			"フォームに slot の項目か、`future: true` の date の項目が必要です"))
	}
	for _, name := range []string{BreakdownAnswer, TotalAnswer} {
		if taken := form.Fields.Get(name); taken != nil {
			problems = append(problems, taken.Errorf("the total is stored under this name; give the field another",
				"この名前は合計の保存に使います。別の名前を付けてください"))
		}
	}
	return errors.Join(problems...)
}

// DayField returns the field that gives the day of supply: the slot, or else the
// first date that must be in the future, or else the only date. It may return nil.
func (f *Form) DayField() *FormField {
	var future, others []*FormField
	for i := range f.Fields {
		switch declared := &f.Fields[i]; {
		case declared.Type == "slot":
			return declared
		case declared.Type != "date" || declared.Personal:
		case declared.Future:
			future = append(future, declared)
		default:
			others = append(others, declared)
		}
	}
	switch {
	case len(future) > 0:
		return future[0]
	case len(others) == 1:
		return others[0]
	}
	return nil
}

func (t *Total) checkPrices(c *Config, form *Form) error {
	if len(form.ItemsFields()) == 0 {
		return t.Errorf("a total needs a field of type items", "合計には type が items の項目が必要です")
	}
	contrary := []string{"税込", "内税"}
	if t.Tax == "included" {
		contrary = []string{"税抜", "税別", "外税"}
	}
	for _, declared := range form.ItemsFields() {
		for _, name := range declared.Catalogs {
			switch catalog := c.Catalogs.Get(name); {
			case catalog == nil: // the field reports it
			case catalog.Price == "" && catalog.WooCommerce == "":
				return t.Errorf("name the column of prices under `price` in the catalog %s", "カタログ %s の `price` に、価格の列を指定してください", name)
			case slices.ContainsFunc(contrary, func(word string) bool { return strings.Contains(catalog.Price, word) }):
				return t.At("tax").Errorf("the column %q of the catalog %s says otherwise", "カタログ %[2]s の列 %[1]q と食い違っています", catalog.Price, name)
			}
		}
	}
	return nil
}

func (s *Surcharge) validate(*Config) error {
	price, ok := order.ReadPrice(s.Price, "")
	switch {
	case !ok || price.IsDiscount():
		return s.At("price").expected("yen such as 550, or a percentage such as 20%", "550 のような金額か、20% のような割合")
	case price.IsPercent && s.Has("per"):
		return s.At("per").Errorf("a percentage is of all the goods, so remove this", "割合は品目の合計に掛かるため、この設定は削除してください")
	case s.Days == "" && len(s.Dates) == 0:
		return s.Errorf("give days, dates or both", "days か dates を書いてください")
	case s.Days == "":
		return nil
	}
	_, err := calendar.ParseDays(s.Days)
	return s.At("days").Explain(err)
}

func (q *Quotation) validate(c *Config) error {
	const day = 24 * time.Hour
	switch {
	case c.PDF.Issuer == nil:
		return q.Errorf("name the seller under `pdf.issuer`", "`pdf.issuer` に発行者を書いてください")
	case q.Valid.Duration < day || q.Valid.Duration > 366*day || q.Valid.Duration%day != 0:
		return q.Errorf("write whole days, from 1d to 366d", "1d から 366d までの日数を書いてください")
	}
	return q.needsPositive("daily_cap", q.DailyCap)
}
