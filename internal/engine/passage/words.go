package passage

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// This file cuts a passage into words, and finds the ways to write each.

const noTerm = math.MaxUint32

type keyedSpelling struct {
	key string
	spelling
}

// A readTerm is a term with a known sound. firstKanji is 0 if the text writes it in kana.
type readTerm struct {
	term       uint32
	firstKanji rune
}

// addText counts every word of a text of any length.
func (b *builder) addText(text string, weight float32) {
	var buffer spell.Text
	for {
		buffer = spell.Parse(buffer, text)
		if len(buffer) < spell.MaxLength {
			b.addWords(buffer, weight)
			return
		}
		cut := safeCut(buffer)
		b.addWords(buffer[:cut], weight)
		text = text[buffer[cut].From:]
	}
}

// safeCut returns a late position in t that is not inside a word.
func safeCut(t spell.Text) int {
	for i := len(t) - 1; i > len(t)/2; i-- {
		if t[i].Gap >= spell.Space {
			return i
		}
	}
	for i := len(t) - 1; i > len(t)/2; i-- {
		if t[i-1].Kind == spell.Hiragana && t[i].Kind != spell.Hiragana {
			return i
		}
	}
	return len(t) - 1
}

// japaneseEnd returns the end of the unbroken Japanese that begins at i.
func japaneseEnd(t spell.Text, i int) int {
	for i++; i < len(t) && t[i].Kind.Japanese() && t[i].Gap == spell.NoGap; i++ {
	}
	return i
}

// joinedEnd returns the end of the Latin word or number at i, with all that is
// joined to it, as in Wi-Fi and B2.
func joinedEnd(t spell.Text, i int) int {
	for i++; i < len(t) && !t[i].Kind.Japanese() && t[i].Gap <= spell.Hyphen; i++ {
	}
	return i
}

func (b *builder) addWords(t spell.Text, weight float32) {
	var last uint32 = noTerm
	// add counts a word's term, which comes first, and those of its parts.
	add := func(terms []uint32) {
		if len(terms) == 0 {
			last = noTerm
			return
		}
		b.occurs(terms[0], weight)
		for _, part := range terms[1:] {
			b.occurs(part, weight*asPart)
		}
		if last != noTerm {
			b.occurs(numbered(b, b.pairs, [2]uint32{last, terms[0]}), weight)
		}
		last = terms[0]
		b.lengths[b.passage] += weight
	}
	for i := 0; i < len(t); {
		if t[i].Gap > spell.Space {
			last = noTerm
		}
		if t[i].Kind.Japanese() {
			end := japaneseEnd(t, i)
			var before lexicon.Word
			for _, word := range b.words.Split(t[i:end].Written()) {
				first, pairs := last, len(b.pairs)
				if add(b.japaneseTerms(word)); len(b.pairs) > pairs {
					b.addCompound(before, word, b.pairs[[2]uint32{first, last}])
				}
				before = word
			}
			i = end
			continue
		}
		end := joinedEnd(t, i)
		if end > t.RunEnd(i) {
			b.occurs(b.latinTerm(t[i:end].String()), weight)
		}
		for ; i < end; i = t.RunEnd(i) {
			if word := t[i:t.RunEnd(i)].String(); t[i].Kind == spell.Digit || !isStopWord(word) {
				add([]uint32{b.latinTerm(word)})
			} else {
				add(nil)
			}
		}
	}
}

// addCompound lets two words in kanji be found by their reading as one: チュウシャジョウ.
func (b *builder) addCompound(first, second lexicon.Word, term uint32) {
	if first.Reading != "" && second.Reading != "" && spell.Parse(nil, first.Surface+second.Surface).All(spell.Kanji) {
		b.spell(spell.Parse(nil, first.Reading+second.Reading), term, 1)
	}
}

func (b *builder) latinTerm(word string) uint32 {
	key := stem(word)
	term := numbered(b, b.terms, key)
	b.addSpelling(key, spelling{Term: term})
	b.addSpelling(word, spelling{Term: term}) // for finding it by its sound
	return term
}

func (b *builder) addSpelling(key string, s spelling) {
	if entry := (keyedSpelling{key, s}); key != "" && !b.spelled[entry] {
		b.spelled[entry] = true
		b.spellings.Add(key, s)
	}
}

