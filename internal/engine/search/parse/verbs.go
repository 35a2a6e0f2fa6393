package parse

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// joinsNoun reports whether one kana makes a noun of the kanji around it, as in 飲み物.
func (s *Parser) joinsNoun(from, to int) bool {
	if to != from+1 || to == len(s.Text) || !s.followsKanji(from) {
		return false
	}
	oneKanjiFollows := s.Text[to].Kind == spell.Kanji && s.Text[to].Gap == spell.NoGap && s.Text.RunEnd(to) == to+1
	return oneKanjiFollows && strings.ContainsRune("キギシチビミリエケゲセベメレ", s.Text[from].R) && s.verbEnd(to) == 0
}

// verbEnd returns the end of the verb that begins at a position, or 0.
func (s *Parser) verbEnd(from int) int {
	_, end := s.functionWord(from, index.VerbForm)
	return end
}

// addVerbs offers the kana that finish a verb whose kanji lie before the run:
// those that the dictionary has, or any one, unless the kanji are a name.
func (s *Parser) addVerbs(start, to int) {
	if !s.hits.Any(func(h *hit.Hit) bool { return h.To == start && h.From < start-1 && h.Method == index.AsWritten }) {
		s.extend(start, start, start+1, endingPiece, always(stemPieceCost))
	}
	for from := max(start-2, 0); from < start; from++ {
		s.eachFunctionWord(from, func(end int, word index.FunctionWord) {
			isTerm := func(h *hit.Hit) bool {
				return !h.Loose && (h.From < start && h.To == end || h.From < from && h.To == start)
			}
			if word.Kind == index.VerbForm && start < end && end <= to && !s.hits.Any(isTerm) {
				s.extend(start, start, end, endingPiece, always(verbPieceCost))
			}
		})
	}
}

func (s *Parser) followsKanji(i int) bool {
	return i > 0 && s.Text[i-1].Kind == spell.Kanji && s.Text[i].Gap == spell.NoGap
}

// markStem marks the kanji of a verb: the last, as in 鉄分多い, unless two make up
// the word, as in 手放す and 放置する.
func (s *Parser) markStem(end int) {
	from := end - 1
	bare := s.Marks[end+1].Part != VerbPart // as in the noun 種切れ
	if s.Text.Continues(from) {
		verbOfTwo := s.verbEnd(from-1) > end || s.verbEnd(from) == 0
		nounOfTwo := bare && !s.Text.Continues(from-1)
		takesSuru := s.Text[end].R == 'シ' && s.DictionaryClass(s.Text[from-1:end]) == index.ActionNoun
		if verbOfTwo || nounOfTwo || takesSuru {
			from--
		}
	}
	s.setWord(from, end, VerbPart)
}
