package search

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// joinsNoun reports whether one kana makes a noun of the kanji around it, as in 飲み物.
func (s *searcher) joinsNoun(from, to int) bool {
	return to == from+1 && to < len(s.text) && s.followsKanji(from) && s.text[to].Kind == spell.Kanji && s.text[to].Gap == spell.NoGap &&
		s.text.RunEnd(to) == to+1 && strings.ContainsRune("キギシチビミリエケゲセベメレ", s.text[from].R) && s.verbEnd(to) == 0
}

// verbEnd returns the end of the verb that begins at a position, or 0.
func (s *searcher) verbEnd(from int) int {
	_, end := s.functionWord(from, verbForm)
	return end
}

// addVerbs offers the kana that finish a verb whose kanji lie before the run:
// those that the dictionary has, or any one, unless the kanji are a name.
func (s *searcher) addVerbs(start, to int) {
	if !s.anyHit(func(h *hit) bool { return h.to == start && h.from < start-1 && h.way == asWritten }) {
		s.extend(start, start, start+1, endingPiece, always(stemPieceCost))
	}
	for from := max(start-2, 0); from < start; from++ {
		s.eachFunctionWord(from, func(end int, word functionWord) {
			isTerm := func(h *hit) bool {
				return !h.loose && (h.from < start && h.to == end || h.from < from && h.to == start)
			}
			if word.kind == verbForm && start < end && end <= to && !s.anyHit(isTerm) {
				s.extend(start, start, end, endingPiece, always(verbPieceCost))
			}
		})
	}
}

func (s *searcher) followsKanji(i int) bool {
	return i > 0 && s.text[i-1].Kind == spell.Kanji && s.text[i].Gap == spell.NoGap
}

// markStem marks the kanji of a verb: the last, as in 鉄分多い, unless two make up
// the word, as in 手放す and 放置する.
func (s *searcher) markStem(end int) {
	from := end - 1
	bare := s.marks[end+1].part != verb // as in the noun 種切れ
	if s.text.Continues(from) && (s.verbEnd(from-1) > end || s.verbEnd(from) == 0 || bare && !s.text.Continues(from-1) || s.text[end].R == 'シ' && s.lookUp(s.text[from-1:end]) == actionNoun) {
		from--
	}
	s.setWord(from, end, verb)
}
