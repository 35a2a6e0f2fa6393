package search

// hitTable finds the hits of a term. Hits are numbered from 1, so that 0 is none.
type hitTable struct {
	first  [512]uint8         // by the term's low bits
	next   [maxHits + 1]uint8 // with the same bits
	ranges []uint8            // the hits of several terms
}

func (t *hitTable) reset(hits []hit) {
	*t = hitTable{ranges: t.ranges[:0]}
	for i := range hits {
		n, slot := position(i+1), &t.first[hits[i].term%512]
		if hits[i].terms > 1 {
			t.ranges = append(t.ranges, n)
		} else {
			t.next[n], *slot = *slot, n
		}
	}
}

// findOffers leaves in s.offers every hit that an item has a term for, in the order of the hits.
func (s *searcher) findOffers(item uint32) {
	s.offers = s.offers[:0]
	for _, o := range s.occurrences.Get(item) {
		for n := s.table.first[o.term%512]; n > 0; n = s.table.next[n] {
			s.offer(n-1, o)
		}
		if o.field == numberField {
			for _, n := range s.table.ranges {
				s.offer(n-1, o)
			}
		}
	}
}

func (s *searcher) offer(index uint8, o occurrence) {
	h := &s.hits[index]
	if o.term-h.term >= h.terms {
		return
	}
	at := len(s.offers)
	s.offers = append(s.offers, link{})
	for ; at > 0 && s.offers[at-1].index > index; at-- {
		s.offers[at] = s.offers[at-1]
	}
	s.offers[at] = link{h, o, index}
}

// offersKey is a hash, never 0, of all that linking sees of s.offers. Only the
// distances between their places matter, not where in the name they begin.
func (s *searcher) offersKey() uint64 {
	var key uint64
	var origin uint8
	for i := range s.offers {
		l := &s.offers[i]
		if i == 0 {
			origin = l.from
		}
		from := l.from
		if l.field == s.offers[0].field {
			from -= origin
		}
		key ^= uint64(l.index) | uint64(l.field)<<8 | uint64(l.role)<<16 | uint64(from)<<24 | uint64(l.to-l.from)<<32 | 1<<40
		key *= 0x9E3779B97F4A7C15
		key ^= key >> 32
	}
	return key | 1<<63
}
