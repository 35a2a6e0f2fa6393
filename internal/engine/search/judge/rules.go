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
	return []Stage{
		{questionRules(), func(f *facts) bool { return f.judge.OfQuestions }},
		{lookAlikeRules(), otherwise},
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
		accept("slight words that are the whole query", "ebi", "くるまえび", func(f *facts) bool {
			text := f.judge.Text
			believable := f.Certainty != Guessed || f.Fit >= AsCore || hit.WeightOf(text) >= hit.LongName
			return !f.rest.Some && f.Covered.Size() == len(text) && believable
		}),
		refuse("only slight words", "フライパン", "パン", otherwise),
	}
}

// conditionRules let a maker or a size list its items, unless the query goes on
// to name something that the catalog lacks.
func conditionRules() []Rule {
	apart := func(f *facts) bool { return f.rest.AtAny.Near == 0 }
	return []Rule{
		accept("only values", "スズキ", "レッツ", func(f *facts) bool { return !f.rest.Some }),
		refuse("lacks a value of the query", "千葉県のスズキ", "レッツ", func(f *facts) bool { return f.rest.Conflict }),
		accept("a value that is asked for", "通勤に使えるスズキ", "レッツ", func(f *facts) bool {
			endsQuery := apart(f) && !f.rest.Follows
			return endsQuery && (f.Sizes == 0 || !f.rest.UnknownName) || f.judge.Listing && !f.rest.UnknownName
		}),
		accept("a size and other words", "1300ccのツアラー", "ハヤブサ", func(f *facts) bool {
			plain := f.Conditions > 1 || f.stated && f.rest.AtAny.Head == 0
			return f.Sizes > 0 && (apart(f) && f.rest.Follows || plain && !f.rest.UnknownName)
		}),
		refuse("a value of something else", "ヤマハのピアノ", "ギア", otherwise),
	}
}

func isOneKanjiOfAWord(f *facts) bool {
	return f.Fit == AsModifier && f.Weight <= hit.KanjiWeight && f.Conditions == 0 && len(f.judge.Text) > 1
}

func oneKanjiRules() []Rule {
	return []Rule{refuse("one kanji of a longer word", "豚です", "豚骨ラーメン", otherwise)}
}

// wholeQueryRules are for an item that explains the whole query, or its subject.
// A shorter guess must name more of the item.
func wholeQueryRules() []Rule {
	return []Rule{
		accept("every word is found", "じょるの", "ジョルノ", func(f *facts) bool { return !f.guessed }),
		accept("a long guess or a whole name", "ハヤプサ", "ハヤブサ", func(f *facts) bool {
			return f.Weight >= hit.LongName || f.Fit >= AsCore
		}),
		accept("a guess at a whole word", "バジル", "スイートバジル", func(f *facts) bool {
			keepsLetters := f.Method == index.ByAbbreviation || f.Method == index.ByEnding || f.Method == index.ByOtherReading
			return f.Weight >= hit.FairName && (f.Fit >= AsUnit || f.kind || keepsLetters)
		}),
		refuse("too short a guess", "ソーズ", "ソース焼きそば", otherwise),
	}
}
