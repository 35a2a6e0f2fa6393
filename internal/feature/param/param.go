// Package param turns the `params:` of a query or API into a tool's arguments,
// and a call into the parameters' values.
package param

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// Set is the parameters of one tool.
type Set struct {
	Params   config.Named[config.Param]
	Language madoguchi.Language
}

// Tool starts the declaration of a tool that takes the parameters. It is
// private, and its audit lines hold no values.
func (s Set) Tool(name, description, category string) madoguchi.Tool {
	tool := madoguchi.Tool{
		Name: name, Description: description, Category: category,
		Access: madoguchi.Access{Private: true}, Log: madoguchi.LogNames,
	}
	for i := range s.Params {
		if p := &s.Params[i]; p.From == "" {
			tool.Fields = append(tool.Fields, s.field(p))
		} else {
			tool.Preview, tool.Access.OwnRecords = s.requireIdentity, true
		}
	}
	return tool
}

// requireIdentity refuses a caller before a confirmation or a job is offered.
func (s Set) requireIdentity(ctx context.Context, args madoguchi.Args) (madoguchi.Preview, error) {
	for i := range s.Params {
		if _, err := s.Texts(ctx, &s.Params[i], args); err != nil {
			return madoguchi.Preview{}, err
		}
	}
	return madoguchi.Preview{}, nil
}

func (s Set) field(p *config.Param) madoguchi.Field {
	f := madoguchi.Field{Enum: p.Choices, Min: p.Min, Max: p.Max}
	switch p.Type {
	case "integer":
		f.Type = madoguchi.Integer
	case "decimal":
		f.Type = madoguchi.Number
	case "boolean":
		f.Type = madoguchi.Boolean
	case "date":
		f.Format, f.Normalize = "date", s.normalizeDate
	default:
		f.MaxLength = p.MaxLength
	}
	if p.List {
		f = madoguchi.Field{Type: madoguchi.Array, Items: new(f), MaxLength: p.MaxItems}
	}
	f.Name, f.Title, f.Description = p.Key, p.Label, p.Description
	f.Optional, f.Default, f.Personal = p.Optional, p.Default, p.Personal
	return f
}

func (s Set) normalizeDate(text string) (string, error) {
	day, err := date.Parse(text)
	if err != nil {
		return "", errors.New(bilingual.Of(err).In(s.Language))
	}
	return day.String(), nil
}

// Texts returns a parameter's value, or a list's values, as text. It returns
// nil for one that was left out.
func (s Set) Texts(ctx context.Context, p *config.Param, args madoguchi.Args) ([]string, error) {
	if p.From != "" {
		text, err := s.fromCaller(madoguchi.CallerOf(ctx), p)
		return []string{text}, err
	}
	switch value := args.Value(p.Key).(type) {
	case nil:
		return nil, nil
	case []any:
		texts := make([]string, len(value))
		for i, item := range value {
			texts[i] = textOf(item)
		}
		return texts, nil
	default:
		return []string{textOf(value)}, nil
	}
}

func textOf(value any) string {
	switch value := value.(type) {
	case int64:
		return strconv.FormatInt(value, 10)
	case bool:
		return strconv.FormatBool(value)
	case madoguchi.Decimal:
		if !strings.ContainsAny(string(value), "eE") {
			return string(value)
		}
		digits, _ := value.Rat().FloatPrec()
		return value.Rat().FloatString(digits)
	}
	text, _ := value.(string)
	return text
}

func (s Set) fromCaller(caller madoguchi.Caller, p *config.Param) (string, error) {
	if caller.ID == "" {
		code := madoguchi.Unauthenticated
		if caller.Local { // who has no way to sign in
			code = madoguchi.Forbidden
		}
		return "", s.Language.Errorf(code,
			"This tool works on the caller's own records, so it needs a caller who has signed in over the network.",
			"このツールはご本人のデータを扱うため、ネットワーク経由でサインインしてからお使いください。")
	}
	text := caller.Claims[p.Claim()]
	if p.Claim() == "id" {
		text = caller.ID
	}
	// 007 and 7 may be two people.
	if n, _ := strconv.ParseInt(text, 10, 64); text == "" || p.Type == "integer" && strconv.FormatInt(n, 10) != text {
		return "", s.Language.Errorf(madoguchi.Forbidden,
			"This tool needs the caller's verified %s (%s), which these credentials do not carry.",
			"このツールには確認済みの %s（%s）が必要ですが、この認証情報には含まれていません。", p.Claim(), p.Type)
	}
	return text, nil
}
