package field

import (
	"cmp"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

func choiceType() Type {
	return Type{
		Name: "choice", JSON: madoguchi.String, Keys: []string{"choices"},
		check: func(spec *Spec) (string, error) {
			if len(spec.Choices) == 0 {
				return "", bilingual.Error("list the answers under choices", "choices に選択肢を書いてください")
			}
			return "", nil
		},
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.Enum, arg.Normalize = f.Choices, infallible(f.cleanChoice)
			return ""
		},
	}
}

// cleanChoice returns the one choice that text spells, or else text.
func (f *Field) cleanChoice(text string) string {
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
