package condition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// label is a value of a column that a query spells.
type label struct {
	column   *filter.Column
	text     string
	from, to int
}

// findLabels returns the values in the query that stand apart from the words
// around them, in order. Of two that overlap, the longer counts.
func (r *Reader) findLabels(isEdge func(int) bool) []label {
	var found []label
	for _, h := range r.labels.FindSpellings(r.text) {
		spelled := r.text[h.From:h.To]
		slight := len(spelled) < 2 || spelled.All(spell.Digit) || h.Method != index.AsWritten && len(spelled) < 3
		if h.Method.Guess() || h.Need > index.NeedsCompany || slight || !isEdge(h.From) || !isEdge(h.To) {
			continue
		}
		if span := hit.SpanOf(h.From, h.To); !r.stated.Span.Overlaps(&span) {
			column, text := r.tables.Label(h.Term)
			found = append(found, label{column, text, h.From, h.To})
		}
	}
	slices.SortStableFunc(found, func(a, b label) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	var labels []label
	for _, l := range found {
		if len(labels) == 0 || l.from >= labels[len(labels)-1].to {
			labels = append(labels, l)
		}
	}
	return labels
}

// isEdge reports whether a word may begin or end at a position, before the sentence is parsed.
func (r *Reader) isEdge(i int) bool {
	if i == 0 || i == len(r.text) || r.text[i].Gap >= spell.Space {
		return true
	}
	before, after := r.text[i-1].Kind, r.text[i].Kind
	if !before.Japanese() && !after.Japanese() {
		return false // inside a code such as 1LDK
	}
	return before != after || after != spell.Katakana
}

// joined reports whether only a word such as か or と lies between two labels, and whether it offers a choice.
func (r *Reader) joined(a, b label) (joined, choice bool) {
	if r.wordAt(a.to, "または", "とか", "か", "or") == b.from {
		return true, true
	}
	return a.to == b.from || r.wordAt(a.to, "と", "や", "and") == b.from, false
}

// Values returns a condition for each value of a column that a sentence
// spells outside some characters. Values of one column are alternatives, unless its cells are lists.
func (r *Reader) Values(parsed *parse.Sentence, closed *hit.Span) []Condition {
	if len(r.tables.Rows.Columns) == 0 {
		return nil
	}
	r.query, r.text, r.stated = parsed.Query, parsed.Text, Stated{Span: parsed.Closed}
	labels := r.findLabels(func(i int) bool {
		// Kanji make compounds freely, as in 日吉駅. What is left of one must still be found.
		return r.isEdge(i) && (parsed.Marks[i].Starts || parsed.Marks[i].Ends || r.text[i].Kind == spell.Kanji)
	})
	labels = slices.DeleteFunc(labels, func(l label) bool {
		span := hit.SpanOf(l.from, l.to)
		return closed.Overlaps(&span)
	})
	var conditions []Condition
	for i, l := range labels {
		at := slices.IndexFunc(conditions, func(c Condition) bool { return c.Column == l.column.Name })
		if at >= 0 && l.column.Lists {
			if _, choice := r.joined(labels[i-1], l); !choice {
				at = -1
			}
		}
		if at < 0 {
			at, conditions = len(conditions), append(conditions, Condition{})
		}
		span := hit.SpanOf(l.from, l.to)
		span.Add(&conditions[at].Span)
		conditions[at] = r.compile(l.column, Filter{Is: append(conditions[at].Is, l.text)})
		conditions[at].Span = span
	}
	return conditions
}

// exceptionEnd returns the end of a word such as 以外 at a position, or 0.
func (r *Reader) exceptionEnd(i int) int {
	end := r.wordAt(i, r.keyWords.isNot...)
	if end > 0 && !r.asksAt(end) {
		return end
	}
	return r.wordAt(i, r.keyWords.exceptAfter...)
}

// asksAt reports whether a sentence goes on as a question at a position. Then
// its あり or ない states nothing: ジョルノじゃないですか.
func (r *Reader) asksAt(i int) bool {
	return r.wordAt(i, "か", "です", "でしょ", "ます", "ませ", "まし", "っけ", "よね") > 0 || strings.ContainsAny(r.gapBefore(i), "?？")
}

// readException reads 1K以外, ビールを除く or except 1K, and returns its end.
func (r *Reader) readException(i int) int {
	if start := r.wordAt(i, r.keyWords.exceptBefore...); start > 0 && start < len(r.text) {
		end := start + 1
		for end < len(r.text) && r.text[end].Gap < spell.Space {
			end++
		}
		for _, l := range r.findLabels(r.isEdge) {
			if l.from == start {
				r.add(r.compile(l.column, Filter{IsNot: []string{l.text}}), i, l.to)
				return l.to
			}
		}
		return r.exceptWord(start, end, i, end)
	}
	end := r.exceptionEnd(i)
	if end == 0 || i == 0 {
		return 0
	}
	if r.exceptValues(i, end) {
		return end
	}
	start := r.wordStart(i)
	if r.stated.Span.Has(i - 1) { // it follows another condition, which it turns round
		return r.turnLastRound(i, end)
	}
	return r.exceptWord(start, i, start, end)
}

// exceptWord leaves out the items that some words find.
func (r *Reader) exceptWord(wordFrom, wordTo, from, to int) int {
	r.stated.Excepted = append(r.stated.Excepted, Exception{r.quote(wordFrom, wordTo), r.quote(from, to)})
	r.take(from, to)
	return to
}

// turnLastRound reads the 以外 of ペット不可以外.
func (r *Reader) turnLastRound(from, to int) int {
	n := len(r.stated.Conditions)
	if n == 0 || len(r.stated.Conditions[n-1].Is) == 0 || !r.stated.Conditions[n-1].Span.Has(from-1) {
		r.stated.Unread = append(r.stated.Unread, r.quote(from, to))
		return to
	}
	last := &r.stated.Conditions[n-1]
	last.Is, last.IsNot, last.Tests[0] = nil, last.Is, last.Tests[0].Not()
	r.take(from, to)
	return to
}

// wordStart returns the start of the word that ends at a position: it goes back
// to a space, or to a particle that follows another script.
func (r *Reader) wordStart(end int) int {
	start := end - 1
	for start > 0 && r.text[start].Gap < spell.Space && !r.stated.Span.Has(start-1) {
		isParticle := strings.ContainsRune("のでとはがをに", r.text[start-1].Written())
		if isParticle && !r.text.Continues(start-1) && start > 1 && !r.text.Continues(start) {
			break
		}
		start--
	}
	return start
}

// exceptValues leaves out the values that are listed just before a position: 1Kと1DK以外.
func (r *Reader) exceptValues(at, end int) bool {
	labels := r.findLabels(r.isEdge)
	last := slices.IndexFunc(labels, func(l label) bool { return l.to == at })
	if last < 0 || r.text.Continues(labels[last].from) && r.text[labels[last].from].Kind == spell.Kanji {
		return false
	}
	first, values := last, []string{labels[last].text}
	for ; first > 0 && labels[first-1].column == labels[last].column; first-- {
		if joined, _ := r.joined(labels[first-1], labels[first]); !joined {
			break
		}
		values = append(values, labels[first-1].text)
	}
	slices.Reverse(values)
	r.add(r.compile(labels[last].column, Filter{IsNot: values}), labels[first].from, end)
	return true
}

// OnlyGoods reports whether a sentence names nothing but the catalog's goods in
// general: by its topic, by a part of a column's title, or by a word such as 部屋.
func (r *Reader) OnlyGoods(parsed *parse.Sentence) bool {
	about, goods := r.tables.About(), words.Goods.All()
	only := true
	parsed.EachLeftOver(new(hit.Span), parse.Part.Names, func(from, to int) {
		word := parsed.Text[from:to].Written()
		isWord := parsed.Text[from].Kind == spell.Kanji || parsed.Text[from].Kind != spell.Digit && to-from > 2
		only = only && (slices.Contains(goods, word) || isWord && strings.Contains(about, word))
	})
	for i := range parsed.Text {
		only = only && !parsed.EndsVerbalNoun(i)
	}
	return only
}
