// Package judge decides whether an item is what a query means.
//
// It links the query's hits to the places where the item has their terms, sums
// the links up as [Evidence], and sums up the other words as [Leftovers]. The
// first [Rule] that applies to the two makes the item a match or a suggestion.
package judge

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/match"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Judge weighs items against one query at a time, and keeps its buffers for the next.
type Judge struct {
	parse.Sentence
	match.Found
	stages []Stage

	quantities []quantity
	item       uint32 // the one last looked at
	name       spell.Text
	facts      facts
	table      hitsByTerm
	candidates []link
	links      []link
}

// New returns a judge that decides by some rules, normally those of Stages.
func New(stages []Stage) *Judge { return &Judge{stages: stages} }

// Begin sets the query that items are judged against.
func (j *Judge) Begin(parsed parse.Sentence, matched match.Found) {
	j.Sentence, j.Found = parsed, matched
	j.table.reset(j.Hits)
	j.findQuantities()
}

// Look turns to an item. Two items with the same key have the query's terms in
// the same arrangement, so their evidence differs only in the rest of the name.
// The cost is the number of places at which the item has a term of the query.
func (j *Judge) Look(item uint32) (key uint64, cost int) {
	j.item = item
	j.findCandidates(item)
	if len(j.quantities) > 0 { // the rest of the name counts too
		return uint64(item) + 1, len(j.candidates)
	}
	return j.candidatesKey(), len(j.candidates)
}

// Weigh returns the evidence for the item last looked at, whose name has some size.
func (j *Judge) Weigh(size index.NameSize) Evidence {
	j.link()
	e := j.weigh()
	j.measure(&e, size)
	e.otherFigures = e.otherFigures || j.hasOtherQuantity(&e.Covered)
	if j.OfQuestions {
		e.topical = j.topicalWeight()
	}
	return e
}

// EvidenceFor is Look and Weigh in one step.
func (j *Judge) EvidenceFor(item uint32) Evidence {
	j.Look(item)
	return j.Weigh(j.Sizes.At(item))
}

// CorrectsCode reports whether the item last weighed takes a model code for a
// typo. It may as well be another model, which is not listed.
func (j *Judge) CorrectsCode() bool {
	return slices.ContainsFunc(j.links, func(l link) bool { return l.hit.Method == index.ByTypo && j.IsCode(l.hit.From) })
}

// InNames returns those of some characters that lie on a word of any item's name.
func (j *Judge) InNames(covered *hit.Span) (names hit.Span) {
	for i := range j.Hits {
		if h := &j.Hits[i]; covered.Contains(&h.Span) && !h.OpenLeft && !h.OpenRight && j.Terms.At(h.Term).Named {
			names.Add(&h.Span)
		}
	}
	return names
}
