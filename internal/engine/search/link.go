package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// link is a hit and the place where an item has its term.
type link struct {
	hit *hit
	occurrence
	index uint8 // of the hit
}

// precedes reports whether two links follow each other in the query and the item alike.
func (s *searcher) precedes(a, b *link) bool {
	next := a.hit.to == b.hit.from || a.hit.to+1 == b.hit.from && s.marks[a.hit.to].part == joint
	return next && a.field == b.field && a.to == b.from && a.to > 0
}

// link leaves in s.links the offers that count, in the order of the query. A
// guess is tried only for what the item does not explain without it.
func (s *searcher) link() {
	var guesses, needless span
	for i := range s.offers {
		if l := &s.offers[i]; l.hit.way.guess() {
			guesses.set(int(l.index))
		}
	}
	s.settleLinks(guesses)
	if guesses == (span{}) {
		return
	}
	var covered span
	for i := range s.links {
		covered.add(&s.links[i].hit.span)
	}
	for i := range s.offers {
		if l := &s.offers[i]; l.hit.way.guess() && covered.contains(&l.hit.span) {
			needless.set(int(l.index))
		}
	}
	if needless != guesses {
		s.settleLinks(needless)
	}
}

// settleLinks picks links, refusing the hits of those that do not stand, until all do.
func (s *searcher) settleLinks(refused span) {
	for settled := false; !settled; {
		s.pickLinks(&refused)
		settled = true
		for i := range s.links {
			if !s.stands(i) {
				refused.set(int(s.links[i].index))
				settled = false
			}
		}
	}
}

// pickLinks takes the longest offers that do not overlap, and of those for the same words the best.
func (s *searcher) pickLinks(refused *span) {
	s.links = s.links[:0]
	var covered span
	var best *link
	bestMerit := -1
	for i := range s.offers {
		l := &s.offers[i]
		if !refused.has(int(l.index)) && !covered.overlaps(&l.hit.span) && (best == nil || best.hit.way.guess() || !l.hit.way.guess()) {
			if merit := s.merit(l); merit > bestMerit {
				best, bestMerit = l, merit
			}
		}
		if best == nil || i+1 < len(s.offers) && s.offers[i+1].hit.from == l.hit.from && s.offers[i+1].hit.to == l.hit.to {
			continue
		}
		covered.add(&best.hit.span)
		at := len(s.links)
		s.links = append(s.links, *best)
		for ; at > 0 && s.links[at-1].hit.from > best.hit.from; at-- {
			s.links[at], s.links[at-1] = s.links[at-1], s.links[at]
		}
		best, bestMerit = nil, -1
	}
}

// merit chooses among the links for the same words of the query. It is negative for a place that will not do.
func (s *searcher) merit(l *link) int {
	if l.hit.familiar && l.hit.need != needsNeighbour && (l.role&(closes|fragment) != closes || l.hit.loose && !l.role.has(opens)) {
		return -1 // a real word is not mistaken for a mere part of a name
	}
	merit := int(l.role & (wholeUnit | leads))
	switch {
	case l.role&(aside|fragment|condition) == 0:
		merit += 8
	case l.role&(condition|closes) == condition && l.hit.to-l.hit.from > 1:
		merit = 0 // it only qualifies another word of the column
	}
	for i := range s.links {
		other := &s.links[i]
		if s.precedes(other, l) || s.precedes(l, other) {
			merit += 16
		}
		if other.field == l.field && other.from < l.to && l.from < other.to && (l.hit.openLeft || l.hit.openRight || s.isCode(l.hit.from)) {
			return -1 // RR is not R twice
		}
	}
	return merit
}

// neighbours reports whether a link has neighbours before and after it.
func (s *searcher) neighbours(i int) (before, after bool) {
	l := &s.links[i]
	return i > 0 && s.precedes(&s.links[i-1], l), i+1 < len(s.links) && s.precedes(l, &s.links[i+1])
}

// stands reports whether a link has what its hit needs.
func (s *searcher) stands(i int) bool {
	l := &s.links[i]
	h := l.hit
	buried := h.to-h.from == 1 && l.role&wholeUnit == 0 && !s.terms.At(l.term).divided // the 生 of 和生菓子
	if h.need < needsUnit && !h.openLeft && !h.openRight && !buried {
		return true
	}
	before, after := s.neighbours(i)
	if h.to-h.from == 1 && h.way.guess() && s.text[h.from].Kind == spell.Kanji { // only in one word: 生クリーム is not 今川焼 クリーム
		before, after = before && !l.role.has(opens), after && !l.role.has(closes)
	}
	endsAlike := h.solid && l.role.has(closes) // 素 ends 栄養素, but not 素揚げ
	if h.openLeft && !before && !endsAlike && (i == 0 || !s.compounds(&s.links[i-1], l)) {
		return false
	}
	if h.openRight && !after && !h.solid && (i+1 == len(s.links) || !s.compounds(l, &s.links[i+1])) {
		return false
	}
	return before || after || h.need < needsUnit && !buried || h.need == needsUnit && l.role.has(wholeUnit)
}

// compounds reports whether two links make up one word of the query although
// the item has them apart, as ホンダ and ジョルノ do in ホンダジョルノ.
func (s *searcher) compounds(a, b *link) bool {
	if a.hit.to != b.hit.from {
		return false
	}
	if a.hit.way == byClipping || b.hit.way == byClipping {
		return a.field == b.field && a.to <= b.from && a.role.has(opens) && !b.role.has(fragment)
	}
	least := min(a.hit.weight, b.hit.weight)
	if a.hit.way.guess() || b.hit.way.guess() {
		return a.role.has(condition) && least >= fairName
	}
	if s.text[b.hit.from].Kind == spell.Letter {
		return least >= longestCode*latinWeight || a.role.has(condition)
	}
	if least == kanjiWeight { // one kanji is in many words, so the item must have it as a word: ぶた and 肉類 for 豚肉
		isUnit := func(l *link) bool { return l.role&(wholeUnit|fragment) == wholeUnit }
		return isUnit(a) || isUnit(b) || (a.role|b.role)&fragment == 0 && a.hit.weight != b.hit.weight
	}
	return least > kanjiWeight
}
