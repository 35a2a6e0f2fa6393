package form

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// A Step is how another feature takes part in one form.
//
// What a step works out, it adds to the submission as an [Answer] that is Derived.
// The preview, the notices, the console and the export then show it like any other.
type Step struct {
	// Arguments are taken besides the form's own fields. They stand before the field
	// named Before, or else last.
	Arguments []madoguchi.Field
	Before    string
	// Prepare runs once the fields are answered: for the preview, and again on
	// confirming. It is outside any transaction, and writes nothing to the store.
	// It may be nil, or add Answers, Notes and Claims. A *madoguchi.Error goes to the customer.
	Prepare func(ctx context.Context, sub *Submission, args madoguchi.Args) error
	// Amend brings the step's own answers in line with others that have changed, in
	// place. It may be nil, and reads and writes nothing else.
	Amend func(answers []Answer) error
	// View changes how the public pages show the form. It may be nil.
	View func(*pages.View)
}

// A Claim is something that a request takes for itself, such as a time. Neither
// method is called for a repeat. A *madoguchi.Error goes to the customer.
type Claim interface {
	// Check returns the refusal that Take would give now. It writes nothing.
	Check(ctx context.Context) error
	// Take runs in the transaction that stores the request, just before it is
	// stored, and may still add Answers. It must check again, under its own lock.
	Take(ctx context.Context, receipt string) error
}

// AddStep adds a step to the named form. Steps run in the order in which they were
// added. Call it before [Forms.AddTools].
func (f *Forms) AddStep(form string, step Step) { f.steps[form] = append(f.steps[form], step) }

// Field returns one field of a form, for a tool that takes the same argument.
func (f *Forms) Field(declared config.FormField) (*field.Field, error) {
	q, err := newQuestion(declared, f.lang, f.sources)
	return q.Field, err
}

// checkClaims returns the first refusal of a submission's claims.
func (sub *Submission) checkClaims(ctx context.Context) error {
	for _, claim := range sub.Claims {
		if err := claim.Check(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (sub *Submission) takeClaims(ctx context.Context, receipt string) error {
	for _, claim := range sub.Claims {
		if err := claim.Take(ctx, receipt); err != nil {
			return err
		}
	}
	return nil
}
