package match

import (
	"math/bits"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findHomophones reads the query's kanji in every way, to find a term that was
// typed with a wrong kanji of the right sound (冷蔵子), or with kanji for some of
// its kana.
func (m *Matcher) findHomophones(from int) {
	const reach = 6 // within which the first kanji must come
	for i := from; i < min(from+reach, len(m.Text)) && (i == from || m.Text[i].Gap == spell.NoGap); i++ {
		if m.Text[i].Kind == spell.Kanji {
			m.followReadings(from, from, readingState{node: m.Spellings.Root(), kana: m.reading[:0]})
			return
		}
	}
}

type readingState struct {
	node trie.Node
	last rune
	kana spell.Text
}

func (m *Matcher) followReadings(from, i int, at readingState) {
	if at.node.HasValues() {
		m.addHomophones(from, i, at)
	}
	const longest = 12
	if i == min(from+longest, len(m.Text)) || i > from && m.Text[i].Gap != spell.NoGap || !m.Text[i].Kind.Japanese() || !m.step() {
		return
	}
	c := m.Text[i]
	if c.Kind != spell.Kanji {
		if m.readKana(&at, c.R) {
			m.followReadings(from, i+1, at)
		}
		return
	}
	for _, reading := range m.readingsOf(c.R) {
		// After the first, a kanji may be voiced; its voiced kana follow the plain one.
		plain := index.KanaBase + rune(reading[0])
		for first := plain; first == plain || i > from && spell.Unvoiced(first) == plain; first++ {
			if next := at; m.readKana(&next, first) {
				m.followReading(from, i, next, reading[1:])
			}
		}
	}
}

func (m *Matcher) readingsOf(kanji rune) []index.KanjiReading {
	if !index.IsKanji(kanji) {
		return nil
	}
	return m.Kanji.Get(uint32(kanji - index.FirstKanji))
}

// followReading reads the rest of the kanji at i. Its last kana may be cut
// short before the next kanji, as in 洗濯機.
func (m *Matcher) followReading(from, i int, at readingState, rest []uint8) {
	if len(rest) == 0 || rest[0] == 0 {
		m.followReadings(from, i+1, at)
		return
	}
	kana := index.KanaBase + rune(rest[0])
	if next := at; m.readKana(&next, kana) {
		m.followReading(from, i, next, rest[1:])
	}
	isLast := len(rest) == 1 || rest[1] == 0
	mayBeCut := isLast && (kana == 'ク' || kana == 'ツ') && m.Text.Continues(i+1)
	if mayBeCut && m.readKana(&at, 'ッ') {
		m.followReadings(from, i+1, at)
	}
}

func (m *Matcher) readKana(at *readingState, r rune) bool {
	if label := spell.LabelOf(r, at.last); label != spell.Silent {
		var ok bool
		if at.node, ok = m.Spellings.Child(at.node, label); !ok {
			return false
		}
		at.last = label
	}
	at.kana = append(at.kana, spell.Char{R: r})
	m.reading = at.kana
	return true
}

func (m *Matcher) addHomophones(from, to int, at readingState) {
	const shortest, shortestInKana = 3, 4
	text := m.Text[from:to]
	m.steps -= len(at.kana)
	typed, check := index.KanjiSignature(text), index.CheckOf(at.kana)
	// A real word has its one reading, by which the index has found its homophones.
	if typed == 0 || len(at.kana) < shortest || len(text) == 2 && m.DictionaryClass(text) != index.UnknownWord {
		return
	}
	for _, sp := range m.Spellings.Values(at.node) {
		meant := m.Terms.At(sp.Term).Kanji
		restIsRight := meant&typed != 0 && len(text) > 1 || len(text)-text.Count(spell.Kanji) >= shortest
		oneWrong := bits.OnesCount32(typed&^meant) <= 1 && restIsRight
		forKana := meant&^typed == 0 && (text.Count(spell.Kanji) == 1 || len(at.kana) >= shortestInKana || len(text) == len(m.Text))
		switch {
		case sp.Check != check || sp.Method.Guess():
		case forKana:
			m.hits.Add(hit.Hit{From: from, To: to, Method: index.ByOtherReading, Cost: hit.SlipCost}.Of(sp))
		case oneWrong:
			m.hits.Add(hit.Hit{From: from, To: to, Method: index.ByHomophone, Cost: hit.SlipCost}.Of(sp))
		}
	}
}
