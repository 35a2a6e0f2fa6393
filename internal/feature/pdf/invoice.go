package pdf

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/invoice"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

const invoiceTool = "create_invoice"

type invoiceArguments struct {
	Kind             string          `json:"kind" default:"invoice" enum:"quotation,invoice,receipt" jsonschema:"見積書, 請求書 or 領収書."`
	Issuer           issuerArguments `json:"issuer" jsonschema:"The seller."`
	Recipient        string          `json:"recipient" min:"1" max:"100" jsonschema:"The customer's name. 御中 or 様 is added if it has neither."`
	RecipientAddress string          `json:"recipient_address,omitempty" max:"200"`
	Items            []itemArguments `json:"items" min:"1" max:"1000"`
	PricesIncludeTax bool            `json:"prices_include_tax,omitempty"`
	Rounding         string          `json:"rounding" default:"floor" enum:"floor,round,ceil" jsonschema:"For fractions of a yen."`
	Number           string          `json:"number,omitempty" max:"40" jsonschema:"The document's own number."`
	Subject          string          `json:"subject,omitempty" max:"100" jsonschema:"件名, or a receipt's 但し書き."`
	Date             string          `json:"date,omitempty" format:"date" jsonschema:"The day of issue. Default: today in Japan."`
	TransactionDate  string          `json:"transaction_date,omitempty" format:"date" jsonschema:"The day of the sale, or the first day of a period. Default: the day of issue."`
	TransactionEnd   string          `json:"transaction_end,omitempty" format:"date" jsonschema:"The last day of that period."`
	DueDate          string          `json:"due_date,omitempty" format:"date" jsonschema:"The last day to pay, or to accept a quotation."`
	Notes            string          `json:"notes,omitempty" max:"4000" format:"multiline"`
	OutputArguments
}

// issuerArguments converts to invoice.Issuer.
type issuerArguments struct {
	Name         string `json:"name" min:"1" max:"100"`
	Address      string `json:"address,omitempty" max:"200"`
	Phone        string `json:"phone,omitempty" max:"40"`
	Email        string `json:"email,omitempty" max:"100"`
	Registration string `json:"registration_number,omitempty" max:"40" jsonschema:"登録番号: T and 13 digits. Never make one up."`
	Bank         string `json:"bank,omitempty" max:"400" jsonschema:"Where to pay. Printed on an invoice only."`
}

type itemArguments struct {
	Description string            `json:"description" min:"1" max:"500"`
	Quantity    madoguchi.Decimal `json:"quantity" default:"1"`
	Unit        string            `json:"unit,omitempty" max:"10" jsonschema:"Such as 個 or 式."`
	UnitPrice   madoguchi.Decimal `json:"unit_price" jsonschema:"In yen; negative for a discount."`
	TaxRate     madoguchi.Decimal `json:"tax_rate,omitempty" jsonschema:"Percent; 0 when not taxed. Default: the standard rate on the day of the sale. For a discount, the rate of what it is taken off."`
	Reduced     bool              `json:"reduced,omitempty" jsonschema:"Instead of tax_rate, for food and drink: takes their rate on the day of the sale."`
	Date        string            `json:"date,omitempty" format:"date" jsonschema:"The day of this item's sale, if they differ."`
}

type invoiceResult struct {
	Document
	Amounts
	ByRate    []rateAmounts `json:"by_rate"`
	Qualified bool          `json:"qualified" jsonschema:"Whether it shows all that a qualified invoice (適格請求書) must."`
	Warnings  []string      `json:"warnings,omitempty"`
}

// Amounts are in yen.
type Amounts struct {
	Excluding int64 `json:"excluding_tax"`
	Tax       int64 `json:"tax"`
	Including int64 `json:"including_tax"`
}

type rateAmounts struct {
	Rate madoguchi.Decimal `json:"rate"`
	Amounts
}

func (t *Toolset) addInvoice(s *madoguchi.Server) error {
	fields, err := madoguchi.FieldsOf[invoiceArguments]()
	if err != nil {
		return err
	}
	field.TakeMoney(fields, "unit_price", "tax_rate")
	if t.config.Issuer != nil {
		fields = slices.DeleteFunc(fields, func(f madoguchi.Field) bool { return f.Name == "issuer" })
	}
	return add(t, s, madoguchi.Tool{
		Name: invoiceTool, Title: t.language.Pick("Create an invoice", "見積書・請求書・領収書を作成"), Creates: true, Fields: fields,
		Description: "Makes a Japanese quotation (見積書), invoice (請求書) or receipt (領収書) as a PDF, with all that a " +
			"qualified invoice must show. It works out the amounts and the consumption tax, rounded once per rate. " +
			t.rates.Describe().EN,
	}, t.createInvoice)
}

