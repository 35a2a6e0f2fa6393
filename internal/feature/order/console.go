package order

import (
	"cmp"
	"embed"
	"errors"
	"html/template"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/invoice"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

//go:embed templates
var templateFiles embed.FS

const quotationsRoute = "/admin/quotations"

func (o *Orders) consoleSection() console.Section {
	section := console.Section{
		Scope:     "console:inbox",
		Templates: templateFiles,
		Funcs: template.FuncMap{
			"figures": func(q Quote) []Figure { return q.figures(o.lang) },
			"total":   func(q Quote) string { return q.totalText(o.lang) },
			"lapsed":  func(last date.Date) bool { return last < date.Today(o.store.Now()) },
		},
		Routes: map[string]console.Handler{
			"GET " + quotationsRoute:                  o.showQuotations,
			"POST /admin/requests/{receipt}/document": o.sendDocument,
		},
		Actions: map[string]bilingual.Text{documentAction: {EN: "Document issued", JA: "書類を発行"}},
	}
	if slices.ContainsFunc(o.totalled, func(f *totalledForm) bool { return f.entry.Total.Quotation != nil }) {
		section.Tabs = []console.Tab{{Title: bilingual.Text{EN: "Quotations", JA: "見積書"}, Route: quotationsRoute, Icon: "file"}}
	}
	return section
}

func (o *Orders) showQuotations(v *console.Visit) error {
	found, err := findQuotations(v.Ctx, o.store, v.Value("number"))
	if err != nil {
		return err
	}
	return v.Render(quotationsRoute, "quotations", web.Page{Title: o.lang.Pick("Quotations", "見積書"), Data: struct {
		Typed string
		Found []quotation
	}{v.Value("number"), found}})
}

// dayOfSupply is that of the booking as it stands now, or else the day that was priced.
func dayOfSupply(request form.Request, q Quote) date.Date {
	text := q.Date
	for _, a := range request.Answers {
		if a.Type == "slot" {
			text, _, _ = strings.Cut(a.Value, " ")
		}
	}
	if day, err := date.Parse(text); err == nil {
		return day
	}
	return date.Today(request.Created)
}

// sendDocument answers with the invoice or the receipt of an order.
func (o *Orders) sendDocument(v *console.Visit) error {
	request, err := o.forms.Request(v.Ctx, v.R.PathValue("receipt"))
	kind := invoice.Kind(v.Value("kind"))
	if errors.Is(err, form.ErrNoRequest) || kind != invoice.Bill && kind != invoice.Receipt {
		return console.ErrNotFound
	} else if err != nil {
		return err
	}
	answer := func(name string) form.Answer {
		if i := slices.IndexFunc(request.Answers, func(a form.Answer) bool { return a.Name == name }); i >= 0 {
			return request.Answers[i]
		}
		return form.Answer{}
	}
	recipient := cmp.Or(strings.TrimSpace(v.Value("recipient")), strings.TrimSpace(answer("company").Value+" "+answer("name").Value))
	var q Quote
	switch total := answer(config.TotalAnswer); {
	case !total.Derived || json.Unmarshal(total.Quote, &q) != nil || !q.isFinal():
		return v.Refuse(http.StatusConflict, "This request has no final total.", "この依頼には確定した合計がありません。")
	case o.pdf == nil || o.cfg.PDF.Issuer == nil:
		return v.Refuse(http.StatusConflict, "First name the seller under `pdf.issuer` in the config.", "先に、設定の `pdf.issuer` に発行者を書いてください。")
	case recipient == "" || utf8.RuneCountInString(recipient) > maxRecipient:
		return v.Refuse(http.StatusUnprocessableEntity, "Go back, and type whom it is addressed to, in at most %d characters.",
			"前の画面に戻って、宛名を %d 文字以内で入力してください。", maxRecipient)
	}
	supplied := dayOfSupply(request, q)
	inv := invoice.Invoice{Kind: kind, Number: request.Receipt, Recipient: recipient, Issued: date.Today(o.store.Now()), Traded: &supplied}
	drawn, err := o.draw(v.Ctx, inv, q)
	if refusal, ok := errors.AsType[*madoguchi.Error](err); ok {
		return v.Refuse(http.StatusUnprocessableEntity, "%s", "%s", refusal.Message)
	}
	if err == nil {
		err = o.store.Audit(v.Ctx, v.Actor, documentAction, trailOf(inv, q))
	}
	if err != nil {
		return err
	}
	name := strings.ReplaceAll(drawn.Title, " ", "_") + ".pdf"
	v.W.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	v.W.Header().Set("Content-Type", "application/pdf")
	_, _ = v.W.Write(drawn.PDF) // a client that has gone needs no answer
	return nil
}
