package judge

import (
	"fmt"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// Explain tells why an item matches the last query, in the order of what ranks
// it, or which rule refused it. It quotes only the query, since a searched column may be private.
func (j *Judge) Explain(item uint32) string {
	e := j.EvidenceFor(item)
	var reasons []string
	for i := range j.links {
		l := &j.links[i]
		reasons = append(reasons, fmt.Sprintf("%q %s", j.Quote(l.hit.From, l.hit.To), j.describe(l)))
	}
	reasons = append(reasons, "the query gives "+e.Fit.String())
	rest := j.LeftoversOf(&e.Covered)
	rule := j.Decide(&e, &rest)
	if !rule.Accepts {
		return fmt.Sprintf("refused by the rule %q: %s", rule.Name, strings.Join(reasons, "; "))
	}
	if e.Stretches-e.Conditions > 1 {
		reasons = append(reasons, "the words lie apart in the name")
	}
	if e.Misplaced && e.Fit > AsModifier {
		reasons = append(reasons, "a word belongs to another word of the name")
	}
	if e.UnderHeading {
		reasons = append(reasons, "the name has it as a heading too, so the order of the table counts")
	} else if e.Unnamed.Whole > 0 {
		reasons = append(reasons, fmt.Sprintf("characters of the name not asked for: %d", e.Unnamed.Whole))
	}
	return fmt.Sprintf("%s; accepted by the rule %q", strings.Join(reasons, "; "), rule.Name)
}

func (j *Judge) describe(l *link) string {
	switch {
	case l.Field == index.NumberField:
		return "fits a number of the item"
	case l.Field != index.NameField:
		return "is in a searched column " + l.hit.Method.String()
	case l.Role.Has(index.InBrackets):
		return "is in the name's brackets " + l.hit.Method.String()
	}
	return "is in the name " + l.hit.Method.String()
}
