package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/match"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/rank"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// searcher takes one query at a time through the stages. Each stage keeps its own buffers.
type searcher struct {
	*index.Tables
	text    spell.Text
	parser  *parse.Parser
	matcher *match.Matcher
	judge   *judge.Judge
	ranker  *rank.Ranker
}

func newSearcher(t *index.Tables, sounds *spell.Rules, stages []judge.Stage) *searcher {
	j := judge.New(stages)
	return &searcher{Tables: t, parser: parse.New(t), matcher: match.New(t, sounds), judge: j, ranker: rank.New(j, t.Sizes.Len())}
}

// wording is one text to be searched for.
type wording struct {
	text    string
	limit   int
	explain bool
	typing  bool // the last word may be unfinished
}

// read finds the terms that a text surely has, and the part that each character plays.
func (s *searcher) read(w wording) (parse.Sentence, hit.List) {
	s.text = spell.Parse(s.text, w.text)
	parsed, hits := s.parser.Parse(w.text, s.text, s.matcher.FindSpellings(s.text))
	hits = s.parser.MarkTopics(s.matcher.FindOtherScripts(parsed, hits))
	if !w.typing {
		return parsed, hits
	}
	hits, starts := s.matcher.FindUnfinished(hits)
	s.parser.MarkUnfinished(starts)
	return parsed, hits
}

// answer returns the result for one wording. Items are collected up to three
// times, each with rasher guesses than the last.
func (s *searcher) answer(w wording) Result {
	parsed, hits := s.read(w)
	s.ranker.Collect(parsed, s.matcher.Guess(hits), w.limit)
	if !s.ranker.Explained() {
		if matched, more := s.matcher.GuessAgain(); more {
			s.ranker.Collect(parsed, matched, w.limit)
		}
	}
	if !s.ranker.MatchesAny() && !w.typing {
		if matched, more := s.matcher.GuessAsLastResort(); more {
			s.ranker.Collect(parsed, matched, w.limit)
		}
	}
	ranked := s.ranker.Outcome(w.limit)
	r := Result{
		Matches: ranked.Matches, Total: ranked.Total, Suggestions: ranked.Suggestions,
		Uncertain: ranked.Uncertain, Incomplete: ranked.Incomplete, Ignored: parsed.Ignored(&ranked.Covered),
	}
	if w.explain {
		r.Why = map[int]string{}
		for _, item := range slices.Concat(r.Matches, r.Suggestions) {
			r.Why[item] = s.judge.Explain(uint32(item))
		}
	}
	if r.Total == 0 && len(r.Suggestions) == 0 {
		r.Suggestions = s.itemsOfLongestTerm()
	}
	return r
}

// itemsOfLongestTerm returns suggestions for when no item is near.
func (s *searcher) itemsOfLongestTerm() []int {
	longest, ok := s.matcher.LongestTerm()
	if !ok {
		return nil
	}
	var items []int
	for _, item := range longest.Items(s.Tables) {
		items = slices.Compact(append(items, int(item)))
		if len(items) == rank.MaxSuggestions {
			break
		}
	}
	return items
}
