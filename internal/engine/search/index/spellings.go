package index

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// vocabulary numbers the terms and collects their spellings.
type vocabulary struct {
	words     *lexicon.Lexicon
	terms     []TermFacts
	numbered  map[termName]uint32
	spellings trie.Builder[Spelling]
	sounds    trie.Builder[Spelling]

	read   map[string][]readTerm // by reading
	inside map[uint32]bool       // the terms that spellVoicing has seen
	kanji  map[rune]bool         // those in terms
}

// termName tells terms apart: 神戸 read コウベ is not 神戸 read ゴウド.
type termName struct{ written, reading string }

type readTerm struct {
	term    uint32
	written string
	kind    spell.Kind // Kanji if it has any
}

func newVocabulary(words *lexicon.Lexicon) vocabulary {
	return vocabulary{
		words: words, numbered: map[termName]uint32{}, read: map[string][]readTerm{},
		inside: map[uint32]bool{}, kanji: map[rune]bool{},
	}
}

func (v *vocabulary) newTerm(text spell.Text) uint32 {
	v.terms = append(v.terms, TermFacts{Kanji: KanjiSignature(text)})
	return count(v.terms) - 1
}

// term returns the number of a term, spelling it when it is new.
func (v *vocabulary) term(text spell.Text, reading string) uint32 {
	name := termName{text.Written(), reading}
	if text[0].Kind == spell.Digit {
		name.written = text.String() // with its decimal point
	}
	term, ok := v.numbered[name]
	if !ok {
		term = v.newTerm(text)
		v.numbered[name] = term
		v.spellTerm(term, text, reading)
	}
	return term
}

// specialTerm returns a term that has one spelling, and that no word shares.
func (v *vocabulary) specialTerm(text spell.Text, w Method, n Need) uint32 {
	name := termName{reading: string(rune(w)) + text.String()}
	term, ok := v.numbered[name]
	if !ok {
		term = v.newTerm(nil)
		v.numbered[name] = term
		v.add(term, text, w, n)
	}
	return term
}

// phraseTerm returns a new term for a word that the owner gave, taken whole.
func (a *analyser) phraseTerm(text spell.Text) uint32 {
	term := a.newTerm(text)
	if len(text) == 0 {
		return term
	}
	reading := ""
	if text[0].Kind.Japanese() && runEnd(text, 0) == len(text) {
		for _, atom := range a.split(text) {
			reading += atom.reading
		}
	}
	a.spellTerm(term, text, reading)
	if len(text) == 4 && text.All(spell.Kanji) {
		a.spellAs(term, string([]rune{text[0].R, text[2].R}), ByAbbreviation, NeedsNothing) // as 国連 for 国際連合
	}
	return term
}

func (v *vocabulary) add(term uint32, text spell.Text, w Method, n Need) {
	if key := text.Key(); key != "" {
		v.spellings.Add(key, Spelling{term, CheckOf(text), w, n})
	}
}

func (v *vocabulary) spellAs(term uint32, s string, w Method, n Need) {
	var storage [16]spell.Char
	v.add(term, spell.Parse(storage[:], s), w, n)
}

func (v *vocabulary) spellTerm(term uint32, text spell.Text, reading string) {
	need := v.needOf(text)
	v.add(term, text, AsWritten, need)
	kind := text[0].Kind
	switch {
	case text.All(spell.Digit):
		v.spellNumber(term, text.String())
	case text.All(spell.Letter):
		v.spellLatin(term, text)
	case text.All(spell.Katakana):
		v.sounds.Add(text.Sound(), Spelling{Term: term, Method: BySound})
		v.spellLiaison(term, text)
		v.spellLongEnding(term, text)
	case text.Count(spell.Kanji) > 0:
		kind = spell.Kanji
		v.spellKanji(term, text, reading, need)
	}
	if reading != "" {
		v.read[reading] = append(v.read[reading], readTerm{term, text.Written(), kind})
	}
}

// needOf keeps a verb in kanji, such as 取り or 割れた, from finding items alone.
func (v *vocabulary) needOf(text spell.Text) Need {
	const longestVerb = 4
	if len(text) > longestVerb || text[0].Kind != spell.Kanji || text[len(text)-1].Kind != spell.Hiragana {
		return NeedsNothing
	}
	isNoun := func(w lexicon.Word) bool {
		return w.Class != lexicon.Stem && w.Class != lexicon.Other && w.Class != lexicon.Particle
	}
	written := text.Written()
	inflected := text.Count(spell.Kanji) == 1 && len(text) < longestVerb && !slices.ContainsFunc(v.words.Split(written), isNoun)
	if inflected || v.words.Is(written, lexicon.Stem) {
		return NeedsCompany
	}
	return NeedsNothing
}

const (
	greekLetters = "αβγδεζηθικλμνξοπρστυφχψω"
	greekNames   = `アルファ ベータ ガンマ デルタ イプシロン ゼータ イータ シータ イオタ カッパ ラムダ ミュー
		ニュー クシー オミクロン パイ ロー シグマ タウ ユプシロン ファイ カイ プサイ オメガ`
)

func (v *vocabulary) spellLatin(term uint32, text spell.Text) {
	const shortestWord = 4
	word := text.String()
	v.spellRoman(term, word)
	if i := slices.Index([]rune(greekLetters), text[0].R); i >= 0 && len(text) == 1 {
		v.spellAs(term, strings.Fields(greekNames)[i], BySound, NeedsCompany)
	}
	if len(text) < shortestWord || !strings.ContainsAny(word, "aiueo") {
		return
	}
	v.spellAs(term, otherNumber(word), ByVariant, NeedsNothing)
	if kana, ok := spell.FromRomaji(nil, text, 0, len(text)); ok {
		v.add(term, kana, BySound, NeedsNothing)
		v.read[kana.String()] = append(v.read[kana.String()], readTerm{term, word, spell.Letter})
	}
}

