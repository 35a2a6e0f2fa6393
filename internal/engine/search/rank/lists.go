package rank

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
)

// itemList is a hit whose items may be followed.
type itemList struct {
	hit      *hit.Hit
	items    int
	followed []uint32

	// These sum up the list and all later ones.
	rest    hit.Span
	capable int  // the items of those that can make a match
	named   bool // one of their terms is in a name
}

// itemLists returns the hits, the rarest first.
func (rk *Ranker) itemLists() []itemList {
	lists := rk.order[:0]
	for i := range rk.Hits {
		h := &rk.Hits[i]
		lists = append(lists, itemList{hit: h, items: rk.Postings.Count(h.Term, h.Term+h.Terms)})
	}
	slices.SortStableFunc(lists, func(a, b itemList) int { return a.items - b.items })
	var later itemList
	for i := len(lists) - 1; i >= 0; i-- {
		l := &lists[i]
		later.rest.Add(&l.hit.Span)
		later.named = later.named || rk.Terms.At(l.hit.Term).Named
		if rk.isCapable(l.hit) {
			later.capable += l.items
		}
		l.rest, l.capable, l.named = later.rest, later.capable, later.named
	}
	rk.order = lists
	return lists
}

// isCapable reports whether a hit can be the first of the links that make a
// match. Every match has such a link.
func (rk *Ranker) isCapable(h *hit.Hit) bool {
	if rk.OfQuestions {
		return true
	}
	if h.OpenLeft && !h.Solid {
		return false
	}
	if h.From == 0 && (h.To == len(rk.Text) || rk.IsNameless()) {
		return true
	}
	return !h.Filler && h.Need < index.NeedsUnit || rk.Hits.Any(func(next *hit.Hit) bool {
		return (next.From == h.To || next.From == h.To+1 && rk.Marks[h.To].Part == parse.ParticlePart) && !(h.Filler && next.Filler)
	})
}

// outdone reports whether some firm match explains more than the given part of the query.
func (rk *Ranker) outdone(covered *hit.Span) bool {
	for i := range rk.groups {
		if g := &rk.groups[i]; g.firm && g.covered != *covered && g.covered.Contains(covered) {
			return true
		}
	}
	return false
}

// onlySuggests reports whether no conditions that cover a part of the query can make a match.
func (rk *Ranker) onlySuggests(covered *hit.Span) bool {
	d := rk.LeftoversOf(covered)
	return !rk.OfQuestions && d.UnknownName && d.AtAny.Near > 0
}
