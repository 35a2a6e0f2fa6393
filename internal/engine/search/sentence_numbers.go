package search

import (
	"math"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// readNumber decides whether the digits from one position to another are a
// year, a size, some other quantity or part of a name, and returns their end
// with any word that belongs to them.
func (s *searcher) readNumber(from, to int) int {
	value := valueOf(s.text[from:to])
	if end := s.readYear(from, to, value); end > 0 {
		return end
	}
	if to < len(s.text) && s.text[to].Gap <= spell.Space {
		if end := s.readQuantity(from, to, value); end > 0 {
			return end
		}
	}
	if to == len(s.text) || s.text[to].Kind != spell.Letter || s.text[to].Gap != spell.NoGap {
		for number := range s.numbers.Len() {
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
func (s *searcher) readYear(from, to int, value float64) int {
	start := from
	if from >= 2 {
		if _, end := s.functionWord(from-2, era); end == from {
			start = from - 2
		}
	}
	initial := s.eraInitial(from, value)
	if initial {
		start = from - 1
	}
	_, end := s.functionWord(to, yearMark)
	switch {
	case end > 0 && s.text[to].Gap <= spell.Space, start == from-2:
		end = max(end, to)
		s.setWord(start, end, filler)
		if to-from < 4 && !initial {
			s.marks[to].ends = end == to // the 2 of 2年 is not that of a name
			s.marks[from].starts = start == from
		}
		return end
	case initial:
		s.setWord(start, to, optional)
		return to
	case to-from == 4 && 1950 <= value && value < 2050 && s.standsApart(from, to):
		s.setWord(from, to, optional)
		if _, unitEnd := s.functionWord(to, unit); unitEnd == 0 {
			return to
		}
	}
	return 0
}

// eraInitial reports whether the letter before a number may be that of an era, as in H15.
func (s *searcher) eraInitial(from int, value float64) bool {
	if from == 0 || s.text[from].Gap > spell.Hyphen || !s.standsApart(from-1, s.text.RunEnd(from)) {
		return false
	}
	r := s.text[from-1].R
	return r == 's' && value <= 64 || r == 'h' && value <= 31 || r == 'r' && value <= 20
}

// standsApart reports whether no other letter or digit touches some characters.
func (s *searcher) standsApart(from, to int) bool {
	touches := func(gap, neighbour int) bool {
		return s.text[gap].Gap < spell.Space && !s.text[neighbour].Kind.Japanese()
	}
	return (from == 0 || !touches(from, from-1)) && (to == len(s.text) || !touches(to, to))
}

// readQuantity reads the unit or the counter after a number, and returns its
// end, or 0 if there is none.
func (s *searcher) readQuantity(from, to int, value float64) int {
	after := to
	if s.text[to].R == '万' || s.text[to].R == '千' {
		if value *= 1000; s.text[to].R == '万' {
			value *= 10
		}
		after++
	}
	end := 0
	s.eachFunctionWord(after, func(unitEnd int, word functionWord) {
		if word.kind == unit && (s.text[unitEnd-1].Kind != spell.Letter || !s.text.Continues(unitEnd)) {
			end = max(end, s.addSize(from, unitEnd, uint32(word.number), value))
		}
	})
	if end > 0 {
		s.marks[end].starts, s.marks[end].ends = true, true
		return end
	}
	_, end = s.functionWord(after, counter)
	end = max(end, after)
	inCode := from > 0 && s.text[from-1].Kind == spell.Letter && s.text[from].Gap < spell.Space
	beginsName := after == to && s.text.Continues(end) && s.insideTerm(after, end) // the 本 of 125本革
	if end == to || inCode || beginsName {
		return 0
	}
	s.setWord(from, end, filler)
	return end
}

// readCount marks a count in kanji that ends a run (一個, 二十枚), and returns the
// run's end with any kana of the counter.
func (s *searcher) readCount(from, to int) int {
	for start := from; start < to; start++ {
		after := start
		for after < to && strings.ContainsRune(kanjiNumerals+"十百半", s.text[after].R) {
			after++
		}
		if after == start {
			continue
		}
		if _, end := s.functionWord(after, counter, anyCounter); end >= to && !s.insideTerm(start, end) {
			if s.setWord(start, end, filler); s.spelled(start, end) {
				s.setWord(start, end, optional) // 七輪, 八戸
			}
			return end
		}
	}
	return to
}

// addSize adds a number with its unit and perhaps a bound (400cc以下), and returns its end.
func (s *searcher) addSize(from, to int, number uint32, value float64) int {
	const nominal = 0.02 // how far a stated size may be from the one in the catalog: 124cc is 125cc
	word, end := s.functionWord(to, atLeast, atMost, above, below)
	if end == 0 {
		if !s.addRange(from, to, number, value, value) {
			s.addRange(from, to, number, value*(1-nominal), value*(1+nominal))
		}
		return to
	}
	low, high := math.Inf(-1), math.Inf(1)
	switch word.kind {
	case atLeast:
		low = value
	case above:
		low = math.Nextafter(value, high)
	case below:
		high = math.Nextafter(value, low)
	default:
		high = value
	}
	s.addRange(from, end, number, low, high)
	return end
}

// addRange adds a hit for the values of a Number between two bounds, and reports whether there are any.
func (s *searcher) addRange(from, to int, number uint32, low, high float64) bool {
	first := s.values.Search(number, func(v float64) bool { return v < low })
	end := s.values.Search(number, func(v float64) bool { return v <= high })
	if first < end {
		s.addHit(hit{from: from, to: to, term: s.numbers.At(number) + first, terms: end - first, quantity: position(int(number) + 1)})
	}
	return first < end
}

// preferSizes drops a class word where the query also states a size, which is
// the surer of the two.
func (s *searcher) preferSizes() {
	if s.numbers.Len() == 0 {
		return
	}
	var stated [maxNumbers + 1]bool
	for i := range s.hits {
		stated[s.hits[i].quantity] = true
	}
	s.hits = slices.DeleteFunc(s.hits, func(h hit) bool {
		class := s.terms.At(h.term).class
		if class == 0 || !stated[class] || h.way.guess() {
			return false
		}
		s.setWord(h.from, h.to, filler)
		return true
	})
}
