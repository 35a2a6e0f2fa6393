// Package refusal is how the PDF engines turn input down: with a cause and a
// remedy that are safe to show to whoever sent it, in English and Japanese.
//
// A refusal is a bilingual.Text with a kind. Its fields are exported so that it
// can come back from the child process. Any other error is hidden from callers.
package refusal

import "github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"

// Kind says what was wrong with the input.
type Kind int

// The kinds of refusal.
const (
	Invalid Kind = iota
	TooLarge
	NotFound
	Damaged
	Encrypted
)

// Error is a refusal. It names no path on the server.
type Error struct {
	Kind Kind
	bilingual.Text
}

// New formats both messages with the same arguments.
func New(kind Kind, english, japanese string, args ...any) *Error {
	return &Error{kind, bilingual.Sprintf(english, japanese, args...)}
}

// About returns e with the name of what it concerns in front.
func (e *Error) About(subject string) *Error {
	return New(e.Kind, "%s: %s", "%s: %s", subject, e.Text)
}

func (e *Error) Error() string { return e.EN }

// Unwrap lets bilingual.Of, and so Language.Sprintf, find both wordings.
func (e *Error) Unwrap() error { return bilingual.Error("%s", "%s", e.Text) }
