// Package param turns the `params:` of a query or API into a tool's arguments,
// and a call into the parameters' values. Their types are those of package field.
// What is added here is lists, defaults, and values that come from the caller's
// verified identity.
package param

import (
	"context"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// Set is the parameters of one tool.
type Set struct {
	params   config.Named[config.Param]
	fields   map[string]*field.Field // by name
	language madoguchi.Language
}

// New returns the parameters, ready for use.
func New(params config.Named[config.Param], env field.Env) (*Set, error) {
	s := &Set{params: params, fields: map[string]*field.Field{}, language: env.Language}
	env.Verbatim = true
	for _, p := range params {
		f, err := p.Build(env)
		if err != nil {
			return nil, err
		}
		s.fields[p.Key] = f
	}
	return s, nil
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

// preview refuses a caller who lacks a claim before a confirmation or a job is
// offered. It also binds the confirmation to the day that "tomorrow" is now.
func (s *Set) preview(ctx context.Context, args madoguchi.Args) (madoguchi.Preview, error) {
	var basis []string
	for i := range s.params {
		p := &s.params[i]
		texts, err := s.Texts(ctx, p, args)
		if err != nil {
			return madoguchi.Preview{}, err
		}
		if s.fields[p.Key].Kind.Varies {
			basis = append(basis, texts...)
		}
	}
	return madoguchi.Preview{Basis: strings.Join(basis, "\n")}, nil
}

// Texts returns a parameter's value, or a list's values, as text. It returns
// nil for one that was left out.
func (s *Set) Texts(ctx context.Context, p *config.Param, args madoguchi.Args) ([]string, error) {
	if p.From != "" {
		text, err := s.fromCaller(madoguchi.CallerOf(ctx), p)
		return []string{text}, err
	}
	given := args.Value(p.Key)
	if given == nil {
		return nil, nil
	}
	items, isList := given.([]any)
	if !isList {
		items = []any{given}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		value, err := s.fields[p.Key].Resolve(ctx, item)
		if err != nil {
			return nil, err
		}
		texts[i] = value.Text
	}
	return texts, nil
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
