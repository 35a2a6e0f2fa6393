package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// longestCode is the most letters that are taken for a model code, not a word.
const longestCode = 4

// guessWords looks for what was meant by each word that no term spells.
func (s *searcher) guessWords() {
	s.eachStart(3, func(from int) {
		kind, to := s.text[from].Kind, s.wordEnd(from)
		if part := s.marks[from].part; !part.names() && (part != verb || kind != spell.Kanji) || s.isCode(from) {
			return
		}
		if end := s.compoundEnd(to); kind.Japanese() && !s.spelled(from, end) {
			s.findHomophones(from)
			if s.familiarity(from, to) == unfamiliar || kind == spell.Hiragana {
				s.findOtherReadings(s.text, from)
			}
			if end-from > 2 {
				s.findContractions(from, end)
			}
		}
		if !s.marks[from].part.names() {
			return
		}
		if kind != spell.Kanji && !s.spelled(from, to) {
			s.findBeginnings(from, to)
		}
		// A typo in hiragana may pass for a particle, so the whole run is considered.
		if !s.spelled(from, s.contentEnd(s.text.RunEnd(from))) {
			s.findTypos(s.text, from, s.text.RunEnd(from), anyTypo)
		}
	})
	if !s.marks[0].part.names() && len(s.text) > 3 && s.text.All(spell.Hiragana) {
		s.findTypos(s.text, 0, len(s.text), anyTypo) // a slip has made a name look like grammar
	}
	for from := range s.romaji {
		const shortest = 4 // kana
		to := s.romaji.RunEnd(from)
		if !s.romaji.Continues(from) && to-from >= shortest && !s.spelled(int(s.romaji[from].From), int(s.romaji[to-1].To)) {
			s.findTypos(s.romaji, from, to, anyTypo)
			s.findOtherReadings(s.romaji, from)
		}
	}
}

// guessAgain looks for typos that make another word, and reports whether it
// found any: any slip in a model code, and a voicing mark in katakana (ベッド and
// ベット). A number that exists is no typo.
func (s *searcher) guessAgain() bool {
	before := len(s.hits)
	for from := 0; from < len(s.text); from = s.text.RunEnd(from) {
		to := s.text.RunEnd(from)
		beside := slices.ContainsFunc(s.hits[:before], func(h hit) bool { return h.to == from || h.from == to })
		switch kind := s.text[from].Kind; {
		case !beside:
		case kind == spell.Katakana && s.spelled(from, to):
			s.findTypos(s.text, from, to, slipCost)
		case kind == spell.Letter && s.isCode(from), kind == spell.Digit && s.marks[from].part == content && !s.spelled(from, to):
			s.findTypos(s.text, from, to, anyTypo)
		}
	}
	return len(s.hits) > before
}

// runWalk is a walk along the query, or along its romaji, from one position.
type runWalk struct {
	*searcher
	run       spell.Text
	from      int
	romanized bool
}

func (s *searcher) walkOf(run spell.Text, from int) runWalk {
	return runWalk{s, run, from, &run[0] != &s.text[0]}
}

// guess returns a hit on the characters of the query that the run has up to a position.
func (w *runWalk) guess(to int, way way, cost int) hit {
	h := hit{from: w.from, to: to, way: way, cost: position(cost)}
	if w.romanized {
		h.from, h.to = int(w.run[w.from].From), int(w.run[to-1].To)
	}
	return h
}

func (s *searcher) isCode(from int) bool {
	kind := s.text[from].Kind
	return kind == spell.Digit || kind == spell.Letter && s.text.RunEnd(from)-from < longestCode
}

// wordEnd returns the end of the word, of one script, that begins at from.
func (s *searcher) wordEnd(from int) int {
	to := from + 1
	for !s.marks[to].ends && s.text.Continues(to) {
		to++
	}
	return to
}

// compoundEnd returns the end of the Japanese compound that goes on at a position.
func (s *searcher) compoundEnd(i int) int {
	for i < len(s.text) && s.text[i].Gap == spell.NoGap && s.text[i].Kind.Japanese() && s.marks[i].part.names() && !s.marks[i].apart {
		i++
	}
	return i
}

// contentEnd returns the end of the last word before a position that names
// something. There must be one.
func (s *searcher) contentEnd(end int) int {
	for !s.marks[end-1].part.names() {
		end--
	}
	return end
}
