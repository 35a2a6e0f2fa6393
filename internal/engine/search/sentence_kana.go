package search

import (
	"math"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Hiragana writes both names and grammar, without spaces. A run of it is read
// as the cheapest path of pieces.
type piece uint8

const (
	nothing      piece = iota // before the first word of a phrase
	termPiece                 // or the noun before the run
	unknownPiece              // one character
	particlePiece
	endingPiece // also the kana that finish the stem of a verb in kanji
	freePiece
	pieces
)

// The costs of the pieces.
const (
	termPieceCost     = 10
	readKanaCost      = 5
	doubtfulTermCost  = 16 // added for a short term that follows an unknown kanji
	innerTermCost     = 3  // added for a short reading amid other kana
	unendedCost       = 6  // added for an unknown word that runs into the next with no particle
	functionPieceCost = 9
	verbPieceCost     = 2
	stemPieceCost     = 12
	firstUnknownCost  = 24
	nextUnknownCost   = 7
)

// pathStep holds, for each kind of piece, the cheapest path that ends in one at some position.
type pathStep [pieces]struct {
	cost, from int16
	before     piece
}

func (s *searcher) readHiragana(from, to int) {
	if s.joinsNoun(from, to) {
		return
	}
	s.path = s.path[:0]
	for range to - from + 1 {
		var step pathStep
		for p := range step {
			step[p].cost = math.MaxInt16
		}
		s.path = append(s.path, step)
	}
	first := nothing
	if from > 0 && (s.text[from].Gap < spell.Space || s.text[from].Gap == spell.Stop) {
		first = termPiece
	}
	s.path[0][first].cost = 0
	for i := from; i < to; i++ {
		s.addPieces(from, i, to)
	}
	s.markPath(from, to)
}

// extend offers a piece from i to end, after any kind of piece for which cost is positive.
func (s *searcher) extend(start, i, end int, p piece, cost [pieces]int16) {
	next := &s.path[end-start][p]
	for before, at := range s.path[i-start] {
		if at.cost != math.MaxInt16 && cost[before] > 0 && at.cost+cost[before] < next.cost {
			next.cost, next.from, next.before = at.cost+cost[before], int16(i), piece(before)
		}
	}
}

func always(cost int16) [pieces]int16 { return [pieces]int16{cost, cost, cost, cost, cost, cost} }

// addPieces offers the pieces that begin at i, in the run from start to to.
func (s *searcher) addPieces(start, i, to int) {
	if s.text[i].R == 'ヲ' { // it is never anything else
		s.extend(start, i, i+1, particlePiece, always(1))
	} else {
		unknown := always(firstUnknownCost)
		unknown[unknownPiece] = nextUnknownCost
		unknown[termPiece] += termPieceCost // a particle is likelier than a compound
		if i+1 == to && to < len(s.text) && s.text[to].Gap == spell.NoGap {
			unknown[unknownPiece] += unendedCost
		}
		s.extend(start, i, i+1, unknownPiece, unknown)
	}
	afterKanji := i == start && s.followsKanji(i) && s.marks[i-1].part.names()
	s.addTermPieces(start, i, to, afterKanji && !s.hitEndsAt(i))
	s.addFunctionPieces(start, i, to)
	if afterKanji {
		s.addVerbs(start, to)
	}
}

func (s *searcher) addTermPieces(start, i, to int, afterUnknownKanji bool) {
	for j := range s.hits {
		h := &s.hits[j]
		if max(h.from, start) != i || h.to <= i || h.to-h.from < 2 || h.way.guess() {
			continue
		}
		cost := s.termCost(h, start, to)
		if h.to-h.from == 2 && h.from == i && afterUnknownKanji {
			cost += doubtfulTermCost
		}
		s.extend(start, i, min(h.to, to), termPiece, always(cost))
	}
}

// termCost is the cost of the part of a hit that lies in a run. A name that is
// written just so is likelier than one that only sounds so.
func (s *searcher) termCost(h *hit, start, to int) int16 {
	length := int16(min(h.to, to) - max(h.from, start))
	switch {
	case !h.loose && (h.to-h.from == len(s.text) || h.way == asWritten && h.from < start && length > 1):
		return 1 // it is all of the query, or its kanji bear it out
	case !h.loose && (h.way == asWritten || h.from < start || h.to > to):
		return termPieceCost + length
	case !h.loose && h.from == 0 && h.to < to && length > 2 && strings.ContainsRune("ノハヲガ", s.text[h.to].R):
		return termPieceCost + length // a query seldom opens with grammar that a particle then follows
	case h.from > start && length <= 3:
		return termPieceCost + readKanaCost*length + innerTermCost
	}
	return termPieceCost + readKanaCost*length
}

func (s *searcher) addFunctionPieces(start, i, to int) {
	s.eachFunctionWord(i, func(end int, word functionWord) {
		const c = functionPieceCost
		switch {
		case end > to:
		case word.kind == particle:
			s.extend(start, i, end, particlePiece, [pieces]int16{termPiece: c, unknownPiece: c, particlePiece: c + 2, endingPiece: c, freePiece: c})
		case word.kind == ending:
			cost := [pieces]int16{endingPiece: c, freePiece: c}
			if end-i > 1 {
				cost[particlePiece] = c + 1 // じゃ and です go on as verbs do
			}
			if strings.ContainsRune("タテダナマシ", s.text[i].R) {
				cost[termPiece] = c + 2 // a term may be a verb's stem: ゆでた
			}
			s.extend(start, i, end, endingPiece, cost)
		case word.kind == predicate:
			s.extend(start, i, end, endingPiece, [pieces]int16{unknownPiece: nextUnknownCost})
		case word.kind == doing:
			s.extend(start, i, end, endingPiece, always(c+2))
		case word.kind == freeWord && end == i+1: // an honorific, which takes no ending
			s.extend(start, i, end, particlePiece, always(c+2))
		case word.kind == freeWord:
			cost := always(c + 2)
			if s.text[end-1].R == 'ノ' {
				cost[termPiece] += unendedCost // れいぞうこの is not れいぞう and この
			}
			s.extend(start, i, end, freePiece, cost)
		case word.kind == adverb: // a name that is written just so is likelier
			s.extend(start, i, end, freePiece, always(c+2+int16(end-i)))
		}
	})
}

// markPath marks the pieces of the cheapest path, from the last to the first.
func (s *searcher) markPath(start, to int) {
	last := nothing
	for p, at := range s.path[to-start] {
		if at.cost < s.path[to-start][last].cost {
			last = piece(p)
		}
	}
	const longestStem = 4
	stem := 0 // the unknown kana that may yet be taken for the verb of an ending
	for to > start {
		at := s.path[to-start][last]
		from := int(at.from)
		switch last {
		case particlePiece:
			s.setWord(from, to, joint)
		case freePiece:
			s.setWord(from, to, filler)
		case endingPiece:
			s.setWord(from, to, verb)
			stem = longestStem
		case unknownPiece:
			if stem > 0 {
				s.marks[from].part = verb
			}
			stem--
		}
		if last != endingPiece && last != unknownPiece {
			stem = 0
		}
		if from == start && last == endingPiece && s.followsKanji(start) {
			s.markStem(start)
		}
		to, last = from, at.before
	}
}
