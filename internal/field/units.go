package field

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
)

// TakeMoney lets the arguments with two names, at any depth, be written as people
// do: one as ¥6,000 or 1万2千円, and the other as 8%. The core judges any other text.
func TakeMoney(fields []madoguchi.Field, yen, percent string) {
	for i := range fields {
		switch f := &fields[i]; {
		case f.Name == yen:
			f.Normalize = infallible(cleanYen)
		case f.Name == percent:
			f.Normalize = infallible(func(text string) string { return strings.TrimSuffix(fold.Width(text), "%") })
		case f.Items != nil:
			TakeMoney(f.Items.Fields, yen, percent)
		}
	}
}

func cleanYen(text string) string {
	if number, ok := quantity.Number(strings.TrimSpace(text)); ok {
		return number
	}
	return text
}
