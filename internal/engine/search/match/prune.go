package match

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// prune drops the hits that can count for no item, and puts the rest in the order
// in which an item should try them: the longest first.
func (m *Matcher) prune() {
	if m.Closed != (hit.Span{}) {
		m.hits = slices.DeleteFunc(m.hits, func(h hit.Hit) bool { return m.IsClosed(&h) })
	}
	m.dropChanceHits()
	starts, ends := m.chainHits()
	longestFirst := func(h *hit.Hit) int {
		return (spell.MaxLength-h.To+h.From)<<16 | h.From<<8 | int(h.Method)<<4 | int(h.Cost)
	}
	kept := m.spare[:0]
	var repeats [256]uint8 // by the term's low bits
	for _, i := range m.hitOrder(longestFirst) {
		h := &m.hits[i&indexMask]
		beside := ends.Has(h.From) || ends.Has(h.From-1) || starts.Has(h.To) || h.To < len(m.Text) && starts.Has(h.To+1)
		if h.Span == (hit.Span{}) || h.Need == index.NeedsNeighbour && !beside || repeats[h.Term%256] == hit.MaxRepeats {
			continue
		}
		if len(kept) == hit.MaxHits {
			m.cut = true
			break
		}
		repeats[h.Term%256]++
		kept = append(kept, *h)
	}
	m.hits, m.spare = kept, m.hits
}

// chainHits gives a span to each hit that is solid, or is part of a chain of
// hits across a whole word. It returns where those start and end.
func (m *Matcher) chainHits() (starts, ends hit.Span) {
	order := m.hitOrder(func(h *hit.Hit) int { return h.From })
	for _, i := range order {
		h := &m.hits[i&indexMask]
		h.OpenLeft, h.OpenRight = !m.Marks[h.From].Starts, !m.Marks[h.To].Ends
		h.Weight = hit.WeightOf(m.Text[h.From:h.To])
		if h.Solid = m.isSolid(h); h.Solid || !h.OpenLeft || ends.Has(h.From) {
			ends.Set(h.To)
			h.Span = hit.SpanOf(h.From, h.To)
		}
	}
	for _, i := range slices.Backward(order) {
		if h := &m.hits[i&indexMask]; h.Span != (hit.Span{}) && (h.Solid || !h.OpenRight || starts.Has(h.To)) {
			starts.Set(h.From)
			m.setNeed(h)
		} else {
			h.Span = hit.Span{}
		}
	}
	return starts, ends
}

const indexMask = hit.MaxFound - 1

// hitOrder sorts the hits by a key without moving them. Their indexes are under indexMask.
func (m *Matcher) hitOrder(key func(*hit.Hit) int) []int64 {
	m.sorting = m.sorting[:0]
	for i := range m.hits {
		m.sorting = append(m.sorting, int64(key(&m.hits[i]))*hit.MaxFound+int64(i))
	}
	slices.Sort(m.sorting)
	return m.sorting
}

func (m *Matcher) dropChanceHits() {
	var inside hit.Span // the cuts within the words that one hit explains
	for i := range m.hits {
		if h := &m.hits[i]; h.Method <= index.BySound && h.To-h.From > 1 && m.Marks[h.From].Starts && m.Marks[h.To].Ends {
			cuts := hit.SpanOf(h.From+1, h.To)
			inside.Add(&cuts)
		}
	}
	kept := 0
	for i := range m.hits {
		h := &m.hits[i]
		if !m.isChance(h, inside.Has(h.From) && !m.Marks[h.From].Starts || inside.Has(h.To) && !m.Marks[h.To].Ends) {
			m.hits[kept] = *h
			kept++
		}
	}
	m.hits = m.hits[:kept]
}

