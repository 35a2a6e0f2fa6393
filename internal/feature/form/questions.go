package form

import (
	"context"
	"strings"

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

	unlisted func(ctx context.Context, words string) (field.Value, error) // nil unless the field takes such words
}

// usualDaysAhead bounds a future date, so that a slip in the year is not taken for a wish.
const usualDaysAhead = 730.0

// A question is one field of a form.
type question struct{ *field.Field }

func newQuestion(declared config.FormField, lang madoguchi.Language, sources Sources) (*question, error) {
	if declared.Future && declared.Max == nil {
		declared.Max = new(usualDaysAhead)
	}
	f, err := declared.Build(field.Env{Language: lang, Calendars: sources.Calendars, ShopDays: sources.ShopDays, Item: sources.item, Offer: sources.Offer})
	return &question{f}, err
}

func (s Sources) item(ctx context.Context, catalog, item string) (field.Value, error) {
	if words, isUnlisted := strings.CutPrefix(item, unlistedMark); isUnlisted && s.unlisted != nil {
		return s.unlisted(ctx, words)
	}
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
	isOwnWords := q.Kind.Name == "item" && value.Detail == nil // like any free text, they may be personal
	return Answer{
		Name: q.Name, Label: q.Heading(), Type: q.Kind.Name, Personal: q.Personal || isOwnWords,
		Value: value.Text, Quote: value.Detail, Minutes: value.Minutes, Lines: value.Lines,
	}, err
}
