package judge

// Rule decides between a match and a mere suggestion for the items that it applies to.
type Rule struct {
	Name    string // as --explain gives it
	Accepts bool
	// Example is a query that the rule decides for an item of the tests' catalogs.
	Example Example
	applies func(*facts) bool
}

// Example is a query and the name of an item.
type Example struct{ Query, Item string }

// Stage is the rules for one kind of evidence. An item is decided by the first
// rule that applies, of the stages that it enters. Some rule always does.
type Stage struct {
	Rules  []Rule
	enters func(*facts) bool
}

// facts is all that a rule may look at.
type facts struct {
	Evidence
	rest  Leftovers
	judge *Judge
}

func accept(name, query, item string, applies func(*facts) bool) Rule {
	return Rule{name, true, Example{query, item}, applies}
}

func refuse(name, query, item string, applies func(*facts) bool) Rule {
	return Rule{name, false, Example{query, item}, applies}
}

func otherwise(*facts) bool { return true }

// Decide returns the rule that decides the item last weighed.
func (j *Judge) Decide(e *Evidence, rest *Leftovers) *Rule {
	j.facts = facts{*e, *rest, j}
	for _, stage := range j.stages {
		if !stage.enters(&j.facts) {
			continue
		}
		for i := range stage.Rules {
			if stage.Rules[i].applies(&j.facts) {
				return &stage.Rules[i]
			}
		}
	}
	panic("judge: no rule applies")
}
