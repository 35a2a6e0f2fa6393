package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// vet drops the hits that can count for no item, and puts the rest in the order
// in which an item should try them: the longest first.
func (s *searcher) vet() {
	s.dropChanceHits()
	starts, ends := s.chainHits()
	longestFirst := func(h *hit) int {
		return (spell.MaxLength-h.to+h.from)<<16 | h.from<<8 | int(h.way)<<4 | int(h.cost)
	}
	kept := s.spare[:0]
	var repeats [256]uint8 // by the term's low bits
	for _, i := range s.hitOrder(longestFirst) {
		h := &s.hits[i&indexMask]
		beside := ends.has(h.from) || ends.has(h.from-1) || starts.has(h.to) || h.to < len(s.text) && starts.has(h.to+1)
		if h.span == (span{}) || h.need == needsNeighbour && !beside || repeats[h.term%256] == maxRepeats {
			continue
		}
		if len(kept) == maxHits {
			s.cut = true
			break
		}
		repeats[h.term%256]++
		kept = append(kept, *h)
	}
	s.hits, s.spare = kept, s.hits
}

// chainHits gives a span to each hit that is solid, or is part of a chain of
// hits across a whole word. It returns where those start and end.
func (s *searcher) chainHits() (starts, ends span) {
	order := s.hitOrder(func(h *hit) int { return h.from })
	for _, i := range order {
		h := &s.hits[i&indexMask]
		h.openLeft, h.openRight = !s.marks[h.from].starts, !s.marks[h.to].ends
		h.weight = weightOf(s.text[h.from:h.to])
		if h.solid = s.isSolid(h); h.solid || !h.openLeft || ends.has(h.from) {
			ends.set(h.to)
			h.span = spanOf(h.from, h.to)
		}
	}
	for _, i := range slices.Backward(order) {
		if h := &s.hits[i&indexMask]; h.span != (span{}) && (h.solid || !h.openRight || starts.has(h.to)) {
			starts.set(h.from)
			s.setNeed(h)
		} else {
			h.span = span{}
		}
	}
	return starts, ends
}

const indexMask = maxFound - 1

// hitOrder sorts the hits by a key without moving them. Their indexes are under indexMask.
func (s *searcher) hitOrder(key func(*hit) int) []int64 {
	s.sorting = s.sorting[:0]
	for i := range s.hits {
		s.sorting = append(s.sorting, int64(key(&s.hits[i]))*maxFound+int64(i))
	}
	slices.Sort(s.sorting)
	return s.sorting
}

func (s *searcher) dropChanceHits() {
	var inside span // the cuts within the words that one hit explains
	for i := range s.hits {
		if h := &s.hits[i]; h.way <= bySound && h.to-h.from > 1 && s.marks[h.from].starts && s.marks[h.to].ends {
			cuts := spanOf(h.from+1, h.to)
			inside.add(&cuts)
		}
	}
	kept := 0
	for i := range s.hits {
		h := &s.hits[i]
		if !s.isChance(h, inside.has(h.from) && !s.marks[h.from].starts || inside.has(h.to) && !s.marks[h.to].ends) {
			s.hits[kept] = *h
			kept++
		}
	}
	s.hits = s.hits[:kept]
}

// isChance reports whether a hit is too slight for the place where it lies,
// which may be inside a word that is explained without it.
func (s *searcher) isChance(h *hit, inside bool) bool {
	switch kind, length := s.text[h.from].Kind, h.to-h.from; {
	case h.way == asLabel:
		return h.loose || !s.isWholeQuery(h)
	case h.way == asWritten:
		open := !s.marks[h.from].starts || !s.marks[h.to].ends
		return inside && kind.Kana() && length == 1 || kind == spell.Letter && open && s.onFiller(h)
	case s.text[h.to-1].Kind == spell.Hiragana && s.marks[h.to-1].part == joint && (h.loose || h.way.guess()) && (kind != spell.Hiragana || s.isFoundShorter(h)):
		return true // it only runs on into a particle
	case kind == spell.Kanji && s.text[h.to-1].Kind == spell.Hiragana && h.to < len(s.text) && s.text[h.to].R == '方' && !s.text.Continues(h.to+1):
		return true // a verb, taken for a noun of its sound: 出し方 is no 出汁
	case inside && (h.way.guess() || h.cost > 0 || kind != spell.Kanji && length < 3 && h.way != bySound):
		return true
	case kind == spell.Kanji: // the stem of a verb, taken for another word of its sound
		return length == 1 && s.onFiller(h) && s.terms.At(h.term).kanji&kanjiSignature(s.text[h.from:h.to]) == 0
	case kind == spell.Hiragana || kind == spell.Letter: // grammar, taken for a reading
		return length < 3 && s.onFiller(h) && length < len(s.text)
	}
	return false
}

