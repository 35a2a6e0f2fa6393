package passage

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// This file cuts unbroken Japanese into words, by the cheapest path through the
// text's terms, the words of grammar, and unknown characters.

const (
	grammarCost = 9
	termCost    = 10
	readingCost = 12
	guessCost   = 25
	unknownCost = 14 // for each character
)

const (
	// A key of up to shortKey characters must have its word's length too: ビル is not ビール.
	shortKey = 2
	// minKatakanaPart is the shortest word that is believed inside a longer one in katakana.
	minKatakanaPart = 3
)

// A step is the last word of the cheapest path to a position.
type step struct {
	word
	cost int
}

func (s *searcher) cutJapanese(from, to int) {
	t := s.text[:to]
	s.steps = append(s.steps[:0], make([]step, to+1)...)
	for i := from; i < to; i++ {
		if i > from && s.steps[i].cost == 0 {
			continue
		}
		s.offerGrammar(t, i)
		s.offerTerms(t, i)
		if t[i].Kind != spell.Katakana {
			s.offer(word{from: i, to: i + 1}, unknownCost)
			continue
		}
		// One character is never all that is unknown of a word in katakana.
		end := t.RunEnd(i)
		for j := min(i+2, end); j <= end; j++ {
			if j > i+1 || !t.Continues(i) {
				s.offer(word{from: i, to: j}, unknownCost*(j-i))
			}
		}
		if !t.Continues(i) && s.steps[end].isUnknownName() {
			if terms := s.guessKana(t[i:end]); len(terms) > 0 {
				s.offer(word{from: i, to: end, terms: terms, guessed: true}, guessCost)
			}
		}
	}
	start := len(s.words)
	for at := to; at > from; at = s.steps[at].from {
		w, last := s.steps[at].word, len(s.words)-1
		if last >= start && w.isUnknownName() && s.words[last].isUnknownName() && t.Continues(w.to) {
			s.words[last].from = w.from
		} else {
			s.words = append(s.words, w)
		}
	}
	slices.Reverse(s.words[start:])
}

func (s *searcher) offer(w word, cost int) {
	best := &s.steps[w.to]
	if cost += s.steps[w.from].cost; best.cost == 0 || cost < best.cost {
		*best = step{w, cost}
	} else if best.from == w.from && best.role > function && !best.known() {
		best.terms = w.terms // a word that tells little may still be in the text
	}
}

func (s *searcher) offerGrammar(t spell.Text, from int) {
	node := s.x.grammar.Root()
	for i := from; i < len(t); i++ {
		var ok bool
		if node, ok = s.x.grammar.Child(node, t[i].Written()); !ok {
			return
		}
		if node.HasValues() {
			s.offer(word{from: from, to: i + 1, role: s.x.grammar.Values(node)[0]}, grammarCost)
		}
	}
}

func (s *searcher) offerTerms(t spell.Text, from int) {
	if spell.Dependent(t[from].R) {
		return
	}
	node, last, depth := s.x.spellings.Root(), spell.Silent, 0
	for i := from; i < len(t); {
		var label rune
		if label, i = t.Label(i, last); label != spell.Silent {
			var ok bool
			if node, ok = s.x.spellings.Child(node, label); !ok {
				return
			}
			last, depth = label, depth+1
		}
		if !node.HasValues() || i < len(t) && spell.Dependent(t[i].R) && t[i].Kind == t[i-1].Kind && t[i].R != 'ッ' {
			continue
		}
		cost := readingCost
		terms := s.termsOf(s.x.spellings.Values(node), func(one spelling) bool {
			fits := (depth > shortKey || int(one.Length) == i-from) && isBelieved(t, from, i, one.Reading == 1)
			if fits && one.Reading == 0 {
				cost = termCost
			}
			return fits
		})
		if len(terms) > 0 {
			s.offer(word{from: from, to: i, terms: terms}, cost)
		}
	}
}

// isBelieved reports whether kana that spell a term are unlikely to do so by chance.
func isBelieved(t spell.Text, from, to int, byReading bool) bool {
	first, last, length := t[from], t[to-1], to-from
	startsInside := first.Kind == spell.Katakana && t.Continues(from)
	endsInside := last.Kind == spell.Katakana && t.Continues(to)
	switch {
	case startsInside || endsInside:
		return !byReading && length >= minKatakanaPart
	case first.Kind != spell.Hiragana || t[from:to].Count(spell.Kanji) > 0:
		return length > 1 || first.Kind == spell.Kanji
	case length > shortKey:
		return true
	}
	startsPhrase := from == 0 || first.Gap != spell.NoGap
	return length == shortKey && (startsPhrase || !byReading && !isKanji(t[from-1]))
}
