package invoice

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// check refuses what no seller could mean.
func (inv Invoice) check() error {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch {
	case blank(inv.Issuer.Name) || blank(inv.Recipient) || slices.ContainsFunc(inv.Items, func(item Item) bool { return blank(item.Description) }):
		return refusal.New(refusal.Invalid,
			"The issuer's name, the recipient and each item's description must not be blank.",
			"発行者名・宛名・各明細の品目は、空欄にできません。")
	case inv.TradedUntil != nil && (inv.Traded == nil || *inv.TradedUntil < *inv.Traded):
		return refusal.New(refusal.Invalid,
			"The period of the transactions needs a first day, no later than its last.",
			"取引期間には、終了日以前の開始日を指定してください。")
	}
	return nil
}

func (inv Invoice) hasStrangeRate(item Item) bool {
	day := inv.TaxDay(item.Date)
	return item.Rate != 0 && !inv.Rates.InForce(day, item.Rate) && !inv.rateInDoubt(item)
}

func (inv Invoice) rateInDoubt(item Item) bool {
	return inv.isReduced(item) && inv.Rates.ReducedInDoubt(inv.TaxDay(item.Date))
}

// hasNewspaperRate reports whether an item was given the rate that food no longer shares.
func (inv Invoice) hasNewspaperRate(item Item) bool {
	day := inv.TaxDay(item.Date)
	return item.Rate == inv.Rates.On(day, tax.Newspaper) && item.Rate != inv.Rates.On(day, tax.Reduced)
}

// Warnings returns what the seller should know before handing the document over.
func (inv Invoice) Warnings(totals tax.Invoice) []bilingual.Text {
	const stampDutyFrom = 50_000
	var warnings []bilingual.Text
	warnIf := func(condition bool, english, japanese string) {
		if condition {
			warnings = append(warnings, bilingual.Text{EN: english, JA: japanese})
		}
	}
	registration := inv.Issuer.Registration
	warnIf(inv.Kind != Quotation && registration == "",
		"Without the issuer's registration number, this is not a qualified invoice.",
		"発行者の登録番号がないため、適格請求書にはなりません。")
	warnIf(registration != "" && !hasCheckDigit(registration),
		"The registration number fails the check digit of a corporate number. Look for a typing mistake.",
		"登録番号が法人番号の検査用数字と合いません。入力に誤りがないか確認してください。")
	warnIf(inv.Kind != Quotation && !inv.dated(),
		"No transaction date was given, so the day of issue is printed as that date.",
		"取引日の指定がないため、発行日を取引日として記載しました。")
	warnIf(slices.ContainsFunc(inv.Items, inv.rateInDoubt),
		"The reduced rate may have changed on 2027-04-01. Check the rate in force.",
		"軽減税率は2027年4月1日に変更された可能性があります。現行の税率を確認してください。")
	warnIf(slices.ContainsFunc(inv.Items, inv.hasNewspaperRate),
		"An item has the rate for newspapers. Food and drink have another on that day: mark them as reduced instead.",
		"新聞の税率の明細があります。その日の飲食料品の税率は異なります。飲食料品なら reduced を指定してください。")
	warnIf(slices.ContainsFunc(inv.Items, inv.hasStrangeRate),
		"A tax rate is neither the standard nor the reduced rate on the day of the transaction. Look for a typing mistake.",
		"取引日の標準税率でも軽減税率でもない税率があります。入力に誤りがないか確認してください。")
	warnIf(inv.Due != nil && *inv.Due < inv.Issued,
		"The due date is before the day of issue. Check the year.", "期限が発行日より前です。年が正しいか確認してください。")
	warnIf(len(inv.taxedRates()) > 1 && slices.ContainsFunc(inv.Items, Item.isUnratedDiscount),
		"A discount has no tax rate, so all of it was taken off the goods at the standard rate. To share it, give one discount for each rate.",
		"値引きに税率の指定がないため、全額を標準税率の対象から差し引きました。按分するには、税率ごとに値引きの明細を分けてください。")
	warnIf(slices.ContainsFunc(totals.ByRate, func(part tax.Subtotal) bool { return part.Including < 0 }),
		"The sum for a tax rate is negative. Unless this is a refund, check the amount and rate of each discount.",
		"合計がマイナスになる税率があります。返金でなければ、値引きの金額と税率を確認してください。")
	warnIf(inv.Kind == Receipt && totals.Excluding >= stampDutyFrom,
		"Handed over on paper, a receipt for 50,000 yen or more may need a revenue stamp (収入印紙).",
		"5万円以上の領収書を紙で渡す場合は、収入印紙が必要になることがあります。")
	return warnings
}
