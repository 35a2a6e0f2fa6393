package search

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// fit is how well a stretch of the query names an item.
type fit uint8

const (
	noName     fit = iota // only conditions
	asModifier            // 自転車 in 自転車カバー
	asHead                // 自転車 in 電動自転車, or a word in brackets
	asUnit                // a later word of the name
	asLead                // the first word: フォルツァ in フォルツァZ
	asCore                // all but the brackets
	asWhole
)

func (f fit) String() string {
	return [...]string{
		noName:     "only conditions",
		asModifier: "a part of the name that qualifies the rest",
		asHead:     "the head of a compound or a word in brackets",
		asUnit:     "a later word of the name",
		asLead:     "the leading word of the name",
		asCore:     "the name without its brackets",
		asWhole:    "the whole name",
	}[f]
}

// tier sets apart the items that explain the same words less well.
type tier uint8

const (
	sure      tier = iota
	scattered      // the parts of a model code lie apart in the name
	guessed
	labelled // only by a column that is not searched
)

// evidence is what speaks for an item.
type evidence struct {
	covered span // of the query
	tier    tier
	fit     fit
	way     way // the least sure
	cost    int // of the guesses

	weight     int  // of the words found in the name
	anchored   bool // one of them can find an item by itself
	guessed    bool // one of them is a guess
	kind       bool // one of them ends several names, as the word for a kind of thing does
	brand      bool // one of them begins the name, and is no common noun
	bound      bool // one of them is a mere suffix
	conditions int  // values of other columns
	sizes      int  // those of them that are numbers or classes
	stated     bool // one of which has its unit

	arrangement
	stretches       int // unbroken in the query and the item alike
	asides          int
	named, leftOver nameSize
}

// evidenceFor links an item to the hits, and sums up the links.
func (s *searcher) evidenceFor(item uint32) evidence {
	s.findOffers(item)
	s.link()
	e := s.weigh()
	s.measure(&e, s.sizes.At(item))
	return e
}

// weigh sums up s.links, but for what depends on the rest of the name.
func (s *searcher) weigh() (e evidence) {
	var whole, core span
	for first := 0; first < len(s.links); {
		last := first
		for last+1 < len(s.links) && s.precedes(&s.links[last], &s.links[last+1]) {
			last++
		}
		stretch := s.links[first : last+1]
		s.weighStretch(stretch, &e)
		for i := range stretch {
			if l := &stretch[i]; l.field == nameField {
				place := spanOf(int(l.from), int(l.to))
				if whole.add(&place); !l.role.has(aside) {
					core.add(&place)
				}
			}
		}
		if first > 0 && s.breaksCode(&s.links[first-1], &s.links[first]) {
			e.tier = max(e.tier, scattered)
		}
		e.broken = e.broken || first > 0 && s.breaksWord(&s.links[first-1], &s.links[first])
		first = last + 1
	}
	e.inBrackets = !slices.ContainsFunc(s.links, func(l link) bool { return !s.text[l.hit.from].Aside })
	e.named = nameSize{position(whole.size()), position(core.size())}
	return e
}

// without returns what is left of a name when some of it is named, or nothing if none is.
func (size nameSize) without(named nameSize) (left nameSize, complete bool) {
	if named.whole == 0 {
		return nameSize{}, false
	}
	left = nameSize{size.whole - min(named.whole, size.whole), size.core - min(named.core, size.core)}
	return left, left.whole == 0 || left.core == 0 && size.core > 0
}

// measure compares what the query names with the whole name.
func (s *searcher) measure(e *evidence, size nameSize) {
	var complete bool
	if e.leftOver, complete = size.without(e.named); !complete {
		return
	}
	if e.fit = asCore; e.leftOver.whole == 0 {
		e.fit = asWhole
	}
	for i := range s.links {
		if l := &s.links[i]; !e.anchored && l.field == nameField && !l.hit.filler && l.hit.need == needsNothing {
			e.anchored, e.weight = true, l.hit.weight // a number that is all of a name
		}
	}
}

