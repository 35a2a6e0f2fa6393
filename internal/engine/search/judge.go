package search

import "slices"

// matches decides between a match and a mere suggestion. The more of the query
// an item leaves unexplained, and the closer that lies to the part that it does
// explain, the more fully the query must name it.
func (s *searcher) matches(e *evidence, d *doubt) bool {
	switch {
	case !e.anchored && e.conditions == 0:
		return !d.any && e.covered.size() == len(s.text) && (e.tier != guessed || e.fit >= asCore || weightOf(s.text) >= longName)
	case !e.anchored:
		return s.conditionsSuffice(e, d)
	case e.fit == asModifier && e.weight <= kanjiWeight && e.conditions == 0 && len(s.text) > 1:
		return false // one kanji is a part of too many words
	case !d.any, s.speaksForItself(e, d):
		return !e.guessed || guessSuffices(e)
	case s.ofModels && e.conditions == 0 && s.meantPlainly(e, &d.atName):
		return false
	}
	return nameSuffices(e, d) || s.lenient && isOfItsKind(e, d)
}

// meantPlainly reports whether a word that names a model has its everyday meaning:
// at the end of another loanword (メールアドレス), or, if it is short, in a bare
// phrase that asks nothing of a shop (ジャズのレコード).
func (s *searcher) meantPlainly(e *evidence, c *closeness) bool {
	asks := slices.ContainsFunc(s.marks, func(m mark) bool { return m.part == verb || m.part == filler })
	return c.inLoanword && c.afterWord || c.owned && !asks && e.weight < longName && s.familiarity(0, s.wordEnd(0)) >= commonNoun
}

// guessSuffices asks a shorter guess to name more of the item.
func guessSuffices(e *evidence) bool {
	switch {
	case e.weight >= longName || e.fit >= asCore:
		return true
	case e.way == byBeginning && e.fit >= asUnit:
		return true
	case e.weight >= fairName:
		return e.fit >= asUnit || e.kind || e.way == byAbbreviation || e.way == byEnding || e.way == byOtherReading
	}
	return e.fit >= asLead && e.conditions > 0
}

// conditionsSuffice lets a maker or a size list its items, unless the query
// goes on to name something that the catalog lacks.
func (s *searcher) conditionsSuffice(e *evidence, d *doubt) bool {
	c := &d.atAny
	switch {
	case !d.any:
		return true
	case e.tier == guessed && e.way != byAbbreviation, d.conflict:
		return false
	case c.near == 0 && e.sizes > 0:
		return !d.strange || d.follows // 400のネイキッド, but not ジムニーの660
	case c.near == 0 && !d.follows:
		return true // 中免で乗れるBMW
	case d.strange:
		return false
	case e.sizes > 0 && e.conditions > 1, s.listing:
		return true
	case e.stated:
		return c.head == 0
	}
	return !d.foreign && c.near == 0 && !c.owned
}

func nameSuffices(e *evidence, d *doubt) bool {
	c, supported := &d.atName, e.conditions > 0
	if contradicted(e, d) {
		return false
	}
	switch {
	case e.fit >= asLead:
		return e.weight >= kanjiWeight || c.near == 0
	case c.near == 0 && (supported || e.brand && e.weight >= fairName && !d.foreign):
		return true
	case e.fit >= asHead && e.kind && !d.foreign && c.head+c.glued == 0 && (e.weight >= shortName || c.near == 0):
		return 2*e.weight >= c.near // a word for a kind of thing is often qualified
	case e.fit == asUnit:
		return e.weight >= max(c.near, shortName) || e.kind && c.near == 0
	case e.fit == asHead:
		return e.weight >= c.near && (e.kind || !c.owned && c.glued == 0 && e.weight >= fairName)
	}
	return e.weight >= max(2*c.near, ampleName) && !c.owned
}

// contradicted reports whether the query is more likely about something else.
func contradicted(e *evidence, d *doubt) bool {
	c := &d.atName
	switch {
	case e.guessed && (c.head > 0 || c.glued > 0 || c.near > e.weight || e.fit < asHead || e.weight < longName && e.conditions == 0):
		return true // a guess is not stretched further
	case e.guessed && e.conditions == 0 && (c.code || d.foreign && c.near > 0 && e.fit < asCore):
		return true // nor is a part of a foreign name
	case d.conflict && (e.weight < fairName || e.guessed || c.glued > 0):
		return true // another maker's
	case e.fit >= asLead:
		return e.weight < 2*c.head || c.glued > 0 && e.weight < fairName && !e.kind
	}
	return e.weight <= 2*c.head || c.properNoun || e.weight < c.glued || c.inLoanword && (!e.kind || e.weight == c.glued)
}
