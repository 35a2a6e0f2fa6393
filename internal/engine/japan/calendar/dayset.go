package calendar

import (
	"math/bits"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// A daySet holds days of one year, a bit each, so that long spans are counted
// by the year and not by the day.
type daySet struct {
	first, last date.Date // January 1 and December 31
	words       [6]uint64
}

// weeklySet returns the days of a year that fall on the given weekdays, where
// bit 0 is Sunday.
func weeklySet(year int, weekdays uint64) daySet {
	const everySeventhBit = 0x8102040810204081
	s := daySet{first: date.Of(year, time.January, 1), last: date.Of(year, time.December, 31)}
	for i := range s.words {
		start := (s.first + date.Date(64*i)).Weekday()
		week := (weekdays>>start | weekdays<<(7-start)) & 0x7f
		s.words[i] = week * everySeventhBit
	}
	return s
}

// set adds or removes the days from first to last that lie in the year.
func (s *daySet) set(first, last date.Date, present bool) {
	for i := range s.words {
		if present {
			s.words[i] |= s.mask(i, first, last)
		} else {
			s.words[i] &^= s.mask(i, first, last)
		}
	}
}

func (s *daySet) remove(d date.Date) {
	i := d - s.first
	s.words[i/64] &^= 1 << (i % 64)
}

func (s *daySet) has(d date.Date) bool {
	i := d - s.first
	return s.words[i/64]>>(i%64)&1 != 0
}

// count returns how many of the days from first to last are in the set.
func (s *daySet) count(first, last date.Date) int {
	n := 0
	for i, word := range s.words {
		n += bits.OnesCount64(word & s.mask(i, first, last))
	}
	return n
}

// mask returns the bits of word i that stand for the days from first to last.
func (s *daySet) mask(i int, first, last date.Date) uint64 {
	base := s.first + date.Date(64*i)
	low, high := max(first-base, 0), min(min(last, s.last)-base, 63)
	if low > high {
		return 0
	}
	return ^uint64(0) << low & (^uint64(0) >> (63 - high))
}
