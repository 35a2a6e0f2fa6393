// Package parse tells the names in a query from its grammar.
//
// Japanese has no spaces, and a name may look like grammar. So the parser is
// given the terms that the query spells, and never cuts one of them at a particle.
package parse

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Sentence is a query with the part that each of its characters plays. Only a
// parser writes it; later stages read it.
type Sentence struct {
	*index.Tables // the index that it was read against
	Query         string
	Text          spell.Text
	Marks         []Mark   // one for each character, and one for the end
	Listing       bool     // the query asks for a list
	Closed        hit.Span // taken by conditions, so that no hit may lie there
}

// Mark is what the sentence makes of one position of the query.
type Mark struct {
	Part         Part
	Starts, Ends bool // a word may start at it, or end before it
	Apart        bool // no compound goes on across it
	Phrase       uint8
}

// Part is the part that a character plays in the sentence.
type Part uint8

const (
	ContentPart  Part = iota // it should be found in an item
	optionalPart             // it may be a name or a year: H2, 2005
	VerbPart                 // or an adjective
	FillerPart
	ParticlePart // a particle, which ends a phrase
)

// Names reports whether a character may belong to a name.
func (p Part) Names() bool { return p <= optionalPart }

// MarkRuns takes each run of one script for a word that names something.
func (s *Sentence) MarkRuns() {
	s.Marks, s.Listing = s.Marks[:0], false
	for i := range len(s.Text) + 1 {
		edge := !s.Text.Continues(i)
		s.Marks = append(s.Marks, Mark{Starts: edge, Ends: edge})
	}
}

// IsClosed reports whether a hit lies on characters that a condition has taken.
func (s *Sentence) IsClosed(h *hit.Hit) bool {
	span := hit.SpanOf(h.From, h.To)
	return s.Closed.Overlaps(&span)
}

// Quote returns characters of the query as they were typed.
func (s *Sentence) Quote(from, to int) string { return s.Query[s.Text[from].From:s.Text[to-1].To] }

// Spelled reports whether one sure hit covers a word.
func (s *Sentence) Spelled(hits hit.List, from, to int) bool {
	return hits.Any(func(h *hit.Hit) bool {
		sure := !h.Method.Guess() && h.Need <= index.NeedsCompany
		covers := h.From <= from && to <= h.To
		return sure && covers && (h.From == from || s.Marks[h.From].Starts)
	})
}

// KanaClass looks up a word in kana of the query.
func (s *Sentence) KanaClass(from, to int) index.WordClass {
	if text := s.Text[from:to]; text.All(spell.Katakana) || text.All(spell.Hiragana) {
		return s.DictionaryClass(text)
	}
	return index.UnknownWord
}

// IsCode reports whether a number, or letters too few for a word, begin at a position.
func (s *Sentence) IsCode(from int) bool {
	kind := s.Text[from].Kind
	return kind == spell.Digit || kind == spell.Letter && s.Text.RunEnd(from)-from < index.LongestCode
}

// WordEnd returns the end of the word, of one script, that begins at from.
func (s *Sentence) WordEnd(from int) int {
	to := from + 1
	for !s.Marks[to].Ends && s.Text.Continues(to) {
		to++
	}
	return to
}

// CompoundEnd returns the end of the Japanese compound that goes on at a position.
func (s *Sentence) CompoundEnd(i int) int {
	for i < len(s.Text) && s.Text[i].Gap == spell.NoGap && s.Text[i].Kind.Japanese() && s.Marks[i].Part.Names() && !s.Marks[i].Apart {
		i++
	}
	return i
}

// ContentEnd returns the end of the last word before a position that names
// something. There must be one.
func (s *Sentence) ContentEnd(end int) int {
	for !s.Marks[end-1].Part.Names() {
		end--
	}
	return end
}

// OnFiller reports whether a hit lies only on words that name nothing.
func (s *Sentence) OnFiller(h *hit.Hit) bool {
	return !slices.ContainsFunc(s.Marks[h.From:h.To], func(m Mark) bool { return m.Part.Names() })
}

