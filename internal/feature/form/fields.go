package form

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Sources are what fields are checked against.
type Sources struct {
	Calendars calendar.Set
	// Quote resolves an id or a name in a catalog. It reports a miss or an
	// ambiguity with madoguchi.Errorf.
	Quote func(ctx context.Context, catalog, item string) (Quote, error)
}

// A field is one question of a form.
type field struct {
	config.FormField
	lang     madoguchi.Language
	sources  Sources
	calendar *calendar.Calendar // nil for any day
}

func newField(f config.FormField, lang madoguchi.Language, sources Sources) (*field, error) {
	days := sources.Calendars[f.Calendar]
	if f.Calendar != "" && days == nil {
		return nil, f.At("calendar").Unknown("calendar", "カレンダー", f.Calendar, sources.Calendars.Names())
	}
	if i := slices.IndexFunc(f.Area, isVague); i >= 0 {
		return nil, f.At("area").Errorf("no address could match %q; list each prefecture, city or ward by itself, as in [東京23区, 神奈川県横浜市]",
			"%q に当てはまる住所はありません。[東京23区, 神奈川県横浜市] のように、都道府県や市区町村をひとつずつ書いてください", f.Area[i])
	}
	return &field{f, lang, sources, days}, nil
}

// argument declares the field to the core, which does all the validating.
func (f *field) argument() madoguchi.Field {
	arg := madoguchi.Field{Name: f.Key, Title: f.Label, Optional: f.Optional, Personal: f.IsPersonal(), MinLength: 1}
	var hint string
	switch f.Type {
	case "text":
		arg.MaxLength, arg.Normalize = cmp.Or(f.MaxLength, 1000), infallible(cleanText)
		if f.MaxLength > 200 || f.MaxLength == 0 && f.Optional {
			arg.Format = "multiline"
		}
	case "choice":
		arg.MinLength, arg.Enum, arg.Normalize = 0, f.Choices, infallible(f.cleanChoice)
	case "integer":
		arg.MinLength, arg.Type, arg.Min, arg.Max = 0, madoguchi.Integer, bound(f.Min), bound(f.Max)
		if arg.Normalize = f.translated(f.cleanInteger); f.Unit != "" {
			hint = "In " + f.Unit + "."
		}
	case "phone":
		arg.MaxLength, arg.Format, arg.Normalize = 40, "tel", f.translated(cleanPhone)
		hint = "The customer's phone number, with its area code."
	case "email":
		arg.MaxLength, arg.Format, arg.Normalize = 254, "email", f.translated(cleanEmail)
		hint = "The customer's mail address."
	case "address":
		arg.MaxLength, arg.Normalize = cmp.Or(f.MaxLength, 200), infallible(cleanAddress)
		if hint = "An address, from the prefecture on."; len(f.Area) > 0 {
			arg.Check, hint = f.checkArea, hint+" Served: "+strings.Join(f.Area, ", ")+"."
		}
	case "date":
		arg.MaxLength, arg.Format, arg.Normalize, arg.Check = 60, "date", infallible(cleanDate), f.checkDate
		hint = f.dateHint()
	case "item":
		arg.MaxLength, arg.Normalize, arg.Check = 200, infallible(cleanText), f.checkItem
		hint = fmt.Sprintf("The id or name of one item in the %s catalog.", f.Catalog)
	}
	arg.Description = strings.TrimSpace(cmp.Or(f.Description, f.Label) + " " + hint)
	return arg
}

func infallible(clean func(string) string) func(string) (string, error) {
	return func(text string) (string, error) { return clean(text), nil }
}

func (f *field) translated(clean func(string) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		text, err := clean(text)
		return text, f.translate(err)
	}
}

func (f *field) translate(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(bilingual.Of(err).In(f.lang))
}

func bound(n *int64) *float64 {
	if n == nil {
		return nil
	}
	return new(float64(*n))
}

// cleanInteger drops the field's own unit and no other, since 12 miles are not 12 km.
func (f *field) cleanInteger(text string) (string, error) {
	text = strings.TrimSpace(strings.TrimSuffix(strings.ToLower(fold(text)), strings.ToLower(fold(f.Unit))))
	if _, group, _ := strings.Cut(text, "."); len(group) == len("000") && strings.TrimFunc(group, isDigit) == "" {
		return "", bilingual.Error("Please write a whole number without a dot, which may mean thousands or decimals.",
			"ピリオドは桁区切りとも小数点とも読めるため、付けずに整数で入力してください。")
	}
	if number, ok := quantity.Number(text); ok && !strings.ContainsAny(text, `円¥\`) {
		return number, nil
	}
	return text, nil
}

// cleanChoice returns the one choice that text spells, or else text.
func (f *field) cleanChoice(text string) string {
	key, found := looseKey(text), ""
	for _, choice := range f.Choices {
		if looseKey(choice) != key {
			continue
		}
		if found != "" {
			return text
		}
		found = choice
	}
	return cmp.Or(found, text)
}

func (f *field) checkArea(_ context.Context, address string) error {
	if inArea(f.Area, address) {
		return nil
	}
	served := bilingual.Text{EN: strings.Join(f.Area, ", "), JA: strings.Join(f.Area, "、")}
	if parsePlace(address).prefecture == "" && slices.ContainsFunc(f.Area, text.HasJapanese) {
		return f.translate(bilingual.Error(
			"Please write the address in Japanese, from the prefecture on, so that we can tell where it is: we serve only %s.",
			"対応している地域は %s です。地域内かどうかを確かめますので、住所を都道府県から日本語で入力してください。", served))
	}
	return f.translate(bilingual.Error("Sorry, we serve only %s.", "申し訳ありませんが、対応している地域は %s です。", served))
}

func (f *field) checkItem(ctx context.Context, item string) error {
	_, err := f.sources.Quote(ctx, f.Catalog, item)
	if err != nil {
		return madoguchi.AsError(err) // the core would show any other error's text
	}
	return nil
}

// answer returns a valid argument as it is shown and stored.
func (f *field) answer(ctx context.Context, value any) (store.Answer, error) {
	a := store.Answer{Name: f.Key, Label: cmp.Or(f.Label, f.Key), Type: f.Type, Personal: f.IsPersonal()}
	a.Value, _ = value.(string)
	switch f.Type {
	case "integer":
		if a.Value = strconv.FormatInt(value.(int64), 10); f.Unit != "" {
			a.Label += " (" + f.Unit + ")"
		}
	case "date":
		day, err := f.day(a.Value, date.Today(time.Now()))
		if err != nil {
			return a, madoguchi.Errorf(madoguchi.Invalid, "%s", f.translate(err))
		}
		a.Value = day.String()
	case "item":
		quote, err := f.sources.Quote(ctx, f.Catalog, a.Value)
		if err != nil {
			return a, err
		}
		a.Value = quote.Name
		a.Quote, err = json.Marshal(quote)
		return a, err
	}
	return a, nil
}
