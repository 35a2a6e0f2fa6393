package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/rank"
)

// join adds the result for another wording.
func (r *Result) join(other Result, limit int) {
	for item, why := range other.Why {
		if !slices.Contains(r.Matches, item) && (r.Why[item] == "" || other.Total > 0) {
			r.Why[item] = why
		}
	}
	other.Why = r.Why
	r.Incomplete = r.Incomplete || other.Incomplete
	if other.Total == 0 {
		if r.Total == 0 && len(r.Suggestions) == 0 {
			r.Suggestions = other.Suggestions
		}
		return
	}
	r.Suggestions = nil
	if r.Uncertain && !other.Uncertain { // what is sure comes first
		other.Ignored, other.Incomplete = r.Ignored, r.Incomplete
		*r, other = other, *r
	}
	listed := make(map[int]bool, len(r.Matches))
	for _, item := range r.Matches {
		listed[item] = true
	}
	// Room is made for the best of it, should the list be full already.
	const room = 5
	keep := max(limit-min(room, limit/2), 0)
	var added Result
	for _, item := range other.Matches {
		if !listed[item] {
			added.Matches = append(added.Matches, item)
		}
	}
	r.Uncertain = r.Uncertain || other.Uncertain && len(added.Matches) > 0
	r.Total = max(r.Total+len(added.Matches), other.Total)
	r.Matches = splice(r.Matches, added.Matches, keep, limit)
}

// splice returns up to limit of first and then second, giving up all but keep of first to make room.
func splice[T any](first, second []T, keep, limit int) []T {
	first = first[:min(len(first), max(keep, limit-len(second)))]
	return append(first, second[:min(len(second), limit-len(first))]...)
}

// findSurely searches for another wording. That is itself the caller's guess, and
// a guess upon a guess is only a suggestion, where a miss can list every name.
func (s *searcher) findSurely(w wording) Result {
	found := s.find(w)
	r := found.Result
	leavesWords := r.Uncertain && len(r.Ignored) > 0 && !s.OfQuestions
	if s.Short && (found.guessed || leavesWords) {
		r.Suggestions = r.Matches[:min(len(r.Matches), rank.MaxSuggestions)]
		r.Matches, r.Total, r.Uncertain = nil, 0, false
	}
	return r
}

// searchWordingsInFull puts each wording in the place of a query that found nothing,
// as when only a translation states the conditions. It returns the first result
// that rests on more conditions than the query has.
func (s *searcher) searchWordingsInFull(q Query, stated int) (Result, bool) {
	wordings := q.Wordings
	for _, text := range wordings {
		q.Text, q.Wordings = text, nil
		if s.readConditions(text, q.Year).Count() < stated {
			continue
		}
		r, _ := s.search(q) // the arguments have been checked
		narrowed := len(r.Applied)+len(r.Excepted) > len(q.Filters)+stated || r.SortBy != "" && q.SortBy == ""
		if narrowed && !r.Uncertain && (r.Total > 0 || r.FailConditions) {
			return r, true
		}
	}
	return Result{}, false
}
