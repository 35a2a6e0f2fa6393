// Package field is the one table of the types of value that a config can ask a
// caller for. Forms, queries and APIs all use it, so a phone number or a business
// day is read in the same way everywhere.
//
// A [Spec] is what the config says of one field. [New] binds it to an [Env]. The
// result declares an argument to the core, which does all the validating, and
// then resolves the valid argument to the [Value] that is stored or sent on.
//
// A new type is one file that returns a [Type], and one line in [Types].
//
// Two rules hold for every function that cleans an answer. Cleaning its own
// result changes nothing, because an assistant copies answers from a preview. And
// its error is a sentence for the customer that never quotes the answer.
package field

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
)

// Spec holds the config's keys for one field. The description of a key that only
// some types take starts with their names.
type Spec struct {
	Type        TypeName `yaml:"type,short" default:"text" doc:"The kind of value. string is text, and number is decimal."`
	Label       string   `yaml:"label" doc:"Its name as people read it."`
	Description string   `yaml:"description" doc:"Tells the assistant what to give."`
	Optional    bool     `yaml:"optional" doc:"Whether it may be left out."`
	Personal    bool     `yaml:"personal" doc:"Keep it out of logs and, in a form, erase it in time. Always so for phone, email and address, and by default for a form's text."`

	MaxLength int      `yaml:"max_length" doc:"text, address: the most characters. By default 1000 and 200."`
	Choices   []string `yaml:"choices" doc:"choice: the values allowed. Text that has them is a choice."`
	Min       *float64 `yaml:"min" doc:"integer, decimal: the least value."`
	Max       *float64 `yaml:"max" doc:"integer, decimal, date: the greatest value, or the most days after today. For a form's future date, by default 730."`
	Unit      string   `yaml:"unit" doc:"integer, decimal: what it counts, such as km. A value may end in it."`
	Future    bool     `yaml:"future" doc:"date: it must be after today."`
	Calendar  string   `yaml:"calendar" doc:"date: it must be a business day of this calendar. For a form's future date, by default the shop's."`
	Area      []string `yaml:"area" doc:"address: the prefectures, cities or wards that are served."`
	Catalogs  []string `yaml:"catalog" doc:"item, items: the catalog that it comes from, or for items several. By default, the only one."`
	Schedule  string   `yaml:"schedule" doc:"slot: the schedule that it books. By default, the only one."`

	ListedOnly bool `yaml:"listed_only" doc:"item: in a form, refuse the customer's own words for what the catalog lacks."`
}

// Env is what fields are checked against.
type Env struct {
	Language  madoguchi.Language
	Calendars calendar.Set
	ShopDays  *calendar.Calendar // for a future date that names no calendar; may be nil
	// Item resolves an id or a name in a catalog. It reports a miss or an ambiguity
	// with madoguchi.Errorf.
	Item func(ctx context.Context, catalog, item string) (Value, error)
	// Offer is Item for the lines of an order.
	Offer func(ctx context.Context, catalog, item string) (*order.Item, error)
	// Verbatim passes free text on exactly as it was sent. That is for values which
	// another system compares with its own data.
	Verbatim bool
}

// A Value is a valid argument as it is shown, stored or sent on.
type Value struct {
	Text   string
	Detail jsontext.Value // what was looked up for it, such as an item's rows; else nil
	// Minutes is how long the chosen items take in all, or 0 if their catalog does not say.
	Minutes int
	Lines   []order.Line // of an items field
}

// A Field is a Spec that is ready for use. It is safe for concurrent use.
type Field struct {
	Spec
	Name string
	Kind Type
	env  Env
}

// New returns a field. Its Spec must have passed the config's checks, and env
// must hold the calendar that it names.
func New(name string, spec Spec, env Env) *Field {
	return &Field{Spec: spec, Name: name, Kind: TypeOf(string(spec.Type)), env: env}
}

// Argument declares the field to the core. The description states the format,
// because the schemas that every assistant accepts have no keyword for most.
func (f *Field) Argument() madoguchi.Field {
	arg := madoguchi.Field{Name: f.Name, Title: f.Label, Type: f.Kind.JSON, Optional: f.Optional, Personal: f.Personal}
	format := f.Kind.declare(f, &arg)
	arg.Description = strings.TrimSpace(cmp.Or(f.Description, f.Label) + " " + format)
	return arg
}

// Resolve returns the Value of an argument that the core has accepted. Its error
// is for the caller to read.
func (f *Field) Resolve(ctx context.Context, argument any) (Value, error) {
	if f.Kind.resolve != nil {
		return f.Kind.resolve(ctx, f, argument)
	}
	return Value{Text: textOf(argument)}, nil
}

// Heading returns the field's name as people read it, with its unit.
func (f *Field) Heading() string {
	if f.Unit == "" {
		return cmp.Or(f.Label, f.Name)
	}
	return cmp.Or(f.Label, f.Name) + " (" + f.Unit + ")"
}

// normalizer turns a cleaning function into a madoguchi.Field's Normalize.
func (f *Field) normalizer(clean func(string) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		text, err := clean(text)
		return text, f.translate(err)
	}
}

// infallible is normalizer for a function that takes any text.
func infallible(clean func(string) string) func(string) (string, error) {
	return func(text string) (string, error) { return clean(text), nil }
}

func (f *Field) translate(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(bilingual.Of(err).In(f.env.Language))
}

func today() date.Date { return date.Today(time.Now()) }
