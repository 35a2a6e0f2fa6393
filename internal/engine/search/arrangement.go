package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// arrangement is how the words of the query lie in a name. It orders items, and refuses none.
type arrangement struct {
	filed      bool // under the query's one word as a heading: （しょうゆ類） こいくちしょうゆ
	broken     bool // see breaksWord
	astray     bool // a word belongs to another of the name: ばら in ぶた ばらベーコン, 神奈川 in 横浜市神奈川区
	inBrackets bool // the query has them all in its brackets
}

// makeshift reports whether a word is only pieced together from the lesser parts
// of a name: 段ボール箱 from ビール箱（段ボール）.
func (e *evidence) makeshift() bool { return e.broken && e.fit <= asHead }

// isHeading reports whether the words of a link also stand alone in brackets before it.
func (s *searcher) isHeading(l *link) bool {
	return !l.role.has(aside) && slices.ContainsFunc(s.offers, func(o link) bool {
		return o.hit.span == l.hit.span && o.field == l.field && o.to <= l.from && o.role.has(wholeUnit|aside) && !o.hit.way.guess()
	})
}

// breaksWord reports whether one word of the query is found as a single kanji
// and its rest, which lie apart in the name.
func (s *searcher) breaksWord(a, b *link) bool {
	if a.hit.to != b.hit.from || s.text[b.hit.from].Gap != spell.NoGap || min(a.hit.weight, b.hit.weight) != kanjiWeight {
		return false
	}
	first, second := s.terms.At(a.term), s.terms.At(b.term)
	return !first.condition && !second.condition && !second.divided && !(a.role | b.role).has(condition)
}
