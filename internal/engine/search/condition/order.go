package condition

import (
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
)

// adjective is a word by which a sentence sorts.
type adjective struct {
	japanese, english string
	// unit is that of the column it means when the sentence names none.
	unit       string
	descending bool // by that unit; an age goes the other way from a year
}

func allAdjectives() []adjective {
	return []adjective{
		{"安い", "cheapest", "円", false}, {"やすい", "least expensive", "円", false}, {"高い", "most expensive", "円", true},
		{"新しい", "newest", "年", true}, {"古い", "oldest", "年", false}, {"広い", "most spacious", "m2", true}, {"狭い", "", "m2", false},
		{"近い", "nearest", "分", false}, {"短い", "shortest", "分", false}, {"長い", "longest", "分", true},
		{"軽い", "lightest", "g", false}, {"重い", "heaviest", "g", true},
		{"小さい", "smallest", "", false}, {"大きい", "largest", "", true},
		{"少ない", "lowest", "", false}, {"低い", "", "", false}, {"多い", "highest", "", true},
	}
}

// readOrder reads 安い順, 一番広い, 管理費が安い, 価格順 or cheapest, and returns its end.
func (r *Reader) readOrder(i int) int {
	if end := r.wordAt(i, r.keyWords.cheapest...); end > 0 {
		return r.sortBy(r.adjectives[0], i, end)
	}
	if end := r.wordAt(i, r.keyWords.order...); end > 0 {
		if named, _ := r.titleBefore(i); named == nil {
			return 0
		}
		return r.sortBy(adjective{descending: r.text[i].R == '降'}, i, end)
	}
	for _, word := range r.adjectives {
		if end := r.text.Match(i, word.english); end > 0 {
			return r.sortBy(word, i, end)
		}
		end := r.text.Match(i, word.japanese)
		if end == 0 {
			continue
		}
		superlative := r.wordBefore(i, "一番", "1番", "いちばん", "最も", "もっとも", "なるべく", "できるだけ")
		ordered := r.wordAt(end, "順番", "順", "方から", "ほうから")
		switch {
		case superlative >= 0:
			return r.sortBy(word, superlative, max(end, ordered))
		case ordered > 0:
			return r.sortBy(word, i, ordered)
		case word.japanese == "安い" && r.sortedColumn(word, nil).Column != nil: // alone, any other may describe the thing
			return r.sortBy(word, i, end)
		}
	}
	return 0
}

func (r *Reader) sortBy(word adjective, from, to int) int {
	named, start := r.titleBefore(from)
	order := r.sortedColumn(word, named)
	if order.Column == nil {
		order, start = r.sortedColumn(word, nil), from
	}
	if priced := r.wordBefore(r.beforeParticle(from), r.prices...); priced >= 0 && start == from {
		word.unit = "円" // 値段の低い順
		order, start = r.sortedColumn(word, nil), priced
	}
	if order.Column == nil || r.stated.Order.Column != nil {
		r.stated.Unread = append(r.stated.Unread, r.quote(from, to))
		return to
	}
	r.stated.Order = order
	r.take(start, to)
	return to
}

// sortedColumn returns the order by the first of some columns, or else by the
// first in the adjective's unit. A private column would show through the order.
func (r *Reader) sortedColumn(word adjective, named []column) Order {
	candidates := named
	if named == nil {
		candidates = r.columns
	}
	for _, c := range candidates {
		_, inUnit := quantity.Quantity{Unit: c.unit}.In(word.unit)
		inUnit = inUnit && c.unit != "" || word.unit == "年" && c.Kind == filter.Dates
		if c.private < 0 && c.Kind != filter.Text && (inUnit || named != nil) {
			isAge := word.unit == "年" && c.Kind == filter.Numbers
			return Order{c.Column, word.descending != isAge}
		}
	}
	return Order{}
}
