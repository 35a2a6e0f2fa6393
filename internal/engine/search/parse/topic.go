package parse

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// MarkTopics takes a word for what the catalog holds, such as バイク in ホンダのバイク,
// to name nothing, unless it is the only word of the catalog in the query.
func (s *Parser) MarkTopics(hits hit.List) hit.List {
	s.hits = hits
	for i := range s.hits {
		h := &s.hits[i]
		if !s.Terms.At(h.Term).Topic || h.Method.Guess() || h.Cost > 1 || s.hits.InsideTerm(h.From, h.To) {
			continue
		}
		whole := s.Text[h.From].Kind == spell.Kanji || s.Marks[h.To].Ends && (s.Marks[h.From].Starts || s.hits.EndsAt(h.From))
		if whole && s.hits.Any(func(other *hit.Hit) bool { return (other.To <= h.From || h.To <= other.From) && !s.OnFiller(other) }) {
			s.setWord(h.From, h.To, FillerPart)
		}
	}
	return slices.DeleteFunc(s.hits, func(h hit.Hit) bool { return s.Terms.At(h.Term).Topic })
}
