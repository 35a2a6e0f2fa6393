package search

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
)

// resolve returns the one item that a name fits, or -1 and the candidates.
func (s *searcher) resolve(name string, limit int) (item int, candidates []int) {
	const contenders = 25
	r := s.findWords(wording{text: name, limit: max(limit, contenders)}).Result
	if item := s.onlyFit(r); item >= 0 {
		return item, nil
	}
	if r.Total == 0 {
		r.Matches = r.Suggestions
	}
	return -1, r.Matches[:min(len(r.Matches), limit)]
}

// onlyFit returns the match that the last query names better than any other, or -1.
func (s *searcher) onlyFit(r Result) int {
	// How exactly a query names an item, from the least to the most.
	const inPart, inCore, inWhole, inOrder, literally = 1, 2, 3, 4, 5
	best, bestExactness, surest := -1, 0, index.ByTypo
	var bestMethod index.Method
	for _, item := range r.Matches {
		e := s.judge.EvidenceFor(uint32(item))
		exactness := inPart
		switch {
		case string(s.Stored(uint32(item), index.NameText)) == strings.TrimSpace(s.judge.Query):
			exactness = literally
		case s.judge.LastResort, s.judge.LeftoversOf(&e.Covered).Some, s.judge.CorrectsCode():
			continue
		case e.Fit == judge.AsWhole && e.Stretches-e.Conditions <= 1:
			exactness = inOrder
		case e.Fit == judge.AsWhole:
			exactness = inWhole
		case e.Fit == judge.AsCore:
			exactness = inCore
		}
		surest = min(surest, e.Method)
		if exactness > bestExactness {
			best, bestExactness, bestMethod = item, exactness, e.Method
		} else if exactness == bestExactness && e.Method <= bestMethod {
			best = -1
		}
	}
	if r.Total > 1 && (bestExactness == inPart || bestMethod > surest) {
		return -1
	}
	return best
}
