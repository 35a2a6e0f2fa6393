package search

import (
	"math/bits"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findHomophones reads the query's kanji in every way, to find a term that was
// typed with a wrong kanji of the right sound (冷蔵子), or with kanji for some of
// its kana.
func (s *searcher) findHomophones(from int) {
	const reach = 6 // within which the first kanji must come
	for i := from; i < min(from+reach, len(s.text)) && (i == from || s.text[i].Gap == spell.NoGap); i++ {
		if s.text[i].Kind == spell.Kanji {
			s.followReadings(from, from, readingState{node: s.spellings.Root(), kana: s.reading[:0]})
			return
		}
	}
}

type readingState struct {
	node trie.Node
	last rune
	kana spell.Text
}

func (s *searcher) followReadings(from, i int, at readingState) {
	if at.node.HasValues() {
		s.addHomophones(from, i, at)
	}
	const longest = 12
	if i == min(from+longest, len(s.text)) || i > from && s.text[i].Gap != spell.NoGap || !s.text[i].Kind.Japanese() || !s.step() {
		return
	}
	c := s.text[i]
	if c.Kind != spell.Kanji {
		if s.readKana(&at, c.R) {
			s.followReadings(from, i+1, at)
		}
		return
	}
	for _, reading := range s.readingsOf(c.R) {
		// After the first, a kanji may be voiced; its voiced kana follow the plain one.
		plain := kanaBase + rune(reading[0])
		for first := plain; first == plain || i > from && spell.Unvoiced(first) == plain; first++ {
			if next := at; s.readKana(&next, first) {
				s.followReading(from, i, next, reading[1:])
			}
		}
	}
}

func (s *searcher) readingsOf(kanji rune) []kanjiReading {
	if !isKanji(kanji) {
		return nil
	}
	return s.kanji.Get(uint32(kanji - firstKanji))
}

// followReading reads the rest of the kanji at i. Its last kana may be cut
// short before the next kanji, as in 洗濯機.
func (s *searcher) followReading(from, i int, at readingState, rest []uint8) {
	if len(rest) == 0 || rest[0] == 0 {
		s.followReadings(from, i+1, at)
		return
	}
	kana := kanaBase + rune(rest[0])
	if next := at; s.readKana(&next, kana) {
		s.followReading(from, i, next, rest[1:])
	}
	if last := len(rest) == 1 || rest[1] == 0; last && (kana == 'ク' || kana == 'ツ') && s.text.Continues(i+1) && s.readKana(&at, 'ッ') {
		s.followReadings(from, i+1, at)
	}
}

func (s *searcher) readKana(at *readingState, r rune) bool {
	if label := spell.LabelOf(r, at.last); label != spell.Silent {
		var ok bool
		if at.node, ok = s.spellings.Child(at.node, label); !ok {
			return false
		}
		at.last = label
	}
	at.kana = append(at.kana, spell.Char{R: r})
	s.reading = at.kana
	return true
}

func (s *searcher) addHomophones(from, to int, at readingState) {
	const shortest, shortestInKana = 3, 4
	text := s.text[from:to]
	s.steps -= len(at.kana)
	typed, check := kanjiSignature(text), checkOf(at.kana)
	// A real word has its one reading, by which the index has found its homophones.
	if typed == 0 || len(at.kana) < shortest || len(text) == 2 && s.lookUp(text) != unfamiliar {
		return
	}
	for _, sp := range s.spellings.Values(at.node) {
		meant := s.terms.At(sp.term).kanji
		oneWrong := bits.OnesCount32(typed&^meant) <= 1 && (meant&typed != 0 && len(text) > 1 || len(text)-text.Count(spell.Kanji) >= shortest)
		forKana := meant&^typed == 0 && (text.Count(spell.Kanji) == 1 || len(at.kana) >= shortestInKana || len(text) == len(s.text))
		switch {
		case sp.check != check || sp.way.guess():
		case forKana:
			s.addHit(hit{from: from, to: to, way: byOtherReading, cost: slipCost}.of(sp))
		case oneWrong:
			s.addHit(hit{from: from, to: to, way: byHomophone, cost: slipCost}.of(sp))
		}
	}
}
