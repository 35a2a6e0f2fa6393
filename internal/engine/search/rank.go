package search

import (
	"slices"
)

// rank orders the items of a group, the least first. Ties keep the order of the catalog.
type rank uint64

// The low bits of a rank hold the item, and above it the two lengths of a nameSize.
const itemBits, lengthBits = 32, 6

// rank leaves out what rank.of adds.
func (e *evidence) rank() rank {
	var r rank
	field := func(value, bits int) { r = r<<bits | rank(min(value, 1<<bits-1)) }
	flag := func(worse bool) {
		if r <<= 1; worse {
			r++
		}
	}
	field(e.cost, 4)
	flag(e.broken && e.fit < asCore)
	flag(!e.filed && e.fit < asCore)
	field(int(asWhole-min(e.fit, asCore)), 3)
	flag(e.astray)
	field(e.conditions-e.sizes, 2)
	field(int(e.way), 3)
	field(e.asides, 2)
	field(e.stretches, 2)
	return r << (itemBits + 2*lengthBits)
}

func (r rank) of(item uint32, leftOver nameSize) rank {
	const longest = 1<<lengthBits - 1
	return r | rank(min(leftOver.core, longest))<<(itemBits+lengthBits) | rank(min(leftOver.whole, longest))<<itemBits | rank(item)
}

func (r rank) item() uint32 { return uint32(r) }

// strength compares items that explain different words of the query.
func (e *evidence) strength(d *doubt) int {
	weight := min(e.weight, ampleName)
	if e.fit >= asCore && weight >= fairName {
		weight = ampleName
	}
	strength := weight*(2+int(min(e.fit, asCore))) + 2*kanjiWeight*e.conditions
	if d.atName.near > 0 && d.follows {
		strength++ // of words in a row, the first is the subject: ハンガー 針金
	}
	remark := e.fit <= asHead && (e.inBrackets || d.atName.near > 0 && !d.follows) // 傘 ビニール
	if e.tier == guessed || e.makeshift() || remark || d.atName.head > 0 || d.atName.glued > 0 {
		return strength / 2
	}
	return strength
}

// ranking keeps the best of many items.
type ranking struct {
	best  []rank
	worst rank // that may still be among the best, or 0
	total int
}

func (r *ranking) add(item rank, limit int) {
	if r.total++; r.worst != 0 && item > r.worst || limit == 0 {
		return
	}
	if r.best = append(r.best, item); len(r.best) >= 2*limit {
		r.worst = r.sorted(limit)[limit-1]
	}
}

func (r *ranking) sorted(limit int) []rank {
	slices.Sort(r.best)
	r.best = r.best[:min(len(r.best), limit)]
	return r.best
}
