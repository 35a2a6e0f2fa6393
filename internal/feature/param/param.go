// Package param turns the `params:` of a query or API into a tool's arguments,
// and a call into the parameters' values. Their types are those of package field.
// What is added here is lists, defaults, and values that come from the caller's
// verified identity. The values of a write can be sent to the owner (notify.go).
package param

import (
	"context"
	"log/slog"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
)

// Env is what the parameters of every tool may use.
type Env struct {
	Config    *config.Config
	Calendars calendar.Set
	Outbox    *outbox.Outbox
	Log       *slog.Logger
	// FindItem returns the one item of a catalog that an id or a name fits. Its error
	// is for the caller. It is only used during calls, so a catalog may itself come from a query.
	FindItem func(ctx context.Context, catalog, text string) (id, name string, err error)
}

// Set is the parameters of one tool.
type Set struct {
	env      Env
	params   config.Named[config.Param]
	fields   map[string]*field.Field // by name
	language madoguchi.Language
	title    string // of the tool
	notifies string // the tool's name, if it has a list in the outbox
}

// New returns the parameters, ready for use.
func New(title string, params config.Named[config.Param], env Env) (*Set, error) {
	s := &Set{env: env, title: title, params: params, fields: map[string]*field.Field{}, language: env.Config.Language}
	for _, p := range params {
		f, err := p.Build(field.Env{Language: s.language, Calendars: env.Calendars, Verbatim: true, Item: env.itemAs(p.Send)})
		if err != nil {
			return nil, err
		}
		s.fields[p.Key] = f
	}
	return s, nil
}

// itemAs looks items up. A value's Text is what is passed on, and its Detail is the name.
func (e Env) itemAs(send string) func(context.Context, string, string) (field.Value, error) {
	return func(ctx context.Context, catalog, text string) (field.Value, error) {
		id, name, err := e.FindItem(ctx, catalog, text)
		value := field.Value{Text: name, Detail: wire.AppendString(nil, name)}
		if send == "id" || send == "" && e.Config.Catalogs.Get(catalog).ID != "" {
			value.Text = id
		}
		return value, err
	}
}

// Tool starts the declaration of a tool that takes the parameters. It is
// private, and its audit lines hold no values.
func (s *Set) Tool(name, description, category string) madoguchi.Tool {
	tool := madoguchi.Tool{
		Name: name, Description: description, Category: category,
		Access: madoguchi.Access{Private: true}, Log: madoguchi.LogNames,
	}
	for i := range s.params {
		p := &s.params[i]
		if p.From == "" {
			tool.Fields = append(tool.Fields, s.argument(p))
		} else {
			tool.Access.OwnRecords = true
		}
		if p.From != "" || s.fields[p.Key].Kind.Varies {
			tool.Preview = s.preview
		}
	}
	return tool
}

func (s *Set) argument(p *config.Param) madoguchi.Field {
	arg := s.fields[p.Key].Argument()
	if p.List {
		item := arg
		item.Name, item.Title, item.Description, item.Optional, item.Personal = "", "", "", false, false
		arg = madoguchi.Field{
			Name: arg.Name, Title: arg.Title, Description: arg.Description, Optional: arg.Optional, Personal: arg.Personal,
			Type: madoguchi.Array, Items: &item, MaxLength: p.MaxItems,
		}
	}
	arg.Default = p.Default
	return arg
}

// Values are those of one call, by parameter. One that was left out has none.
type Values map[string][]field.Value

// Texts returns a parameter's value, or a list's values, as text. It returns
// nil for one that was left out.
func (v Values) Texts(name string) []string {
	if v[name] == nil {
		return nil
	}
	texts := make([]string, len(v[name]))
	for i, value := range v[name] {
		texts[i] = value.Text
	}
	return texts
}

// Resolve returns the values of a call. Its error is for the caller.
func (s *Set) Resolve(ctx context.Context, args madoguchi.Args) (_ Values, err error) {
	values := make(Values, len(s.params))
	for i := range s.params {
		if values[s.params[i].Key], err = s.resolve(ctx, &s.params[i], args); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (s *Set) resolve(ctx context.Context, p *config.Param, args madoguchi.Args) (_ []field.Value, err error) {
	if p.From != "" {
		text, err := s.fromCaller(madoguchi.CallerOf(ctx), p)
		return []field.Value{{Text: text}}, err
	}
	given := args.Value(p.Key)
	if given == nil {
		return nil, nil
	}
	items, isList := given.([]any)
	if !isList {
		items = []any{given}
	}
	values := make([]field.Value, len(items))
	for i, item := range items {
		if values[i], err = s.fields[p.Key].Resolve(ctx, item); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// preview refuses a caller who lacks a claim before a confirmation or a job is offered.
// It also binds the confirmation to the day that "tomorrow" is now, and to the item
// that a name finds, which it then shows.
func (s *Set) preview(ctx context.Context, args madoguchi.Args) (preview madoguchi.Preview, err error) {
	values, err := s.Resolve(ctx, args)
	if err != nil {
		return preview, err
	}
	var basis []string
	for _, p := range s.params {
		if s.fields[p.Key].Kind.Varies {
			basis = append(basis, values.Texts(p.Key)...)
		}
	}
	preview.Basis = strings.Join(basis, "\n")
	if found := s.ItemsFound(values); found != "" {
		preview.Text = s.title + "\n" + args.Summary() + "\n" + found
	}
	return preview, nil
}

func (s *Set) fromCaller(caller madoguchi.Caller, p *config.Param) (string, error) {
	if caller.ID == "" {
		code := madoguchi.Unauthenticated
		if caller.Local { // who has no way to sign in
			code = madoguchi.Forbidden
		}
		return "", s.language.Errorf(code,
			"This tool works on the caller's own records, so it needs a caller who has signed in over the network.",
			"このツールはご本人のデータを扱うため、ネットワーク経由でサインインしてからお使いください。")
	}
	text := caller.Claims[p.Claim()]
	if p.Claim() == "id" {
		text = caller.ID
	}
	n, _ := strconv.ParseInt(text, 10, 64)
	plainInteger := strconv.FormatInt(n, 10) == text // 007 and 7 may be two people
	if text == "" || p.Type == "integer" && !plainInteger {
		return "", s.language.Errorf(madoguchi.Forbidden,
			"This tool needs the caller's verified %s (%s), which these credentials do not carry.",
			"このツールには確認済みの %s（%s）が必要ですが、この認証情報には含まれていません。", p.Claim(), p.Type)
	}
	return text, nil
}
