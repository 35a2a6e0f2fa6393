package judge

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// questionRules are for a FAQ. A question may be put in many ways, so the order
// of its words counts for nothing, and neither does its grammar.
func questionRules() []Rule {
	return []Rule{
		refuse("only the way of asking", "サウナは利用できますか", "団体での利用はできますか？", func(f *facts) bool { return f.topical == 0 }),
		refuse("a thing that no question mentions", "プールの予約", "当日の予約はできますか？", func(f *facts) bool {
			return f.rest.unheardOf || f.rest.next.verbalNoun
		}),
		accept("every word of the question is found", "駐車場ありますか", "駐車場はありますか？", func(f *facts) bool {
			return !f.rest.Some
		}),
		accept("most of the question", "会社名で領収書がほしい", "領収書は発行できますか？", func(f *facts) bool {
			return f.Fit > NoName && f.topical >= f.rest.weight
		}),
		refuse("too little of the question", "露天風呂と駐車場の予約", "当日の予約はできますか？", otherwise),
	}
}

// topicalWeight returns the weight of the links that tell what a question is
// about. A verb of one kanji does so only where the query has no noun.
func (j *Judge) topicalWeight() int {
	weight, nameless := 0, j.IsNameless()
	for i := range j.links {
		h := j.links[i].hit
		isActionNoun := j.Marks[h.From].Part == parse.VerbPart && j.Text[h.From:h.To].Count(spell.Kanji) > 1
		inQuestion := j.links[i].Field == index.NameField && j.Text[h.From].Kind != spell.Hiragana
		if !h.Filler && h.Need < index.NeedsUnit || isActionNoun || nameless && inQuestion {
			weight += h.Weight
		}
	}
	return weight
}

// isUnheardOf reports whether no item has a word, although it may be what is
// asked about. One that only tells how or when (会社名で) is not.
func (j *Judge) isUnheardOf(from, to int) bool {
	if to < len(j.Text) && (j.Marks[to].Part == parse.FillerPart || strings.ContainsRune("でに", j.Text[to].Written())) {
		return false
	}
	return !j.Hits.Any(func(h *hit.Hit) bool {
		return h.From < to && from < h.To && h.To-h.From >= min(to-from, 2) && !h.Method.Guess()
	})
}
