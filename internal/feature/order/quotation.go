package order

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/invoice"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	recipientArgument = "recipient"
	// maxQuotationLines bounds what a stranger can have drawn and kept.
	maxQuotationLines = 100
	// minShare is how many quotations a source may have in a day, however small the cap.
	minShare = 3
)

type quotationResult struct {
	Name       string `json:"name"`
	Number     string `json:"number" jsonschema:"By which the shop can look it up."`
	ValidUntil string `json:"valid_until" format:"date"`
	URL        string `json:"url,omitzero" jsonschema:"Anyone who has this link can download the file, for a while."`
	Quote
}

func (f *totalledForm) addQuotationTool(server *madoguchi.Server, access madoguchi.Access) error {
	label := f.lang.Pick("Addressed to", "宛名")
	recipient := field.New(recipientArgument, field.Spec{
		Type: "text", Label: label, Description: "The customer's name or company.", Personal: true, MaxLength: maxRecipient,
	}, field.Env{Language: f.lang})
	return madoguchi.AddDynamicTool(server, madoguchi.Tool{
		Name: f.entry.QuotationTool(), Title: f.lang.Pick("PDF quotation", "見積書（PDF）を発行"),
		Description: "Issues what " + f.entry.QuoteTool() + " gives as a numbered PDF quotation (見積書). It orders nothing.",
		Category:    "form", Access: access, Creates: true, Log: madoguchi.LogNames,
		Fields: append(f.arguments(), recipient.Argument()),
	}, f.issueQuotation)
}

func (f *totalledForm) issueQuotation(ctx context.Context, args madoguchi.Args) (out quotationResult, err error) {
	q, err := f.quote(ctx, args)
	switch {
	case err != nil:
		return out, err
	case q.Total == nil:
		return out, madoguchi.Errorf(madoguchi.Invalid, "%s", q.Notes[0])
	case len(q.Lines) > maxQuotationLines:
		return out, f.lang.Errorf(madoguchi.Invalid, "A quotation has at most %d lines. Please ask the shop.",
			"見積書は %d 行までです。お店にご相談ください。", maxQuotationLines)
	}
	if err := f.checkCap(ctx); err != nil { // before the work of drawing, and again when it is recorded
		return out, err
	}
	if err := f.takeShare(ctx, madoguchi.CallerOf(ctx), f.server.Listing().Options().Limits); err != nil {
		return out, err
	}
	today := date.Today(f.store.Now())
	issued := quotation{
		Number: form.NewNumber("Q"), Form: f.entry.Key, Quote: q,
		ValidUntil: today + date.Date(f.entry.Total.Quotation.Valid.Duration/(24*time.Hour)),
	}
	inv := invoice.Invoice{
		Kind: invoice.Quotation, Number: issued.Number, Subject: f.entry.Title, Issued: today, Due: &issued.ValidUntil,
		Recipient: strings.Join(strings.Fields(args.String(recipientArgument)), " "), Notes: strings.Join(q.Notes, "\n"),
	}
	if day, err := date.Parse(q.Date); err == nil {
		inv.Traded = &day
	}
	if q.Minimum {
		inv.Subject += "（最低料金でのお見積り）"
	}
	drawn, err := f.draw(ctx, inv, q)
	if err == nil {
		err = f.record(ctx, issued, trailOf(inv, q))
	}
	if err != nil {
		return out, err
	}
	document, err := f.pdf.Deliver(ctx, drawn)
	return quotationResult{document.Name, issued.Number, issued.ValidUntil.String(), document.URL, q}, err
}

func isStaff(caller madoguchi.Caller) bool { return caller.Local || caller.ID != "" && !caller.Outside }

// takeShare counts a quotation against its source, so that none can use up the daily
// cap. An address has a tenth of it, and a range that many people share has half.
func (f *totalledForm) takeShare(ctx context.Context, caller madoguchi.Caller, limits madoguchi.Limits) error {
	if isStaff(caller) || limits.Off || f.readOnly {
		return nil
	}
	share := f.entry.Total.Quotation.DailyCap / 10
	if caller.ID == "" && limits.PoolOf(caller.Address) != nil {
		share = f.entry.Total.Quotation.DailyCap / 2
	}
	tag, err := f.forms.SourceTag(ctx, &caller, limits)
	if err != nil {
		return f.cannotRecord(err)
	}
	rate := madoguchi.Rate{Calls: max(share, minShare), Per: 24 * time.Hour}
	switch wait, err := f.store.Allow(ctx, "quotation:"+f.entry.Key+":"+tag, rate); {
	case err != nil:
		return f.cannotRecord(err)
	case wait > 0:
		return f.noMoreToday()
	}
	return nil
}

func (f *totalledForm) noMoreToday() error {
	return f.lang.Errorf(madoguchi.RateLimited, "No more quotations can be issued today. The total can still be had, or ask the shop.",
		"本日の見積書の発行は上限に達しました。合計金額は引き続き確認できます。お急ぎの場合はお店にご連絡ください。")
}

func (f *totalledForm) checkCap(ctx context.Context) error {
	if isStaff(madoguchi.CallerOf(ctx)) {
		return nil
	}
	issued, err := countQuotations(ctx, f.store, f.entry.Key, f.store.Now().Add(-24*time.Hour))
	switch {
	case err != nil:
		return f.cannotRecord(err)
	case issued >= f.entry.Total.Quotation.DailyCap:
		return f.noMoreToday()
	}
	return nil
}

// record keeps a quotation, with its line in the audit trail. Unless that succeeds,
// the document is not handed over.
func (f *totalledForm) record(ctx context.Context, issued quotation, trail string) error {
	if f.readOnly { // check's documents go to nobody
		return nil
	}
	var refusal error
	err := f.store.Transact(ctx, func(ctx context.Context) error {
		if err := f.store.Lock(ctx, "quotations of "+issued.Form); err != nil {
			return err
		}
		if refusal = f.checkCap(ctx); refusal != nil {
			return refusal
		}
		issued.Issued = f.store.Now()
		if err := issued.insert(ctx, f.store); err != nil {
			return err
		}
		return f.store.Audit(ctx, store.ActorOf(ctx), documentAction, trail)
	})
	if err != nil {
		return cmp.Or(refusal, f.cannotRecord(err))
	}
	madoguchi.AuditNote(ctx, trail)
	return nil
}
