package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// doubt is what speaks against an item: the words of the query that name
// something and that the item does not explain.
type doubt struct {
	any      bool
	weight   int  // of them all
	foreign  bool // one is in katakana or Latin letters
	strange  bool // and is no common noun, so likely a name
	follows  bool // one comes after a word that is explained
	conflict bool // one is a value of a column that the item does not have

	atName, atAny closeness // to the words that may be in the name, and to all that are explained
}

// closeness is how close those words lie to some others. Its numbers are weights.
type closeness struct {
	near       int  // in one phrase with them
	head       int  // ending a compound with them: 教室 in ピアノ教室
	glued      int  // beginning one, in the same script: 高野 in 高野豆腐
	inLoanword bool // which is katakana
	afterWord  bool // and a word of the dictionary
	owned      bool // following them with の

	properNoun bool // one that is near is a proper noun
	code       bool // or a model number or a Latin word
}

// eachLeftOver calls found for each word of the query that is not covered and plays one of some parts.
func (s *searcher) eachLeftOver(covered *span, plays func(part) bool, found func(from, to int)) {
	for from := 0; from < len(s.text); from++ {
		if covered.has(from) || !plays(s.marks[from].part) {
			continue
		}
		to := from + 1
		for s.text.Continues(to) && !covered.has(to) && plays(s.marks[to].part) {
			to++
		}
		found(from, to)
		from = to - 1
	}
}

func (s *searcher) doubt(covered *span) doubt {
	var d doubt
	names, all := s.areaOf(s.namesAmong(covered)), s.areaOf(*covered)
	s.eachLeftOver(covered, func(p part) bool { return p == content }, func(from, to int) {
		if s.namesNothing(covered, from, to) {
			return
		}
		before := spanOf(0, from)
		d.any, d.follows = true, d.follows || covered.overlaps(&before)
		d.weight += weightOf(s.text[from:to])
		known := s.familiarity(from, to)
		if kind := s.text[from].Kind; kind == spell.Katakana || kind == spell.Letter {
			d.foreign, d.strange = true, d.strange || known < commonNoun
		}
		d.conflict = d.conflict || s.anyHit(func(h *hit) bool {
			return h.from == from && h.to == to && !h.way.guess() && s.terms.At(h.term).condition
		})
		s.approach(&d.atName, &names, from, to, known)
		s.approach(&d.atAny, &all, from, to, known)
	})
	return d
}

// namesAmong returns the covered words that may be in a name, or all if none may.
func (s *searcher) namesAmong(covered *span) span {
	names := *covered
	for i := range s.hits {
		if h := &s.hits[i]; covered.contains(&h.span) && h.need < needsUnit && (h.solid || !h.openLeft && !h.openRight) && !s.terms.At(h.term).named {
			names.remove(&h.span)
		}
	}
	if names == (span{}) {
		return *covered
	}
	return names
}

// area is some characters of the query, and the phrases that they lie in.
type area struct {
	span
	phrases span
}

func (s *searcher) areaOf(characters span) area {
	p := area{span: characters}
	for i := range s.text {
		if p.has(i) {
			p.phrases.set(int(s.marks[i].phrase))
		}
	}
	return p
}

// approach adds a word to the closeness of some others.
func (s *searcher) approach(c *closeness, others *area, from, to int, known familiarity) {
	first, weight := s.text[from], weightOf(s.text[from:to])
	if others.phrases.has(int(s.marks[from].phrase)) {
		c.near += weight
		c.properNoun, c.code = c.properNoun || known == properNoun, c.code || !first.Kind.Japanese()
	}
	if others.has(from-1) && first.Gap == spell.NoGap && !s.marks[from].apart && s.marks[from-1].part != filler && first.Kind.Japanese() && s.text[from-1].Kind.Japanese() {
		c.head += s.headWeight(from, to)
	}
	if others.has(to) && !s.marks[to].ends {
		c.glued, c.inLoanword = c.glued+weight, c.inLoanword || first.Kind == spell.Katakana
		c.afterWord = c.afterWord || known != unfamiliar
	}
	c.owned = c.owned || others.has(from-2) && s.text[from-1].R == 'ノ'
}

// headWeight is how much a word that ends a compound speaks against the name
// before it. It is little for a likely remark: what is done with the thing
// (掃除機修理), or any word in kanji after a place (鎌倉方面) or a model (モンキー不動車).
func (s *searcher) headWeight(from, to int) int {
	word := s.text[from:to]
	inKanji := word[0].Kind == spell.Kanji
	afterPlace := from >= 2 && s.marks[from-2].starts && s.text[from-1].Kind == spell.Kanji && s.lookUp(s.text[from-2:from]) == properNoun
	switch {
	case inKanji && afterPlace:
		return kanjiWeight
	case inKanji && s.ofModels, s.lookUp(word) == actionNoun:
		return min(weightOf(word), shortName)
	}
	return weightOf(word)
}

// namesNothing reports whether a word that is left over is no cause for doubt after all.
func (s *searcher) namesNothing(covered *span, from, to int) bool {
	switch last := s.text[to-1]; {
	case s.alternatives.has(from) && covered.overlaps(&s.alternatives):
		return true
	case last.Kind == spell.Hiragana: // so short a word between particles is more likely grammar
		return to-from <= 2 && from > 0 && s.marks[from-1].part == joint && s.marks[to].ends && !covered.has(to) && (to < len(s.text) || !covered.has(from-2))
	case covered.has(from - 1):
		return false
	case last.R == '種' && to-from == 2: // the kinds of anything: 機種, 品種
		return true
	}
	return s.onlyDivisions(from, to)
}

// onlyDivisions reports whether a word is made of the suffixes that the catalog's names end in: 市町村.
func (s *searcher) onlyDivisions(from, to int) bool {
	for i := from; i < to; i++ {
		if !s.anyHit(func(h *hit) bool { return h.from == i && h.to == i+1 && s.terms.At(h.term).divided }) {
			return false
		}
	}
	return true
}