func (t *Toolset) createInvoice(ctx context.Context, in invoiceArguments) (out invoiceResult, err error) {
	if err := t.checkIssuer(ctx); err != nil {
		return out, err
	}
	if own := t.config.Issuer; own != nil {
		in.Issuer = issuerArguments{own.Name, own.Address, own.Phone, own.Email, own.Registration, own.Bank}
	}
	inv, err := in.invoice(t.rates, date.Today(time.Now()))
	if err != nil {
		return out, err
	}
	f, err := t.font()
	if err != nil {
		return out, err
	}
	var totals tax.Invoice
	err = t.short.run(ctx, func() (err error) {
		var result layout.Result
		if result, totals, err = invoice.Render(ctx, f, inv); err == nil {
			out.Document, err = t.deliverOne(ctx, in.OutputArguments, result.Title, edit.Output{PDF: result.PDF, Pages: result.Pages})
		}
		return err
	})
	if err != nil {
		return out, err
	}
	out.Amounts, out.Qualified = Amounts(totals.Amounts), inv.Kind != invoice.Quotation && inv.Issuer.Registration != ""
	for _, part := range totals.ByRate {
		out.ByRate = append(out.ByRate, rateAmounts{madoguchi.Decimal(part.Rate.String()), Amounts(part.Amounts)})
	}
	out.Warnings = t.sentences(inv.Warnings(totals))
	return out, t.recordIssue(ctx, inv, totals.Including)
}

// invoiceReader reads the arguments that are text, and keeps the first mistake.
type invoiceReader struct {
	today date.Date
	err   error
}

func (r *invoiceReader) check(argument string, err error) {
	if err != nil && r.err == nil {
		r.err = refusal.New(refusal.Invalid, "%s: %s", "%s: %s", argument, err)
	}
}

func (r *invoiceReader) day(argument, text string) *date.Date {
	if text == "" {
		return nil
	}
	day, err := date.ParseOn(text, r.today)
	r.check(argument, err)
	return &day
}

func (in invoiceArguments) invoice(rates tax.Schedule, today date.Date) (inv invoice.Invoice, err error) {
	r := invoiceReader{today: today}
	inv = invoice.Invoice{
		Kind: invoice.Kind(in.Kind), Number: in.Number, Subject: in.Subject, Notes: in.Notes,
		Issuer: invoice.Issuer(in.Issuer), Recipient: in.Recipient, RecipientAddress: in.RecipientAddress,
		Issued: today, Due: r.day("due_date", in.DueDate),
		Traded: r.day("transaction_date", in.TransactionDate), TradedUntil: r.day("transaction_end", in.TransactionEnd),
		Rates: rates, Direction: tax.Add, Rounding: tax.Rounding(in.Rounding),
	}
	if issued := r.day("date", in.Date); issued != nil {
		inv.Issued = *issued
	}
	if in.PricesIncludeTax {
		inv.Direction = tax.Extract
	}
	if in.Issuer.Registration != "" {
		inv.Issuer.Registration, err = invoice.ParseRegistration(in.Issuer.Registration)
		r.check("issuer.registration_number", err)
	}
	for i, given := range in.Items {
		at := fmt.Sprintf("items[%d].", i)
		item := invoice.Item{
			Description: given.Description, Unit: given.Unit, Date: r.day(at+"date", given.Date),
			Quantity: given.Quantity.Rat(), UnitPrice: given.UnitPrice.Rat(),
		}
		item.Rate, err = given.rate(rates, inv.TaxDay(item.Date))
		r.check(at+"tax_rate", err)
		item.RateAssumed = given.TaxRate == "" && !given.Reduced
		inv.Items = append(inv.Items, item)
	}
	inv.MatchDiscounts()
	return inv, r.err
}

func (item itemArguments) rate(rates tax.Schedule, day date.Date) (tax.Rate, error) {
	usual := rates.On(day, tax.Standard)
	if item.Reduced {
		usual = rates.On(day, tax.Reduced)
	}
	if item.TaxRate == "" {
		return usual, nil
	}
	rate, err := tax.ParseSalesRate(string(item.TaxRate))
	if err == nil && item.Reduced && rate != usual {
		err = bilingual.Error("The rate for food and drink on that day is %s%%. Give only one of tax_rate and reduced.",
			"その日の飲食料品の税率は%s%%です。tax_rate と reduced はどちらか一方だけを指定してください。", usual)
	}
	return rate, err
}
