package parse

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// readNumber decides whether the digits from one position to another are a
// year, a size, some other quantity or part of a name, and returns their end
// with any word that belongs to them.
func (s *Parser) readNumber(from, to int) int {
	value := valueOf(s.Text[from:to])
	if end := s.readYear(from, to, value); end > 0 {
		return end
	}
	if to < len(s.Text) && s.Text[to].Gap <= spell.Space {
		if end := s.readQuantity(from, to, value); end > 0 {
			return end
		}
	}
	if to == len(s.Text) || s.Text[to].Kind != spell.Letter || s.Text[to].Gap != spell.NoGap {
		for number := range s.Numbers.Len() {
			s.addRange(from, to, number, value, value)
		}
	}
	return to
}

func valueOf(digits spell.Text) float64 {
	value, scale := 0.0, 1.0
	for i, c := range digits {
		if scale > 1 || i > 0 && c.Gap == spell.Point {
			scale *= 10
		}
		value = 10*value + float64(c.R-'0')
	}
	return value / scale
}

// readYear marks a year, and returns its end, or 0 if the digits may be something else.
func (s *Parser) readYear(from, to int, value float64) int {
	start := from
	if from >= 2 {
		if _, end := s.functionWord(from-2, index.Era); end == from {
			start = from - 2
		}
	}
	initial := s.eraInitial(from, value)
	if initial {
		start = from - 1
	}
	_, end := s.functionWord(to, index.YearMark)
	switch {
	case end > 0 && s.Text[to].Gap <= spell.Space, start == from-2:
		end = max(end, to)
		s.setWord(start, end, FillerPart)
		if to-from < 4 && !initial {
			s.Marks[to].Ends = end == to // the 2 of 2年 is not that of a name
			s.Marks[from].Starts = start == from
		}
		return end
	case initial:
		s.setWord(start, to, optionalPart)
		return to
	case to-from == 4 && 1950 <= value && value < 2050 && s.standsApart(from, to):
		s.setWord(from, to, optionalPart)
		if _, unitEnd := s.functionWord(to, index.Unit); unitEnd == 0 {
			return to
		}
	}
	return 0
}

// eraInitial reports whether the letter before a number may be that of an era, as in H15.
func (s *Parser) eraInitial(from int, value float64) bool {
	if from == 0 || s.Text[from].Gap > spell.Hyphen || !s.standsApart(from-1, s.Text.RunEnd(from)) {
		return false
	}
	r := s.Text[from-1].R
	return r == 's' && value <= 64 || r == 'h' && value <= 31 || r == 'r' && value <= 20
}

// standsApart reports whether no other letter or digit touches some characters.
func (s *Parser) standsApart(from, to int) bool {
	touches := func(gap, neighbour int) bool {
		return s.Text[gap].Gap < spell.Space && !s.Text[neighbour].Kind.Japanese()
	}
	return (from == 0 || !touches(from, from-1)) && (to == len(s.Text) || !touches(to, to))
}

// readQuantity reads the unit or the counter after a number, and returns its
// end, or 0 if there is none.
func (s *Parser) readQuantity(from, to int, value float64) int {
	after := to
	if s.Text[to].R == '万' || s.Text[to].R == '千' {
		if value *= 1000; s.Text[to].R == '万' {
			value *= 10
		}
		after++
	}
	end := 0
	s.eachFunctionWord(after, func(unitEnd int, word index.FunctionWord) {
		if word.Kind == index.Unit && (s.Text[unitEnd-1].Kind != spell.Letter || !s.Text.Continues(unitEnd)) {
			s.addSize(from, unitEnd, uint32(word.Number), value)
			end = max(end, unitEnd)
		}
	})
	if end > 0 {
		s.Marks[end].Starts, s.Marks[end].Ends = true, true
		return end
	}
	_, end = s.functionWord(after, index.Counter)
	end = max(end, after)
	inCode := from > 0 && s.Text[from-1].Kind == spell.Letter && s.Text[from].Gap < spell.Space
	beginsName := after == to && s.Text.Continues(end) && s.hits.InsideTerm(after, end) // the 本 of 125本革
	if end == to || inCode || beginsName {
		return 0
	}
	s.setWord(from, end, FillerPart)
	return end
}

// readCount marks a count in kanji that ends a run (一個, 二十枚), and returns the
// run's end with any kana of the counter.
func (s *Parser) readCount(from, to int) int {
	for start := from; start < to; start++ {
		after := start
		for after < to && strings.ContainsRune(index.KanjiNumerals+"十百半", s.Text[after].R) {
			after++
		}
		if after == start {
			continue
		}
		if _, end := s.functionWord(after, index.Counter, index.AnyCounter); end >= to && !s.hits.InsideTerm(start, end) {
			if s.setWord(start, end, FillerPart); s.Spelled(s.hits, start, end) {
				s.setWord(start, end, optionalPart) // 七輪, 八戸
			}
			return end
		}
	}
	return to
}

// addSize adds a hit for a number with its unit.
func (s *Parser) addSize(from, to int, number uint32, value float64) {
	const nominal = 0.02 // how far a stated size may be from the one in the catalog: 124cc is 125cc
	if !s.addRange(from, to, number, value, value) {
		s.addRange(from, to, number, value*(1-nominal), value*(1+nominal))
	}
}

// addRange adds a hit for the values of a Number between two bounds, and reports whether there are any.
func (s *Parser) addRange(from, to int, number uint32, low, high float64) bool {
	first, end := s.TermsBetween(number, low, high)
	if first < end {
		s.hits.Add(hit.Hit{From: from, To: to, Term: first, Terms: end - first, Quantity: uint8(int(number) + 1)})
	}
	return first < end
}

// preferSizes drops a class word where the query also states a size, which is
// the surer of the two.
func (s *Parser) preferSizes() {
	if s.Numbers.Len() == 0 {
		return
	}
	var stated [index.MaxNumbers + 1]bool
	for i := range s.hits {
		stated[s.hits[i].Quantity] = true
	}
	s.hits = slices.DeleteFunc(s.hits, func(h hit.Hit) bool {
		class := s.Terms.At(h.Term).Class
		if class == 0 || !stated[class] || h.Method.Guess() {
			return false
		}
		s.setWord(h.From, h.To, FillerPart)
		return true
	})
}
