package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// mark is what the sentence makes of one position of the query.
type mark struct {
	part         part
	starts, ends bool // a word may start at it, or end before it
	apart        bool // no compound goes on across it
	phrase       uint8
}

// part is the part that a character plays in the sentence.
type part uint8

const (
	content  part = iota // it should be found in an item
	optional             // it may be a name or a year: H2, 2005
	verb                 // or an adjective
	filler
	joint // a particle, which ends a phrase
)

func (p part) names() bool { return p <= optional }

// readSentence marks where the words of the query begin and end, and which of
// them name nothing. Words are never cut at a particle that lies inside a term.
func (s *searcher) readSentence() {
	s.marks, s.listing = s.marks[:0], false
	for i := range len(s.text) + 1 {
		edge := !s.text.Continues(i)
		s.marks = append(s.marks, mark{starts: edge, ends: edge})
	}
	for from := 0; from < len(s.text); {
		to := s.text.RunEnd(from)
		switch s.text[from].Kind {
		case spell.Hiragana:
			s.readHiragana(from, to)
		case spell.Letter:
			s.readLatin(from, to)
		case spell.Digit:
			to = s.readNumber(from, to)
		default:
			s.readRequests(from, to)
			to = s.readCount(from, to)
		}
		from = to
	}
	s.preferSizes()
	s.markDivisions()
	for i := 1; i < len(s.text); i++ {
		if s.marks[i].phrase = s.marks[i-1].phrase; s.beginsPhrase(i) {
			s.marks[i].phrase++
		}
	}
}

func (s *searcher) beginsPhrase(i int) bool {
	if s.text[i].Gap == spell.Comma {
		return s.query[s.text[i-1].To:s.text[i].From] != "・" // which joins the words of a foreign name
	}
	return s.text[i].Gap == spell.Stop || s.marks[i-1].part == joint
}

// markDivisions parts a run after each term such as 千葉県, as in an address.
func (s *searcher) markDivisions() {
	for i := range s.hits {
		if h := &s.hits[i]; h.to-h.from > 1 && h.way == asWritten && s.marks[h.from].starts && s.terms.At(h.term).divided {
			next := &s.marks[h.to]
			next.starts, next.ends, next.apart = true, true, true
		}
	}
}

// eachFunctionWord calls found for the function words that begin at a position, the shortest first.
func (s *searcher) eachFunctionWord(from int, found func(to int, word functionWord)) {
	node := s.grammar.Root()
	for i := from; i < len(s.text) && (i == from || s.text[i].Gap == spell.NoGap); i++ {
		var ok bool
		if node, ok = s.grammar.Child(node, s.text[i].Written()); !ok {
			return
		}
		if node.HasValues() {
			for _, word := range s.grammar.Values(node) {
				found(i+1, word)
			}
		}
	}
}

// functionWord returns the longest function word of some kinds that begins at
// a position, and its end, which is 0 if there is none. A word in Latin letters
// or katakana must be whole.
func (s *searcher) functionWord(from int, kinds ...wordKind) (word functionWord, end int) {
	s.eachFunctionWord(from, func(to int, w functionWord) {
		kind := s.text[to-1].Kind
		cut := (kind == spell.Letter || kind == spell.Katakana) && s.text.Continues(to)
		if to > end && !cut && slices.Contains(kinds, w.kind) {
			word, end = w, to
		}
	})
	return word, end
}

// setWord marks a word of the query that names nothing.
func (s *searcher) setWord(from, to int, p part) {
	for i := from; i < to; i++ {
		s.marks[i].part = p
	}
	s.marks[from].ends, s.marks[to].starts = true, true
	s.marks[from].starts, s.marks[to].ends = true, true
}

func (s *searcher) readLatin(from, to int) {
	word, end := s.functionWord(from, particle, freeWord, request, listing)
	inCode := from > 0 && s.text[from].Gap < spell.Space && !s.text[from-1].Kind.Japanese() ||
		to < len(s.text) && s.text[to].Gap < spell.Space && !s.text[to].Kind.Japanese()
	switch {
	case end != to || inCode:
	case word.kind == particle:
		s.setWord(from, to, joint)
	default:
		s.setWord(from, to, filler)
		s.listing = s.listing || word.kind == listing
	}
}

// readRequests marks the nouns of asking in a run of kanji or katakana. One
// kanji alone is such a word only at the end of the run.
func (s *searcher) readRequests(from, to int) {
	for i := from; i < to; i++ {
		word, end := s.functionWord(i, request, listing)
		if end == 0 || end == i+1 && end < to || s.insideTerm(i, end) {
			continue
		}
		if s.text[i].Kind == spell.Kanji || i == from || s.hitEndsAt(i) && !s.insideFamiliarWord(i) {
			s.setWord(i, end, filler)
			i, s.listing = end-1, s.listing || word.kind == listing
		}
	}
}
