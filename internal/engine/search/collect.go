package search

import (
	"slices"
)

// group holds the items that explain the same words of the query equally surely.
type group struct {
	covered span
	tier    tier
	doubt   doubt

	matches, near ranking
	strength      int  // of its best match, or else of its best near item
	fit           fit  // of its best match
	firm          bool // a match is not makeshift
	named         bool // a match was found by its name
}

// uncertain reports whether the matches rest on a guess, or leave over a word
// that lies close to their names or belongs to other items.
func (g *group) uncertain() bool {
	return g.tier == guessed || g.tier == scattered || g.doubt.atName.near > 0 || g.doubt.conflict
}

const (
	maxSuggestions = 5
	maxGroups      = 128
	// maxCandidates is the number of items after which no further hit is followed.
	// A query longer than usualLength gets fewer, as each costs it more.
	maxCandidates, usualLength = 50_000, 32
	// An item seldom has more than usualOffers, unless the query repeats itself.
	// Judging stops when there have been maxExtraOffers more than that in all.
	usualOffers, maxExtraOffers = 8, 20_000
)

// collect judges the items of each hit, the rarest hit first. It stops when the
// hits that remain explain less than a match does, so that a common word such
// as a maker is followed only when nothing rarer matches.
func (s *searcher) collect(limit int) {
	s.vet()
	s.findAlternatives()
	s.table.reset(s.hits)
	s.groups = slices.Grow(s.groups[:0], maxGroups) // verdicts point into it
	clear(s.verdicts[:])
	s.extraOffers = 0
	leads := s.leads()
	var passed span // by the leads that were not followed
	for i, candidates := 0, 0; i < len(leads); i++ {
		l := &leads[i]
		if l.items > l.capable {
			passed.add(&l.hit.span) // any item that it could help to match has a rarer, capable lead
			continue
		}
		if l.rest.add(&passed); s.outdone(&l.rest) {
			break
		}
		if candidates*max(len(s.text), usualLength) >= maxCandidates*usualLength || s.extraOffers > maxExtraOffers {
			s.cut = true
			break
		}
		l.followed = s.itemsOf(l.hit)
		if !l.named && s.onlySuggests(&l.rest) {
			l.followed = l.followed[:min(len(l.followed), maxSuggestions)]
		}
		candidates += s.follow(l.followed, limit)
	}
	for i := range leads {
		for _, item := range leads[i].followed {
			s.seen[item/64] = 0
		}
	}
}

// follow judges the items that are new, and counts them.
func (s *searcher) follow(items []uint32, limit int) (judged int) {
	for _, item := range items {
		if word, bit := &s.seen[item/64], uint64(1)<<(item%64); *word&bit == 0 {
			*word |= bit
			judged++
			s.judge(item, limit)
			s.extraOffers += max(len(s.offers)-usualOffers, 0)
		}
		if s.extraOffers > maxExtraOffers {
			s.cut = true
			break
		}
	}
	return judged
}

// verdict is the judgement on the items that have the same offers. Most items
// of a common word differ only in the rest of their names, so it is kept.
type verdict struct {
	key     uint64
	ranking *ranking // nil if they are nothing to the query
	rank    rank
	named   nameSize
	inOrder bool // the table's order counts, not the length of the name
	limit   int
}

func (s *searcher) judge(item uint32, limit int) {
	s.findOffers(item)
	key, size := s.offersKey(), s.sizes.At(item)
	v := &s.verdicts[key%uint64(len(s.verdicts))]
	leftOver, complete := size.without(v.named)
	if v.key != key || complete {
		s.link()
		e := s.weigh()
		s.measure(&e, size)
		*v = s.verdictOn(&e, limit)
		if leftOver = e.leftOver; e.fit < asCore {
			v.key = key
		}
	}
	if v.inOrder {
		leftOver = nameSize{}
	}
	if v.ranking != nil {
		v.ranking.add(v.rank.of(item, leftOver), v.limit)
	}
}

func (s *searcher) verdictOn(e *evidence, limit int) verdict {
	v := verdict{rank: e.rank(), named: e.named, inOrder: e.filed}
	if len(s.links) == 0 {
		return v
	}
	switch g := s.groupOf(e); {
	case g == nil:
	case s.matches(e, &g.doubt):
		if g.matches.total == 0 {
			g.strength = 0
		}
		v.ranking, v.limit = &g.matches, limit
		g.strength, g.named = max(g.strength, e.strength(&g.doubt)), g.named || e.anchored
		g.fit, g.firm = max(g.fit, e.fit), g.firm || !e.makeshift()
	case g.matches.total == 0 && (e.anchored || e.conditions > 0):
		v.ranking, v.limit = &g.near, maxSuggestions
		g.strength = max(g.strength, e.strength(&g.doubt))
	}
	return v
}

func (s *searcher) groupOf(e *evidence) *group {
	for i := range s.groups {
		if g := &s.groups[i]; g.covered == e.covered && g.tier == e.tier {
			return g
		}
	}
	if len(s.groups) == maxGroups {
		s.cut = true
		return nil
	}
	s.groups = s.groups[:len(s.groups)+1]
	g := &s.groups[len(s.groups)-1]
	*g = group{covered: e.covered, tier: e.tier, doubt: s.doubt(&e.covered), matches: ranking{best: g.matches.best[:0]}, near: ranking{best: g.near.best[:0]}}
	return g
}

// explained reports whether some match leaves no word unexplained.
func (s *searcher) explained() bool {
	return slices.ContainsFunc(s.groups, func(g group) bool { return g.matches.total > 0 && !g.doubt.any })
}
