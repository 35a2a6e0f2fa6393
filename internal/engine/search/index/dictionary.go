package index

import (
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// WordClass is what the dictionary makes of a word.
type WordClass uint8

const (
	UnknownWord WordClass = iota
	ProperNoun
	CommonNoun
	ActionNoun // a common noun for something that is done
)

// DictionaryClass finds a word among those of wordTable.
func (t *Tables) DictionaryClass(text spell.Text) WordClass {
	word, known := hashOfWord(text), UnknownWord
	for _, w := range t.dictionary.Get(word.bucket()) {
		if w&^3 == word {
			known = max(known, WordClass(w&3))
		}
	}
	return known
}

// wordHash is the hash of a word of the dictionary. Its last two bits
// are its WordClass.
type wordHash uint32

const wordBuckets = 1 << 12

func (w wordHash) bucket() uint32 { return uint32(w) >> 20 }

func hashOfWord(text spell.Text) wordHash {
	hash := wordHash(text.Hash())
	if text.All(spell.Hiragana) {
		hash = ^hash // ニッコー is a word, but にっこー is not
	}
	return hash &^ 3
}

// wordTable lists the words of the language in katakana, and its nouns in
// hiragana or of two kanji. Such a word is no typo for another, and is not to be cut up.
func wordTable(words *lexicon.Lexicon) *flat.ListsBuilder[wordHash] {
	buckets := make([][]wordHash, wordBuckets)
	var text spell.Text
	for w := range words.Words() {
		first, _ := utf8.DecodeRuneInString(w.Surface)
		if first > 'ヺ' && (w.Class != lexicon.Noun && w.Class != lexicon.Name || len(w.Surface) != len("天気")) {
			continue
		}
		text = spell.Parse(text, w.Surface)
		isKanaNoun := text.All(spell.Hiragana) && w.Class == lexicon.Noun && len(text) > 2
		if text.All(spell.Katakana) || text.All(spell.Kanji) || isKanaNoun {
			word := hashOfWord(text) | wordHash(classOf(w))
			buckets[word.bucket()] = append(buckets[word.bucket()], word)
		}
	}
	table := new(flat.ListsBuilder[wordHash])
	for _, bucket := range buckets {
		table.Rows = append(table.Rows, bucket...)
		table.End()
	}
	return table
}

func classOf(w lexicon.Word) WordClass {
	switch {
	case w.Class != lexicon.Noun:
		return ProperNoun
	case w.Action:
		return ActionNoun
	}
	return CommonNoun
}
