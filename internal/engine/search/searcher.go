package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/condition"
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
	typed   string // what text was made from
	text    spell.Text
	name    spell.Text
	reader  *condition.Reader
	parser  *parse.Parser
	matcher *match.Matcher
	judge   *judge.Judge
	ranker  *rank.Ranker
}

func newSearcher(t *index.Tables, sounds *spell.Rules, stages []judge.Stage) *searcher {
	j := judge.New(stages)
	return &searcher{
		Tables: t, reader: condition.NewReader(t, sounds), parser: parse.New(t),
		matcher: match.New(t, sounds), judge: j, ranker: rank.New(j, t.Sizes.Len()),
	}
}

// wording is one text whose words are to be searched for.
type wording struct {
	text    string
	closed  hit.Span // characters that are not searched for
	limit   int
	explain bool
	typing  bool // the last word may be unfinished
}

func (w wording) closing(more *hit.Span) wording {
	w.closed.Add(more)
	return w
}

// answer is what the words of a text find, before any condition.
type answer struct {
	Result
	covered hit.Span // the characters that the matches explain
	inNames hit.Span // those of them that may be words of names
	guessed bool
	byName  bool // a match was found by its name, and not only by its maker or size
}

// complete reports whether there are matches, and they surely explain every word.
func (a *answer) complete() bool { return a.Total > 0 && !a.Uncertain && len(a.Ignored) == 0 }

// setText folds a text, unless it is the last one again. No stage changes s.text.
func (s *searcher) setText(typed string) {
	if typed != s.typed {
		s.typed, s.text = typed, spell.Parse(s.text, typed)
	}
}

// read finds the terms that a text surely has, and the part that each character plays.
func (s *searcher) read(w wording) (parse.Sentence, hit.List) {
	s.setText(w.text)
	parsed, hits := s.parser.Parse(w.text, s.text, w.closed, s.matcher.FindSpellings(s.text))
	hits = s.parser.MarkTopics(s.matcher.FindOtherScripts(parsed, hits))
	if !w.typing {
		return parsed, hits
	}
	hits, starts := s.matcher.FindUnfinished(hits)
	s.parser.MarkUnfinished(starts)
	return parsed, hits
}

// findWords takes one wording through the stages. Items are collected up to
// three times, each with rasher guesses than the last.
func (s *searcher) findWords(w wording) answer {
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
	a := answer{Result: Result{
		Matches: ranked.Matches, Total: ranked.Total, Suggestions: ranked.Suggestions,
		Uncertain: ranked.Uncertain, Incomplete: ranked.Incomplete, Ignored: parsed.Ignored(&ranked.Covered),
	}}
	if a.Total > 0 {
		a.covered, a.inNames, a.byName = ranked.Covered, s.judge.InNames(&ranked.Covered), ranked.ByName
		a.guessed = ranked.Guessed
	}
	if w.explain {
		a.Why = map[int]string{}
		for _, item := range slices.Concat(a.Matches, a.Suggestions) {
			a.Why[item] = s.judge.Explain(uint32(item))
		}
	}
	if a.Total == 0 && len(a.Suggestions) == 0 {
		a.Suggestions = s.itemsOfLongestTerm()
	}
	if w.closed == (hit.Span{}) {
		s.putExactNameFirst(&a, w)
	}
	return a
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

// putExactNameFirst makes sure of the items whose whole name is the text. It
// does not rest on the stages, whose work is bounded.
func (s *searcher) putExactNameFirst(a *answer, w wording) {
	exact := s.ItemsByName(w.text, s.text, &s.name)
	if len(exact) == 0 {
		return
	}
	whole := hit.SpanOf(0, len(s.text))
	if !a.complete() {
		*a = answer{Result: Result{Why: a.Why}}
	}
	a.covered, a.inNames, a.byName = whole, whole, true
	if len(a.Matches) >= len(exact) && slices.Equal(a.Matches[:len(exact)], exact) {
		return
	}
	for _, item := range exact {
		if w.explain && !slices.Contains(a.Matches, item) {
			a.Why[item] = "the query is its name"
		}
	}
	all := union(exact, a.Matches)
	a.Matches, a.Total = all[:min(len(all), w.limit)], max(a.Total, len(all))
}

// union returns the items of one list, and then those of another that it lacks.
func union(first, second []int) []int {
	all := append(make([]int, 0, len(first)+len(second)), first...)
	sorted := slices.Sorted(slices.Values(first))
	for _, item := range second {
		if _, listed := slices.BinarySearch(sorted, item); !listed {
			all = append(all, item)
		}
	}
	return all
}
