package order

import (
	"context"
	"fmt"
	"math/big"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/invoice"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
)

// documentAction is what the audit trail calls the issue of a document.
const documentAction = "issue document"

// draw puts a quote that has a total on a document. The paper works its sums out
// afresh, so it is not handed over unless they come to the quote's.
func (o *Orders) draw(ctx context.Context, inv invoice.Invoice, q Quote) (layout.Result, error) {
	inv.Direction, inv.Rounding = q.direction(), tax.Rounding(q.Rounding)
	for _, line := range q.Lines {
		inv.Items = append(inv.Items, line.item())
	}
	if *q.Shipping > 0 {
		inv.Items = append(inv.Items, Line{Name: "送料", Quantity: 1, Amount: q.Shipping, TaxRate: q.ShippingRate}.item())
	}
	result, total, err := o.pdf.Draw(ctx, inv)
	if err == nil && total != *q.Total {
		err = fmt.Errorf("the document comes to %d yen, and the quote to %d", total, *q.Total)
	}
	return result, err
}

// item is in Japanese, as the whole document is.
func (l Line) item() invoice.Item {
	item := invoice.Item{Description: l.Title(), Quantity: big.NewRat(l.Quantity, 1)}
	item.Rate, _ = tax.ParseRate(string(l.TaxRate)) // a wrong one fails the comparison of totals
	if l.UnitPrice != "" {
		item.UnitPrice = l.UnitPrice.Rat()
	} else {
		item.Quantity, item.Unit, item.UnitPrice = big.NewRat(1, 1), "式", big.NewRat(*l.Amount, 1)
		if l.Quantity > 1 {
			item.Description += " × " + digits(l.Quantity)
		}
	}
	if l.Minimum {
		item.Description += "（最低料金）"
	}
	return item
}

// trailOf is what the audit trail holds of a document.
func trailOf(inv invoice.Invoice, q Quote) string {
	return fmt.Sprintf("kind=%s number=%q total=%d", inv.Kind, inv.Number, *q.Total)
}

// maxRecipient is the most characters of the name on a document.
const maxRecipient = 60

func (o *Orders) cannotRecord(cause error) error {
	return o.lang.Errorf(madoguchi.Unavailable, "The document cannot be recorded just now, so it was not issued. Try again later.",
		"現在、発行の記録を残せないため、書類を発行していません。しばらくしてからお試しください。").Because(cause)
}
