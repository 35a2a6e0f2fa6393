package invoice

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/pdftest"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

func item(description, quantity, price string, rate tax.Rate) Item {
	q, _ := new(big.Rat).SetString(quantity)
	p, _ := new(big.Rat).SetString(price)
	return Item{Description: description, Quantity: q, UnitPrice: p, Rate: rate}
}

func sample(kind Kind, items ...Item) Invoice {
	return Invoice{
		Kind: kind, Number: "A-1", Issued: date.Of(2027, 1, 4), Recipient: "株式会社𠮷田商事", Items: items,
		Issuer:    Issuer{Name: "髙橋モータース", Registration: "T9234567890123", Bank: "みどり銀行"},
		Direction: tax.Add, Rounding: tax.Floor,
	}
}

func pages(t *testing.T, inv Invoice) []string {
	t.Helper()
	result, _, err := Render(t.Context(), pdftest.Font(t), inv)
	if err != nil {
		t.Fatal(err)
	}
	return pdftest.Pages(t, result.PDF)
}

func TestEveryKindShowsWhatAQualifiedInvoiceMust(t *testing.T) {
	part := item("部品", "1", "105", 10*tax.Percent)
	for kind, title := range map[Kind]string{Quotation: "見積書", Bill: "請求書", Receipt: "領収書"} {
		inv := sample(kind, part, part, part, item("緑茶", "24", "105", 8*tax.Percent), item("保険", "1", "6910", 0))
		inv.Traded = new(date.Of(2026, 12, 28))
		pdftest.Contains(t, pages(t, inv)[0], title, "髙橋モータース", "登録番号 T9234567890123", "取引日 2026年12月28日",
			"株式会社𠮷田商事 御中", "緑茶 ※", "※は軽減税率対象",
			"10%対象 ¥315 ¥31", "8%対象 ¥2,520 ¥201", "非課税・不課税 ¥6,910 ¥0", "合計（税込） ¥9,977")
	}
}

func TestPricesWithTax(t *testing.T) {
	inv := sample(Receipt, item("修理", "1", "6500", 10*tax.Percent), item("値引き", "1", "-500", 10*tax.Percent))
	inv.Direction = tax.Extract
	pdftest.Contains(t, pages(t, inv)[0], "取引日 2027年1月4日", "10%対象 ¥6,000 ¥545", "小計（税抜） ¥5,455", "-500")
}

func TestLongInvoice(t *testing.T) {
	dated := item("部品", "1", "100", 10*tax.Percent)
	dated.Date = new(date.Of(2026, 12, 1))
	all := pages(t, sample(Bill, slices.Repeat([]Item{dated}, 70)...))
	pdftest.Contains(t, all[1], "取引日 品目", "2026/12/01 部品", "請求書 A-1 2 / 3")
	pdftest.Contains(t, all[2], "¥7,700", "みどり銀行")
}

func TestFractionsOfAYen(t *testing.T) {
	inv := sample(Bill, item("", "1.5", "101", 0), item("", "1.5", "-101", 0), item("", "0.1", "3", 0), item("", "1.1", "100", 0))
	for rounding, want := range map[tax.Rounding][]int64{
		tax.Floor: {151, -151, 0, 110}, tax.Round: {152, -152, 0, 110}, tax.Ceil: {152, -152, 1, 110},
	} {
		inv.Rounding = rounding
		lines, _, err := inv.totals()
		if err != nil || !slices.EqualFunc(lines, want, func(l tax.Line, n int64) bool { return l.Amount == n }) {
			t.Errorf("%s: %v, %v; want %v", rounding, lines, err, want)
		}
	}
	_, _, err := sample(Bill, item("", "1e9", "1e9", 0)).totals()
	pdftest.Refused(t, err, refusal.Invalid, "must stay below")
	_, _, err = sample(Bill, item("", "0.00001", "1", 0)).totals()
	pdftest.Refused(t, err, refusal.Invalid, "Item 1")
}

func TestRegistration(t *testing.T) {
	// The National Tax Agency's own corporate number.
	got, err := ParseRegistration("ｔ７-0000-1205-0002")
	if err != nil || got != "T7000012050002" || !hasCheckDigit(got) || hasCheckDigit("T7000012050003") {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err = ParseRegistration("T123"); err == nil {
		t.Errorf("took %q", got)
	}
}

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{decimal.GroupDigits("-123456.1234"), "-123,456.1234"}, {yen(-1000), "-¥1,000"}, {yen(999), "¥999"},
		{addressed("山田太郎"), "山田太郎　様"}, {addressed("山田商店 御中"), "山田商店 御中"},
		{addressed("株式会社山田\n山田太郎"), "株式会社山田\n山田太郎　様"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTitles(t *testing.T) {
	for title, names := range map[string][]string{
		"御中": {"㈱山田", "株式会社　山田", "医療法人 みなと会", "山田株式会社 経理部", "横浜市立みなと小学校", "Acme Inc."},
		"様":  {"株式会社山田 経理部 山田太郎", "山田株式会社 阿部", "株式会社 山田 佐藤", "長谷部", "山田 太郎"},
	} {
		for _, name := range names {
			if got := addressed(name); got != name+"　"+title {
				t.Error(got)
			}
		}
	}
}

func TestLongNameStaysOnOneLine(t *testing.T) {
	inv := sample(Bill, item("部品", "1", "1", 10*tax.Percent))
	inv.Recipient = "株式会社ロングネームインターナショナル商事"
	if page := pages(t, inv)[0]; !regexp.MustCompile(inv.Recipient + `.?御中`).MatchString(page) {
		t.Error(page)
	}
}

func TestLikelySlipsAreWarnedOf(t *testing.T) {
	inv := sample(Quotation, item("部品", "1", "100", 80*tax.Percent))
	inv.Due = new(date.Of(2026, 1, 31))
	pdftest.Contains(t, fmt.Sprint(inv.Warnings(tax.Invoice{})), "neither the standard", "before the day of issue")
}
