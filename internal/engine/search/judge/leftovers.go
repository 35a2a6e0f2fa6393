package judge

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Leftovers is what speaks against an item: the words of the query that name
// something and that the item does not explain.
type Leftovers struct {
	Some        bool
	weight      int  // of them all
	foreign     bool // one is in katakana or Latin letters
	UnknownName bool // and is no common noun, so likely a name
	Follows     bool // one comes after a word that is explained
	Conflict    bool // one is a value of a column that the item does not have
	unheardOf   bool // one is a subject that no question of a FAQ mentions

	next neighbours

	AtName, AtAny Closeness // to the words that may be in the name, and to all that are explained
}

// Closeness is how close those words lie to some others. Its numbers are weights.
type Closeness struct {
	Near       int  // in one phrase with them
	Head       int  // ending a compound with them: 教室 in ピアノ教室
	Glued      int  // beginning one, in the same script: 高野 in 高野豆腐
	inLoanword bool // which is katakana
	owned      bool // following them with の
}

// CastsDoubt reports whether the words may be about something other than a match
// of some fit. Only a remark in a phrase of its own, beside a whole name, is not.
func (d *Leftovers) CastsDoubt(fit Fit) bool {
	isRemark := fit >= AsCore && d.AtName.Near == 0 && !d.AtName.owned && !d.Conflict
	return d.Some && !isRemark || d.next.joined
}

// LeftoversOf sums up the words that lie outside some characters of the query.
func (j *Judge) LeftoversOf(covered *hit.Span) Leftovers {
	var d Leftovers
	names, all := j.areaOf(j.namesAmong(covered)), j.areaOf(*covered)
	j.EachLeftOver(covered, func(p parse.Part) bool { return p == parse.ContentPart }, func(from, to int) {
		if j.namesNothing(covered, from, to) {
			return
		}
		before := hit.SpanOf(0, from)
		d.Some, d.Follows = true, d.Follows || covered.Overlaps(&before)
		d.weight += hit.WeightOf(j.Text[from:to])
		known := j.KanaClass(from, to)
		if kind := j.Text[from].Kind; kind == spell.Katakana || kind == spell.Letter {
			d.foreign, d.UnknownName = true, d.UnknownName || known < index.CommonNoun
		}
		d.Conflict = d.Conflict || j.Hits.Any(func(h *hit.Hit) bool {
			return h.From == from && h.To == to && !h.Method.Guess() && j.Terms.At(h.Term).Condition
		})
		d.unheardOf = d.unheardOf || j.OfQuestions && j.isUnheardOf(from, to)
		j.approach(&d.AtName, &names, from, to)
		j.approach(&d.AtAny, &all, from, to)
	})
	d.next = j.neighboursOf(covered, &names.Span)
	return d
}

// namesAmong returns the covered words that may be in a name, or all if none may.
func (j *Judge) namesAmong(covered *hit.Span) hit.Span {
	names := *covered
	for i := range j.Hits {
		h := &j.Hits[i]
		isWord := h.Need < index.NeedsUnit && (h.Solid || !h.OpenLeft && !h.OpenRight)
		if covered.Contains(&h.Span) && isWord && !j.Terms.At(h.Term).Named {
			names.Remove(&h.Span)
		}
	}
	if names == (hit.Span{}) {
		return *covered
	}
	return names
}

// area is some characters of the query, and the phrases that they lie in.
type area struct {
	hit.Span
	phrases hit.Span
}

func (j *Judge) areaOf(characters hit.Span) area {
	p := area{Span: characters}
	for i := range j.Text {
		if p.Has(i) {
			p.phrases.Set(int(j.Marks[i].Phrase))
		}
	}
	return p
}

// approach adds a word to the closeness of some others.
func (j *Judge) approach(c *Closeness, others *area, from, to int) {
	first, weight := j.Text[from], hit.WeightOf(j.Text[from:to])
	if others.phrases.Has(int(j.Marks[from].Phrase)) {
		c.Near += weight
	}
	touches := others.Has(from-1) && first.Gap == spell.NoGap && !j.Marks[from].Apart
	if touches && j.Marks[from-1].Part != parse.FillerPart && first.Kind.Japanese() && j.Text[from-1].Kind.Japanese() {
		c.Head += j.headWeight(from, to)
	}
	if others.Has(to) && !j.Marks[to].Ends {
		c.Glued, c.inLoanword = c.Glued+weight, c.inLoanword || first.Kind == spell.Katakana
	}
	c.owned = c.owned || others.Has(from-2) && j.Text[from-1].R == 'ノ'
}

// headWeight is how much a word that ends a compound speaks against the name
// before it. It is little for a likely remark.
func (j *Judge) headWeight(from, to int) int {
	weight := hit.WeightOf(j.Text[from:to])
	switch {
	case j.followsPlace(from):
		return hit.KanjiWeight
	case j.isRemark(from, to):
		return min(weight, hit.ShortName)
	}
	return weight
}

// isRemark reports whether a word that ends a compound likely leaves it the same thing: it
// says what is done with it (掃除機修理), or is in kanji after a place (鎌倉方面) or a model (モンキー不動車).
func (j *Judge) isRemark(from, to int) bool {
	afterModel := j.OfModels && j.Text[from].Kind == spell.Kanji
	return afterModel || j.followsPlace(from) || j.DictionaryClass(j.Text[from:to]) == index.ActionNoun
}

func (j *Judge) followsPlace(i int) bool {
	if i < 2 || !j.Marks[i-2].Starts || !j.Text[i-1:i+1].All(spell.Kanji) {
		return false
	}
	return j.DictionaryClass(j.Text[i-2:i]) == index.ProperNoun
}

// namesNothing reports whether a word that is left over is no cause for doubt after all.
func (j *Judge) namesNothing(covered *hit.Span, from, to int) bool {
	switch last := j.Text[to-1]; {
	case j.Alternatives.Has(from) && covered.Overlaps(&j.Alternatives):
		return true
	case last.Kind == spell.Hiragana: // so short a word between particles is more likely grammar
		afterParticle := from > 0 && j.Marks[from-1].Part == parse.ParticlePart
		standsAlone := j.Marks[to].Ends && !covered.Has(to)
		endsName := to == len(j.Text) && covered.Has(from-2)
		return to-from <= 2 && afterParticle && standsAlone && !endsName
	case covered.Has(from - 1):
		return false
	case last.R == '種' && to-from == 2: // the kinds of anything: 機種, 品種
		return true
	}
	return j.onlyDivisions(from, to)
}

// onlyDivisions reports whether a word is made of the suffixes that the catalog's names end in: 市町村.
func (j *Judge) onlyDivisions(from, to int) bool {
	for i := from; i < to; i++ {
		if !j.Hits.Any(func(h *hit.Hit) bool { return h.From == i && h.To == i+1 && j.Terms.At(h.Term).Divided }) {
			return false
		}
	}
	return true
}
