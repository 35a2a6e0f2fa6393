package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// An index is about terms. A term is a word of the catalog, a part of a word,
// an alias, a class word or a number. Spellings lead to terms, terms to the
// items that have them, and each item lists where it has them.

// tables is an open index file.
type tables struct {
	meta  flat.Table[byte]
	texts flat.Lists[byte]   // the id, the name and the payload of each item
	ids   flat.Table[idSlot] // sorted
	sizes flat.Table[nameSize]
	// ofModels is set if the names are those of models, which do not say what a thing is.
	ofModels bool

	occurrences flat.Lists[occurrence] // by item
	postings    flat.Lists[uint32]     // the items of each term
	terms       flat.Table[termFacts]

	values  flat.Lists[float64] // sorted, by Number; each is also a term
	numbers flat.Table[uint32]  // the term of each Number's first value

	spellings trie.Trie[spelling] // by spell.Text.Key
	sounds    trie.Trie[spelling] // katakana terms, by spell.Text.Sound
	grammar   trie.Trie[functionWord]

	kanji    flat.Lists[kanjiReading] // from firstKanji to lastKanji
	readers  trie.Trie[rune]          // the catalog's kanji, by the keys of their readings
	familiar flat.Lists[wordHash]     // by bucket
}

func readTables(f *flat.File) *tables {
	return &tables{
		meta:        flat.ReadTable[byte](f),
		texts:       flat.ReadLists[byte](f),
		ids:         flat.ReadTable[idSlot](f),
		sizes:       flat.ReadTable[nameSize](f),
		ofModels:    first(flat.ReadTable[bool](f)),
		occurrences: flat.ReadLists[occurrence](f),
		postings:    flat.ReadLists[uint32](f),
		terms:       flat.ReadTable[termFacts](f),
		values:      flat.ReadLists[float64](f),
		numbers:     flat.ReadTable[uint32](f),
		spellings:   trie.Read[spelling](f),
		sounds:      trie.Read[spelling](f),
		grammar:     trie.Read[functionWord](f),
		kanji:       flat.ReadLists[kanjiReading](f),
		readers:     trie.Read[rune](f),
		familiar:    flat.ReadLists[wordHash](f),
	}
}

func first[T any](t flat.Table[T]) T { return t.At(0) }

// The texts of an item.
const (
	idText = iota
	nameText
	payloadText
	textsPerItem
)

func (t *tables) stored(item, which uint32) []byte { return t.texts.Get(item*textsPerItem + which) }

type idSlot struct{ hash, item uint32 }

// nameSize is the length of a name without its particles, and of the part
// outside brackets.
type nameSize struct{ whole, core uint8 }

// occurrence is one place where an item has a term.
type occurrence struct {
	term     uint32
	from, to uint8 // in the field, not counting particles
	field    uint8 // each value of a column has its own
	role     role
}

const (
	nameField    = 0
	readingField = 1
	labelField   = 254
	numberField  = 255
)

// role says how a term sits in its field. A unit is a stretch that can name a
// thing by itself: 横浜市 and 中区 in 横浜市中区, but not ピザ in ピザの箱.
type role uint8

const (
	opens     role = 1 << iota // it begins a unit
	closes                     // it ends a unit, but for a model number or a suffix such as 市
	leads                      // it begins the name, or one of a list of names
	aside                      // it is inside brackets
	fragment                   // it is cut out of a word
	condition                  // it describes the item but does not name it

	wholeUnit = opens | closes
)

func (r role) has(flags role) bool { return r&flags == flags }

type termFacts struct {
	kanji     uint32 // see kanjiSignature
	class     uint8  // for a class word, 1 + its Number
	condition bool   // it is a whole value of a column, such as a maker
	divided   bool   // it ends in a suffix such as 市, which no compound goes on from
	named     bool   // it is in a name
	bound     bool   // it is one kanji that is read as a suffix: 機, 器
	topic     bool   // it is no item's, but says what the catalog holds
	heads     uint8  // how many names have it as the head of a unit, up to 255
	leading   bool   // several names have it, and each begins with it
}

// kanjiSignature has a bit for each kanji, so that texts that share none seldom share a bit.
func kanjiSignature(text spell.Text) uint32 {
	var signature uint32
	for _, c := range text {
		if c.Kind == spell.Kanji {
			signature |= 1 << (c.R % 31)
		}
	}
	return signature
}

// spelling is one way to write a term.
type spelling struct {
	term  uint32
	check uint16 // tells this spelling from others with its key
	way   way
	need  need
}

func checkOf(text spell.Text) uint16 { return uint16(text.Hash()) }

// way is how the words of a query came to a term, from the surest to the least.
type way uint8

const (
	asWritten way = iota
	byReading
	byVariant
	bySound
	byAbbreviation
	byClipping
	byBeginning
	byEnding
	byHomophone
	byOtherReading
	byTypo
	asLabel
)

// guess reports whether the customer may well have meant something else.
func (w way) guess() bool { return w >= byAbbreviation }

func (w way) String() string {
	return [...]string{"as written", "by its reading", "as a variant spelling", "by its sound in the other script",
		"as an abbreviation", "as a clipped word", "as the beginning of a word", "as the end of a word", "as other kanji of the same sound",
		"as another reading of its kanji", "as a typo", "as written"}[w]
}

// need is what a term found in a query needs before it counts for an item.
type need uint8

const (
	needsNothing   need = iota
	needsCompany        // another word must find the item
	needsUnit           // that, and it must be a whole unit or have a neighbour
	needsNeighbour      // the next or the previous word, in the query and the item alike
)

// kanjiReading is kana as offsets from kanaBase, filled up with 0.
type kanjiReading [4]uint8

const (
	kanaBase              = 'ァ' - 1
	firstKanji, lastKanji = '一', 0x9FFF
)
