package condition

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// keyWords are the words, besides adjectives, at which an order or an exception is read.
type keyWords struct {
	bound, cheapest, order, isNot, exceptAfter, exceptBefore []string
}

func allKeyWords() keyWords {
	return keyWords{
		bound:        strings.Split("以上|以下|以内|未満|以降", "|"),
		cheapest:     strings.Split("最安値|最安|格安", "|"),
		order:        strings.Split("昇順|降順|順", "|"),
		isNot:        strings.Split("じゃなくて|じゃない|ではなくて|ではなく|ではない|でない", "|"),
		exceptAfter:  strings.Split("以外|を除いて|を除いた|を除く|は除く|除く|を除外|は除外", "|"),
		exceptBefore: strings.Split("except|excluding|other than", "|"),
	}
}

func (r *Reader) noteInitials() {
	k := &r.keyWords
	all := slices.Concat(k.bound, k.cheapest, k.order, k.isNot, k.exceptAfter, k.exceptBefore)
	for _, word := range r.adjectives {
		all = append(all, word.japanese, word.english)
	}
	for _, word := range all {
		first, _ := utf8.DecodeRuneInString(word)
		r.initials[int(first)%len(r.initials)] = true
	}
}

// wordAt returns the end of the first of some words that is written at a position, or 0.
func (r *Reader) wordAt(i int, list ...string) int {
	for _, word := range list {
		if end := r.text.Match(i, word); end > 0 {
			return end
		}
	}
	return 0
}

// wordBefore returns the start of the first of some words that ends at a position, or -1.
func (r *Reader) wordBefore(end int, list ...string) int {
	for _, word := range list {
		start := end - utf8.RuneCountInString(word) + strings.Count(word, " ")
		if r.text.Match(start, word) == end && end > 0 && !r.stated.Span.Has(start) {
			return start
		}
	}
	return -1
}

// beforeParticle steps back over the particle in 家賃が8万円 and 修復歴はなし.
func (r *Reader) beforeParticle(i int) int {
	if i > 1 && strings.ContainsRune("がはのでも", r.text[i-1].Written()) {
		return i - 1
	}
	return i
}

// titleBefore returns the columns whose title, or a part of it, comes just before
// a position, and where those words start: 徒歩 names 駅徒歩(分).
func (r *Reader) titleBefore(i int) (named []column, start int) {
	const longest = 12
	end := r.beforeParticle(i)
	for start := max(end-longest, 0); start < end; start++ {
		first := r.text[start]
		cutsWord := first.Kind != spell.Kanji && r.text.Continues(start)
		if r.stated.Span.Has(start) || cutsWord || first.Kind == spell.Digit {
			continue
		}
		word := r.text[start:end].Written()
		for _, c := range r.columns {
			oneKanji := first.Kind == spell.Kanji && !r.text.Continues(start) && strings.HasPrefix(c.title, word)
			if strings.Contains(c.title, word) && (end-start > 1 || oneKanji) {
				named = append(named, c)
			}
		}
		if named != nil {
			return named, start
		}
	}
	return nil, i
}
