package judge

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// arrangement is how the words of the query lie in a name. It orders items, and refuses none.
type arrangement struct {
	UnderHeading    bool // under the query's one word as a heading: （しょうゆ類） こいくちしょうゆ
	Broken          bool // see breaksWord
	Misplaced       bool // a word belongs to another of the name: ばら in ぶた ばらベーコン, 神奈川 in 横浜市神奈川区
	AskedInBrackets bool // the query has them all in its brackets
}

// PiecedTogether reports whether a word is only pieced together from the lesser parts
// of a name: 段ボール箱 from ビール箱（段ボール）.
func (e *Evidence) PiecedTogether() bool { return e.Broken && e.Fit <= AsHead }

// isHeading reports whether the words of a link also stand alone in brackets before it.
func (j *Judge) isHeading(l *link) bool {
	return !l.Role.Has(index.InBrackets) && slices.ContainsFunc(j.candidates, func(o link) bool {
		before := o.Field == l.Field && o.To <= l.From
		sameWords := o.hit.Span == l.hit.Span && !o.hit.Method.Guess()
		return sameWords && before && o.Role.Has(index.WholeUnit|index.InBrackets)
	})
}

// breaksWord reports whether one word of the query is found as a single kanji
// and its rest, which lie apart in the name.
func (j *Judge) breaksWord(a, b *link) bool {
	if a.hit.To != b.hit.From || j.Text[b.hit.From].Gap != spell.NoGap || min(a.hit.Weight, b.hit.Weight) != hit.KanjiWeight {
		return false
	}
	first, second := j.Terms.At(a.Term), j.Terms.At(b.Term)
	return !first.Condition && !second.Condition && !second.Divided && !(a.Role | b.Role).Has(index.Condition)
}
