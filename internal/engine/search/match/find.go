package match

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findSpellings finds every term that is spelled anywhere in the query.
func (m *Matcher) findSpellings() {
	for from := range m.Text {
		if canCut(m.Text, from) {
			m.walk(m.Text, from, func(to, depth int, node trie.Node) { m.addSpellings(from, to, depth, node) })
		}
	}
}

// canCut reports whether a term may begin or end at a position.
func canCut(text spell.Text, i int) bool {
	return !text.Continues(i) || text[i].Kind != spell.Digit && !spell.Dependent(text[i].R)
}

// walk calls found wherever a key that begins at from ends, with its length.
func (m *Matcher) walk(text spell.Text, from int, found func(to, depth int, node trie.Node)) {
	node, last, depth := m.Spellings.Root(), spell.Silent, 0
	for i := from; i < len(text) && (i == from || text[i].Gap < spell.Stop); {
		label, next := text.Label(i, last)
		if label != spell.Silent {
			var ok bool
			if node, ok = m.Spellings.Child(node, label); !ok {
				return
			}
			last = label
			depth++
		}
		beforeParticle := next < len(text) && text[next].R == 'ッ' // as in あさりって
		between := label == spell.Silent && last > 'ヿ'            // a の that may join two kanji
		if i = next; node.HasValues() && !between && (beforeParticle || canCut(text, i)) {
			found(i, depth, node)
		}
	}
}

// shortKey is the length up to which different words often share a key: ビル and ビール.
const shortKey = 2

func (m *Matcher) addSpellings(from, to, depth int, node trie.Node) {
	text, spellings := m.Text[from:to], m.Spellings.Values(node)
	if len(text) == 1 && text[0].Kind.Kana() && m.Text.Continues(from) && m.Text.Continues(to) {
		return // one kana amid others is no word
	}
	check := index.CheckOf(text)
	exact := slices.ContainsFunc(spellings, func(sp index.Spelling) bool { return sp.Check == check && !sp.Method.Guess() })
	for _, sp := range spellings {
		h := hit.Hit{From: from, To: to, Term: sp.Term, Method: sp.Method, Need: sp.Need, Loose: sp.Check != check}
		if h.Loose {
			known := m.KanaClass(from, to)
			short := depth <= shortKey
			tooSlight := depth == 1 || text[0].Kind == spell.Digit || short && exact
			meansItself := known == index.ProperNoun || short && text[0].Kind == spell.Katakana
			if tooSlight || sp.Method == index.ByHomophone || sp.Method != index.AsWritten && meansItself {
				continue
			}
			if h.Method = max(h.Method, index.ByVariant); short && known != index.UnknownWord {
				h.Method, h.RealWord = index.ByTypo, true
			}
		}
		if sp.Method == index.ByAbbreviation {
			h.RealWord = m.KanaClass(from, to) != index.UnknownWord
		}
		m.hits.Add(h)
	}
}

// findRomaji finds the terms whose readings are written in Latin letters.
func (m *Matcher) findRomaji() {
	m.romaji = m.romaji[:0]
	for from := 0; from < len(m.Text); from = m.Text.RunEnd(from) {
		if m.Text[from].Kind != spell.Letter {
			continue
		}
		start := len(m.romaji)
		kana, ok := spell.FromRomaji(m.romaji, m.Text, from, m.Text.RunEnd(from))
		if m.romaji = kana; ok && start > 0 && int(kana[start-1].To) != from {
			kana[start].Gap = spell.Stop // something else lies between
		}
	}
	for from := range m.romaji {
		if !canCut(m.romaji, from) {
			continue
		}
		m.walk(m.romaji, from, func(to, depth int, node trie.Node) {
			check := index.CheckOf(m.romaji[from:to])
			for _, sp := range m.Spellings.Values(node) {
				h := hit.Hit{From: int(m.romaji[from].From), To: int(m.romaji[to-1].To), Method: max(sp.Method, index.ByReading)}.Of(sp)
				if sp.Check != check {
					h.Method = max(h.Method, index.ByVariant)
				}
				if sp.Check == check || depth > 1 && !sp.Method.Guess() {
					m.hits.Add(h)
				}
			}
		})
	}
}

// eachStart calls visit where a word of the query begins, and where a term that
// began so and is not too short ends, which visit itself may bring about. A word
// that one term spells is cut only by sound: アフリカツイン is also Africa Twin.
func (m *Matcher) eachStart(shortest int, visit func(from int)) {
	var reached [spell.MaxLength + 1]bool
	for from := range m.Text {
		if !m.Marks[from].Starts && !reached[from] {
			continue
		}
		visit(from)
		whole := m.Spelled(m.hits, from, m.WordEnd(from))
		for i := range m.hits {
			h := &m.hits[i]
			rash := h.Method.Guess() && (m.Text[from].Kind != spell.Katakana || h.Cost > 1)
			cutsTerm := whole && (h.Method != index.BySound || h.Cost > 0)
			if h.From != from || rash || cutsTerm {
				continue
			}
			if initial := m.Marks[from].Starts && m.Text[from].Kind == spell.Letter; initial || h.To-from >= shortest {
				reached[h.To] = true
			}
		}
	}
}

// LongestTerm returns the longest term anywhere in the query, even inside a
// word. It drops the query's other hits, so it must be the last step.
func (m *Matcher) LongestTerm() (longest hit.Hit, ok bool) {
	m.hits = m.hits[:0]
	m.findSpellings()
	least := hit.FairName
	for i := range m.hits {
		h := &m.hits[i]
		weight := hit.WeightOf(m.Text[h.From:h.To])
		atEdge := m.Marks[h.From].Starts || m.Marks[h.To].Ends
		plain := h.Method == index.AsWritten && m.Text[h.From].Kind.Japanese()
		if weight >= least && atEdge && plain && !m.OnFiller(h) {
			longest, ok, least = *h, true, weight+1
		}
	}
	return longest, ok
}
