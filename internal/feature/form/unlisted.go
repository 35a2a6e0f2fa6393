package form

import (
	"context"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// takesUnlisted reports whether an item field takes the customer's own words. A
// booking does not, since the item says how long it lasts.
func takesUnlisted(form config.Form, declared config.FormField) bool {
	isSlot := func(other config.FormField) bool { return other.Type == "slot" }
	return declared.Type == "item" && !declared.ListedOnly && !slices.ContainsFunc(form.Fields, isSlot)
}

// orUnlisted returns sources that also take words after [catalog.Unlisted]. Without
// that mark a miss is still refused, so that a misspelt name gets its candidates.
func (s Sources) orUnlisted(language madoguchi.Language) Sources {
	s.unlisted = func(_ context.Context, words string) (field.Value, error) {
		if words = strings.Join(strings.Fields(words), " "); words == "" {
			return field.Value{}, language.Errorf(madoguchi.Invalid, "Please say what it is.", "品名を入力してください。")
		}
		return field.Value{Text: catalog.MarkUnlisted(words, language)}, nil
	}
	return s
}

const unlistedMark = catalog.Unlisted

// unlistedHelp ends the description of a field that takes such words.
const unlistedHelp = " If a search shows that it is not listed, give '" + unlistedMark + "' and the customer's words."
