package notify

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// InJapanese returns target with errors that read in Japanese. The owner sees
// them in the console, long after the attempt.
func InJapanese(target Target) Target { return japaneseTarget{target} }

type japaneseTarget struct{ Target }

func (t japaneseTarget) Send(ctx context.Context, m Message) error {
	return inJapanese(t.Target.Send(ctx, m))
}

func (t japaneseTarget) Check(ctx context.Context) error { return inJapanese(t.Target.Check(ctx)) }

type japaneseError struct{ cause error }

func inJapanese(err error) error {
	if err == nil {
		return nil
	}
	return japaneseError{err}
}

func (e japaneseError) Error() string {
	japanese := bilingual.Of(e.cause).JA
	return japanese
}

func (e japaneseError) Unwrap() error { return e.cause }
