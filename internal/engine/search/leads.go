package search

import (
	"slices"
)

// lead is a hit whose items may be followed.
type lead struct {
	hit      *hit
	items    int
	followed []uint32

	// These sum up the lead and all later ones.
	rest    span
	capable int  // the items of those that can make a match
	named   bool // one of their terms is in a name
}

// leads returns the hits, the rarest first.
func (s *searcher) leads() []lead {
	leads := s.order[:0]
	for i := range s.hits {
		h := &s.hits[i]
		leads = append(leads, lead{hit: h, items: s.postings.Count(h.term, h.term+h.terms)})
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return a.items - b.items })
	var later lead
	for i := len(leads) - 1; i >= 0; i-- {
		l := &leads[i]
		later.rest.add(&l.hit.span)
		later.named = later.named || s.terms.At(l.hit.term).named
		if s.isCapable(l.hit) {
			later.capable += l.items
		}
		l.rest, l.capable, l.named = later.rest, later.capable, later.named
	}
	s.order = leads
	return leads
}

// isCapable reports whether a hit can be the first of the links that make a
// match. Every match has such a link.
func (s *searcher) isCapable(h *hit) bool {
	if h.openLeft && !h.solid {
		return false
	}
	if h.from == 0 && (h.to == len(s.text) || s.isNameless()) {
		return true
	}
	return !h.filler && h.need < needsUnit || s.anyHit(func(next *hit) bool {
		return (next.from == h.to || next.from == h.to+1 && s.marks[h.to].part == joint) && !(h.filler && next.filler)
	})
}

// isNameless reports whether the query is all filler, which is then searched for as it is.
func (s *searcher) isNameless() bool {
	return !slices.ContainsFunc(s.marks[:len(s.text)], func(m mark) bool { return m.part.names() })
}

func (s *searcher) itemsOf(h *hit) []uint32 { return s.postings.Join(h.term, h.term+h.terms) }

// outdone reports whether some firm match explains more than the given part of the query.
func (s *searcher) outdone(covered *span) bool {
	for i := range s.groups {
		if g := &s.groups[i]; g.firm && g.covered != *covered && g.covered.contains(covered) {
			return true
		}
	}
	return false
}

// onlySuggests reports whether no conditions that cover a part of the query can make a match.
func (s *searcher) onlySuggests(covered *span) bool {
	d := s.doubt(covered)
	return d.strange && d.atAny.near > 0
}
