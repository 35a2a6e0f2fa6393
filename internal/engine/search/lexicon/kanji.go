package lexicon

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// KanjiReadings returns the ways to read each kanji inside a word. The
// dictionary lists words, not characters, so they are worked out: first from
// words of one kanji, then from pairs of which one half is known.
func (l *Lexicon) KanjiReadings() map[rune][]string {
	readings := kanjiReadings{}
	var pairs []Word
	for w := range l.Words() {
		first, size := utf8.DecodeRuneInString(w.Surface)
		if w.Class == Person || !unicode.Is(unicode.Han, first) {
			continue
		}
		switch rest := w.Surface[size:]; {
		case rest == "":
			readings.add(first, w.Reading)
		case utf8.RuneCountInString(rest) > 1:
		case unicode.Is(unicode.Hiragana, []rune(rest)[0]):
			readings.add(first, w.Reading)
			readings.add(first, w.Reading[:max(len(w.Reading)-len(rest), 0)])
		default:
			pairs = append(pairs, w)
		}
	}
	readings.learn(pairs, 2)
	// What then remains unexplained is often the one word that a reading is used in.
	readings.learn(slices.DeleteFunc(pairs, func(w Word) bool { return w.Class != Noun }), 1)
	return readings
}

type kanjiReadings map[rune][]string

func (k kanjiReadings) add(kanji rune, reading string) {
	if reading != "" && !slices.Contains(k[kanji], reading) {
		k[kanji] = append(k[kanji], reading)
	}
}

// learn adds each reading that enough pairs of kanji call for.
func (k kanjiReadings) learn(pairs []Word, witnesses int) {
	type guess struct {
		kanji   rune
		reading string
	}
	seen := map[guess]int{}
	witness := func(g guess) {
		if first, _ := utf8.DecodeRuneInString(g.reading); strings.ContainsRune("ンッャュョー", first) {
			return
		}
		if seen[g]++; seen[g] == witnesses {
			k.add(g.kanji, g.reading)
		}
	}
	for _, w := range pairs {
		kanji := []rune(w.Surface)
		var guesses []guess
		for _, reading := range k[kanji[0]] {
			if rest, ok := strings.CutPrefix(w.Reading, reading); ok {
				guesses = append(guesses, guess{kanji[1], rest})
			}
		}
		for _, reading := range k[kanji[1]] {
			if rest, ok := strings.CutSuffix(w.Reading, reading); ok {
				guesses = append(guesses, guess{kanji[0], rest})
			}
		}
		if !slices.ContainsFunc(guesses, func(g guess) bool { return slices.Contains(k[g.kanji], g.reading) }) {
			for _, g := range guesses {
				witness(g)
			}
		}
	}
}