// isFoundShorter reports whether a guess finds its term as surely without its last character.
func (s *searcher) isFoundShorter(h *hit) bool {
	return h.way.guess() && s.anyHit(func(o *hit) bool { return o.term == h.term && o.from == h.from && o.to == h.to-1 && o.cost <= h.cost })
}

func (s *searcher) onFiller(h *hit) bool {
	return !slices.ContainsFunc(s.marks[h.from:h.to], func(m mark) bool { return m.part.names() })
}

func (s *searcher) isWholeQuery(h *hit) bool {
	isContent := func(m mark) bool { return m.part == content }
	return !slices.ContainsFunc(s.marks[:h.from], isContent) && !slices.ContainsFunc(s.marks[h.to:len(s.text)], isContent)
}

// isSolid reports whether a hit may stand for a longer word of the query that
// it is part of, as 豆腐 may for 高野豆腐.
func (s *searcher) isSolid(h *hit) bool {
	if h.openLeft == h.openRight || h.way > byReading || !s.text[h.from].Kind.Japanese() {
		return false
	}
	if s.lenient && s.isLastWord(h) {
		return true
	}
	if h.weight < fairName { // one kanji must follow a word of two: 学習机
		return h.openLeft && h.way == asWritten && s.text[h.from].Kind == spell.Kanji && !s.marks[h.from-1].starts && !s.terms.At(h.term).divided
	}
	cut := h.to
	if h.openLeft {
		cut = h.from
	}
	if s.text[cut].Kind == spell.Kanji {
		return true
	}
	from, to := s.wordAround(cut)
	return min(cut-from, to-cut) > 1 && !s.insideFamiliarWord(cut)
}

// wordAround returns the bounds of the query's word that has a position inside it.
func (s *searcher) wordAround(i int) (from, to int) {
	for from = i; !s.marks[from].starts; from-- {
	}
	for to = i + 1; !s.marks[to].ends; to++ {
	}
	return from, to
}

func (s *searcher) insideFamiliarWord(i int) bool {
	return s.text[i].Kind == spell.Katakana && s.familiarity(s.wordAround(i)) != unfamiliar
}

// setNeed asks more of a hit the less it says.
func (s *searcher) setNeed(h *hit) {
	text, need := s.text[h.from:h.to], needsNothing
	h.filler = s.onFiller(h)
	switch kind := text[0].Kind; {
	case h.quantity > 0:
	case h.openLeft && s.insideFamiliarWord(h.from), h.openRight && s.insideFamiliarWord(h.to):
		need = needsNeighbour // フライパン is not フライ and パン
	case len(text) == 1 && h.way.guess() && s.inCompound(h):
		need = needsNeighbour // one kanji has too many readings
	case len(text) == 1 && (kind != spell.Kanji || h.filler), h.filler && kind != spell.Kanji && kind != spell.Katakana:
		need = needsUnit
	case len(text) == 2 && kind == spell.Digit, h.way != asWritten && kind != spell.Kanji && h.weight < fairName:
		need = needsCompany
	}
	h.need = max(h.need, need)
}

// inCompound reports whether a word that names something is joined to a hit on either side.
func (s *searcher) inCompound(h *hit) bool {
	return s.compoundEnd(h.to) > h.to || h.from > 0 && s.marks[h.from-1].part.names() && s.compoundEnd(h.from) > h.from
}
