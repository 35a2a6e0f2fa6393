package condition

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/words"
)

// readPolarity reads a thing with a word that affirms or denies it, such as
// ペット可 and 修復歴なし, and returns its end. The thing may be a column's title, what
// its values affirm and deny, or one of its values.
func (r *Reader) readPolarity(i int) int {
	polarity, end := words.PolarityAt(r.text, i)
	if polarity == words.Neutral {
		if polarity, end = r.readExistence(i); polarity == words.Neutral {
			return 0
		}
	}
	asks := r.wordAt(end, "ます", "ませ", "まし") > 0 // 駐車場ありますか asks of the shop, not of a row
	subjectEnd := r.beforeParticle(i)
	const longest = 12
	for start := max(subjectEnd-longest, 0); start < subjectEnd && !asks; start++ {
		if r.stated.Span.Has(start) || !r.isEdge(start) || start+1 == subjectEnd && r.text.Continues(start) {
			continue
		}
		for _, c := range r.columns {
			if condition, ok := r.polarCondition(c, r.text[start:subjectEnd].Written(), polarity); ok {
				condition.Filter = describe(condition, r.quote(i, end))
				r.add(condition, start, end)
				return end
			}
		}
	}
	return end
}

// readExistence reads the verb of 駐車場がない物件 and 駐車場のある物件.
func (r *Reader) readExistence(i int) (words.Polarity, int) {
	if i == 0 || !strings.ContainsRune("がの", r.text[i-1].Written()) {
		return words.Neutral, 0
	}
	if end := r.wordAt(i, "ない", "無い"); end > 0 && !r.asksAt(end) {
		return words.Denied, end
	}
	if end := r.wordAt(i, "ある", "有る"); end > 0 {
		return words.Affirmed, end
	}
	return words.Neutral, 0
}

// describe gives a condition that no value meets the word that was asked for.
func describe(c Condition, asked string) Filter {
	if len(c.Is)+len(c.IsNot) == 0 && c.Min == nil && c.Max == nil {
		c.Is = []string{asked}
	}
	return c.Filter
}

func (r *Reader) polarCondition(c column, subject string, polarity words.Polarity) (Condition, bool) {
	if c.private >= 0 {
		return Condition{}, false
	}
	opposite := words.Affirmed + words.Denied - polarity
	same, opposed := valuesThatSay(c.Column, c.title, subject, polarity), valuesThatSay(c.Column, c.title, subject, opposite)
	isTitle := subject == c.title
	switch {
	case isTitle && c.Kind == filter.Numbers && len(same) == 0 && polarity == words.Denied: // 管理費なし
		return r.compile(c.Column, Filter{Max: new(0.0)}), true
	case len(same) > 0:
		return r.compile(c.Column, Filter{Is: same}), true
	case isTitle && len(opposed) > 0 && polarity == words.Denied: // the others are left blank
		return r.compile(c.Column, Filter{IsNot: opposed}), true
	case isTitle && len(opposed) > 0: // the others say what there is, as 2台 does
		return r.compile(c.Column, Filter{IsNot: append(opposed, "")}), true
	case len(opposed) > 0:
		return Condition{Filter: Filter{Column: c.Name}, Tests: []filter.Test{r.tables.Rows.Is(c.Column)}}, true
	}
	// In a list of features, one that is not listed is not there.
	at := slices.IndexFunc(c.Choices, func(choice filter.Choice) bool { return c.Lists && written(choice.Text) == subject })
	switch {
	case at < 0:
		return Condition{}, false
	case polarity == words.Denied:
		return r.compile(c.Column, Filter{IsNot: []string{c.Choices[at].Text}}), true
	}
	return r.compile(c.Column, Filter{Is: []string{c.Choices[at].Text}}), true
}

// valuesThatSay returns the values of a column that affirm or deny a subject. One
// without a subject of its own, such as ○, is about the column's title.
func valuesThatSay(c *filter.Column, title, subject string, polarity words.Polarity) []string {
	var values []string
	for _, choice := range c.Choices {
		if choice.Polarity != polarity {
			continue
		}
		if choice.Subject == subject || choice.Subject == "" && isTitleOf(title, subject) {
			values = append(values, choice.Text)
		}
	}
	return values
}

// isTitleOf reports whether a title is a subject, perhaps with an ending: ペット, ペット可否, 修復歴の有無.
func isTitleOf(title, subject string) bool {
	rest, ok := strings.CutPrefix(title, subject)
	return ok && slices.Contains([]string{"", "可", "可否", "有無", "の有無", "対応", "付き", "あり"}, rest)
}
