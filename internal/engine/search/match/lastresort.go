package match

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// When nothing matches, a query that is one word, or opens with one as its subject, gets
// a second try. What that finds is always uncertain.

// guessRashly adds the hits that are too rash for any other time, and
// reports whether there are any.
func (m *Matcher) guessRashly() bool {
	from := slices.IndexFunc(m.Marks[:len(m.Text)], func(mark parse.Mark) bool { return mark.Part == parse.ContentPart })
	if from < 0 {
		return false
	}
	to, before := m.CompoundEnd(from+1), len(m.hits)
	alone := m.IsWholeQuery(&hit.Hit{From: from, To: to})
	if !m.Text[from].Kind.Japanese() || !alone && !m.IsSubject(from, to) {
		return false
	}
	if to-from == 2 {
		m.findContractions(from, to)
		if m.Text[from:to].All(spell.Kanji) && m.DictionaryClass(m.Text[from:to]) == index.UnknownWord {
			m.findBeginnings(from, to)
		}
	}
	m.findClips(from, to)
	m.findClippedWords(from, to)
	if alone {
		m.findLastWords(from, to)
	}
	return len(m.hits) > before
}

// findLastWords finds again the terms that end a compound, which may have been pruned.
func (m *Matcher) findLastWords(from, to int) {
	for start := from + 1; start < to; start++ {
		if !canCut(m.Text, start) {
			continue
		}
		m.walk(m.Text, start, func(end, depth int, node trie.Node) {
			if end == to {
				m.addSpellings(start, end, depth, node)
			}
		})
	}
}

// isLastWord reports whether a hit that is short for its place may still end a compound: えび in むきえび.
func (m *Matcher) isLastWord(h *hit.Hit) bool {
	inKana := h.Method == index.AsWritten && m.Text[h.From].Kind == spell.Hiragana && h.To-h.From > 1
	return h.OpenLeft && inKana && !m.Marks[h.From-1].Starts
}
