package search

import (
	"fmt"
	"strings"
)

// explain tells why an item matches the last query, in the order of what ranks
// it. It quotes only the query, since a searched column may be private.
func (s *searcher) explain(item uint32) string {
	e := s.evidenceFor(item)
	var reasons []string
	for i := range s.links {
		l := &s.links[i]
		reasons = append(reasons, fmt.Sprintf("%q %s", s.quote(l.hit.from, l.hit.to), s.describe(l)))
	}
	reasons = append(reasons, "the query gives "+e.fit.String())
	if e.stretches-e.conditions > 1 {
		reasons = append(reasons, "the words lie apart in the name")
	}
	if e.astray && e.fit > asModifier {
		reasons = append(reasons, "a word belongs to another word of the name")
	}
	if e.filed {
		return strings.Join(append(reasons, "the name has it as a heading too, so the order of the table counts"), "; ")
	}
	if e.leftOver.whole > 0 {
		reasons = append(reasons, fmt.Sprintf("characters of the name not asked for: %d", e.leftOver.whole))
	}
	return strings.Join(reasons, "; ")
}

func (s *searcher) describe(l *link) string {
	switch {
	case l.field == numberField:
		return "fits a number of the item"
	case l.field != nameField:
		return "is in a searched column " + l.hit.way.String()
	case l.role.has(aside):
		return "is in the name's brackets " + l.hit.way.String()
	}
	return "is in the name " + l.hit.way.String()
}
