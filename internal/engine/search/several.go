package search

import (
	"bytes"
	"maps"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// find is findWords for a text that may give several ids or names. It leaves
// s.parser with the sentence of w.
func (s *searcher) find(w wording) answer {
	whole := s.findWords(w)
	if whole.complete() {
		return whole
	}
	ids, idSpan := s.findIDs(w, &whole)
	parts := s.parser.ListedParts()
	if len(ids) == 0 && len(parts) < 2 {
		return whole
	}
	defer s.read(w)
	if len(ids) > 0 {
		return s.withIDs(w, ids, idSpan)
	}
	if a, found := s.findEach(w, parts); found > 1 || found == 1 && whole.Total == 0 {
		return a
	}
	return whole
}

// findIDs returns the items whose ids are words of the text last read, and where they are.
func (s *searcher) findIDs(w wording, words *answer) (items []int, span hit.Span) {
	if words.Total == 0 {
		if item := s.ItemByTypedID(w.text); item >= 0 {
			return []int{item}, hit.SpanOf(0, len(s.text))
		}
	}
	bare := 0 // numbers, which are ids only in a list of them
	for to := 0; to < len(s.text); {
		from := to
		to++
		if s.text[from].Kind.Japanese() || w.closed.Has(from) {
			continue
		}
		for to < len(s.text) && !s.text[to].Kind.Japanese() && s.text[to].Gap < spell.Space {
			to++
		}
		digits := s.text[from:to].Count(spell.Digit)
		isCount := digits == to-from && to < len(s.text) && s.text[to].Kind == spell.Kanji && s.text[to].Gap == spell.NoGap
		if digits == 0 || isCount {
			continue
		}
		item := s.ItemByTypedID(s.parser.Quote(from, to))
		if item < 0 || bytes.Equal(s.Stored(uint32(item), index.IDText), s.Stored(uint32(item), index.NameText)) {
			continue
		}
		if digits == to-from {
			bare++
		}
		place := hit.SpanOf(from, to)
		span.Add(&place)
		items = union(items, []int{item})
	}
	if bare > 0 && (len(items) < 2 || words.byName) {
		return nil, hit.Span{}
	}
	return items, span
}

// withIDs returns some items, and then those that the rest of a text surely names.
func (s *searcher) withIDs(w wording, items []int, span hit.Span) answer {
	rest := s.findWords(w.closing(&span))
	a := answer{Result: Result{Matches: items, Total: len(items), Ignored: rest.Ignored, Why: rest.Why}}
	a.covered, a.inNames, a.byName = span, span, true
	if rest.byName && !rest.Uncertain {
		a.add(&rest)
	}
	for _, item := range items {
		if w.explain {
			a.Why[item] = "the query has its id"
		}
	}
	a.Matches = a.Matches[:min(len(a.Matches), w.limit)]
	return a
}

// findEach searches for each part of a list by itself, and counts those that surely name something.
func (s *searcher) findEach(w wording, parts []hit.Span) (all answer, found int) {
	all.Why = map[int]string{}
	var firsts []int
	for _, part := range parts {
		others := hit.SpanOf(0, len(s.text))
		others.Remove(&part)
		a := s.findWords(w.closing(&others))
		if !a.byName || a.Uncertain {
			all.Ignored = append(all.Ignored, s.parser.Ignored(new(hit.Span))...)
			continue
		}
		found++
		firsts = union(firsts, a.Matches[:min(len(a.Matches), 2)])
		all.Ignored = append(all.Ignored, a.Ignored...)
		all.add(&a)
	}
	// Each thing is seen near the top.
	all.Matches = union(firsts, all.Matches)
	all.Matches = all.Matches[:min(len(all.Matches), w.limit)]
	return all, found
}

// add puts the matches of another part of the text after those of a.
func (a *answer) add(other *answer) {
	before := len(a.Matches)
	a.Matches = union(a.Matches, other.Matches)
	a.Total += len(a.Matches) - before + other.Total - len(other.Matches)
	a.covered.Add(&other.covered)
	a.inNames.Add(&other.inNames)
	a.byName, a.Incomplete = true, a.Incomplete || other.Incomplete
	maps.Copy(a.Why, other.Why)
}
