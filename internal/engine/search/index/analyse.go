package index

import (
	"iter"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// analyser finds the terms of names and of other values.
type analyser struct {
	vocabulary
	kanjiReadings map[rune][]string
	known         map[string]bool      // the Japanese runs of all names, and their recurring parts
	compounds     map[string]*analysis // by run and reading
	current       analysis
}

// analysis is the terms of a text.
type analysis struct {
	occurrences []Occurrence
	size        NameSize
	particles   []int // the characters that positions do not count
}

func newAnalyser(words *lexicon.Lexicon, items []Item) *analyser {
	a := &analyser{
		vocabulary:    newVocabulary(words),
		kanjiReadings: words.KanjiReadings(),
		known:         map[string]bool{},
		compounds:     map[string]*analysis{},
	}
	var text spell.Text
	var loanwords []string
	for i := range items {
		text = spell.Parse(text, items[i].Name)
		for run := range runs(text) {
			if word := run.String(); run[0].Kind.Japanese() && !a.known[word] {
				if a.known[word] = true; run.All(spell.Katakana) {
					loanwords = append(loanwords, word)
				}
			}
		}
	}
	a.learnParts(loanwords)
	return a
}

// learnParts adds the words that compounds show to be known: ソプラノリコーダー
// gives リコーダー, by which アルトリコーダー can be cut too. A short one must recur.
func (a *analyser) learnParts(loanwords []string) {
	const long = 4
	uses := map[string]int{}
	var text spell.Text
	for _, word := range loanwords {
		text = spell.Parse(text, word)
		for _, atom := range a.splitKana(text) {
			uses[atom.reading] += 1 + len(atom.text)/long
		}
	}
	for word, n := range uses {
		a.known[word] = a.known[word] || n > 1
	}
}

func runs(text spell.Text) iter.Seq[spell.Text] {
	return func(yield func(spell.Text) bool) {
		for from := 0; from < len(text); {
			to := runEnd(text, from)
			if !yield(text[from:to]) {
				return
			}
			from = to
		}
	}
}

// runEnd returns the end of a run: unbroken Japanese, letters or digits.
// Letters also break before a capital, as in DragStar and MkII.
func runEnd(text spell.Text, from int) int {
	i := from + 1
	for ; i < len(text); i++ {
		japanese := text[i].Gap == spell.NoGap && text[i].Kind.Japanese() && text[i-1].Kind.Japanese()
		capital := text[i].Upper && !text[i-1].Upper && i-from > 1 && i+1 < len(text)
		if !japanese && (!text.Continues(i) || capital) {
			break
		}
	}
	return i
}

// analyse returns the terms of a text, which are good until the next call.
func (a *analyser) analyse(text spell.Text, reading string) *analysis {
	all := &a.current
	*all = analysis{occurrences: all.occurrences[:0], particles: all.particles[:0]}
	read := spell.Parse(nil, reading)
	oneRun := len(text) > 0 && text[0].Kind.Japanese() && runEnd(text, 0) == len(text)
	for from := 0; from < len(text); {
		to := runEnd(text, from)
		if to > from+1 && beginsWithParticle(text, from) {
			all.particles = append(all.particles, from)
			from++
		}
		place := placeOf(text, from, to, all.size.Core == 0)
		switch run := text[from:to]; {
		case oneRun:
			all.add(a.compound(run, read), place)
		case run[0].Kind.Japanese():
			all.add(a.compound(run, nil), place)
		default:
			whole := Occurrence{Term: a.term(run, ""), To: uint8(len(run)), Role: WholeUnit}
			all.add(&analysis{occurrences: []Occurrence{whole}, size: NameSize{Whole: whole.To}}, place)
		}
		from = to
	}
	if len(read) > 0 && !oneRun {
		all.note(a.term(read, read.String()), 0, all.size.Whole, WholeUnit|Leads)
	}
	a.addInitials(all, text)
	markDenied(all.occurrences, text, all.particles)
	return all
}

// beginsWithParticle reports whether a run begins with the の that follows a
// Latin word or a bracket: CDのケース.
func beginsWithParticle(text spell.Text, from int) bool {
	if from == 0 || !isNo(text[from:from+1]) {
		return false
	}
	c, before := text[from], text[from-1]
	return c.Gap == spell.NoGap || before.Aside && !c.Aside && int(c.From-before.To) <= len("）")
}

// note adds one occurrence.
func (all *analysis) note(term uint32, from, to uint8, role Role) {
	all.occurrences = append(all.occurrences, Occurrence{Term: term, From: from, To: to, Role: role})
}

// add appends the terms of a run, which has a place in the text.
func (all *analysis) add(run *analysis, place Role) {
	for _, o := range run.occurrences {
		if o.From == 0 {
			o.Role = o.Role&^Opens | o.Role&place&Opens | place&Leads
		}
		if o.To == run.size.Whole && !place.Has(Closes) {
			o.Role &^= Closes
		}
		o.Role |= place & InBrackets
		o.From += all.size.Whole
		o.To += all.size.Whole
		all.occurrences = append(all.occurrences, o)
	}
	start := int(all.size.Whole) + len(all.particles)
	for _, particle := range run.particles {
		all.particles = append(all.particles, start+particle)
	}
	all.size.Whole += run.size.Whole
	if !place.Has(InBrackets) {
		all.size.Core += run.size.Whole
	}
}

// placeOf returns the role of a whole run.
func placeOf(text spell.Text, from, to int, first bool) Role {
	var place Role
	if from == 0 || text[from].Gap >= spell.Space && !joinsWords(text, from) {
		place |= Opens
	}
	switch {
	case to == len(text):
		place |= Closes
	case text[to].Gap >= spell.Space:
		if !joinsWords(text, to) {
			place |= Closes
		}
	case !text[to].Kind.Japanese() || text[from].Kind == spell.Digit:
		place |= Closes // a model number follows, or ends here
	}
	if text[from].Aside {
		return place | InBrackets
	}
	if first || text[from].Gap == spell.Comma {
		place |= Leads
	}
	return place
}

// joinsWords reports whether a space parts two Latin words, which then make a
// compound as Japanese words do without one: Africa Twin.
func joinsWords(text spell.Text, space int) bool {
	const shortest = 3
	isWord := func(from int) bool {
		return text[from].Kind == spell.Letter && text.RunEnd(from) >= from+shortest
	}
	return space >= shortest && text[space].Gap == spell.Space && isWord(space) && isWord(space-shortest)
}

// addInitials lets two or three Latin words be shortened to their initials
// beside another word of the name, as in CB400SF for CB400 SUPER FOUR.
func (a *analyser) addInitials(all *analysis, text spell.Text) {
	if int(all.size.Whole) != len(text) {
		return // particles have shifted the positions
	}
	for from := 0; from < len(text); from = text.RunEnd(from) {
		var initials strings.Builder
		initials.WriteRune(text[from].R)
		for to := text.RunEnd(from); to < len(text) && joinsWords(text, to) && initials.Len() < 3; {
			initials.WriteRune(text[to].R)
			to = text.RunEnd(to)
			term := a.specialTerm(spell.Parse(nil, initials.String()), ByAbbreviation, NeedsNeighbour)
			all.note(term, uint8(from), uint8(to), Closes)
		}
	}
}
