// Package lexicon reads the IPA dictionary, which only indexing uses.
package lexicon

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/ikawaha/kagome-dict/dict"
	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
)

// Lexicon is the dictionary.
type Lexicon struct {
	dict      *dict.Dict
	tokenizer *tokenizer.Tokenizer
}

// Load returns the dictionary. The first call unpacks it, which takes about half a
// second and 140 MiB that stay until the process ends. So a server indexes in a child process.
func Load() (*Lexicon, error) {
	d := ipa.Dict()
	t, err := tokenizer.New(d, tokenizer.OmitBosEos())
	if err != nil {
		return nil, fmt.Errorf("load the dictionary: %w", err)
	}
	return &Lexicon{d, t}, nil
}

// Class is a part of speech.
type Class uint8

// The parts of speech that names are made of.
const (
	Other    Class = iota
	Noun           // a common noun
	Stem           // a verb in the form that serves as a noun: 炒め
	Affix          // 用, お; also a numeral
	Time           // a noun that also serves as an adverb: 最近
	Division       // a suffix that the name before it can do without: 市, 県, 類
	Name           // a proper noun that is not a person's
	Person
	Particle
)

// Word is an entry of the dictionary.
type Word struct {
	Surface string
	Reading string // in katakana; empty if unknown
	Class   Class
	Action  bool // a noun that する makes a verb of: 回収
	rarity  int16
}

// The columns of dict.Contents.
const (
	conjugationColumn = iota
	formColumn
	baseColumn
	readingColumn
)

func (l *Lexicon) word(id int) Word {
	row := l.dict.Contents[id]
	_, minor, _ := l.partOfSpeech(id)
	w := Word{row[baseColumn], row[readingColumn], l.class(id), minor == "サ変接続", l.dict.Morphs[id].Weight}
	if w.Class == Stem {
		w.Surface = cmp.Or(surface(row), w.Surface)
	}
	return w
}

func (l *Lexicon) partOfSpeech(id int) (major, minor, detail string) {
	names, pos := l.dict.POSTable.NameList, l.dict.POSTable.POSs[id]
	return names[pos[0]], names[pos[1]], names[pos[2]]
}

func (l *Lexicon) class(id int) Class {
	major, minor, detail := l.partOfSpeech(id)
	base := l.dict.Contents[id][baseColumn]
	switch {
	case major == "助詞":
		return Particle
	case major == "動詞" && minor == "自立" && l.dict.Contents[id][formColumn] == "連用形":
		return Stem
	case major == "接頭詞":
		return Affix
	case major != "名詞", minor == "非自立", minor == "代名詞":
		return Other
	case minor == "接尾" && (detail == "地域" || base == "類" || base == "等"):
		return Division
	case minor == "接尾", minor == "数":
		return Affix
	case minor == "副詞可能":
		return Time
	case detail == "人名":
		return Person
	case minor == "固有名詞":
		return Name
	}
	return Noun
}

// Split cuts s into words.
func (l *Lexicon) Split(s string) []Word {
	tokens := l.tokenizer.Tokenize(s)
	words := make([]Word, len(tokens))
	for i, token := range tokens {
		words[i].Class = Noun
		if token.Class == tokenizer.KNOWN {
			words[i] = l.word(token.ID)
		}
		words[i].Surface = token.Surface
	}
	return words
}

// entries returns the ids of the words that are written s. The dictionary's own
// index gives its first word for the mere beginning of any other.
func (l *Lexicon) entries(s string) []int {
	ids := l.dict.Index.Search(s)
	if len(ids) > 0 && ids[0] == 0 && l.dict.Contents[0][baseColumn] != s {
		return nil
	}
	return ids
}

// Lookup returns the words that are written s, the commonest first.
func (l *Lexicon) Lookup(s string) []Word {
	var words []Word
	for _, id := range l.entries(s) {
		if w := l.word(id); w.Class != Other && w.Class != Particle {
			words = append(words, w)
		}
	}
	slices.SortStableFunc(words, func(a, b Word) int { return cmp.Compare(a.rarity, b.rarity) })
	return words
}

// Is reports whether s is a word of one of the classes.
func (l *Lexicon) Is(s string, classes ...Class) bool {
	return slices.ContainsFunc(l.entries(s), func(id int) bool { return slices.Contains(classes, l.class(id)) })
}

// Words yields every word but those of the classes Other and Particle.
func (l *Lexicon) Words() iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for id := range l.dict.Contents {
			if class := l.class(id); class != Other && class != Particle && !yield(l.word(id)) {
				return
			}
		}
	}
}
