// Package match finds the catalog's terms in a query.
//
// It walks the trie of spellings from each place where a word may begin: first
// for what is spelled, then with guesses for the words that nothing spells. Last
// it drops the hits that are mere chance. It looks at no item.
package match

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Matcher finds terms in one query at a time, and keeps its buffers for the
// next. A list of hits that it returns is good until the next call.
type Matcher struct {
	parse.Sentence
	rules *spell.Rules

	hits       hit.List
	spare      hit.List
	sorting    []int64
	steps      int  // left for the walks that branch
	lastResort bool // the rashest guesses have been made
	guessesCut bool

	romaji       spell.Text
	reading      spell.Text
	sound        soundWalk
	alternatives hit.Span
	cut          bool
}

// Found is the outcome of matching: the hits that can count for some item.
type Found struct {
	Hits hit.List // the longest first
	// Alternatives are the values of which an item need have only one: ホンダかヤマハ.
	Alternatives hit.Span
	// LastResort is set if some hits are guesses that are made only when nothing else matches.
	LastResort bool
	// Cut and GuessesCut are set if a bound on the work dropped hits, or left guesses untried.
	Cut, GuessesCut bool
}

// New returns a matcher for the queries to one index.
func New(t *index.Tables, rules *spell.Rules) *Matcher {
	return &Matcher{Sentence: parse.Sentence{Tables: t}, rules: rules}
}

// maxSteps bounds the work of the walks that branch. Ordinary queries take
// under a thousand.
const maxSteps = 50_000

// step reports whether a walk may go on.
func (m *Matcher) step() bool {
	m.steps--
	m.guessesCut = m.guessesCut || m.steps <= 0
	return m.steps > 0
}

// FindSpellings begins a query. It finds the terms that are spelled anywhere in
// it, which the parser needs before it can tell names from grammar.
func (m *Matcher) FindSpellings(text spell.Text) hit.List {
	m.Text, m.hits, m.steps = text, m.hits[:0], maxSteps
	m.lastResort, m.cut, m.guessesCut = false, false, false
	m.findSpellings()
	return m.hits
}

// FindOtherScripts adds the terms that are written in romaji, or by their sound.
func (m *Matcher) FindOtherScripts(parsed parse.Sentence, hits hit.List) hit.List {
	m.Sentence, m.hits = parsed, hits
	m.findRomaji()
	m.findSounds()
	return m.hits
}

// FindWhole returns the terms that the whole of a text spells, in any script.
func (m *Matcher) FindWhole(text spell.Text) hit.List {
	m.FindSpellings(text)
	m.MarkRuns()
	m.findRomaji()
	m.findSounds()
	return slices.DeleteFunc(m.hits, func(h hit.Hit) bool { return h.From > 0 || h.To < len(text) })
}

// FindUnfinished adds the terms that begin with the end of the query, and tells where they begin.
func (m *Matcher) FindUnfinished(hits hit.List) (_ hit.List, starts hit.Span) {
	m.hits = hits
	starts = m.findUnfinished()
	return m.hits, starts
}

// Guess adds what may be meant by the words that no term spells.
func (m *Matcher) Guess(hits hit.List) Found {
	m.hits = hits
	m.guessWords()
	return m.finish()
}

// GuessAgain adds slips that make another term, for when no item explains the whole query.
// It reports whether there are any.
func (m *Matcher) GuessAgain() (Found, bool) {
	if !m.guessAgain() {
		return Found{}, false
	}
	return m.finish(), true
}

// GuessAsLastResort is like GuessAgain, for when nothing matches at all.
func (m *Matcher) GuessAsLastResort() (Found, bool) {
	if m.lastResort = m.guessRashly(); !m.lastResort {
		return Found{}, false
	}
	return m.finish(), true
}

func (m *Matcher) finish() Found {
	m.prune()
	m.findAlternatives()
	return Found{m.hits, m.alternatives, m.lastResort, m.cut, m.guessesCut}
}
