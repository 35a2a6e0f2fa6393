package judge

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// link is a hit and the place where an item has its term.
type link struct {
	hit *hit.Hit
	index.Occurrence
	number uint8 // of the hit
}

// precedes reports whether two links follow each other in the query and the item alike.
func (j *Judge) precedes(a, b *link) bool {
	next := a.hit.To == b.hit.From || a.hit.To+1 == b.hit.From && j.Marks[a.hit.To].Part == parse.ParticlePart
	return next && a.Field == b.Field && a.To == b.From && a.To > 0
}

// link leaves in j.links the candidates that count, in the order of the query. A
// guess is tried only for what the item does not explain without it.
func (j *Judge) link() {
	var guesses, needless hit.Span
	for i := range j.candidates {
		if l := &j.candidates[i]; l.hit.Method.Guess() {
			guesses.Set(int(l.number))
		}
	}
	j.settleLinks(guesses)
	if guesses == (hit.Span{}) {
		return
	}
	var covered hit.Span
	for i := range j.links {
		covered.Add(&j.links[i].hit.Span)
	}
	for i := range j.candidates {
		if l := &j.candidates[i]; l.hit.Method.Guess() && covered.Contains(&l.hit.Span) {
			needless.Set(int(l.number))
		}
	}
	if needless != guesses {
		j.settleLinks(needless)
	}
}

// settleLinks picks links, refusing the hits of those that do not stand, until all do.
func (j *Judge) settleLinks(refused hit.Span) {
	for settled := false; !settled; {
		j.pickLinks(&refused)
		settled = true
		for i := range j.links {
			if !j.stands(i) {
				refused.Set(int(j.links[i].number))
				settled = false
			}
		}
	}
}

// pickLinks takes the longest candidates that do not overlap, and of those for the same words the best.
func (j *Judge) pickLinks(refused *hit.Span) {
	j.links = j.links[:0]
	var covered hit.Span
	var best *link
	bestMerit := -1
	for i := range j.candidates {
		l := &j.candidates[i]
		free := !refused.Has(int(l.number)) && !covered.Overlaps(&l.hit.Span)
		asSure := best == nil || best.hit.Method.Guess() || !l.hit.Method.Guess()
		if free && asSure {
			if merit := j.merit(l); merit > bestMerit {
				best, bestMerit = l, merit
			}
		}
		if best == nil || i+1 < len(j.candidates) && j.candidates[i+1].hit.From == l.hit.From && j.candidates[i+1].hit.To == l.hit.To {
			continue
		}
		covered.Add(&best.hit.Span)
		at := len(j.links)
		j.links = append(j.links, *best)
		for ; at > 0 && j.links[at-1].hit.From > best.hit.From; at-- {
			j.links[at], j.links[at-1] = j.links[at-1], j.links[at]
		}
		best, bestMerit = nil, -1
	}
}

// merit chooses among the links for the same words of the query. It is negative for a place that will not do.
func (j *Judge) merit(l *link) int {
	isPart := l.Role&(index.Closes|index.Fragment) != index.Closes || l.hit.Loose && !l.Role.Has(index.Opens)
	if l.hit.RealWord && l.hit.Need != index.NeedsNeighbour && isPart {
		return -1 // a real word is not mistaken for a mere part of a name
	}
	merit := int(l.Role & (index.WholeUnit | index.Leads))
	switch {
	case l.Role&(index.InBrackets|index.Fragment|index.Condition) == 0:
		merit += 8
	case l.Role&(index.Condition|index.Closes) == index.Condition && l.hit.To-l.hit.From > 1:
		merit = 0 // it only qualifies another word of the column
	}
	for i := range j.links {
		other := &j.links[i]
		if j.precedes(other, l) || j.precedes(l, other) {
			merit += 16
		}
		samePlace := other.Field == l.Field && other.From < l.To && l.From < other.To
		if samePlace && (l.hit.OpenLeft || l.hit.OpenRight || j.IsCode(l.hit.From)) {
			return -1 // RR is not R twice
		}
	}
	return merit
}

// neighbours reports whether a link has neighbours before and after it.
func (j *Judge) neighbours(i int) (before, after bool) {
	l := &j.links[i]
	return i > 0 && j.precedes(&j.links[i-1], l), i+1 < len(j.links) && j.precedes(l, &j.links[i+1])
}

// stands reports whether a link has what its hit needs.
func (j *Judge) stands(i int) bool {
	l := &j.links[i]
	h := l.hit
	buried := h.To-h.From == 1 && l.Role&index.WholeUnit == 0 && !j.Terms.At(l.Term).Divided // the 生 of 和生菓子
	if h.Need < index.NeedsUnit && !h.OpenLeft && !h.OpenRight && !buried {
		return true
	}
	before, after := j.neighbours(i)
	if h.To-h.From == 1 && h.Method.Guess() && j.Text[h.From].Kind == spell.Kanji { // only in one word: 生クリーム is not 今川焼 クリーム
		before, after = before && !l.Role.Has(index.Opens), after && !l.Role.Has(index.Closes)
	}
	endsAlike := h.Solid && l.Role.Has(index.Closes) // 素 ends 栄養素, but not 素揚げ
	if h.OpenLeft && !before && !endsAlike && (i == 0 || !j.compounds(&j.links[i-1], l)) {
		return false
	}
	if h.OpenRight && !after && !h.Solid && (i+1 == len(j.links) || !j.compounds(l, &j.links[i+1])) {
		return false
	}
	standsAlone := h.Need < index.NeedsUnit && !buried || h.Need == index.NeedsUnit && l.Role.Has(index.WholeUnit)
	return before || after || standsAlone
}

// compounds reports whether two links make up one word of the query although
// the item has them apart, as ホンダ and ジョルノ do in ホンダジョルノ.
func (j *Judge) compounds(a, b *link) bool {
	if a.hit.To != b.hit.From {
		return false
	}
	if a.hit.Method == index.ByClipping || b.hit.Method == index.ByClipping {
		return a.Field == b.Field && a.To <= b.From && a.Role.Has(index.Opens) && !b.Role.Has(index.Fragment)
	}
	least := min(a.hit.Weight, b.hit.Weight)
	if a.hit.Method.Guess() || b.hit.Method.Guess() {
		return a.Role.Has(index.Condition) && least >= hit.FairName
	}
	if j.Text[b.hit.From].Kind == spell.Letter {
		return least >= index.LongestCode*hit.LatinWeight || a.Role.Has(index.Condition)
	}
	if least == hit.KanjiWeight { // one kanji is in many words, so the item must have it as a word: ぶた and 肉類 for 豚肉
		isUnit := func(l *link) bool { return l.Role&(index.WholeUnit|index.Fragment) == index.WholeUnit }
		return isUnit(a) || isUnit(b) || (a.Role|b.Role)&index.Fragment == 0 && a.hit.Weight != b.hit.Weight
	}
	return least > hit.KanjiWeight
}
