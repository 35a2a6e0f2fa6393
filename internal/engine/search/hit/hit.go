// Package hit holds what the stages of a search hand to each other: the terms
// found in a query, and sets of its positions.
package hit

import (
	"cmp"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// Hit is a term found in the query.
type Hit struct {
	From, To    int
	Term, Terms uint32 // a range of numbers is several terms in a row
	Method      index.Method
	Need        index.Need
	Cost        uint8 // of a guess or a sound; less is surer
	Swapped     bool  // its slip is two characters in the wrong order
	Loose       bool  // it has the term's key but not its spelling
	RealWord    bool  // it is guessed from a word that means something as it is
	Quantity    uint8 // for a value of a Number, 1 + that Number

	// The rest is set when the hits are pruned.
	Span                Span
	Weight              int
	OpenLeft, OpenRight bool // the query's word goes on beyond it
	Solid               bool // it is long enough to count inside a longer word
	Filler              bool // it lies on words that name nothing
}

// Of returns h as a hit of the term that a spelling leads to.
func (h Hit) Of(sp index.Spelling) Hit {
	h.Term, h.Need = sp.Term, max(h.Need, sp.Need)
	return h
}

// Bounds on the hits of one query: as they are found, and after they are pruned.
const (
	MaxFound   = 1024
	MaxHits    = 128
	MaxRepeats = 5 // of one term
)

// List is the hits of a query, in the order in which they were found.
type List []Hit

// Add adds a hit, or keeps the surer of two for the same term and words.
func (l *List) Add(h Hit) {
	hits := *l
	h.Terms = max(h.Terms, 1)
	for i := len(hits) - 1; i >= 0 && hits[i].From == h.From; i-- {
		if old := &hits[i]; old.To == h.To && old.Term == h.Term {
			if cmp.Or(cmp.Compare(h.Method, old.Method), cmp.Compare(h.Cost, old.Cost)) < 0 {
				*old = h
			}
			return
		}
	}
	if len(hits) < MaxFound {
		*l = append(*l, h)
	}
}

// Any reports whether some hit passes a test.
func (l List) Any(is func(*Hit) bool) bool {
	for i := range l {
		if is(&l[i]) {
			return true
		}
	}
	return false
}

// EndsAt reports whether a hit ends at a position.
func (l List) EndsAt(i int) bool {
	return l.Any(func(h *Hit) bool { return h.To == i })
}

// InsideTerm reports whether some characters are part of a longer term.
func (l List) InsideTerm(from, to int) bool {
	return l.Any(func(h *Hit) bool {
		return h.From < to && from < h.To && (h.From < from || to < h.To) && !h.Method.Guess()
	})
}

// Items returns the items that have the term. One that has it twice is listed twice.
func (h *Hit) Items(t *index.Tables) []uint32 { return t.Postings.Join(h.Term, h.Term+h.Terms) }
