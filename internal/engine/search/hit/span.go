package hit

import (
	"math/bits"
)

// Span is a set of positions in a query, a name or a list.
type Span [4]uint64

// SpanOf returns the positions from one up to another.
func SpanOf(from, to int) Span {
	var s Span
	for word := from / 64; word*64 < to; word++ {
		low, high := max(from-word*64, 0), min(to-word*64, 64)
		s[word] = ^uint64(0) >> (64 - (high - low)) << low
	}
	return s
}

func (s *Span) Has(i int) bool { return i >= 0 && s[i/64]>>(i%64)&1 != 0 }

func (s *Span) Set(i int) { s[i/64] |= 1 << (i % 64) }

func (s *Span) Add(t *Span) { s[0], s[1], s[2], s[3] = s[0]|t[0], s[1]|t[1], s[2]|t[2], s[3]|t[3] }

func (s *Span) Remove(t *Span) {
	s[0], s[1], s[2], s[3] = s[0]&^t[0], s[1]&^t[1], s[2]&^t[2], s[3]&^t[3]
}

func (s *Span) Overlaps(t *Span) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }

func (s *Span) Contains(t *Span) bool { return t[0]&^s[0]|t[1]&^s[1]|t[2]&^s[2]|t[3]&^s[3] == 0 }

func (s *Span) Size() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}
