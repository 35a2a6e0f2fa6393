package pdf

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/invoice"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

// What follows is for other features, and asks no guard. Every figure and line of
// their documents must be the server's own, and the config must name an issuer.

// Draw returns a document in the name of pdf.issuer, and what it comes to.
func (t *Toolset) Draw(ctx context.Context, inv invoice.Invoice) (result layout.Result, total int64, err error) {
	own := t.config.Issuer
	inv.Issuer = invoice.Issuer{
		Name: own.Name, Address: own.Address, Phone: own.Phone, Email: own.Email, Registration: own.Registration, Bank: own.Bank,
	}
	inv.Rates = t.rates
	f, err := t.font()
	if err != nil {
		return result, 0, err
	}
	err = t.short.run(ctx, func() error {
		drawn, totals, err := invoice.Render(ctx, f, inv)
		result, total = drawn, totals.Including
		return err
	})
	return result, total, t.shown(err)
}

// Deliver puts what Draw returned into the reply of a call, with a link if the
// server has an address.
func (t *Toolset) Deliver(ctx context.Context, result layout.Result) (Document, error) {
	how := OutputArguments{isServersOwn: true}
	document, err := t.deliverOne(ctx, how, result.Title, edit.Output{PDF: result.PDF, Pages: result.Pages})
	return document, t.shown(err)
}
