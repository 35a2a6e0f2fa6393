package content

import (
	"context"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

const maxArgumentLength = 10_000

// AddPrompt adds an entry of `prompts:`.
func AddPrompt(s *madoguchi.Server, entry *config.Prompt, options Options) error {
	access, err := entry.Over(entry.Place, madoguchi.Access{})
	if err != nil {
		return err
	}
	parts, err := readTemplate(entry, access, options)
	if err != nil {
		return err
	}
	prompt := madoguchi.Prompt{Name: entry.Key, Title: entry.Title, Description: entry.Description, Access: access}
	for _, argument := range entry.Arguments {
		field := madoguchi.Field{
			Name: argument.Key, Description: argument.Description, Optional: argument.Optional,
			Enum: argument.Choices, MaxLength: maxArgumentLength,
		}
		if argument.Catalog != "" {
			field.Complete = options.Complete(argument.Catalog)
		}
		prompt.Fields = append(prompt.Fields, field)
	}
	return entry.Wrap(s.AddPrompt(prompt, func(_ context.Context, args madoguchi.Args) ([]madoguchi.Message, error) {
		var text strings.Builder
		for _, part := range parts {
			text.WriteString(part.text + args.String(part.argument))
		}
		return []madoguchi.Message{madoguchi.UserMessage(madoguchi.Text(text.String()))}, nil
	}))
}

// part is a stretch of a prompt's text, and the argument that follows it, if any.
type part struct{ text, argument string }

func readTemplate(entry *config.Prompt, access madoguchi.Access, options Options) ([]part, error) {
	text, at := entry.Text, entry.At("text")
	if entry.File != "" {
		at = entry.At("file")
		f, err := options.namedFile(string(entry.File), "text/plain", access)
		if err != nil {
			return nil, at.Wrap(err)
		}
		contents, err := f.read()
		if err != nil {
			return nil, at.Wrap(err)
		}
		text = contents.Text
	}
	var parts []part
	for {
		before, rest, _ := strings.Cut(text, "{{")
		name, after, closed := strings.Cut(rest, "}}")
		if !closed {
			return append(parts, part{text: text}), nil
		}
		if name = strings.TrimSpace(name); entry.Arguments.Get(name) == nil {
			return nil, at.Unknown("argument", "引数", name, entry.Arguments.Names())
		}
		parts, text = append(parts, part{before, name}), after
	}
}
