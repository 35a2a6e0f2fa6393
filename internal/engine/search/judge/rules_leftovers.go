package judge

import "github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"

// contradictionRules refuse an item when the words that it leaves over show the
// query to be about something else.
func contradictionRules() []Rule {
	return []Rule{
		refuse("a model's name as an everyday word", "", "", func(f *facts) bool {
			return f.judge.OfModels && f.Conditions == 0 && f.judge.meantPlainly(&f.Evidence, &f.rest.AtName)
		}),
		accept("another of the same kind", "", "", isOfItsKind),
		refuse("a guess among other words", "", "", func(f *facts) bool {
			near := &f.rest.AtName
			inCompound := near.Head > 0 || near.Glued > 0
			weak := f.Fit < AsHead || f.Weight < hit.LongName && f.Conditions == 0
			return f.guessed && (inCompound || weak || near.Near > f.Weight)
		}),
		refuse("a guess at a part of a foreign name", "", "", func(f *facts) bool {
			near := &f.rest.AtName
			besideForeignWord := f.rest.foreign && near.Near > 0 && f.Fit < AsCore
			return f.guessed && f.Conditions == 0 && (near.code || besideForeignWord)
		}),
		refuse("another maker's", "", "", func(f *facts) bool {
			weak := f.Weight < hit.FairName || f.guessed || f.rest.AtName.Glued > 0
			return f.rest.Conflict && weak
		}),
		refuse("the compound ends in another word", "", "", func(f *facts) bool {
			head := 2 * f.rest.AtName.Head
			return f.Weight < head || f.Weight == head && f.Fit < AsLead
		}),
		refuse("a short name inside a longer word", "", "", func(f *facts) bool {
			return f.Fit >= AsLead && f.rest.AtName.Glued > 0 && f.Weight < hit.FairName && !f.kind
		}),
		refuse("a later word beside a proper noun", "", "", func(f *facts) bool { return f.Fit < AsLead && f.rest.AtName.properNoun }),
		refuse("the lesser part of a compound", "", "", func(f *facts) bool {
			near := &f.rest.AtName
			endsLoanword := near.inLoanword && (!f.kind || f.Weight == near.Glued)
			return f.Fit < AsLead && (f.Weight < near.Glued || endsLoanword)
		}),
	}
}

// isOfItsKind reports whether the query and the item end in the same word for a
// kind of thing, and the query only qualifies it. A compound is a kind of its last word.
func isOfItsKind(f *facts) bool {
	onlyQualified := f.rest.weight == f.rest.AtName.Glued && !f.rest.AtName.properNoun && !f.rest.Conflict
	endsInKind := f.kind && !f.bound && !f.guessed && f.Fit >= AsHead
	return f.judge.LastResort && f.Conditions == 0 && onlyQualified && endsInKind
}

// nameRules accept an item when the query gives enough of its name to outweigh the words left over.
func nameRules() []Rule {
	near := func(f *facts) int { return f.rest.AtName.Near }
	isKind := func(f *facts) bool {
		alone := f.rest.AtName.Head+f.rest.AtName.Glued == 0 && !f.rest.foreign
		return f.Fit >= AsHead && f.kind && alone && (f.Weight >= hit.ShortName || near(f) == 0)
	}
	return []Rule{
		refuse("a letter or two among other words", "", "", func(f *facts) bool {
			return f.Fit >= AsLead && f.Weight < hit.KanjiWeight && near(f) > 0
		}),
		accept("the leading word of the name", "", "", func(f *facts) bool { return f.Fit >= AsLead }),
		accept("a word of the name and a value", "", "", func(f *facts) bool { return near(f) == 0 && f.Conditions > 0 }),
		accept("a brand in a phrase of its own", "", "", func(f *facts) bool {
			return near(f) == 0 && f.brand && f.Weight >= hit.FairName && !f.rest.foreign
		}),
		refuse("a kind of thing, outweighed", "", "", func(f *facts) bool { return isKind(f) && 2*f.Weight < near(f) }),
		accept("a kind of thing", "", "", isKind),
		accept("a later word of the name", "", "", func(f *facts) bool {
			return f.Fit == AsUnit && (f.Weight >= max(near(f), hit.ShortName) || f.kind && near(f) == 0)
		}),
		accept("the head of a compound", "", "", func(f *facts) bool {
			standsAlone := !f.rest.AtName.owned && f.rest.AtName.Glued == 0 && f.Weight >= hit.FairName
			return f.Fit == AsHead && f.Weight >= near(f) && (f.kind || standsAlone)
		}),
		accept("a long qualifier", "", "", func(f *facts) bool {
			return f.Fit < AsHead && f.Weight >= max(2*near(f), hit.AmpleName) && !f.rest.AtName.owned
		}),
		refuse("too little of the name", "", "", otherwise),
	}
}
