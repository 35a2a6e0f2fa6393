package judge

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Fit is how well a stretch of the query names an item.
type Fit uint8

const (
	NoName     Fit = iota // only conditions
	AsModifier            // 自転車 in 自転車カバー
	AsHead                // 自転車 in 電動自転車, or a word in brackets
	AsUnit                // a later word of the name
	AsLead                // the first word: フォルツァ in フォルツァZ
	AsCore                // all but the brackets
	AsWhole
)

func (f Fit) String() string {
	return [...]string{
		NoName:     "only conditions",
		AsModifier: "a part of the name that qualifies the rest",
		AsHead:     "the head of a compound or a word in brackets",
		AsUnit:     "a later word of the name",
		AsLead:     "the leading word of the name",
		AsCore:     "the name without its brackets",
		AsWhole:    "the whole name",
	}[f]
}

// Certainty sets apart the items that explain the same words less well.
type Certainty uint8

const (
	Sure      Certainty = iota
	Scattered           // the parts of a model code lie apart in the name
	Guessed
)

// Evidence is what speaks for an item.
type Evidence struct {
	Covered   hit.Span // of the query
	Certainty Certainty
	Fit       Fit
	Method    index.Method // the least sure
	Cost      int          // of the guesses

	Weight     int  // of the words found in the name
	Anchored   bool // one of them can find an item by itself
	guessed    bool // one of them is a guess
	kind       bool // one of them ends several names, as the word for a kind of thing does
	brand      bool // one of them begins the name, and is no common noun
	Conditions int  // values of other columns
	Sizes      int  // those of them that are numbers or classes
	stated     bool // one of which has its unit

	negated      bool // the item denies what the query affirms, or the reverse
	otherFigures bool // a number is found only as a slip for another, or the name has another in its place
	otherLetters bool // or a model code, but for one with two letters swapped
	topical      int  // see topicalWeight; only in a FAQ

	arrangement
	Stretches      int // unbroken in the query and the item alike
	Bracketed      int
	Named, Unnamed index.NameSize
}

// weigh sums up j.links, but for what depends on the rest of the name.
func (j *Judge) weigh() (e Evidence) {
	var whole, core hit.Span
	for first := 0; first < len(j.links); {
		last := first
		for last+1 < len(j.links) && j.precedes(&j.links[last], &j.links[last+1]) {
			last++
		}
		stretch := j.links[first : last+1]
		j.weighStretch(stretch, &e)
		for i := range stretch {
			if l := &stretch[i]; l.Field == index.NameField {
				place := hit.SpanOf(int(l.From), int(l.To))
				if whole.Add(&place); !l.Role.Has(index.InBrackets) {
					core.Add(&place)
				}
			}
		}
		if first > 0 && j.breaksCode(&j.links[first-1], &j.links[first]) {
			e.Certainty = max(e.Certainty, Scattered)
		}
		e.Broken = e.Broken || first > 0 && j.breaksWord(&j.links[first-1], &j.links[first])
		first = last + 1
	}
	e.AskedInBrackets = !slices.ContainsFunc(j.links, func(l link) bool { return !j.Text[l.hit.From].Aside })
	e.Named = index.NameSize{Whole: uint8(whole.Size()), Core: uint8(core.Size())}
	return e
}

// measure compares what the query names with the whole name.
func (j *Judge) measure(e *Evidence, size index.NameSize) {
	var complete bool
	if e.Unnamed, complete = size.Without(e.Named); !complete {
		return
	}
	if e.Fit = AsCore; e.Unnamed.Whole == 0 {
		e.Fit = AsWhole
	}
	for i := range j.links {
		if l := &j.links[i]; !e.Anchored && l.Field == index.NameField && !l.hit.Filler && l.hit.Need == index.NeedsNothing {
			e.Anchored, e.Weight = true, l.hit.Weight // a number that is all of a name
		}
	}
}

