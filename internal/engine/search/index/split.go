package index

import (
	"slices"
	"unicode/utf8"

	japanese "github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// atom is one word of a Japanese run.
type atom struct {
	text    spell.Text
	reading string
	class   lexicon.Class
}

func kanaAtom(text spell.Text) atom {
	if isNo(text) {
		return atom{text, text.String(), lexicon.Particle}
	}
	return atom{text, text.String(), lexicon.Noun}
}

// isNo reports whether a text is the particle の.
func isNo(text spell.Text) bool { return len(text) == 1 && text[0].Written() == 'の' }

// split cuts a Japanese run into words. The dictionary's analyser is made for
// sentences, and sees verbs in a name written in kana, so kana are cut by
// splitKana instead.
func (a *analyser) split(run spell.Text) []atom {
	if run.All(spell.Katakana) {
		return a.splitKana(run)
	}
	if cut := a.knownEnding(run); cut > 0 {
		return append(a.split(run[:cut]), a.splitKana(run[cut:])...)
	}
	var atoms []atom
	words := a.words.Split(run.Written())
	for i, from := 0, 0; i < len(words); i++ {
		text := run[from : from+utf8.RuneCountInString(words[i].Surface)]
		switch {
		case isLink(words, i):
			atoms = append(atoms, atom{text, text.String(), lexicon.Particle})
		case isEnding(atoms, words[i], text):
			last := &atoms[len(atoms)-1]
			*last = atom{run[from-len(last.text) : from+len(text)], last.reading + text.String(), lexicon.Other}
		case text.All(spell.Hiragana) || text.All(spell.Katakana):
			for i+1 < len(words) && run.Continues(from+len(text)) && !isLink(words, i+1) && isKanaWord(words[i+1]) {
				i++
				text = run[from : from+len(text)+utf8.RuneCountInString(words[i].Surface)]
			}
			atoms = append(atoms, a.splitKana(text)...)
		default:
			atoms = append(atoms, a.kanjiAtom(text, words[i], i > 0))
		}
		from += len(text)
	}
	for _, end := range [...]int{0, len(atoms) - 1} {
		if atoms[end].class == lexicon.Particle {
			atoms[end].class = lexicon.Other // there is nothing for it to link
		}
	}
	return atoms
}

// knownEnding returns where a run ends in a hiragana word that is a name of
// its own in the catalog (生しいたけ), or 0.
func (a *analyser) knownEnding(run spell.Text) int {
	const shortest = 3
	for cut := 1; cut+shortest <= len(run); cut++ {
		if run[cut-1].Kind == spell.Kanji && run[cut:].All(spell.Hiragana) && a.known[run[cut:].String()] {
			return cut
		}
	}
	return 0
}

// isEnding reports whether a word inflects the verb in kanji before it, as た does in 割れた.
func isEnding(before []atom, w lexicon.Word, text spell.Text) bool {
	if len(before) == 0 || w.Class != lexicon.Other || len(text) > 2 || !text.All(spell.Hiragana) {
		return false
	}
	verb := before[len(before)-1]
	return verb.text[0].Kind == spell.Kanji && (verb.class == lexicon.Stem || verb.class == lexicon.Other)
}

func isKanaWord(w lexicon.Word) bool { return spell.Parse(nil, w.Surface).Count(spell.Kanji) == 0 }

// isLink reports whether words[i] is a particle between nouns, as in ピザの箱.
func isLink(words []lexicon.Word, i int) bool {
	if i == 0 || i+1 == len(words) || words[i].Class != lexicon.Particle {
		return false
	}
	before, after := words[i-1], words[i+1]
	switch words[i].Surface {
	case "を":
		return true
	case "の", "など":
		isNoun := before.Class != lexicon.Other && before.Class != lexicon.Particle
		return (isNoun || isLink(words, i-1)) && after.Class != lexicon.Other && after.Class != lexicon.Division
	case "や", "と":
		return !hasHiragana(before.Surface) && after.Class != lexicon.Other
	}
	return false
}

func (a *analyser) kanjiAtom(text spell.Text, w lexicon.Word, inside bool) atom {
	if w.Class == lexicon.Person { // a name of goods is seldom one of a person
		others := a.words.Lookup(w.Surface)
		if i := slices.IndexFunc(others, func(o lexicon.Word) bool { return o.Class != lexicon.Person }); i >= 0 {
			w = others[i]
		}
	}
	if w.Reading == "" {
		for _, c := range text {
			readings := a.kanjiReadings[c.R]
			if len(readings) == 0 {
				return atom{text, "", w.Class}
			}
			w.Reading += readings[0]
		}
	}
	if inside && len(text) == 1 && w.Class == lexicon.Noun && w.Reading == a.divisionReading(w.Surface) {
		w.Class = lexicon.Division
	}
	return atom{text, w.Reading, w.Class}
}

func (a *analyser) divisionReading(surface string) string {
	for _, w := range a.words.Lookup(surface) {
		if w.Class == lexicon.Division {
			return w.Reading
		}
	}
	return ""
}

// The costs of the words that kana may be cut into. Short words turn up by
// chance, so they cost more.
const (
	longWordCost    = 10
	shortWordCost   = 19
	particleCost    = 4
	unknownWordCost = 22
	unknownKanaCost = 3
	longestKanaWord = 24
)

// splitKana cuts kana of one script into the cheapest words.
func (a *analyser) splitKana(text spell.Text) []atom {
	type step struct{ cost, from int }
	best := make([]step, len(text)+1)
	// A word of the dictionary is cut only into long words.
	isWord := a.words.Is(text.Written(), lexicon.Noun, lexicon.Name)
	for to := 1; to <= len(text); to++ {
		best[to] = step{unknownWordCost + unknownKanaCost*to, 0}
		if to < len(text) && spell.Dependent(text[to].R) {
			continue
		}
		if cost := best[to-1].cost + particleCost; isNo(text[to-1:to]) && cost < best[to].cost && best[to-1].cost < unknownWordCost {
			best[to] = step{cost, to - 1}
		}
		for from := max(to-longestKanaWord, 0); from < to-1; from++ {
			if from == 1 && !isNo(text[:1]) || from == 0 && to == len(text) || spell.Dependent(text[from].R) {
				continue
			}
			cost := a.wordCost(text[from:to], from > 0)
			if cost == 0 || isWord && cost > longWordCost {
				cost = unknownWordCost + unknownKanaCost*(to-from)
			}
			if cost += best[from].cost; cost < best[to].cost {
				best[to] = step{cost, from}
			}
		}
	}
	if isWord && best[len(text)].cost > 2*longWordCost {
		return []atom{kanaAtom(text)}
	}
	var atoms []atom
	for to := len(text); to > 0; to = best[to].from {
		atoms = append(atoms, kanaAtom(text[best[to].from:to]))
	}
	slices.Reverse(atoms)
	return atoms
}

// wordCost returns the cost of some kana as a word of the catalog or the
// dictionary, or 0 if they are none.
func (a *analyser) wordCost(text spell.Text, inside bool) int {
	switch {
	case a.known[text.String()] && len(text) > 2:
		return longWordCost - 1
	case a.known[text.String()] && text[0].Kind == spell.Hiragana:
		return (longWordCost + shortWordCost) / 2
	case len(text) > 2 && a.words.Is(text.Written(), lexicon.Noun, lexicon.Name, lexicon.Person):
		return longWordCost
	case len(text) > 2 && text[0].Kind == spell.Katakana && a.words.Is(japanese.Hiragana(text.String()), lexicon.Noun):
		return longWordCost // plants and animals are written in katakana at will
	case len(text) == 2 && (a.known[text.String()] || a.words.Is(text.Written(), lexicon.Noun)):
		return shortWordCost
	case inside && text[0].Kind == spell.Hiragana && spell.Unvoiced(text[0].R) != text[0].R:
		return a.wordCost(unvoiced(text), false)
	}
	return 0
}

func unvoiced(text spell.Text) spell.Text {
	text = slices.Clone(text)
	text[0].R = spell.Unvoiced(text[0].R)
	return text
}

// applyReading shares out the owner's reading among the words of a name, so
// that as many as can be get a reading that the dictionary knows.
func (a *analyser) applyReading(atoms []atom, reading spell.Text) {
	type step struct{ known, from int }
	best := make([][]step, len(atoms)+1)
	for i := range best {
		best[i] = slices.Repeat([]step{{known: -1}}, len(reading)+1)
	}
	best[0][0].known = 0
	for i, atom := range atoms {
		usual := append(a.words.Lookup(atom.text.Written()), lexicon.Word{Reading: atom.reading})
		for from := range reading {
			for to := from + 1; to <= min(len(reading), from+5*len(atom.text)) && best[i][from].known >= 0; to++ {
				known, part := best[i][from].known, reading[from:to].String()
				if slices.ContainsFunc(usual, func(w lexicon.Word) bool { return w.Reading == part }) {
					known += len(part)
				}
				if known > best[i+1][to].known {
					best[i+1][to] = step{known, from}
				}
			}
		}
	}
	for i, to := len(atoms), len(reading); i > 0 && best[i][to].known >= 0; i, to = i-1, best[i][to].from {
		atoms[i-1].reading = reading[best[i][to].from:to].String()
	}
}