// isChance reports whether a hit is too slight for the place where it lies,
// which may be inside a word that is explained without it.
func (m *Matcher) isChance(h *hit.Hit, inside bool) bool {
	switch kind, length := m.Text[h.From].Kind, h.To-h.From; {
	case h.Method == index.AsWritten:
		open := !m.Marks[h.From].Starts || !m.Marks[h.To].Ends
		loneKana := inside && kind.Kana() && length == 1
		return loneKana || kind == spell.Letter && open && m.OnFiller(h)
	case m.runsIntoParticle(h), m.isVerbOfManner(h):
		return true
	case inside && (h.Method.Guess() || h.Cost > 0):
		return true
	case inside && kind != spell.Kanji && length < 3 && h.Method != index.BySound:
		return true
	case kind == spell.Kanji: // the stem of a verb, taken for another word of its sound
		return length == 1 && m.OnFiller(h) && m.Terms.At(h.Term).Kanji&index.KanjiSignature(m.Text[h.From:h.To]) == 0
	case kind == spell.Hiragana || kind == spell.Letter: // grammar, taken for a reading
		return length < 3 && m.OnFiller(h) && length < len(m.Text)
	}
	return false
}

// runsIntoParticle reports whether a hit is found only by taking in the particle after its word.
func (m *Matcher) runsIntoParticle(h *hit.Hit) bool {
	endsInParticle := m.Text[h.To-1].Kind == spell.Hiragana && m.Marks[h.To-1].Part == parse.ParticlePart
	inexact := h.Loose || h.Method.Guess()
	return endsInParticle && inexact && (m.Text[h.From].Kind != spell.Hiragana || m.isFoundShorter(h))
}

// isVerbOfManner reports whether a hit takes a verb for a noun of its sound: 出し方 is no 出汁.
func (m *Matcher) isVerbOfManner(h *hit.Hit) bool {
	isVerb := m.Text[h.From].Kind == spell.Kanji && m.Text[h.To-1].Kind == spell.Hiragana
	return isVerb && m.Text.Match(h.To, "方") > 0 && !m.Text.Continues(h.To+1)
}

// isFoundShorter reports whether a guess finds its term as surely without its last character.
func (m *Matcher) isFoundShorter(h *hit.Hit) bool {
	return h.Method.Guess() && m.hits.Any(func(o *hit.Hit) bool {
		return o.Term == h.Term && o.From == h.From && o.To == h.To-1 && o.Cost <= h.Cost
	})
}

// isSolid reports whether a hit may stand for a longer word of the query that
// it is part of, as 豆腐 may for 高野豆腐.
func (m *Matcher) isSolid(h *hit.Hit) bool {
	if h.OpenLeft == h.OpenRight || h.Method > index.ByReading || !m.Text[h.From].Kind.Japanese() {
		return false
	}
	if m.lastResort && m.isLastWord(h) {
		return true
	}
	if h.Weight < hit.FairName { // one kanji must follow a word of two: 学習机
		endsWord := h.OpenLeft && h.Method == index.AsWritten && m.Text[h.From].Kind == spell.Kanji
		return endsWord && !m.Marks[h.From-1].Starts && !m.Terms.At(h.Term).Divided
	}
	cut := h.To
	if h.OpenLeft {
		cut = h.From
	}
	if m.Text[cut].Kind == spell.Kanji {
		return true
	}
	from, to := m.WordAround(cut)
	return min(cut-from, to-cut) > 1 && !m.InsideRealWord(cut)
}

// setNeed asks more of a hit the less it says.
func (m *Matcher) setNeed(h *hit.Hit) {
	text, need := m.Text[h.From:h.To], index.NeedsNothing
	h.Filler = m.OnFiller(h)
	switch kind := text[0].Kind; {
	case h.Quantity > 0:
	case h.OpenLeft && m.InsideRealWord(h.From), h.OpenRight && m.InsideRealWord(h.To):
		need = index.NeedsNeighbour // フライパン is not フライ and パン
	case len(text) == 1 && h.Method.Guess() && m.inCompound(h):
		need = index.NeedsNeighbour // one kanji has too many readings
	case len(text) == 1 && (kind != spell.Kanji || h.Filler), h.Filler && kind != spell.Kanji && kind != spell.Katakana:
		need = index.NeedsUnit
	case len(text) == 2 && kind == spell.Digit, h.Method != index.AsWritten && kind != spell.Kanji && h.Weight < hit.FairName:
		need = index.NeedsCompany
	}
	h.Need = max(h.Need, need)
}

// inCompound reports whether a word that names something is joined to a hit on either side.
func (m *Matcher) inCompound(h *hit.Hit) bool {
	return m.CompoundEnd(h.To) > h.To || h.From > 0 && m.Marks[h.From-1].Part.Names() && m.CompoundEnd(h.From) > h.From
}
