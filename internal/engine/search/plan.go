package search

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/condition"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/rank"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// plan is what a query asks for besides its words.
type plan struct {
	conditions []condition.Condition
	order      condition.Order
	excepted   []string
	without    filter.ItemSet // the items of the excepted words
}

func (p *plan) narrows() bool { return len(p.conditions) > 0 || len(p.excepted) > 0 }

func (p *plan) isEmpty() bool { return !p.narrows() && p.order.Column == nil }

// everyMatch is a limit that cuts nothing. Conditions are applied to all that the
// words find, so that they never make the words mean something else.
const everyMatch = math.MaxInt32

// search answers a query: it reads the conditions, finds the words that remain,
// and narrows the one by the other.
func (s *searcher) search(q Query) (Result, error) {
	p, err := s.compile(q)
	if err != nil {
		return Result{}, err
	}
	if strings.TrimSpace(q.Text) == "" {
		if len(q.Wordings) == 0 {
			return s.narrow(answer{Result: Result{Listed: true}}, &p, q), nil
		}
		q.Text, q.Wordings = q.Wordings[0], q.Wordings[1:]
	}
	stated := s.readConditions(q.Text, q.Year)
	unknown := s.addExcepted(&p, stated.Excepted)
	p.conditions = append(p.conditions, stated.Conditions...)
	if p.order.Column == nil {
		p.order = stated.Order
	}
	w := wording{text: q.Text, closed: stated.Span, limit: q.Limit, explain: q.Explain}
	if !p.isEmpty() || q.Offset > 0 {
		w.limit = everyMatch
	}
	found := s.findOrList(w, &p)
	found, p = s.tryValues(w, found, p, stated.Possible)
	unapplied := slices.Concat(unknown, s.leftUnread(&found, q.Text, stated.Unread))
	if !p.isEmpty() {
		w.limit = everyMatch
	}
	for _, text := range q.Wordings {
		// The words of a wording must not be taken without its conditions.
		if other := s.readConditions(text, q.Year); !found.Listed && other.Count() <= stated.Count() {
			w.text, w.closed = text, other.Span
			found.join(s.findSurely(w), w.limit)
		}
	}
	if found.Total == 0 && !found.Listed {
		if r, ok := s.searchWordingsInFull(q, stated.Count()); ok {
			return r, nil
		}
	}
	r := s.narrow(found, &p, q)
	r.Unapplied, r.Uncertain = unapplied, r.Total > 0 && (r.Uncertain || len(unapplied) > 0)
	return r, nil
}

// compile checks the filters and the order that a query gives as arguments.
func (s *searcher) compile(q Query) (p plan, err error) {
	for _, f := range q.Filters {
		compiled, err := s.reader.Compile(f)
		if err != nil {
			return p, err
		}
		p.conditions = append(p.conditions, compiled)
	}
	p.order, err = s.reader.Order(q.SortBy, q.Descending)
	return p, err
}

// readConditions finds none in an item's own name, or in a question to a FAQ.
func (s *searcher) readConditions(text string, year int) condition.Stated {
	s.setText(text)
	if s.OfQuestions {
		return condition.Stated{}
	}
	stated := s.reader.Read(text, s.text, year)
	states := stated.Span != (hit.Span{}) || len(stated.Unread) > 0
	if states && len(s.ItemsByName(text, s.text, &s.name)) > 0 {
		return condition.Stated{}
	}
	return stated
}

// addExcepted leaves out all that some words find. It returns those that find
// nothing, whose meaning only the caller knows: 辛いもの以外.
func (s *searcher) addExcepted(p *plan, words []condition.Exception) (unknown []string) {
	for _, word := range words {
		if p.without == nil {
			p.without = s.Rows.NewItemSet()
		}
		found := s.findWords(wording{text: word.Word, limit: everyMatch})
		if found.Total == 0 || found.Uncertain {
			unknown = append(unknown, word.Phrase)
			continue
		}
		for _, item := range found.Matches {
			p.without.Add(uint32(item))
		}
		p.excepted = append(p.excepted, word.Word)
	}
	return unknown
}

