package japan

import (
	"slices"
	"strconv"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
)

func (t *toolset) consumptionTaxTool() madoguchi.Tool {
	return madoguchi.Tool{
		Name:  "consumption_tax",
		Title: t.Language.Pick("Japanese consumption tax", "消費税の計算"),
		Description: t.Language.Pick(
			"Adds Japanese consumption tax to a price, or extracts it from a tax-included price, in exact yen. Takes one amount, or invoice lines, which are rounded once per rate as a qualified invoice (適格請求書) requires.",
			"税抜価格に消費税を加えるか、税込価格から消費税を求めます。金額1つのほか、明細の一覧も渡せます。明細は適格請求書の決まりどおり、税率ごとに1回だけ端数処理します。") +
			" " + t.Rates.Describe().In(t.Language),
	}
}

type taxInput struct {
	Amount *int64 `json:"amount" title:"Amount" jsonschema:"Whole yen; negative for a refund. Give this or lines." ja:"金額: 円単位の整数。返金は負の数。これか明細のどちらかを指定する。"`
	rateChoice
	Direction tax.Direction `json:"direction" default:"add" enum:"add,extract" title:"Direction" jsonschema:"add: the amount excludes tax. extract: it includes tax." ja:"計算の向き: add は税抜から税込、extract は税込から税抜。"`
	Rounding  tax.Rounding  `json:"rounding" default:"floor" enum:"floor,round,ceil" title:"Rounding" jsonschema:"Of the tax. round takes halves up." ja:"端数処理: floor は切り捨て、round は四捨五入、ceil は切り上げ。"`
	Date      string        `json:"date,omitempty" format:"date" title:"Date of sale" jsonschema:"Chooses the rate in force then, where no rate is given." ja:"取引日: 税率を省略したとき、この日の税率を使う。"`
	Lines     []taxLine     `json:"lines,omitempty" max:"10000" title:"Lines" jsonschema:"Invoice lines. One with no rate of its own takes the rate above." ja:"明細: 税率のない行には全体の税率を使う。"`
}

type rateChoice struct {
	Rate    madoguchi.Decimal `json:"rate,omitempty" min:"0" max:"100" title:"Rate (%)" jsonschema:"Percent. Default: the standard rate on the date." ja:"税率（%）: 省略すると取引日の標準税率。"`
	Reduced *bool             `json:"reduced,omitempty" title:"Reduced rate" jsonschema:"Instead of rate: the rate for food and drink on the date." ja:"軽減税率: 税率の代わりに指定する。取引日の飲食料品の税率を使う。"`
}

type taxLine struct {
	Amount int64 `json:"amount" title:"Amount" jsonschema:"The line's total in yen." ja:"金額: その行の合計（円）。"`
	rateChoice
}

type taxAmounts struct {
	Excluding int64 `json:"excluding_tax" ja:"税抜"`
	Tax       int64 `json:"tax" ja:"消費税"`
	Including int64 `json:"including_tax" ja:"税込"`
}

type taxResult struct {
	taxAmounts
	ByRate []taxSubtotal `json:"by_rate" ja:"税率ごとの内訳"`
	Rule   string        `json:"rule" ja:"計算方法"`
	Notes  []string      `json:"notes,omitempty" ja:"注意"`
}

type taxSubtotal struct {
	Rate madoguchi.Decimal `json:"rate" ja:"税率（%）"`
	taxAmounts
}

func (t *toolset) consumptionTax(in taxInput) (*taxResult, error) {
	day, err := t.dateOrToday("date", in.Date)
	if err != nil {
		return nil, err
	}
	sums := tax.Sums{}
	if err := t.addLines(sums, in, day); err != nil {
		return nil, err
	}
	invoice, err := sums.Invoice(in.Direction, in.Rounding)
	if err != nil {
		return nil, t.invalid("amount", err)
	}
	out := &taxResult{taxAmounts: taxAmounts(invoice.Amounts), Rule: t.taxRule(in), Notes: t.taxNotes(invoice, day)}
	for _, subtotal := range invoice.ByRate {
		out.ByRate = append(out.ByRate, taxSubtotal{madoguchi.Decimal(subtotal.Rate.String()), taxAmounts(subtotal.Amounts)})
	}
	return out, nil
}