func (b *builder) spell(t spell.Text, term uint32, reading uint16) {
	b.addSpelling(t.Key(), spelling{term, uint16(len(t)), reading}) //nolint:gosec // at most spell.MaxLength
}

// japaneseTerms returns a word's term and those of its parts, or nothing for grammar.
func (b *builder) japaneseTerms(word lexicon.Word) []uint32 {
	terms, known := b.analysed[word]
	if known {
		return terms
	}
	t := spell.Parse(nil, word.Surface)
	isGrammar := word.Class == lexicon.Other || word.Class == lexicon.Particle || word.Class == lexicon.Affix
	if t.Count(spell.Kanji) > 0 || len(t) > 1 && (!isGrammar || t.All(spell.Katakana)) {
		terms = []uint32{b.japaneseTerm(t, word)}
		for _, part := range b.partsOf(t) {
			terms = append(terms, b.japaneseTerm(spell.Parse(nil, part.Surface), part))
		}
	}
	b.analysed[word] = terms
	return terms
}

// japaneseTerm names a word by its kanji, so that 申込, 申し込み and 申し込む are one term.
func (b *builder) japaneseTerm(t spell.Text, word lexicon.Word) uint32 {
	bare, firstKanji := t, rune(0)
	if at := slices.IndexFunc(t, isKanji); at >= 0 {
		bare, firstKanji = slices.DeleteFunc(slices.Clone(t), isHiragana), t[at].R
	}
	name := bare.Key()
	if utf8.RuneCountInString(name) <= shortKey {
		name = bare.String()
	}
	term := numbered(b, b.terms, name)
	b.spell(t, term, 0)
	b.spell(bare, term, 0)
	reading := t
	if firstKanji != 0 {
		for isHiragana(t[len(t)-1]) {
			t = t[:len(t)-1]
		}
		b.spell(t, term, 0)
		if reading = spell.Parse(nil, word.Reading); word.Class == lexicon.Other {
			return term
		}
		b.spell(reading, term, 1)
	}
	key, read := reading.String(), readTerm{term, firstKanji}
	if len(reading) > shortKey && !slices.Contains(b.readings[key], read) {
		b.readings[key] = append(b.readings[key], read)
		if t.All(spell.Katakana) {
			b.sounds.Add(t.Sound(), spelling{Term: term})
		}
	}
	return term
}

func isKanji(c spell.Char) bool    { return c.Kind == spell.Kanji }
func isHiragana(c spell.Char) bool { return c.Kind == spell.Hiragana }

// partsOf returns the nouns that a word begins or ends with: カード in クレジットカード, 犬 in 愛犬.
func (b *builder) partsOf(t spell.Text) (parts []lexicon.Word) {
	add := func(part spell.Text) {
		for _, word := range b.words.Lookup(part.Written()) {
			if word.Class == lexicon.Noun || word.Class == lexicon.Stem {
				parts = append(parts, word)
				return
			}
		}
	}
	shortest := 2
	if t.All(spell.Katakana) {
		shortest = minKatakanaPart
	}
	for cut := 1; cut < len(t); cut++ {
		if t[0].Kind == spell.Katakana && min(cut, len(t)-cut) < minKatakanaPart {
			continue
		}
		if cut >= shortest && !isHiragana(t[cut-1]) {
			add(t[:cut])
		}
		if isKanji(t[cut]) || t[cut].Kind == spell.Katakana && len(t)-cut >= shortest {
			add(t[cut:])
		}
	}
	return parts
}

// addDictionarySpellings adds the nouns that sound like a term and are surely the
// same word: 煙草 for たばこ, and 子ども for 子供.
func (b *builder) addDictionarySpellings() {
	if len(b.readings) == 0 {
		return
	}
	var t spell.Text
	for word := range b.words.Words() {
		if word.Class != lexicon.Noun {
			continue
		}
		t = spell.Parse(t, word.Reading)
		for _, read := range b.readings[t.String()] {
			if read.firstKanji == 0 || strings.ContainsRune(word.Surface, read.firstKanji) {
				t = spell.Parse(t, word.Surface)
				b.spell(t, read.term, 0)
			}
		}
	}
}
