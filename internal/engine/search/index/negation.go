package index

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// markDenied flags the terms that a text denies: ペット in ペット不可, 課税 in 非課税.
// particles are the characters of the text that its positions do not count.
func markDenied(occurrences []Occurrence, text spell.Text, particles []int) {
	for i := 1; i < len(text); i++ {
		polarity, _ := words.PolarityAt(text, i)
		prefixed := words.DeniedByPrefix(text, i)
		if polarity != words.Denied && !prefixed {
			continue
		}
		before, _ := slices.BinarySearch(particles, i)
		position := uint8(i - before)
		for n := range occurrences {
			o := &occurrences[n]
			if polarity == words.Denied && o.To == position {
				o.Role |= DeniedAfter
			}
			if prefixed && o.From == position {
				o.Role |= DeniedBefore
			}
		}
	}
}
