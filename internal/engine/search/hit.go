package search

import (
	"cmp"
)

// hit is a term found in the query.
type hit struct {
	from, to    int
	term, terms uint32 // a range of numbers is several terms in a row
	way         way
	need        need
	cost        uint8 // of a guess or a sound; less is surer
	loose       bool  // it has the term's key but not its spelling
	familiar    bool  // it is guessed from a word that means something as it is
	quantity    uint8 // for a value of a Number, 1 + that Number

	// The rest is set by vet.
	span                span
	weight              int
	openLeft, openRight bool // the query's word goes on beyond it
	solid               bool // it is long enough to count inside a longer word
	filler              bool // it lies on words that name nothing
}

// of returns h as a hit of the term that a spelling leads to.
func (h hit) of(sp spelling) hit {
	h.term, h.need = sp.term, max(h.need, sp.need)
	return h
}

// Bounds on the hits of one query: as they are found, and after vet.
const (
	maxFound   = 1024
	maxHits    = 128
	maxRepeats = 5 // of one term
)

func (s *searcher) addHit(h hit) {
	h.terms = max(h.terms, 1)
	for i := len(s.hits) - 1; i >= 0 && s.hits[i].from == h.from; i-- {
		if old := &s.hits[i]; old.to == h.to && old.term == h.term {
			if cmp.Or(cmp.Compare(h.way, old.way), cmp.Compare(h.cost, old.cost)) < 0 {
				*old = h
			}
			return
		}
	}
	if len(s.hits) < maxFound {
		s.hits = append(s.hits, h)
	}
}

func (s *searcher) anyHit(is func(*hit) bool) bool {
	for i := range s.hits {
		if is(&s.hits[i]) {
			return true
		}
	}
	return false
}

func (s *searcher) hitEndsAt(i int) bool {
	return s.anyHit(func(h *hit) bool { return h.to == i })
}

// insideTerm reports whether some characters are part of a longer term.
func (s *searcher) insideTerm(from, to int) bool {
	return s.anyHit(func(h *hit) bool {
		return h.from < to && from < h.to && (h.from < from || to < h.to) && !h.way.guess()
	})
}

// spelled reports whether one sure hit covers a word.
func (s *searcher) spelled(from, to int) bool {
	return s.anyHit(func(h *hit) bool {
		return h.from <= from && to <= h.to && !h.way.guess() && h.need <= needsCompany && (h.from == from || s.marks[h.from].starts)
	})
}