func (t *toolset) addLines(sums tax.Sums, in taxInput, day date.Date) error {
	if (in.Amount != nil) == (len(in.Lines) > 0) {
		return t.invalid("amount", bilingual.Error("Give either amount or lines.", "金額（amount）か明細（lines）のどちらか一方を指定してください。"))
	}
	standard := t.Rates.On(day, tax.Standard)
	usual, err := in.on(t.Rates, day, standard)
	if err != nil {
		return t.invalid("rate", err)
	}
	if in.Amount != nil {
		sums.Add(tax.Line{Amount: *in.Amount, Rate: usual})
	}
	for i, line := range in.Lines {
		otherwise := usual
		if line.Reduced != nil && in.isReduced() { // the line says that it is no food
			otherwise = standard
		}
		rate, err := line.on(t.Rates, day, otherwise)
		if err != nil {
			return t.invalid("lines["+strconv.Itoa(i)+"].rate", err)
		}
		sums.Add(tax.Line{Amount: line.Amount, Rate: rate})
	}
	return nil
}

func (c rateChoice) isReduced() bool { return c.Reduced != nil && *c.Reduced }

func (c rateChoice) on(rates tax.Schedule, day date.Date, otherwise tax.Rate) (tax.Rate, error) {
	if c.isReduced() {
		otherwise = rates.On(day, tax.Reduced)
	}
	if c.Rate == "" {
		return otherwise, nil
	}
	rate, err := tax.ParseRate(string(c.Rate))
	if c.isReduced() && rate > max(otherwise, rates.On(day, tax.Newspaper)) {
		return 0, bilingual.Error("The rate and reduced disagree: the reduced rate is %s%%. Give only one of them.",
			"税率と軽減税率の指定が合いません（軽減税率は%s%%です）。どちらか一方だけを指定してください。", otherwise)
	}
	return rate, err
}

func (t *toolset) taxRule(in taxInput) string {
	formula := t.Language.Pick("price without tax × rate / 100", "税抜価格×税率÷100")
	if in.Direction == tax.Extract {
		formula = t.Language.Pick("price with tax × rate / (100 + rate)", "税込価格×税率÷（100＋税率）")
	}
	rounding := t.Language.Pick("down", "切り捨て")
	switch in.Rounding {
	case tax.Round:
		rounding = t.Language.Pick("half up", "四捨五入")
	case tax.Ceil:
		rounding = t.Language.Pick("up", "切り上げ")
	case tax.Floor:
	}
	rule := t.Language.Sprintf("Tax = %s, with its size rounded %s to a whole yen.", "消費税＝%s。1円未満は%sです。", formula, rounding)
	if in.Amount == nil {
		rule += t.Language.Pick(" Lines are summed by rate and rounded once per rate, as a qualified invoice requires.",
			"適格請求書の決まりどおり、税率ごとに合計して1回だけ端数処理しています。")
	}
	return rule
}

func (t *toolset) taxNotes(invoice tax.Invoice, day date.Date) (notes []string) {
	food, newspaper := t.Rates.On(day, tax.Reduced), t.Rates.On(day, tax.Newspaper)
	uses := func(rate tax.Rate) bool {
		return slices.ContainsFunc(invoice.ByRate, func(s tax.Subtotal) bool { return s.Rate == rate })
	}
	if food != newspaper && (uses(food) || uses(newspaper)) {
		notes = append(notes, t.Language.Sprintf(
			"On this day food and drink pay %s%%, and newspapers %s%%.", "この日の税率は、飲食料品が%s%%、新聞が%s%%です。", food, newspaper))
	}
	if t.Rates.ReducedInDoubt(day) && uses(food) {
		notes = append(notes, t.Language.Pick(
			"A bill would tax food and drink at 1% from 2027-04-01 to 2029-03-31. It is not applied here; if it is in force, give rate 1.",
			"2027年4月1日〜2029年3月31日は飲食料品を1%とする法案があります。ここでは適用していません。施行されていれば税率に1を指定してください。"))
	}
	if slices.ContainsFunc(invoice.ByRate, func(s tax.Subtotal) bool { return 0 < s.Rate && s.Rate < tax.Percent }) {
		notes = append(notes, t.Language.Pick("A rate is in percent, so 0.1 was taken as 0.1%. For 10%, give 10.", "税率はパーセントです。0.1 は 0.1% として計算します。10% なら 10 と指定してください。"))
	}
	return notes
}
