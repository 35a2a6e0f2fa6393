package form

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// Sources are what fields are checked against.
type Sources struct {
	Calendars calendar.Set
	ShopDays  *calendar.Calendar // nil if the config does not say when the shop is open
	// Quote resolves an id or a name in a catalog. It reports a miss or an
	// ambiguity with madoguchi.Errorf.
	Quote func(ctx context.Context, catalog, item string) (Quote, error)
	// Offer is Quote for the lines of an items field.
	Offer func(ctx context.Context, catalog, item string) (*order.Item, error)
}

// A question is one field of a form.
type question struct{ *field.Field }

func newQuestion(declared config.FormField, lang madoguchi.Language, sources Sources) (*question, error) {
	f, err := declared.Build(field.Env{Language: lang, Calendars: sources.Calendars, ShopDays: sources.ShopDays, Item: sources.item, Offer: sources.Offer})
	return &question{f}, err
}

func (s Sources) item(ctx context.Context, catalog, item string) (field.Value, error) {
	quote, err := s.Quote(ctx, catalog, item)
	if err != nil {
		return field.Value{}, err
	}
	detail, err := json.Marshal(quote)
	return field.Value{Text: quote.Name, Detail: detail, Minutes: quote.Minutes}, err
}

// answer returns a valid argument as it is shown and stored.
func (q *question) answer(ctx context.Context, argument any) (Answer, error) {
	value, err := q.Resolve(ctx, argument)
	return Answer{
		Name: q.Name, Label: q.Heading(), Type: q.Kind.Name, Personal: q.Personal, Value: value.Text, Quote: value.Detail,
		Minutes: value.Minutes, Lines: value.Lines,
	}, err
}