// IsWholeQuery reports whether nothing outside a hit must be found.
func (s *Sentence) IsWholeQuery(h *hit.Hit) bool {
	isContent := func(m Mark) bool { return m.Part == ContentPart }
	return !slices.ContainsFunc(s.Marks[:h.From], isContent) && !slices.ContainsFunc(s.Marks[h.To:len(s.Text)], isContent)
}

// WordAround returns the bounds of the query's word that has a position inside it.
func (s *Sentence) WordAround(i int) (from, to int) {
	for from = i; !s.Marks[from].Starts; from-- {
	}
	for to = i + 1; !s.Marks[to].Ends; to++ {
	}
	return from, to
}

// InsideRealWord reports whether a position cuts a katakana word of the dictionary.
func (s *Sentence) InsideRealWord(i int) bool {
	return s.Text[i].Kind == spell.Katakana && s.KanaClass(s.WordAround(i)) != index.UnknownWord
}

// IsSubject reports whether some words stand apart in a sentence that goes on
// about them. The noun after の is not its subject but what is asked of it.
func (s *Sentence) IsSubject(from, to int) bool {
	owned := from > 1 && s.Text[from-1].R == 'ノ' && s.Marks[from-2].Part == ContentPart
	return !owned && (from == 0 || s.Marks[from-1].Part != ContentPart) && to < len(s.Text) && s.Marks[to].Part != ContentPart
}

// IsNameless reports whether the query is all filler, which is then searched for as it is.
func (s *Sentence) IsNameless() bool {
	return !slices.ContainsFunc(s.Marks[:len(s.Text)], func(m Mark) bool { return m.Part.Names() })
}

// EachLeftOver calls found for each word of the query that is not covered and plays one of some parts.
func (s *Sentence) EachLeftOver(covered *hit.Span, plays func(Part) bool, found func(from, to int)) {
	for from := 0; from < len(s.Text); from++ {
		if covered.Has(from) || !plays(s.Marks[from].Part) {
			continue
		}
		to := from + 1
		for s.Text.Continues(to) && !covered.Has(to) && plays(s.Marks[to].Part) {
			to++
		}
		found(from, to)
		from = to - 1
	}
}

// Ignored returns the words of the query, as typed, that played no part. Bare grammar is left out.
func (s *Sentence) Ignored(covered *hit.Span) []string {
	var words []string
	start, end := 0, 0
	flush := func() {
		word := s.Text[start:end]
		grammar := !slices.ContainsFunc(s.Marks[start:end], func(m Mark) bool { return m.Part.Names() }) &&
			(word.All(spell.Hiragana) || word.All(spell.Letter))
		if !grammar && !slices.Contains(words, s.Quote(start, end)) {
			words = append(words, s.Quote(start, end))
		}
	}
	s.EachLeftOver(covered, func(p Part) bool { return p != ParticlePart }, func(from, to int) {
		if from != end || s.Text[from].Gap >= spell.Space {
			flush()
			start = from
		}
		end = to
	})
	flush()
	return words
}

// EndsVerbalNoun reports whether a character, though marked as a verb's, is the
// one kana that makes a noun of it: 南向き, or the 食べ of 食べ放題.
func (s *Sentence) EndsVerbalNoun(i int) bool {
	if i == 0 || s.Marks[i].Part != VerbPart || s.Text[i-1].Kind != spell.Kanji {
		return false
	}
	inflected := s.Text.Continues(i+1) && !strings.ContainsRune("でのがはをと", s.Text[i+1].Written())
	return !inflected && strings.ContainsRune("きぎしじちびみりえけげせべめれ", s.Text[i].Written())
}

// HasOtherKanji reports whether a noun or a verb in kanji lies outside some characters.
func (s *Sentence) HasOtherKanji(covered *hit.Span) bool {
	for i, c := range s.Text {
		if c.Kind == spell.Kanji && !covered.Has(i) && s.Marks[i].Part <= VerbPart {
			return true
		}
	}
	return false
}
