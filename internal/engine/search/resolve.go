package search

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// lookup returns the item with exactly this id, or -1.
func (t *tables) lookup(id string) int {
	hash, end := idHash(id), t.ids.Len()
	for i := t.ids.Search(0, end, func(slot idSlot) bool { return slot.hash < hash }); i < end && t.ids.At(i).hash == hash; i++ {
		if item := t.ids.At(i).item; string(t.stored(item, idText)) == id {
			return int(item)
		}
	}
	return -1
}

// lookupTyped is lookup for an id in any width or case, with space around it.
func (t *tables) lookupTyped(id string) int {
	if item := t.lookup(id); item >= 0 {
		return item
	}
	plain := strings.TrimSpace(norm.NFKC.String(id))
	for _, id := range [...]string{plain, strings.ToUpper(plain), strings.ToLower(plain)} {
		if item := t.lookup(id); item >= 0 {
			return item
		}
	}
	return -1
}

// resolve returns the one item that a name fits, or -1 and the candidates.
func (s *searcher) resolve(name string, limit int) (item int, candidates []int) {
	const contenders = 25
	r := s.answer(name, max(limit, contenders), false)
	if item := s.onlyFit(r); item >= 0 && !s.lenient {
		return item, nil
	}
	if r.Total == 0 {
		r.Matches = r.Suggestions
	}
	return -1, r.Matches[:min(len(r.Matches), limit)]
}

// mendsCode reports whether a link takes a model code for a typo. It may as
// well be another model, which is not listed.
func (s *searcher) mendsCode(l link) bool { return l.hit.way == byTypo && s.isCode(l.hit.from) }

// onlyFit returns the match that the last query names better than any other, or -1.
func (s *searcher) onlyFit(r Result) int {
	// How exactly a query names an item, from the least to the most.
	const inPart, inCore, inWhole, inOrder, literally = 1, 2, 3, 4, 5
	best, bestExactness, surest := -1, 0, byTypo
	var bestWay way
	for _, item := range r.Matches {
		e := s.evidenceFor(uint32(item))
		exactness := inPart
		switch {
		case string(s.stored(uint32(item), nameText)) == strings.TrimSpace(s.query):
			exactness = literally
		case s.doubt(&e.covered).any, slices.ContainsFunc(s.links, s.mendsCode):
			continue
		case e.fit == asWhole && e.stretches-e.conditions <= 1:
			exactness = inOrder
		case e.fit == asWhole:
			exactness = inWhole
		case e.fit == asCore:
			exactness = inCore
		}
		surest = min(surest, e.way)
		if exactness > bestExactness {
			best, bestExactness, bestWay = item, exactness, e.way
		} else if exactness == bestExactness && e.way <= bestWay {
			best = -1
		}
	}
	if r.Total > 1 && (bestExactness == inPart || bestWay > surest) {
		return -1
	}
	return best
}
