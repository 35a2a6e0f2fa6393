package judge

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// hitsByTerm finds the hits of a term. Hits are numbered from 1, so that 0 is none.
type hitsByTerm struct {
	first  [512]uint8             // by the term's low bits
	next   [hit.MaxHits + 1]uint8 // with the same bits
	ranges []uint8                // the hits of several terms
}

func (t *hitsByTerm) reset(hits []hit.Hit) {
	*t = hitsByTerm{ranges: t.ranges[:0]}
	for i := range hits {
		n, slot := uint8(i+1), &t.first[hits[i].Term%512]
		if hits[i].Terms > 1 {
			t.ranges = append(t.ranges, n)
		} else {
			t.next[n], *slot = *slot, n
		}
	}
}

// findCandidates leaves in j.candidates every hit that an item has a term for, in the order of the hits.
func (j *Judge) findCandidates(item uint32) {
	j.candidates = j.candidates[:0]
	for _, o := range j.Occurrences.Get(item) {
		for n := j.table.first[o.Term%512]; n > 0; n = j.table.next[n] {
			j.addCandidate(n-1, o)
		}
		if o.Field == index.NumberField {
			for _, n := range j.table.ranges {
				j.addCandidate(n-1, o)
			}
		}
	}
}

func (j *Judge) addCandidate(number uint8, o index.Occurrence) {
	h := &j.Hits[number]
	if o.Term-h.Term >= h.Terms {
		return
	}
	place := len(j.candidates)
	j.candidates = append(j.candidates, link{})
	for ; place > 0 && j.candidates[place-1].number > number; place-- {
		j.candidates[place] = j.candidates[place-1]
	}
	j.candidates[place] = link{h, o, number}
}

// candidatesKey is a hash, never 0, of all that linking sees of j.candidates. Only the
// distances between their places matter, not where in the name they begin.
func (j *Judge) candidatesKey() uint64 {
	var key uint64
	var origin uint8
	for i := range j.candidates {
		l := &j.candidates[i]
		if i == 0 {
			origin = l.From
		}
		from := l.From
		if l.Field == j.candidates[0].Field {
			from -= origin
		}
		key ^= uint64(l.number) | uint64(l.Field)<<8 | uint64(l.Role)<<16 | uint64(from)<<24 | uint64(l.To-l.From)<<32 | 1<<40
		key *= 0x9E3779B97F4A7C15
		key ^= key >> 32
	}
	return key | 1<<63
}
