package form

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// billed is what a receipt says of an order's total, which the order feature has
// added to the request's answers.
type billed struct {
	Total     *int64       `json:"total,omitzero" jsonschema:"Of an order, in yen with tax. Left out if only the shop can price it."`
	Minimum   bool         `json:"minimum,omitzero" jsonschema:"The real total may be higher."`
	Lines     []billedLine `json:"lines,omitzero"`
	Breakdown string       `json:"breakdown,omitzero" jsonschema:"The lines and the total, for the customer."`
}

// billedLine is a line of an order as it was stored. Only the order feature knows its members.
type billedLine struct{ jsontext.Value }

// Describe tells the result's schema that a line is an object.
func (billedLine) Describe() madoguchi.Field { return madoguchi.Field{Type: madoguchi.Object} }

// IsFinalTotal reports whether the answer is an order's total, and no minimum.
func (a Answer) IsFinalTotal() bool {
	return a.Derived && a.Name == config.TotalAnswer && a.Type == "integer"
}

// billOf returns the total that is stored, which for a repeat is the first one's.
func (f *Forms) billOf(ctx context.Context, sub *Submission, receipt string) (bill billed, err error) {
	answers := sub.Answers
	if sub.repeated && sub.Form.Total != nil {
		first, err := f.Request(ctx, receipt)
		if err != nil {
			return bill, err
		}
		answers = first.Answers
	}
	for _, a := range answers {
		switch {
		case a.Derived && a.Name == config.TotalAnswer && a.Personal: // a receipt outlives erasure, so it has no lines
			err = json.Unmarshal(a.Quote, &bill)
			bill.Lines, bill.Breakdown = nil, a.Label+": "+a.Text()
		case a.Derived && a.Name == config.BreakdownAnswer:
			bill.Breakdown = a.Value
		case a.Derived && a.Name == config.TotalAnswer:
			bill.Breakdown += "\n" + a.Label + ": " + a.Text()
			err = json.Unmarshal(a.Quote, &bill)
		}
	}
	return bill, err
}
