package index

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// asksQuestions reports whether most names are questions or other sentences, as in a FAQ.
func asksQuestions(items []Item) bool {
	endings := strings.Fields("? ？ 。 ますか ですか でしょうか ください たい ですが")
	questions := 0
	for i := range items {
		name := strings.TrimSpace(items[i].Name)
		if slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			questions++
		}
	}
	return 2*questions > len(items)
}

// withoutGrammar returns the words of a sentence that carry its meaning: its
// nouns, and the kanji of its verbs, which all their forms share. A space stands
// for each word that is left out.
func withoutGrammar(dictionary *lexicon.Lexicon, sentence string) string {
	var kept strings.Builder
	english := strings.Fields(particles + " " + freeWords)
	tokens := dictionary.Split(fold.Plain(sentence))
	for i, w := range tokens {
		switch {
		case w.Surface[0] < utf8.RuneSelf:
			if slices.Contains(english, strings.ToLower(w.Surface)) {
				w.Surface = " "
			}
		case w.Class == lexicon.Other, w.Class == lexicon.Particle, w.Class == lexicon.Stem && !servesAsNoun(tokens, i):
			w.Surface = " " + strings.TrimRightFunc(w.Surface, isHiragana) + " "
		}
		kept.WriteString(w.Surface)
	}
	return kept.String()
}

// servesAsNoun reports whether the stem of a verb is in kanji and takes no ending: 歯石取りだけ.
func servesAsNoun(tokens []lexicon.Word, i int) bool {
	inKana := func(w lexicon.Word) bool { return isHiragana([]rune(w.Surface)[0]) }
	if inKana(tokens[i]) {
		return false
	}
	return i+1 == len(tokens) || !inKana(tokens[i+1]) || slices.Contains(strings.Fields("の は が を に で と も や だけ"), tokens[i+1].Surface)
}

// parse reads a name or a searched value into b.text.
func (b *builder) parse(text string) spell.Text {
	if b.questions {
		text = withoutGrammar(b.words, text)
	}
	b.text = spell.Parse(b.text, text)
	return b.text
}