// otherNumber returns the singular of an English plural, or the plural of a singular.
func otherNumber(word string) string {
	if root, ok := strings.CutSuffix(word, "ies"); ok {
		return root + "y"
	}
	if root, ok := strings.CutSuffix(word, "s"); ok && !strings.HasSuffix(root, "s") {
		return root
	}
	return word + "s"
}

// spellLiaison adds the forms of a loanword in which ン runs on into the next
// vowel: ラインアップ is also ラインナップ and ライナップ.
func (v *vocabulary) spellLiaison(term uint32, text spell.Text) {
	for i := 1; i+1 < len(text); i++ {
		if vowel := strings.IndexRune("アイウエオ", text[i+1].R); text[i].R == 'ン' && vowel >= 0 {
			rest := "ナニヌネノ"[vowel:][:len("ナ")] + text[i+2:].String()
			v.spellAs(term, text[:i].String()+rest, ByVariant, NeedsNothing)
			v.spellAs(term, text[:i+1].String()+rest, ByVariant, NeedsNothing)
		}
	}
}

// spellLongEnding adds a loanword without its last long mark, or with one: サーバー
// and サーバ. Longer words need none, as their key alone tells them from others.
func (v *vocabulary) spellLongEnding(term uint32, text spell.Text) {
	const shortest, shortKey = 3, len("サバ")
	if len(text) < shortest || len(text.Key()) > shortKey {
		return
	}
	if bare, long := strings.CutSuffix(text.String(), "ー"); !long {
		v.spellAs(term, bare+"ー", ByVariant, NeedsNothing)
	} else if len(text) > shortest {
		v.spellAs(term, bare, ByVariant, NeedsNothing)
	}
}

// spellKanji adds the readings of a term with kanji, and the term without the
// kana that may be left off its kanji: 申込 for 申し込み.
func (v *vocabulary) spellKanji(term uint32, text spell.Text, reading string, n Need) {
	for _, c := range text {
		if c.Kind == spell.Kanji {
			v.kanji[c.R] = true
		}
	}
	v.spellAs(term, reading, ByReading, n)
	readings, words := []string{reading}, v.words.Lookup(text.Written())
	for _, w := range words {
		if w.Class != lexicon.Person && !slices.Contains(readings, w.Reading) {
			readings = append(readings, w.Reading)
			v.spellAs(term, w.Reading, ByHomophone, n)
		}
	}
	if figures := strings.Map(figureOf, text.Written()); len(text) > 1 && figures != text.Written() {
		v.spellAs(term, figures, ByVariant, n)
	}
	var bare spell.Text
	for i, c := range text {
		afterKanji := c.Kind == spell.Hiragana && i > 0 && text[i-1].Kind == spell.Kanji
		if !afterKanji || text.Continues(i+1) && !v.words.Is(text[i-1:i+1].Written(), lexicon.Stem) {
			bare = append(bare, c)
		}
	}
	if len(bare) < len(text) && len(bare) > 1 && bare.Key() != text.Key() {
		v.add(term, bare, ByVariant, NeedsNothing)
	}
}

// spellVoicing is for a term inside a compound, where its first kana may be
// voiced (茶だんす). It adds the form that the catalog does not have.
func (a *analyser) spellVoicing(term uint32, text spell.Text, reading string) {
	if a.inside[term] || text[0].Kind == spell.Katakana {
		return
	}
	a.inside[term] = true
	kana := spell.Parse(nil, reading)
	if len(kana) < 2 {
		return
	}
	if first := kana[0].R; spell.Unvoiced(first) == first {
		if kana[0].R++; spell.Unvoiced(kana[0].R) == first {
			a.add(term, kana, ByVariant, NeedsNeighbour)
		}
		return
	}
	kana = unvoiced(kana)
	if text[0].Kind != spell.Kanji && (a.known[text.String()] || len(kana) > 3 && a.words.Is(text.Written(), lexicon.Noun)) {
		return // it is voiced by nature
	}
	a.add(term, kana, ByVariant, NeedsNothing)
	if text.All(spell.Hiragana) {
		a.read[kana.String()] = append(a.read[kana.String()], readTerm{term, text.Written(), spell.Hiragana})
	}
}

// spellShortened adds the clipped forms of a compound of two loanwords: the
// first two beats of the one, and one, two or all of the other, as in デジカメ.
func (v *vocabulary) spellShortened(term uint32, atoms []atom) {
	if len(atoms) != 2 || !atoms[0].text.All(spell.Katakana) || !atoms[1].text.All(spell.Katakana) {
		return
	}
	first, second := atoms[0].text, atoms[1].text
	var keys []string
	for _, start := range [...]spell.Text{first.Beats(2, true), first.Beats(2, false)} {
		for _, end := range [...]spell.Text{second.Beats(1, false), second.Beats(2, false), second} {
			short := slices.Concat(start, end)
			if key := short.Key(); len(key) >= len("デジカ") && len(short) < len(first)+len(second) && !slices.Contains(keys, key) {
				keys = append(keys, key)
				v.add(term, short, ByAbbreviation, NeedsNothing)
			}
		}
	}
}
