package index

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// LongestCode is the most letters that are taken for a model code, not a word.
const LongestCode = 4

// addTopic makes terms of the nouns that say what the catalog holds.
func (a *analyser) addTopic(topic string) {
	text := spell.Parse(nil, topic)
	add := func(noun spell.Text, reading string) {
		term := a.newTerm(noun)
		a.terms[term].Topic = true
		a.spellTerm(term, noun, reading)
	}
	for run := range runs(text) {
		switch {
		case run[0].Kind == spell.Letter && len(run) >= LongestCode:
			add(run, "")
		case run[0].Kind.Japanese():
			for _, w := range a.words.Split(run.Written()) {
				if noun := spell.Parse(nil, w.Surface); w.Class == lexicon.Noun && len(noun) > 1 {
					add(noun, "")
				}
			}
		}
	}
}
