package madoguchi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// Prompt declares a conversation opener that a person can pick.
type Prompt struct {
	Name        string
	Title       string
	Description string
	Fields      []Field // clients send each as a string
	Access      Access
}

// PromptInfo is a prompt as it is offered. It is read-only.
type PromptInfo struct {
	Prompt

	render func(context.Context, Args) ([]Message, error)
}

// Message is one turn of a prompt.
type Message struct {
	Role    string  `json:"role"` // "user", the default, or "assistant"
	Content Content `json:"content"`
}

// UserMessage returns a turn of the user.
func UserMessage(content Content) Message { return Message{Role: "user", Content: content} }

// AddPrompt adds a prompt. render gets its checked arguments, and returns the
// opening messages. It fails if the name is taken or a field is declared wrongly.
func (s *Server) AddPrompt(prompt Prompt, render func(context.Context, Args) ([]Message, error)) (err error) {
	if prompt.Name == "" {
		return errors.New("a prompt needs a name")
	}
	if prompt.Fields, err = compileFields(prompt.Fields); err != nil {
		return fmt.Errorf("prompt %q: %w", prompt.Name, err)
	}
	return s.change(Change{Prompts: true}, func(d *declarations) error {
		if findPrompt(d.prompts, prompt.Name) != nil {
			return fmt.Errorf("there is already a prompt named %q", prompt.Name)
		}
		d.prompts = append(d.prompts, &PromptInfo{Prompt: prompt, render: render})
		return nil
	})
}

func findPrompt(prompts []*PromptInfo, name string) *PromptInfo {
	if i := slices.IndexFunc(prompts, func(p *PromptInfo) bool { return p.Name == name }); i >= 0 {
		return prompts[i]
	}
	return nil
}

func (c *call) getPrompt(ctx context.Context) error {
	prompt := findPrompt(c.listing.Prompts, c.request.Name)
	if prompt == nil {
		return c.missing(ctx, UnknownName, "Unknown prompt %q.", "プロンプト %q はありません。")
	}
	return c.runHandler(ctx, prompt.Access, prompt.Fields, c.request.Arguments, func(ctx context.Context, c *call) error {
		messages, err := prompt.render(ctx, c.args)
		for _, m := range messages { // copied, since a handler may return the same slice to every call
			c.result.Messages = append(c.result.Messages, Message{cmp.Or(m.Role, "user"), m.Content})
		}
		return err
	})
}
