package parse

import (
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// maxListed is the most things that a list may have.
const maxListed = 12

// ListedParts cuts a sentence at と, や, and, or and commas. It returns the parts
// that name something, or nil if there are too many.
func (s *Sentence) ListedParts() []hit.Span {
	var parts []hit.Span
	start, names := 0, false
	for i := 0; i <= len(s.Text); i++ {
		if i == len(s.Text) || s.beginsListed(i) {
			if names {
				parts = append(parts, hit.SpanOf(start, i))
			}
			start, names = i, false
		}
		names = names || i < len(s.Text) && s.Marks[i].Part == ContentPart
	}
	if len(parts) > maxListed {
		return nil
	}
	return parts
}

func (s *Sentence) beginsListed(i int) bool {
	if i == 0 || s.Marks[i].Phrase == s.Marks[i-1].Phrase {
		return false
	}
	if s.Text[i].Gap == spell.Comma {
		return s.Marks[i-1].Part.Names() // not the comma after a clause
	}
	for _, word := range [...]string{"と", "や", "and", "or"} {
		start := i - utf8.RuneCountInString(word)
		if start > 0 && s.Text.Match(start, word) == i && s.Marks[start-1].Part.Names() {
			return true
		}
	}
	return false
}
