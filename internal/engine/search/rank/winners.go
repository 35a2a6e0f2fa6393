package rank

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
)

// outcome is the items that a query leads to.
type outcome struct {
	Matches     []int // best first
	Total       int
	Suggestions []int    // when nothing matches
	Covered     hit.Span // the characters of the query that those items explain
	ByName      bool     // a match was found by its name
	Guessed     bool     // a match rests on a guess
	Uncertain   bool
	Incomplete  bool
}

// Outcome lists the best of the items last collected.
func (rk *Ranker) Outcome(limit int) outcome {
	r := outcome{Incomplete: rk.stopped}
	winners := rk.winners()
	for _, g := range winners {
		r.Total += g.matches.Total
		r.Covered.Add(&g.covered)
		r.Guessed = r.Guessed || g.certainty == judge.Guessed
		r.ByName = r.ByName || g.named
		r.Uncertain = r.Uncertain || rk.isUncertain(g)
		r.Incomplete = r.Incomplete || rk.GuessesCut && g.certainty == judge.Guessed
	}
	r.Matches = interleave(winners, limit, func(g *group) []key { return g.matches.Sorted(limit) })
	if len(winners) > 0 {
		return r
	}
	near := rk.strongest(func(g *group) bool { return g.near.Total > 0 })
	r.Suggestions = interleave(near, MaxSuggestions, func(g *group) []key { return g.near.Sorted(MaxSuggestions) })
	if len(near) > 0 {
		r.Covered = near[0].covered
	}
	return r
}

// winners returns the groups whose matches are given, the strongest first.
// There are several when a sentence names several things.
func (rk *Ranker) winners() []*group {
	groups := rk.strongest(func(g *group) bool {
		return g.matches.Total > 0 && !rk.outdone(&g.covered) && !slices.ContainsFunc(rk.groups, func(other group) bool {
			return other.matches.Total > 0 && other.covered == g.covered && other.certainty < g.certainty
		})
	})
	if len(groups) < 2 {
		return groups
	}
	best := *groups[0]
	return slices.DeleteFunc(groups, func(g *group) bool {
		return best.named && (!g.named || rk.onlyDescribes(g, &best)) || 3*g.strength < best.strength
	})
}

func (rk *Ranker) strongest(keep func(*group) bool) []*group {
	var groups []*group
	for i := range rk.groups {
		if keep(&rk.groups[i]) {
			groups = append(groups, &rk.groups[i])
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return b.strength - a.strength })
	return groups
}

// interleave lists the best two of the first groups before the rest of any, so
// that each thing that a sentence names is seen near the top.
func interleave(groups []*group, limit int, ranked func(*group) []key) []int {
	const leadingGroups, leadingItems = 3, 2
	lists, total := make([][]key, len(groups)), 0
	for i, g := range groups {
		lists[i] = ranked(g)
		total += len(lists[i])
	}
	if total == 0 {
		return nil
	}
	items := make([]int, 0, min(total, limit))
	take := func(list *[]key, n int) {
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

// onlyDescribes reports whether a word that says which sort of the subject is
// wanted has found no more than that sort of other things: 煮物 in かぼちゃの煮物.
func (rk *Ranker) onlyDescribes(g, subject *group) bool {
	for i := 2; i < len(rk.Text) && g.fit == judge.AsUnit; i++ {
		if g.covered.Has(i) && rk.Text[i-1].R == 'ノ' && subject.covered.Has(i-2) && !subject.covered.Has(i) {
			return true
		}
	}
	return false
}