// findOrList is find, but for a text that only speaks of the goods in general
// (一番安い部屋, メニューを見せて), which means every item.
func (s *searcher) findOrList(w wording, p *plan) answer {
	found := s.find(w)
	sentence := &s.parser.Sentence
	asksForAll := !p.isEmpty() || sentence.Listing
	isExactName := found.complete() && found.inNames == hit.SpanOf(0, len(s.text))
	if !asksForAll || isExactName || found.Total > 0 && !sentence.IsNameless() || !s.reader.OnlyGoods(sentence) {
		return found
	}
	var general []string
	sentence.EachLeftOver(new(hit.Span), parse.Part.Names, func(from, to int) {
		general = append(general, sentence.Quote(from, to))
	})
	general = append(general, slices.DeleteFunc(sentence.Ignored(new(hit.Span)), func(word string) bool { return !hasDigit(word) })...)
	return answer{Result: Result{Listed: true, Ignored: general}}
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// tryValues takes the words that name no item for values of shown columns: 日吉
// オートロック. They may be mere remarks, so the first answer stands if it is of a
// named item and no row has them.
func (s *searcher) tryValues(w wording, first answer, p plan, possible []condition.Condition) (answer, plan) {
	if first.Listed && len(possible) == 0 || s.OfQuestions || first.complete() && s.Rows.OneRowEach() {
		return first, p
	}
	values := append(s.reader.Values(&s.parser.Sentence, &first.inNames), possible...)
	values = slices.DeleteFunc(values, func(c condition.Condition) bool {
		isExplained := first.covered.Overlaps(&c.Span) && (s.Rows.OneRowEach() || c.Min != nil)
		return isExplained || first.inNames.Overlaps(&c.Span)
	})
	if len(values) == 0 {
		return first, p
	}
	narrower := p
	narrower.conditions = slices.Concat(p.conditions, values)
	for i := range values {
		w = w.closing(&values[i].Span)
	}
	w.limit = everyMatch
	second := s.findOrList(w, &narrower)
	switch {
	case second.Listed && len(first.Suggestions) > 0 && slices.ContainsFunc(second.Ignored, hasDigit):
		return first, p // the number may be why a name was refused: マッカラン 18年
	case s.narrow(second, &narrower, Query{}).Total > 0:
		return second, narrower
	case first.byName && !p.narrows():
		first.Uncertain = first.Uncertain || slices.ContainsFunc(values, func(c condition.Condition) bool { return len(c.Is) > 0 })
		return first, p
	case second.Listed || second.Total > 0:
		return second, narrower
	}
	return first, p
}

// leftUnread returns the conditions that fit no column, unless they are words of the names found.
func (s *searcher) leftUnread(found *answer, query string, unread []string) []string {
	return slices.DeleteFunc(unread, func(text string) bool {
		end := int32(strings.Index(query, text) + len(text))
		last := slices.IndexFunc(s.text, func(c spell.Char) bool { return c.To == end })
		return found.covered.Has(last)
	})
}

// narrow applies a plan to what the words found, and cuts out the page.
func (s *searcher) narrow(found answer, p *plan, q Query) Result {
	r := found.Result
	if p.isEmpty() && !r.Listed {
		r.Matches = r.Matches[min(q.Offset, len(r.Matches)):]
		r.Matches = r.Matches[:min(len(r.Matches), q.Limit)]
		return r
	}
	selection := filter.Selection{
		Without: slices.Clone(p.without), SortBy: p.order.Column, Descending: p.order.Descending, Offset: q.Offset, Limit: q.Limit,
	}
	s.reader.Apply(&selection, p.conditions)
	var page filter.Page
	if r.Listed {
		page = s.Rows.All(&selection)
	} else {
		page = s.Rows.Among(found.Matches, &selection)
	}
	r.Matches, r.Total, r.Unjudged = page.Items, page.Total, page.Unjudged
	if r.Total == 0 && p.narrows() && (r.Listed || found.Total > 0) {
		r.FailConditions, r.Suggestions = true, found.Matches[:min(len(found.Matches), rank.MaxSuggestions)]
	}
	if !s.Rows.OneRowEach() && !p.isEmpty() {
		for _, item := range r.Matches {
			r.Rows = append(r.Rows, s.Rows.Rows(item, &selection))
		}
	}
	p.report(&r)
	return r
}

// report tells a result what was applied, leaving out private columns.
func (p *plan) report(r *Result) {
	for _, c := range p.conditions {
		if !c.Private {
			r.Applied = append(r.Applied, c.Filter)
		}
	}
	if r.Excepted = p.excepted; p.order.Column != nil {
		r.SortBy, r.Descending = p.order.Column.Name, p.order.Descending
	}
}
