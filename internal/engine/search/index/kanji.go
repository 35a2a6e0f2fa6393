package index

import (
	"maps"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// spellInKanji adds, for each reading that occurs, the dictionary's words in
// kanji that are read so.
func (v *vocabulary) spellInKanji() {
	type pair struct {
		term    uint32
		surface string
	}
	done := map[pair]bool{}
	var text spell.Text
	for w := range v.words.Words() {
		terms := v.read[w.Reading]
		namesNoGoods := w.Class == lexicon.Person || w.Class == lexicon.Affix || w.Class == lexicon.Division
		if len(terms) == 0 || namesNoGoods || w.Class == lexicon.Time {
			continue
		}
		// A word of time (夜間) is in a query for its own meaning.
		if text = spell.Parse(text, w.Surface); text.Count(spell.Kanji) == 0 || len(text) > 1 && v.words.Is(w.Surface, lexicon.Time) {
			continue
		}
		for _, t := range terms {
			if method, ok := kanjiMethod(w, t); ok && !done[pair{t.term, w.Surface}] {
				done[pair{t.term, w.Surface}] = true
				v.add(t.term, text, method, max(v.needOf(text), v.kanjiNeed(w, t)))
				v.spellPolitely(t, w)
			}
		}
	}
}

// spellPolitely adds the reading that a term's kanji has after an honorific, where it changes.
func (v *vocabulary) spellPolitely(t readTerm, w lexicon.Word) {
	for _, polite := range v.words.Lookup("ご" + w.Surface) {
		if t.kind == spell.Hiragana && !strings.HasSuffix(polite.Reading, w.Reading) {
			v.spellAs(t.term, polite.Reading, ByVariant, NeedsNothing)
		}
	}
}

// kanjiNeed distrusts a proper name of two beats, of which there are many, and
// a word that shares only its sound with a term in kanji.
func (v *vocabulary) kanjiNeed(w lexicon.Word, t readTerm) Need {
	if t.kind == spell.Kanji && !sharesKanji(w.Surface, t.written) && !spellsOut(w, t) {
		return NeedsCompany
	}
	if w.Class == lexicon.Name && len(w.Reading) <= len("ムツ") && !v.words.Is(w.Surface, lexicon.Noun) {
		return NeedsNeighbour
	}
	return NeedsNothing
}

// kanjiMethod says how surely a word of the dictionary means a term that sounds
// like it. The shorter the sound, the more words share it.
func kanjiMethod(w lexicon.Word, t readTerm) (Method, bool) {
	const kanaSize = len("ア")
	beats := len(w.Reading) / kanaSize
	switch {
	case w.Surface == t.written || beats < 2:
		return 0, false
	case t.kind == spell.Kanji:
		shared := sharesKanji(w.Surface, t.written)
		if shared && (hasHiragana(w.Surface) || hasHiragana(t.written)) || spellsOut(w, t) {
			return ByReading, true // 玉葱 for 玉ねぎ
		}
		return ByHomophone, beats > 2 && (shared || w.Class == lexicon.Noun)
	case t.kind == spell.Hiragana || beats > 2:
		return ByReading, true
	}
	return ByHomophone, w.Class == lexicon.Noun
}

// spellsOut reports whether a word writes with several kanji the long reading of one: 玉子 for 卵.
func spellsOut(w lexicon.Word, t readTerm) bool {
	const one = len("卵")
	return w.Class == lexicon.Noun && len(t.written) == one && len(w.Surface) > one && len(w.Reading) > 2*one && !strings.ContainsAny(w.Reading, "ャュョンッ")
}

func isHiragana(r rune) bool { return 'ぁ' <= r && r <= 'ゖ' }

// IsKanji reports whether r is one of the kanji whose readings an index keeps.
func IsKanji(r rune) bool { return FirstKanji <= r && r <= LastKanji }

func hasHiragana(s string) bool { return strings.ContainsFunc(s, isHiragana) }

func sharesKanji(a, b string) bool {
	return strings.ContainsFunc(a, func(r rune) bool { return IsKanji(r) && strings.ContainsRune(b, r) })
}

// kanjiTable lists how each kanji may be read.
func kanjiTable(readings map[rune][]string) *flat.ListsBuilder[KanjiReading] {
	table := new(flat.ListsBuilder[KanjiReading])
	for kanji := FirstKanji; kanji <= LastKanji; kanji++ {
		for _, reading := range readings[kanji] {
			var row KanjiReading
			if kana := []rune(reading); len(kana) <= len(row) {
				for i, r := range kana {
					row[i] = uint8(r - KanaBase)
				}
				table.Rows = append(table.Rows, row)
			}
		}
		table.End()
	}
	return table
}

// readerTable lists the kanji of the catalog under each way to read them.
func (a *analyser) readerTable() *trie.Builder[rune] {
	table := new(trie.Builder[rune])
	for _, kanji := range slices.Sorted(maps.Keys(a.kanji)) {
		var keys []string
		for _, reading := range a.kanjiReadings[kanji] {
			if key := spell.Parse(nil, reading).Key(); key != "" && !slices.Contains(keys, key) {
				keys = append(keys, key)
				table.Add(key, kanji)
			}
		}
	}
	return table
}
