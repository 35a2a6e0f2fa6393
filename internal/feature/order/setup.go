// Package order adds up the forms that have a `total`, and lets a visitor of the
// pages collect the items of any form.
//
// One function prices an order for every use (form.go): for the quote tool, for a
// PDF quotation (quotation.go), and as a step of the form. There it adds the
// [Quote] to the request as two derived answers, so whatever shows a request shows
// the same lines and total, and a changed price asks the customer again. A moved
// booking keeps its prices and takes the new day's surcharges (move.go). The
// console makes an invoice or a receipt from what was stored, never from today's
// prices (console.go). On the pages, a cookie holds the items so far (cart.go).
package order

import (
	"errors"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/pdf"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/schedule"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// Orders are one config's forms with items.
type Orders struct {
	cfg      *config.Config
	lang     madoguchi.Language
	store    *store.Store
	forms    *form.Forms
	catalogs *catalog.Set
	pdf      *pdf.Toolset // nil if the config names no issuer and no toolset
	server   *madoguchi.Server
	readOnly bool

	schedules *schedule.Set

	totalled []*totalledForm
	carts    map[string]*cart // by form
}

// Setup adds its steps to the forms. [Orders.AddTools] ends the setup.
func Setup(
	b *site.Builder, calendars calendar.Set, shopDays *calendar.Calendar, catalogs *catalog.Set, forms *form.Forms, schedules *schedule.Set,
) (*Orders, error) {
	o := &Orders{
		cfg: b.Config, lang: b.Config.Language, store: b.Store, forms: forms, catalogs: catalogs, readOnly: b.ReadOnly,
		schedules: schedules, server: b.Server, carts: map[string]*cart{},
	}
	env := field.Env{Language: o.lang, Calendars: calendars, ShopDays: shopDays, Offer: catalogs.Offer}
	for i := range b.Config.Forms {
		entry := &b.Config.Forms[i]
		if entry.Total != nil {
			f, err := o.newTotalledForm(entry, env)
			if err != nil {
				return nil, err
			}
			o.totalled = append(o.totalled, f)
			forms.AddStep(entry.Key, form.Step{Prepare: f.addTotal, Amend: f.followDay})
		}
		if len(entry.ItemsFields()) > 0 {
			if err := o.addCart(entry, env); err != nil {
				return nil, err
			}
		}
	}
	if len(o.carts) > 0 {
		b.Routes(o.mountCarts)
	}
	b.Console(o.consoleSection)
	return o, nil
}

// AddTools adds the tools that go with each total. The forms' own must be there
// already, since these are exactly as hard to reach.
func (o *Orders) AddTools(b *site.Builder, documents *pdf.Toolset) error {
	o.pdf = documents
	var problems []error
	for _, f := range o.totalled {
		var access madoguchi.Access
		isServed := b.Server.UpdateTool(f.entry.Key, func(tool *madoguchi.Tool) { access = tool.Access }) == nil
		add := func(name string, addTool func(*madoguchi.Server, madoguchi.Access) error) {
			if isServed {
				problems = append(problems, f.entry.Wrap(addTool(b.Server, access)))
			}
			problems = append(problems, b.Adjust(f.entry.Total.Place, config.ToolOptions{Enabled: falseUnless(isServed)}, name))
			b.Pages(func(views pages.Views) { views.Tools[name] = o.carts[f.entry.Key].viewBeside(name) })
		}
		add(f.entry.QuoteTool(), f.addQuoteTool)
		b.Card(f.entry.QuoteTool(), nil)
		if f.entry.Total.Quotation != nil {
			add(f.entry.QuotationTool(), f.addQuotationTool)
		}
	}
	return errors.Join(problems...)
}

// falseUnless returns the `enabled` of a tool: left out, or false.
func falseUnless(isServed bool) *bool {
	if isServed {
		return nil
	}
	return new(false)
}
