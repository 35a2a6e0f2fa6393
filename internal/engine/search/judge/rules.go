package judge

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// Stages returns the rules. The more of the query an item leaves unexplained,
// and the closer that lies to the part that it does explain, the more fully the
// query must name it.
func Stages() []Stage {
	lookAlikes := lookAlikeRules()
	return []Stage{
		{questionRules(), func(f *facts) bool { return f.judge.OfQuestions }},
		{lookAlikes, anyApplies(lookAlikes)},
		{unanchoredRules(), func(f *facts) bool { return !f.Anchored && f.Conditions == 0 }},
		{conditionRules(), func(f *facts) bool { return !f.Anchored }},
		{oneKanjiRules(), isOneKanjiOfAWord},
		{wholeQueryRules(), func(f *facts) bool { return !f.rest.Some || f.judge.speaksForItself(&f.Evidence, &f.rest) }},
		{slices.Concat(contradictionRules(), nameRules()), otherwise},
	}
}

// unanchoredRules are for an item that has only words too slight to find it alone.
func unanchoredRules() []Rule {
	return []Rule{
		accept("slight words that are the whole query", "", "", func(f *facts) bool {
			text := f.judge.Text
			believable := f.Certainty != Guessed || f.Fit >= AsCore || hit.WeightOf(text) >= hit.LongName
			return !f.rest.Some && f.Covered.Size() == len(text) && believable
		}),
		refuse("only slight words", "", "", otherwise),
	}
}

// conditionRules let a maker or a size list its items, unless the query goes on
// to name something that the catalog lacks.
func conditionRules() []Rule {
	apart := func(f *facts) bool { return f.rest.AtAny.Near == 0 }
	return []Rule{
		accept("only values", "", "", func(f *facts) bool { return !f.rest.Some }),
		refuse("a guessed value and other words", "", "", func(f *facts) bool {
			return f.Certainty == Guessed && f.Method != index.ByAbbreviation
		}),
		refuse("lacks a value of the query", "", "", func(f *facts) bool { return f.rest.Conflict }),
		refuse("the size of something else", "", "", func(f *facts) bool {
			return apart(f) && f.Sizes > 0 && f.rest.UnknownName && !f.rest.Follows
		}),
		accept("a size in a phrase of its own", "", "", func(f *facts) bool { return apart(f) && f.Sizes > 0 }),
		accept("a value that ends the query", "", "", func(f *facts) bool { return apart(f) && !f.rest.Follows }),
		refuse("a value and an unknown name", "", "", func(f *facts) bool { return f.rest.UnknownName }),
		accept("a value and a size", "", "", func(f *facts) bool { return f.Sizes > 0 && f.Conditions > 1 }),
		accept("a list is asked for", "", "", func(f *facts) bool { return f.judge.Listing }),
		refuse("a size inside a compound", "", "", func(f *facts) bool { return f.stated && f.rest.AtAny.Head > 0 }),
		accept("a size with its unit", "", "", func(f *facts) bool { return f.stated }),
		accept("a value and a remark", "", "", func(f *facts) bool { return !f.rest.foreign && apart(f) && !f.rest.AtAny.owned }),
		refuse("a value of something else", "", "", otherwise),
	}
}

func isOneKanjiOfAWord(f *facts) bool {
	return f.Fit == AsModifier && f.Weight <= hit.KanjiWeight && f.Conditions == 0 && len(f.judge.Text) > 1
}

func oneKanjiRules() []Rule {
	return []Rule{refuse("one kanji of a longer word", "", "", otherwise)}
}

// wholeQueryRules are for an item that explains the whole query, or its subject.
// A shorter guess must name more of the item.
func wholeQueryRules() []Rule {
	return []Rule{
		accept("every word is found", "", "", func(f *facts) bool { return !f.guessed }),
		accept("a long guess or a whole name", "", "", func(f *facts) bool { return f.Weight >= hit.LongName || f.Fit >= AsCore }),
		accept("the beginning of a word", "", "", func(f *facts) bool { return f.Method == index.ByBeginning && f.Fit >= AsUnit }),
		accept("a guess at a whole word", "", "", func(f *facts) bool {
			keepsLetters := f.Method == index.ByAbbreviation || f.Method == index.ByEnding || f.Method == index.ByOtherReading
			return f.Weight >= hit.FairName && (f.Fit >= AsUnit || f.kind || keepsLetters)
		}),
		accept("a short guess and a value", "", "", func(f *facts) bool { return f.Fit >= AsLead && f.Conditions > 0 }),
		refuse("too short a guess", "", "", otherwise),
	}
}
