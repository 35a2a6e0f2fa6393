package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// searcher answers one query at a time, and keeps its buffers for the next.
//
// It finds the catalog's terms in the query (find*.go, guess*.go), reads the
// words between them (sentence*.go) and drops the hits that are chance (vet.go).
// It links the rest to each item that has one (offers.go, link.go), groups the
// items by the part of the query that they explain (collect.go), and judges each
// against the part that it does not (evidence.go, doubt.go, judge.go). If none
// matches, it tries once more with lower standards (lenient.go).
type searcher struct {
	*tables
	rules *spell.Rules

	query   string
	text    spell.Text
	typing  bool // the last word may be unfinished
	marks   []mark
	hits    []hit
	listing bool // the query asks for a list
	spare   []hit
	sorting []int64
	steps   int // left for the walks that branch

	alternatives span

	lenient    bool // nothing matched, so a last resort is tried
	cut        bool // a bound on the work has left items unjudged
	guessesCut bool // or guesses untried

	romaji  spell.Text
	reading spell.Text
	sound   soundWalk
	path    []pathStep

	table       hitTable
	offers      []link
	links       []link
	seen        []uint64 // a bit for each item
	order       []lead
	extraOffers int
	verdicts    [64]verdict
	groups      []group
}

// maxSteps bounds the work of the walks that branch. Ordinary queries take
// under a thousand.
const maxSteps = 50_000

// step reports whether a walk may go on.
func (s *searcher) step() bool {
	s.steps--
	s.guessesCut = s.guessesCut || s.steps <= 0
	return s.steps > 0
}

// search leaves in s.groups the items that a query leads to, keeping the best
// limit of each group.
func (s *searcher) search(query string, limit int) {
	s.query, s.text = query, spell.Parse(s.text, query)
	s.hits, s.groups, s.steps = s.hits[:0], s.groups[:0], maxSteps
	s.lenient, s.cut, s.guessesCut = false, false, false
	s.findSpellings()
	s.readSentence()
	s.findRomaji()
	s.findSounds()
	s.markTopics()
	if s.typing {
		s.findUnfinished()
	}

	s.guessWords()
	s.collect(limit)
	if !s.explained() && s.guessAgain() {
		s.collect(limit)
	}
	if s.lenient = s.guessLeniently(); s.lenient {
		s.collect(limit)
	}
}

// quote returns characters of the query as they were typed.
func (s *searcher) quote(from, to int) string { return s.query[s.text[from].From:s.text[to-1].To] }
