package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// answer returns the result for one wording.
func (s *searcher) answer(query string, limit int, explain bool) Result {
	s.search(query, limit)
	r := Result{Incomplete: s.cut}
	var covered span
	winners := s.winners()
	for _, g := range winners {
		r.Total += g.matches.total
		covered.add(&g.covered)
		r.Uncertain = r.Uncertain || g.uncertain()
		r.Incomplete = r.Incomplete || s.guessesCut && g.tier == guessed
	}
	r.Matches = interleave(winners, limit, func(g *group) []rank { return g.matches.sorted(limit) })
	if len(winners) == 0 {
		near := s.strongest(func(g *group) bool { return g.near.total > 0 })
		r.Suggestions = interleave(near, maxSuggestions, func(g *group) []rank { return g.near.sorted(maxSuggestions) })
		if len(near) > 0 {
			covered = near[0].covered
		}
	}
	r.Ignored = s.ignored(&covered)
	if len(winners) == 0 && len(r.Suggestions) == 0 {
		r.Suggestions = s.itemsOfLongestTerm()
	}
	if explain {
		for _, item := range r.Matches {
			r.Why = append(r.Why, s.explain(uint32(item)))
		}
	}
	return r
}

// winners returns the groups whose matches are given, the strongest first.
// There are several when a sentence names several things.
func (s *searcher) winners() []*group {
	groups := s.strongest(func(g *group) bool {
		return g.matches.total > 0 && !s.outdone(&g.covered) && !slices.ContainsFunc(s.groups, func(other group) bool {
			return other.matches.total > 0 && other.covered == g.covered && other.tier < g.tier
		})
	})
	if len(groups) < 2 {
		return groups
	}
	best := *groups[0]
	return slices.DeleteFunc(groups, func(g *group) bool {
		return best.named && (!g.named || s.onlyDescribes(g, &best)) || 3*g.strength < best.strength
	})
}

func (s *searcher) strongest(keep func(*group) bool) []*group {
	var groups []*group
	for i := range s.groups {
		if keep(&s.groups[i]) {
			groups = append(groups, &s.groups[i])
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return b.strength - a.strength })
	return groups
}

// interleave lists the best two of the first groups before the rest of any, so
// that each thing that a sentence names is seen near the top.
func interleave(groups []*group, limit int, ranked func(*group) []rank) []int {
	const leadingGroups, leadingItems = 3, 2
	lists, total := make([][]rank, len(groups)), 0
	for i, g := range groups {
		lists[i] = ranked(g)
		total += len(lists[i])
	}
	if total == 0 {
		return nil
	}
	items := make([]int, 0, min(total, limit))
	take := func(list *[]rank, n int) {
		n = min(n, len(*list), limit-len(items))
		for _, r := range (*list)[:n] {
			items = append(items, int(r.item()))
		}
		*list = (*list)[n:]
	}
	for i := range min(len(lists), leadingGroups) {
		take(&lists[i], leadingItems)
	}
	for i := range lists {
		take(&lists[i], limit)
	}
	return items
}

// ignored returns the words of the query, as typed, that played no part. Bare grammar is left out.
func (s *searcher) ignored(covered *span) []string {
	var words []string
	start, end := 0, 0
	flush := func() {
		word := s.text[start:end]
		grammar := !slices.ContainsFunc(s.marks[start:end], func(m mark) bool { return m.part.names() }) &&
			(word.All(spell.Hiragana) || word.All(spell.Letter))
		if !grammar && !slices.Contains(words, s.quote(start, end)) {
			words = append(words, s.quote(start, end))
		}
	}
	s.eachLeftOver(covered, func(p part) bool { return p != joint }, func(from, to int) {
		if from != end || s.text[from].Gap >= spell.Space {
			flush()
			start = from
		}
		end = to
	})
	flush()
	return words
}

// itemsOfLongestTerm returns the first items of the longest term anywhere in
// the query, even inside a word. They serve as suggestions when no item is near.
func (s *searcher) itemsOfLongestTerm() []int {
	s.hits = s.hits[:0]
	s.findSpellings()
	var best *hit
	least := fairName
	for i := range s.hits {
		h := &s.hits[i]
		atEdge := s.marks[h.from].starts || s.marks[h.to].ends
		if weight := weightOf(s.text[h.from:h.to]); weight >= least && h.way == asWritten && atEdge && s.text[h.from].Kind.Japanese() && !s.onFiller(h) {
			best, least = h, weight+1
		}
	}
	if best == nil {
		return nil
	}
	var items []int
	for _, item := range s.itemsOf(best) {
		if items = slices.Compact(append(items, int(item))); len(items) == maxSuggestions {
			break
		}
	}
	return items
}
