// Package rank chooses the items to judge, and orders those that match.
//
// Items that explain the same words form a group. Only the groups that explain
// the most are listed, so a rare word spares the work of following a common one.
package rank

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/match"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
)

// Ranker lists the best items for one query at a time, and keeps its buffers for the next.
type Ranker struct {
	*judge.Judge

	groups    []group
	order     []itemList
	seen      []uint64 // a bit for each item; all clear between queries
	verdicts  [64]verdict
	extraCost int
	stopped   bool // a bound on the work has left items unjudged
}

// New returns a ranker for a number of items.
func New(j *judge.Judge, items uint32) *Ranker {
	return &Ranker{Judge: j, seen: make([]uint64, items/64+1)}
}

// group holds the items that explain the same words of the query equally surely.
type group struct {
	covered   hit.Span
	certainty judge.Certainty
	leftovers judge.Leftovers

	matches, near ranking
	strength      int       // of its best match, or else of its best near item
	fit           judge.Fit // of its best match
	firm          bool      // a match is not pieced together
	named         bool      // a match was found by its name
}

// isUncertain reports whether a group's matches rest on a guess, or may be only a part of what is asked for.
func (rk *Ranker) isUncertain(g *group) bool {
	slight := !g.firm || g.named && g.fit == judge.AsModifier
	partOfQuestion := rk.OfQuestions && (g.leftovers.Some || rk.IsNameless() || rk.HasOtherKanji(&g.covered))
	return g.certainty != judge.Sure || slight || partOfQuestion || g.leftovers.CastsDoubt(g.fit)
}

const (
	MaxSuggestions = 5
	maxGroups      = 128
	// maxCandidates is the number of items after which no further hit is followed.
	// A query longer than usualLength gets fewer, as each costs it more.
	maxCandidates, usualLength = 50_000, 32
	// An item seldom has more than usualCost, unless the query repeats itself.
	// Judging stops when there have been maxExtraCost more than that in all.
	usualCost, maxExtraCost = 8, 20_000
)

// Collect judges the items of each hit, the rarest hit first. It stops when the
// hits that remain explain less than a match does, so that a common word such
// as a maker is followed only when nothing rarer matches.
func (rk *Ranker) Collect(parsed parse.Sentence, matched match.Found, limit int) {
	rk.Begin(parsed, matched)
	rk.stopped = matched.Cut
	rk.groups = slices.Grow(rk.groups[:0], maxGroups) // verdicts point into it
	clear(rk.verdicts[:])
	rk.extraCost = 0
	lists := rk.itemLists()
	var passed hit.Span // by the lists that were not followed
	for i, candidates := 0, 0; i < len(lists); i++ {
		l := &lists[i]
		if l.items > l.capable {
			passed.Add(&l.hit.Span) // any item that it could help to match has a rarer, capable list
			continue
		}
		if l.rest.Add(&passed); rk.outdone(&l.rest) {
			break
		}
		if candidates*max(len(rk.Text), usualLength) >= maxCandidates*usualLength || rk.extraCost > maxExtraCost {
			rk.stopped = true
			break
		}
		l.followed = l.hit.Items(rk.Tables)
		if !l.named && rk.onlySuggests(&l.rest) {
			l.followed = l.followed[:min(len(l.followed), MaxSuggestions)]
		}
		candidates += rk.follow(l.followed, limit)
	}
	for i := range lists {
		for _, item := range lists[i].followed {
			rk.seen[item/64] = 0
		}
	}
}

// follow judges the items that are new, and counts them.
func (rk *Ranker) follow(items []uint32, limit int) (judged int) {
	for _, item := range items {
		if word, bit := &rk.seen[item/64], uint64(1)<<(item%64); *word&bit == 0 {
			*word |= bit
			judged++
			rk.extraCost += max(rk.place(item, limit)-usualCost, 0)
		}
		if rk.extraCost > maxExtraCost {
			rk.stopped = true
			break
		}
	}
	return judged
}

// verdict is the judgement on the items that have the same candidates. Most items
// of a common word differ only in the rest of their names, so it is kept.
type verdict struct {
	key     uint64
	ranking *ranking // nil if they are nothing to the query
	order   key
	named   index.NameSize
	inOrder bool // the table's order counts, not the length of the name
	limit   int
}

// place judges an item and puts it in its group. It returns the cost of doing so.
func (rk *Ranker) place(item uint32, limit int) int {
	key, cost := rk.Look(item)
	size := rk.Sizes.At(item)
	v := &rk.verdicts[key%uint64(len(rk.verdicts))]
	leftOver, complete := size.Without(v.named)
	if v.key != key || complete {
		e := rk.Weigh(size)
		*v = rk.verdictOn(&e, limit)
		if leftOver = e.Unnamed; e.Fit < judge.AsCore {
			v.key = key
		}
	}
	if v.inOrder {
		leftOver = index.NameSize{}
	}
	if v.ranking != nil {
		v.ranking.Add(v.order.of(item, leftOver), v.limit)
	}
	return cost
}

func (rk *Ranker) verdictOn(e *judge.Evidence, limit int) verdict {
	v := verdict{order: keyOf(e), named: e.Named, inOrder: e.UnderHeading}
	if e.Stretches == 0 {
		return v
	}
	switch g := rk.groupOf(e); {
	case g == nil:
	case rk.Decide(e, &g.leftovers).Accepts:
		if g.matches.Total == 0 {
			g.strength = 0
		}
		v.ranking, v.limit = &g.matches, limit
		g.strength, g.named = max(g.strength, strengthOf(e, &g.leftovers)), g.named || e.Anchored
		g.fit, g.firm = max(g.fit, e.Fit), g.firm || !e.PiecedTogether()
	case g.matches.Total == 0 && (e.Anchored || e.Conditions > 0):
		v.ranking, v.limit = &g.near, MaxSuggestions
		g.strength = max(g.strength, strengthOf(e, &g.leftovers))
	}
	return v
}

func (rk *Ranker) groupOf(e *judge.Evidence) *group {
	for i := range rk.groups {
		if g := &rk.groups[i]; g.covered == e.Covered && g.certainty == e.Certainty {
			return g
		}
	}
	if len(rk.groups) == maxGroups {
		rk.stopped = true
		return nil
	}
	rk.groups = rk.groups[:len(rk.groups)+1]
	g := &rk.groups[len(rk.groups)-1]
	*g = group{
		covered: e.Covered, certainty: e.Certainty, leftovers: rk.LeftoversOf(&e.Covered),
		matches: g.matches.Emptied(), near: g.near.Emptied(),
	}
	return g
}

// Explained reports whether some match leaves no word unexplained.
func (rk *Ranker) Explained() bool {
	return slices.ContainsFunc(rk.groups, func(g group) bool { return g.matches.Total > 0 && !g.leftovers.Some })
}

// MatchesAny reports whether any item matches.
func (rk *Ranker) MatchesAny() bool {
	return slices.ContainsFunc(rk.groups, func(g group) bool { return g.matches.Total > 0 })
}