func (j *Judge) weighStretch(stretch []link, e *Evidence) {
	weight, anchored := 0, false
	for i := range stretch {
		h := stretch[i].hit
		e.Covered.Add(&h.Span)
		e.Method = max(e.Method, h.Method)
		if h.Method.Guess() {
			e.Certainty, e.Cost = Guessed, e.Cost+max(int(h.Cost), hit.SlipCost)
		}
		e.negated = e.negated || j.negates(&stretch[i])
		if h.Method == index.ByTypo && h.Cost > 0 && j.IsCode(h.From) {
			isNumber := j.Text[h.From].Kind == spell.Digit
			e.otherFigures, e.otherLetters = e.otherFigures || isNumber, e.otherLetters || !isNumber && !h.Swapped
		}
		weight += h.Weight
		anchored = anchored || !h.Filler && (h.Need == index.NeedsNothing || len(stretch) > 1)
	}
	first := &stretch[0]
	e.Stretches++
	number := len(stretch) == 1 && j.Text[first.hit.From:first.hit.To].All(spell.Digit)
	if first.Role.Has(index.Condition) || number {
		j.weighCondition(first, anchored, e)
		if !first.Role.Has(index.Condition) {
			e.Fit = max(e.Fit, AsModifier)
		}
		return
	}
	if first.Role.Has(index.InBrackets) {
		e.Bracketed++
	}
	fit := j.fitOf(stretch, weight)
	if anchored || j.namesAlone(first, fit) {
		e.UnderHeading = !e.Anchored && len(stretch) == 1 && fit >= AsHead && j.isHeading(first)
		e.Anchored, e.Weight, e.Fit = true, e.Weight+weight, max(e.Fit, fit)
		e.Misplaced = e.Misplaced || fit == AsModifier || fit == AsUnit && j.Terms.At(first.Term).Condition
		e.guessed = e.guessed || slices.ContainsFunc(stretch, func(l link) bool { return l.hit.Method.Guess() })
		e.brand = e.brand || first.Role&(index.Opens|index.Leads|index.Fragment) == index.Opens|index.Leads && j.isBrand(first.hit)
		last := j.Terms.At(stretch[len(stretch)-1].Term)
		e.kind = e.kind || last.Heads > 1
	}
}

// isBrand reports whether a word of the query is foreign and means nothing but a name.
func (j *Judge) isBrand(h *hit.Hit) bool {
	kind := j.Text[h.From].Kind
	return kind == spell.Letter || kind == spell.Katakana && (j.OfModels || j.KanaClass(h.From, h.To) < index.CommonNoun)
}

// namesAlone reports whether a word that needs company has a place in the name
// that makes up for it: a verb must lead (引き出し), and a short sound must end a unit.
func (j *Judge) namesAlone(l *link, fit Fit) bool {
	alone := l.hit.To-l.hit.From == len(j.Text) || l.hit.Method == index.ByBeginning && j.IsSubject(l.hit.From, l.hit.To)
	if l.hit.Need != index.NeedsCompany || l.hit.Filler || l.hit.Method.Guess() && (l.hit.Method != index.ByBeginning || !alone) {
		return false
	}
	endsUnit := fit >= AsHead && !l.Role.Has(index.Fragment)
	isSound := (alone || !l.hit.Loose) && j.Text[l.hit.From].Kind != spell.Kanji
	return fit == AsLead || endsUnit && isSound
}

func (j *Judge) weighCondition(l *link, anchored bool, e *Evidence) {
	digits := j.Text[l.hit.From].Kind == spell.Digit
	if !anchored && !j.namesAlone(l, j.fitOf([]link{*l}, hit.FairName)) && (!digits || l.hit.Filler || j.Numbers.Len() == 0) {
		return
	}
	e.Conditions++
	if digits || l.Field == index.NumberField {
		e.Sizes++
		e.stated = e.stated || digits && j.Text[l.hit.To-1].Kind != spell.Digit
	}
}

func (j *Judge) fitOf(stretch []link, weight int) Fit {
	first, last := &stretch[0], &stretch[len(stretch)-1]
	fewLetters := len(stretch) == 1 && weight <= 2*hit.LatinWeight && j.Text[first.hit.From].Kind == spell.Letter
	twoLetters := fewLetters && !(first.Role.Has(index.Leads) && j.isOnlyForeignWord(first.hit))
	cutShort := first.Role.Has(index.Fragment) && len(stretch) > 1 || !first.Role.Has(index.Opens) && j.Terms.At(last.Term).Divided // 野市 of 阿賀野市
	switch {
	case !last.Role.Has(index.Closes) || twoLetters || cutShort:
		return AsModifier
	case first.Role.Has(index.Opens|index.Leads) && !first.Role.Has(index.Fragment):
		return AsLead
	case first.Role&(index.Opens|index.Fragment|index.InBrackets) == index.Opens:
		return AsUnit
	}
	return AsHead
}

// isOnlyForeignWord reports whether the rest of the query is in kanji and hiragana, or names nothing.
func (j *Judge) isOnlyForeignWord(h *hit.Hit) bool {
	for i, c := range j.Text {
		if !h.Span.Has(i) && j.Marks[i].Part == parse.ContentPart && c.Kind != spell.Kanji && c.Kind != spell.Hiragana {
			return false
		}
	}
	return true
}

// breaksCode reports whether two links that lie apart in the item are one model code in the query.
func (j *Judge) breaksCode(a, b *link) bool {
	return a.hit.To == b.hit.From && j.Text[b.hit.From].Gap < spell.Space && j.IsCode(a.hit.From) && j.IsCode(b.hit.From) &&
		!a.Role.Has(index.Condition)
}
