package rank

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/top"
)

// key orders the items of a group, the least first. Ties keep the order of the catalog.
type key uint64

// The low bits of a key hold the item, and above it the two lengths of a NameSize.
const itemBits, lengthBits = 32, 6

// keyOf leaves out what key.of adds.
func keyOf(e *judge.Evidence) key {
	var r key
	field := func(value, bits int) { r = r<<bits | key(min(value, 1<<bits-1)) }
	flag := func(worse bool) {
		if r <<= 1; worse {
			r++
		}
	}
	field(e.Cost, 4)
	flag(e.Broken && e.Fit < judge.AsCore)
	flag(!e.UnderHeading && e.Fit < judge.AsCore)
	field(int(judge.AsWhole-min(e.Fit, judge.AsCore)), 3)
	flag(e.Misplaced)
	field(e.Conditions-e.Sizes, 2)
	field(int(e.Method), 3)
	field(e.Bracketed, 2)
	field(e.Stretches, 2)
	return r << (itemBits + 2*lengthBits)
}

func (r key) of(item uint32, leftOver index.NameSize) key {
	const longest = 1<<lengthBits - 1
	return r | key(min(leftOver.Core, longest))<<(itemBits+lengthBits) | key(min(leftOver.Whole, longest))<<itemBits | key(item)
}

func (r key) item() uint32 { return uint32(r) }

// strengthOf compares items that explain different words of the query.
func strengthOf(e *judge.Evidence, d *judge.Leftovers) int {
	weight := min(e.Weight, hit.AmpleName)
	if e.Fit >= judge.AsCore && weight >= hit.FairName {
		weight = hit.AmpleName
	}
	strength := weight*(2+int(min(e.Fit, judge.AsCore))) + 2*hit.KanjiWeight*e.Conditions
	if d.AtName.Near > 0 && d.Follows {
		strength++ // of words in a row, the first is the subject: ハンガー 針金
	}
	remark := e.Fit <= judge.AsHead && (e.AskedInBrackets || d.AtName.Near > 0 && !d.Follows) // 傘 ビニール
	if e.Certainty == judge.Guessed || e.PiecedTogether() || remark || d.AtName.Head > 0 || d.AtName.Glued > 0 {
		return strength / 2
	}
	return strength
}

// ranking keeps the best of many items.
type ranking = top.Least[key]
