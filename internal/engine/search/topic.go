package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// addTopic makes terms of the nouns that say what the catalog holds.
func (a *analyser) addTopic(topic string) {
	text := spell.Parse(nil, topic)
	add := func(noun spell.Text, reading string) {
		term := a.newTerm(noun)
		a.terms[term].topic = true
		a.spellTerm(term, noun, reading)
	}
	for run := range runs(text) {
		switch {
		case run[0].Kind == spell.Letter && len(run) >= longestCode:
			add(run, "")
		case run[0].Kind.Japanese():
			for _, w := range a.words.Split(run.Written()) {
				if noun := spell.Parse(nil, w.Surface); w.Class == lexicon.Noun && len(noun) > 1 {
					add(noun, "")
				}
			}
		}
	}
}

// markTopics takes a word for what the catalog holds, such as バイク in ホンダのバイク,
// to name nothing, unless it is the only word of the catalog in the query.
func (s *searcher) markTopics() {
	for i := range s.hits {
		h := &s.hits[i]
		if !s.terms.At(h.term).topic || h.way.guess() || h.cost > 1 || s.insideTerm(h.from, h.to) {
			continue
		}
		whole := s.text[h.from].Kind == spell.Kanji || s.marks[h.to].ends && (s.marks[h.from].starts || s.hitEndsAt(h.from))
		if whole && s.anyHit(func(other *hit) bool { return (other.to <= h.from || h.to <= other.from) && !s.onFiller(other) }) {
			s.setWord(h.from, h.to, filler)
		}
	}
	s.hits = slices.DeleteFunc(s.hits, func(h hit) bool { return s.terms.At(h.term).topic })
}
