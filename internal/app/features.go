package app

import (
	"context"
	"errors"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/api"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/content"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/diagnostic"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/discovery"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/document"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/japan"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/order"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/param"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/pdf"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/query"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/schedule"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/selfservice"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/shop"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
)

// An Extension adds a program's own tools to each Site, after the features.
type Extension func(*Site) error

// addFeatures is the one list of features. Their order is that of the tools in a
// listing, of the console's tabs, and of what check reports.
func (s *Site) addFeatures(ctx context.Context) error {
	b := &s.Builder
	calendars, err := japan.Setup(b)
	if err != nil {
		return err
	}
	shopDays, err := shop.Setup(b, calendars)
	if err != nil {
		return err
	}
	params := param.Env{Config: b.Config, Calendars: calendars, Outbox: b.Outbox, Log: b.Log, FindItem: s.findItem}
	databases, err := query.Setup(b, params)
	if err = errors.Join(err, api.Setup(b, params)); err != nil {
		return err
	}
	if s.Catalogs, err = catalog.Setup(ctx, b, databases); err != nil {
		return err
	}
	forms, err := form.Setup(b, calendars, shopDays, s.Catalogs)
	if err != nil {
		return err
	}
	schedules, err := schedule.Setup(b, calendars, shopDays, forms)
	if err != nil {
		return err
	}
	orders, err := order.Setup(b, calendars, shopDays, s.Catalogs, forms, schedules)
	if err != nil {
		return err
	}
	s.Documents, err = document.Setup(b)
	err = errors.Join(err, forms.AddTools(b), selfservice.Setup(b, forms, schedules))
	printer, pdfErr := pdf.Setup(b)
	err = errors.Join(err, pdfErr,
		orders.AddTools(b, printer),
		diagnostic.Setup(b),
		content.Setup(b, s.Catalogs.Completer),
	)
	discovery.Setup(b, discovery.Sources{Catalogs: s.Catalogs, Documents: s.Documents, ShopDays: shopDays, Address: s.addressOf})
	if extend := s.app.options.Extend; extend != nil && err == nil {
		return extend(s)
	}
	return err
}

// findItem lets queries, which are set up before catalogs, use one during a call.
func (s *Site) findItem(ctx context.Context, catalog, text string) (id, name string, err error) {
	quote, err := s.Catalogs.Get(catalog).Quote(ctx, text)
	return quote.ID, quote.Name, err
}

// storeParts lists the data that features keep in the store. It does not depend on
// the config, since rows must still expire and be erased once their feature is off.
func storeParts() []store.Part {
	return []store.Part{
		account.Part{},
		form.Part{},
		schedule.StorePart{},
		catalog.StorePart{},
		order.StorePart{},
		pdf.StorePart{},
		activity.StorePart{},
	}
}
