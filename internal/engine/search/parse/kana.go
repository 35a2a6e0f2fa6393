package parse

import (
	"math"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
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

func (s *Parser) readHiragana(from, to int) {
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
	if from > 0 && (s.Text[from].Gap < spell.Space || s.Text[from].Gap == spell.Stop) {
		first = termPiece
	}
	s.path[0][first].cost = 0
	for i := from; i < to; i++ {
		s.addPieces(from, i, to)
	}
	s.markPath(from, to)
}

// extend offers a piece from i to end, after any kind of piece for which cost is positive.
func (s *Parser) extend(start, i, end int, p piece, cost [pieces]int16) {
	next := &s.path[end-start][p]
	for before, at := range s.path[i-start] {
		if at.cost != math.MaxInt16 && cost[before] > 0 && at.cost+cost[before] < next.cost {
			next.cost, next.from, next.before = at.cost+cost[before], int16(i), piece(before)
		}
	}
}

func always(cost int16) [pieces]int16 { return [pieces]int16{cost, cost, cost, cost, cost, cost} }

// addPieces offers the pieces that begin at i, in the run from start to to.
func (s *Parser) addPieces(start, i, to int) {
	if s.Text[i].R == 'ヲ' { // it is never anything else
		s.extend(start, i, i+1, particlePiece, always(1))
	} else {
		unknown := always(firstUnknownCost)
		unknown[unknownPiece] = nextUnknownCost
		unknown[termPiece] += termPieceCost // a particle is likelier than a compound
		if i+1 == to && to < len(s.Text) && s.Text[to].Gap == spell.NoGap {
			unknown[unknownPiece] += unendedCost
		}
		s.extend(start, i, i+1, unknownPiece, unknown)
	}
	afterKanji := i == start && s.followsKanji(i) && s.Marks[i-1].Part.Names()
	s.addTermPieces(start, i, to, afterKanji && !s.hits.EndsAt(i))
	s.addFunctionPieces(start, i, to)
	if afterKanji {
		s.addVerbs(start, to)
	}
}

func (s *Parser) addTermPieces(start, i, to int, afterUnknownKanji bool) {
	for j := range s.hits {
		h := &s.hits[j]
		if max(h.From, start) != i || h.To <= i || h.To-h.From < 2 || h.Method.Guess() {
			continue
		}
		cost := s.termCost(h, start, to)
		if h.To-h.From == 2 && h.From == i && afterUnknownKanji {
			cost += doubtfulTermCost
		}
		s.extend(start, i, min(h.To, to), termPiece, always(cost))
	}
}

// termCost is the cost of the part of a hit that lies in a run. A name that is
// written just so is likelier than one that only sounds so.
func (s *Parser) termCost(h *hit.Hit, start, to int) int16 {
	length := int16(min(h.To, to) - max(h.From, start))
	switch {
	case !h.Loose && (h.To-h.From == len(s.Text) || h.Method == index.AsWritten && h.From < start && length > 1):
		return 1 // it is all of the query, or its kanji bear it out
	case !h.Loose && (h.Method == index.AsWritten || h.From < start || h.To > to):
		return termPieceCost + length
	case !h.Loose && h.From == 0 && h.To < to && length > 2 && strings.ContainsRune("ノハヲガ", s.Text[h.To].R):
		return termPieceCost + length // a query seldom opens with grammar that a particle then follows
	case h.From > start && length <= 3:
		return termPieceCost + readKanaCost*length + innerTermCost
	}
	return termPieceCost + readKanaCost*length
}

func (s *Parser) addFunctionPieces(start, i, to int) {
	s.eachFunctionWord(i, func(end int, word index.FunctionWord) {
		const c = functionPieceCost
		switch {
		case end > to:
		case word.Kind == index.Particle:
			cost := [pieces]int16{termPiece: c, unknownPiece: c, particlePiece: c + 2, endingPiece: c, freePiece: c}
			s.extend(start, i, end, particlePiece, cost)
		case word.Kind == index.Ending:
			cost := [pieces]int16{endingPiece: c, freePiece: c}
			if end-i > 1 {
				cost[particlePiece] = c + 1 // じゃ and です go on as verbs do
			}
			if strings.ContainsRune("タテダナマシ", s.Text[i].R) {
				cost[termPiece] = c + 2 // a term may be a verb's stem: ゆでた
			}
			s.extend(start, i, end, endingPiece, cost)
		case word.Kind == index.Predicate:
			s.extend(start, i, end, endingPiece, [pieces]int16{unknownPiece: nextUnknownCost})
		case word.Kind == index.Doing:
			s.extend(start, i, end, endingPiece, always(c+2))
		case word.Kind == index.FreeWord && end == i+1: // an honorific, which takes no ending
			s.extend(start, i, end, particlePiece, always(c+2))
		case word.Kind == index.FreeWord:
			cost := always(c + 2)
			if s.Text[end-1].R == 'ノ' {
				cost[termPiece] += unendedCost // れいぞうこの is not れいぞう and この
			}
			s.extend(start, i, end, freePiece, cost)
		case word.Kind == index.Adverb: // a name that is written just so is likelier
			s.extend(start, i, end, freePiece, always(c+2+int16(end-i)))
		}
	})
}

// markPath marks the pieces of the cheapest path, from the last to the first.
func (s *Parser) markPath(start, to int) {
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
			s.setWord(from, to, ParticlePart)
		case freePiece:
			s.setWord(from, to, FillerPart)
		case endingPiece:
			s.setWord(from, to, VerbPart)
			stem = longestStem
		case unknownPiece:
			if stem > 0 {
				s.Marks[from].Part = VerbPart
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