func (s *searcher) weighStretch(stretch []link, e *evidence) {
	weight, anchored := 0, false
	for i := range stretch {
		h := stretch[i].hit
		e.covered.add(&h.span)
		e.way = max(e.way, h.way)
		if h.way == asLabel {
			e.tier = labelled
		} else if h.way.guess() {
			e.tier, e.cost = guessed, e.cost+max(int(h.cost), slipCost)
		}
		weight += h.weight
		anchored = anchored || !h.filler && (h.need == needsNothing || len(stretch) > 1)
	}
	first := &stretch[0]
	e.stretches++
	number := len(stretch) == 1 && s.text[first.hit.from:first.hit.to].All(spell.Digit)
	if first.role.has(condition) || number {
		s.weighCondition(first, anchored, e)
		if !first.role.has(condition) {
			e.fit = max(e.fit, asModifier)
		}
		return
	}
	if first.role.has(aside) {
		e.asides++
	}
	fit := s.fitOf(stretch, weight)
	if anchored || s.namesAlone(first, fit) {
		e.filed = !e.anchored && len(stretch) == 1 && fit >= asHead && s.isHeading(first)
		e.anchored, e.weight, e.fit = true, e.weight+weight, max(e.fit, fit)
		e.astray = e.astray || fit == asModifier || fit == asUnit && s.terms.At(first.term).condition
		e.guessed = e.guessed || slices.ContainsFunc(stretch, func(l link) bool { return l.hit.way.guess() })
		e.brand = e.brand || first.role&(opens|leads|fragment) == opens|leads && s.isBrand(first.hit)
		last := s.terms.At(stretch[len(stretch)-1].term)
		e.kind = e.kind || last.heads > 1
		e.bound = e.bound || last.divided || last.bound && len(stretch) == 1
	}
}

// isBrand reports whether a word of the query is foreign and means nothing but a name.
func (s *searcher) isBrand(h *hit) bool {
	kind := s.text[h.from].Kind
	return kind == spell.Letter || kind == spell.Katakana && (s.ofModels || s.familiarity(h.from, h.to) < commonNoun)
}

// namesAlone reports whether a word that needs company has a place in the name
// that makes up for it: a verb must lead (引き出し), and a short sound must end a unit.
func (s *searcher) namesAlone(l *link, fit fit) bool {
	alone := l.hit.to-l.hit.from == len(s.text) || l.hit.way == byBeginning && s.isSubject(l.hit.from, l.hit.to)
	if l.hit.need != needsCompany || l.hit.filler || l.hit.way.guess() && (l.hit.way != byBeginning || !alone) {
		return false
	}
	return fit == asLead || fit >= asHead && !l.role.has(fragment) && (alone || !l.hit.loose) && s.text[l.hit.from].Kind != spell.Kanji
}

func (s *searcher) weighCondition(l *link, anchored bool, e *evidence) {
	digits := s.text[l.hit.from].Kind == spell.Digit
	if !anchored && !s.namesAlone(l, s.fitOf([]link{*l}, fairName)) && (!digits || l.hit.filler || s.numbers.Len() == 0) {
		return
	}
	e.conditions++
	if digits || l.field == numberField {
		e.sizes++
		e.stated = e.stated || digits && s.text[l.hit.to-1].Kind != spell.Digit
	}
}

func (s *searcher) fitOf(stretch []link, weight int) fit {
	first, last := &stretch[0], &stretch[len(stretch)-1]
	twoLetters := len(stretch) == 1 && weight <= 2*latinWeight && s.text[first.hit.from].Kind == spell.Letter && !(first.role.has(leads) && s.isOnlyForeignWord(first.hit))
	cutShort := first.role.has(fragment) && len(stretch) > 1 || !first.role.has(opens) && s.terms.At(last.term).divided // 野市 of 阿賀野市
	switch {
	case !last.role.has(closes) || twoLetters || cutShort:
		return asModifier
	case first.role.has(opens|leads) && !first.role.has(fragment):
		return asLead
	case first.role&(opens|fragment|aside) == opens:
		return asUnit
	}
	return asHead
}

// isOnlyForeignWord reports whether the rest of the query is in kanji and hiragana, or names nothing.
func (s *searcher) isOnlyForeignWord(h *hit) bool {
	for i, c := range s.text {
		if !h.span.has(i) && s.marks[i].part == content && c.Kind != spell.Kanji && c.Kind != spell.Hiragana {
			return false
		}
	}
	return true
}

// breaksCode reports whether two links that lie apart in the item are one model code in the query.
func (s *searcher) breaksCode(a, b *link) bool {
	return a.hit.to == b.hit.from && s.text[b.hit.from].Gap < spell.Space && s.isCode(a.hit.from) && s.isCode(b.hit.from) &&
		!a.role.has(condition)
}
