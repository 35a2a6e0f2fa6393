package search

import "slices"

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
