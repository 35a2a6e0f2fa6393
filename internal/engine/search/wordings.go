package search

// join adds the result for another wording.
func (r *Result) join(other Result, limit int) {
	if r.Incomplete = r.Incomplete || other.Incomplete; other.Total == 0 {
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
	for i, item := range other.Matches {
		if !listed[item] {
			added.Matches = append(added.Matches, item)
			added.Why = append(added.Why, other.Why[min(i, len(other.Why)):min(i+1, len(other.Why))]...)
		}
	}
	r.Uncertain = r.Uncertain || other.Uncertain && len(added.Matches) > 0
	r.Total = max(r.Total+len(added.Matches), other.Total)
	r.Matches = splice(r.Matches, added.Matches, keep, limit)
	r.Why = splice(r.Why, added.Why, keep, limit)
}

// splice returns up to limit of first and then second, giving up all but keep of first to make room.
func splice[T any](first, second []T, keep, limit int) []T {
	first = first[:min(len(first), max(keep, limit-len(second)))]
	return append(first, second[:min(len(second), limit-len(first))]...)
}
