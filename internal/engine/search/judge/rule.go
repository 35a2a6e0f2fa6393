package judge

// Rule decides between a match and a mere suggestion for the items that it applies to.
type Rule struct {
	Name    string // as --explain gives it
	Accepts bool
	// Example is a query that the rule decides for an item of the tests' shop.
	Example Example
	applies func(*facts) bool
}

// Example is a query and the name of an item.
type Example struct{ Query, Item string }

// Stage is the rules for one kind of evidence. The first stage that an item
// enters decides it, by the first of its rules that applies. The last stage takes
// every item, and the last rule of each stage always applies.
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
	stage := j.stages
	for !stage[0].enters(&j.facts) {
		stage = stage[1:]
	}
	rules := stage[0].Rules
	for !rules[0].applies(&j.facts) {
		rules = rules[1:]
	}
	return &rules[0]
}
