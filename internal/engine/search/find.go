package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// findSpellings finds every term that is spelled anywhere in the query.
func (s *searcher) findSpellings() {
	for from := range s.text {
		if canCut(s.text, from) {
			s.walk(s.text, from, func(to, depth int, node trie.Node) { s.addSpellings(from, to, depth, node) })
		}
	}
}

// canCut reports whether a term may begin or end at a position.
func canCut(text spell.Text, i int) bool {
	return !text.Continues(i) || text[i].Kind != spell.Digit && !spell.Dependent(text[i].R)
}

// walk calls found wherever a key that begins at from ends, with its length.
func (s *searcher) walk(text spell.Text, from int, found func(to, depth int, node trie.Node)) {
	node, last, depth := s.spellings.Root(), spell.Silent, 0
	for i := from; i < len(text) && (i == from || text[i].Gap < spell.Stop); {
		label, next := text.Label(i, last)
		if label != spell.Silent {
			var ok bool
			if node, ok = s.spellings.Child(node, label); !ok {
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

func (s *searcher) addSpellings(from, to, depth int, node trie.Node) {
	text, spellings := s.text[from:to], s.spellings.Values(node)
	if len(text) == 1 && text[0].Kind.Kana() && s.text.Continues(from) && s.text.Continues(to) {
		return // one kana amid others is no word
	}
	check := checkOf(text)
	exact := slices.ContainsFunc(spellings, func(sp spelling) bool { return sp.check == check && !sp.way.guess() })
	for _, sp := range spellings {
		h := hit{from: from, to: to, term: sp.term, way: sp.way, need: sp.need, loose: sp.check != check}
		if h.loose {
			known := s.familiarity(from, to)
			short := depth <= shortKey
			if depth == 1 || text[0].Kind == spell.Digit || sp.way == byHomophone || short && exact ||
				sp.way != asWritten && (known == properNoun || short && text[0].Kind == spell.Katakana) {
				continue
			}
			if h.way = max(h.way, byVariant); short && known != unfamiliar {
				h.way, h.familiar = byTypo, true
			}
		}
		if sp.way == byAbbreviation {
			h.familiar = s.familiarity(from, to) != unfamiliar
		}
		s.addHit(h)
	}
}

// findRomaji finds the terms whose readings are written in Latin letters.
func (s *searcher) findRomaji() {
	s.romaji = s.romaji[:0]
	for from := 0; from < len(s.text); from = s.text.RunEnd(from) {
		if s.text[from].Kind != spell.Letter {
			continue
		}
		start := len(s.romaji)
		kana, ok := spell.FromRomaji(s.romaji, s.text, from, s.text.RunEnd(from))
		if s.romaji = kana; ok && start > 0 && int(kana[start-1].To) != from {
			kana[start].Gap = spell.Stop // something else lies between
		}
	}
	for from := range s.romaji {
		if !canCut(s.romaji, from) {
			continue
		}
		s.walk(s.romaji, from, func(to, depth int, node trie.Node) {
			check := checkOf(s.romaji[from:to])
			for _, sp := range s.spellings.Values(node) {
				h := hit{from: int(s.romaji[from].From), to: int(s.romaji[to-1].To), term: sp.term, way: max(sp.way, byReading), need: sp.need}
				if sp.check != check {
					h.way = max(h.way, byVariant)
				}
				if sp.check == check || depth > 1 && !sp.way.guess() {
					s.addHit(h)
				}
			}
		})
	}
}

// eachStart calls visit where a word of the query begins, and where a term that
// began so and is not too short ends, which visit itself may bring about. A word
// that one term spells is cut only by sound: アフリカツイン is also Africa Twin.
func (s *searcher) eachStart(shortest int, visit func(from int)) {
	var reached [spell.MaxLength + 1]bool
	for from := range s.text {
		if !s.marks[from].starts && !reached[from] {
			continue
		}
		visit(from)
		whole := s.spelled(from, s.wordEnd(from))
		for i := range s.hits {
			h := &s.hits[i]
			if h.from != from || h.way.guess() && (s.text[from].Kind != spell.Katakana || h.cost > 1) || whole && (h.way != bySound || h.cost > 0) {
				continue
			}
			if initial := s.marks[from].starts && s.text[from].Kind == spell.Letter; initial || h.to-from >= shortest {
				reached[h.to] = true
			}
		}
	}
}
