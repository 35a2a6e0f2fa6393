package index

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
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

// addTitles makes terms of the titles of columns, which name no item either: the 1000部 of A4 両面 1000部.
func (a *analyser) addTitles(columns []filter.Source) {
	for _, column := range columns {
		if title := spell.Parse(nil, filter.BareTitle(column.Name)); len(title) > 1 {
			term := a.phraseTerm(title)
			a.terms[term].Topic = true
		}
	}
}

// About returns the topic and the titles of the columns, as spell.Text.Written gives them.
func (t *Tables) About() string { return string(t.about.Slice(0, t.about.Len())) }

func aboutText(src *Source) []byte {
	about := spell.Parse(nil, src.Topic).Written()
	for _, column := range src.Shown {
		about += " " + spell.Parse(nil, column.Name).Written()
	}
	return []byte(about)
}
