package match

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// guessWords looks for what was meant by each word that no term spells.
func (m *Matcher) guessWords() {
	m.eachStart(3, func(from int) {
		kind, to := m.Text[from].Kind, m.WordEnd(from)
		if part := m.Marks[from].Part; !part.Names() && (part != parse.VerbPart || kind != spell.Kanji) || m.IsCode(from) {
			return
		}
		if end := m.CompoundEnd(to); kind.Japanese() && !m.Spelled(m.hits, from, end) {
			m.findHomophones(from)
			if m.KanaClass(from, to) == index.UnknownWord || kind == spell.Hiragana {
				m.findOtherReadings(m.Text, from)
			}
			if end-from > 2 {
				m.findContractions(from, end)
			}
		}
		if !m.Marks[from].Part.Names() {
			return
		}
		if kind != spell.Kanji && !m.Spelled(m.hits, from, to) {
			m.findBeginnings(from, to)
		}
		// A typo in hiragana may pass for a particle, so the whole run is considered.
		if !m.Spelled(m.hits, from, m.ContentEnd(m.Text.RunEnd(from))) {
			m.findTypos(m.Text, from, m.Text.RunEnd(from), hit.AnyTypo)
		}
	})
	if !m.Marks[0].Part.Names() && len(m.Text) > 3 && m.Text.All(spell.Hiragana) {
		m.findTypos(m.Text, 0, len(m.Text), hit.AnyTypo) // a slip has made a name look like grammar
	}
	for from := range m.romaji {
		const shortest = 4 // kana
		to := m.romaji.RunEnd(from)
		if !m.romaji.Continues(from) && to-from >= shortest && !m.Spelled(m.hits, int(m.romaji[from].From), int(m.romaji[to-1].To)) {
			m.findTypos(m.romaji, from, to, hit.AnyTypo)
			m.findOtherReadings(m.romaji, from)
		}
	}
}

// guessAgain looks for typos that make another word, and reports whether it
// found any: any slip in a model code, and a voicing mark in katakana (ベッド and
// ベット). A number that exists is no typo.
func (m *Matcher) guessAgain() bool {
	before := len(m.hits)
	for from := 0; from < len(m.Text); from = m.Text.RunEnd(from) {
		to := m.Text.RunEnd(from)
		beside := slices.ContainsFunc(m.hits[:before], func(h hit.Hit) bool { return h.To == from || h.From == to })
		switch kind := m.Text[from].Kind; {
		case !beside:
		case kind == spell.Katakana && m.Spelled(m.hits, from, to):
			m.findTypos(m.Text, from, to, hit.SlipCost)
		case kind == spell.Letter && m.IsCode(from),
			kind == spell.Digit && m.Marks[from].Part == parse.ContentPart && !m.Spelled(m.hits, from, to):
			m.findTypos(m.Text, from, to, hit.AnyTypo)
		}
	}
	return len(m.hits) > before
}

// runWalk is a walk along the query, or along its romaji, from one position.
type runWalk struct {
	*Matcher
	run       spell.Text
	from      int
	romanized bool
}

func (m *Matcher) walkOf(run spell.Text, from int) runWalk {
	return runWalk{m, run, from, &run[0] != &m.Text[0]}
}

// guess returns a hit on the characters of the query that the run has up to a position.
func (w *runWalk) guess(to int, method index.Method, cost int) hit.Hit {
	h := hit.Hit{From: w.from, To: to, Method: method, Cost: uint8(cost)}
	if w.romanized {
		h.From, h.To = int(w.run[w.from].From), int(w.run[to-1].To)
	}
	return h
}
