package index

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// An index is about terms. A term is a word of the catalog, a part of a word,
// an alias, a class word or a number. Spellings lead to terms, terms to the
// items that have them, and each item lists where it has them.

// Tables is an open index file.
type Tables struct {
	Meta  flat.Table[byte]
	texts flat.Lists[byte] // the id, the name and the payload of each item
	ids   flat.Table[slot] // sorted
	names flat.Table[slot] // sorted
	Sizes flat.Table[NameSize]
	// OfModels is set if the names are those of models, which do not say what a thing is.
	OfModels bool
	// Short is set if all the names take at most ShortList bytes, so that a reply can list them.
	Short bool
	// OfQuestions is set if the names are questions, as in a FAQ.
	OfQuestions bool
	about       flat.Table[byte]

	Occurrences flat.Lists[Occurrence] // by item
	Postings    flat.Lists[uint32]     // the items of each term
	Terms       flat.Table[TermFacts]

	Values  flat.Lists[float64] // sorted, by Number; each is also a term
	Numbers flat.Table[uint32]  // the term of each Number's first value

	Spellings trie.Trie[Spelling] // by spell.Text.Key
	Sounds    trie.Trie[Spelling] // katakana terms, by spell.Text.Sound
	Grammar   trie.Trie[FunctionWord]

	Kanji      flat.Lists[KanjiReading] // from FirstKanji to LastKanji
	Readers    trie.Trie[rune]          // the catalog's kanji, by the keys of their readings
	dictionary flat.Lists[wordHash]     // by bucket

	Rows          *filter.Table
	privateTitles flat.Lists[byte] // by Number: its name and units, or nothing if it is shown
	labels        labelTables
}

// Read takes the tables of a file that Build made.
func Read(f *flat.File) *Tables {
	return &Tables{
		Meta:          flat.ReadTable[byte](f),
		texts:         flat.ReadLists[byte](f),
		ids:           flat.ReadTable[slot](f),
		names:         flat.ReadTable[slot](f),
		Sizes:         flat.ReadTable[NameSize](f),
		OfModels:      first(flat.ReadTable[bool](f)),
		Short:         first(flat.ReadTable[bool](f)),
		OfQuestions:   first(flat.ReadTable[bool](f)),
		about:         flat.ReadTable[byte](f),
		Occurrences:   flat.ReadLists[Occurrence](f),
		Postings:      flat.ReadLists[uint32](f),
		Terms:         flat.ReadTable[TermFacts](f),
		Values:        flat.ReadLists[float64](f),
		Numbers:       flat.ReadTable[uint32](f),
		Spellings:     trie.Read[Spelling](f),
		Sounds:        trie.Read[Spelling](f),
		Grammar:       trie.Read[FunctionWord](f),
		Kanji:         flat.ReadLists[KanjiReading](f),
		Readers:       trie.Read[rune](f),
		dictionary:    flat.ReadLists[wordHash](f),
		Rows:          filter.Read(f),
		privateTitles: flat.ReadLists[byte](f),
		labels:        readLabels(f),
	}
}

func first[T any](t flat.Table[T]) T { return t.At(0) }

// The texts of an item.
const (
	IDText = iota
	NameText
	PayloadText
	textsPerItem
)

// Stored returns one of an item's texts. It is the file's own memory.
func (t *Tables) Stored(item, which uint32) []byte { return t.texts.Get(item*textsPerItem + which) }

// slot finds an item by the hash of a text.
type slot struct{ hash, item uint32 }

// NameSize is the length of a name without its particles, and of the part
// outside brackets.
type NameSize struct{ Whole, Core uint8 }

// Occurrence is one place where an item has a term.
type Occurrence struct {
	Term     uint32
	From, To uint8 // in the field, not counting particles
	Field    uint8 // each value of a column has its own
	Role     Role
}

// The fields that are not values of searched columns.
const (
	NameField    = 0
	readingField = 1
	NumberField  = 255
)

// Role says how a term sits in its field. A unit is a stretch that can name a
// thing by itself: 横浜市 and 中区 in 横浜市中区, but not ピザ in ピザの箱.
type Role uint8

const (
	Opens        Role = 1 << iota // it begins a unit
	Closes                        // it ends a unit, but for a model number or a suffix such as 市
	Leads                         // it begins the name, or one of a list of names
	InBrackets                    // it is inside brackets
	Fragment                      // it is cut out of a word
	Condition                     // it describes the item but does not name it
	DeniedAfter                   // a word such as 不可 or なし follows it
	DeniedBefore                  // it follows a prefix such as 非

	WholeUnit = Opens | Closes
)

// Has reports whether r has all of some flags.
func (r Role) Has(flags Role) bool { return r&flags == flags }

// TermFacts is what is known of a term from all its uses.
type TermFacts struct {
	Kanji     uint32 // see KanjiSignature
	Class     uint8  // for a class word, 1 + its Number
	Condition bool   // it is a whole value of a column, such as a maker
	Divided   bool   // it ends in a suffix such as 市, which no compound goes on from
	Named     bool   // it is in a name
	Topic     bool   // it is no item's, but says what the catalog holds
	Heads     uint8  // how many names have it as the head of a unit, up to 255
	Leading   bool   // several names have it, and each begins with it
	_         byte
}

// KanjiSignature has a bit for each kanji, so that texts that share none seldom share a bit.
func KanjiSignature(text spell.Text) uint32 {
	var signature uint32
	for _, c := range text {
		if c.Kind == spell.Kanji {
			signature |= 1 << (c.R % 31)
		}
	}
	return signature
}

// Spelling is one way to write a term.
type Spelling struct {
	Term   uint32
	Check  uint16 // tells this spelling from others with its key
	Method Method
	Need   Need
}

// CheckOf returns the Spelling.Check of a text.
func CheckOf(text spell.Text) uint16 { return uint16(text.Hash()) }

// Method is how the words of a query came to a term, from the surest to the least.
type Method uint8

const (
	AsWritten Method = iota
	ByReading
	ByVariant
	BySound
	ByAbbreviation
	ByClipping
	ByBeginning
	ByEnding
	ByHomophone
	ByOtherReading
	ByTypo
)

// Guess reports whether the customer may well have meant something else.
func (w Method) Guess() bool { return w >= ByAbbreviation }

func (w Method) String() string {
	return [...]string{"as written", "by its reading", "as a variant spelling", "by its sound in the other script",
		"as an abbreviation", "as a clipped word", "as the beginning of a word", "as the end of a word", "as other kanji of the same sound",
		"as another reading of its kanji", "as a typo"}[w]
}

// Need is what a term found in a query needs before it counts for an item.
type Need uint8

const (
	NeedsNothing   Need = iota
	NeedsCompany        // another word must find the item
	NeedsUnit           // that, and it must be a whole unit or have a neighbour
	NeedsNeighbour      // the next or the previous word, in the query and the item alike
)

// KanjiReading is kana as offsets from KanaBase, filled up with 0.
type KanjiReading [4]uint8

const (
	KanaBase              = 'ァ' - 1
	FirstKanji, LastKanji = '一', 0x9FFF
)

// Without returns what is left of a name when some of it is named, or nothing if none is.
func (size NameSize) Without(named NameSize) (left NameSize, complete bool) {
	if named.Whole == 0 {
		return NameSize{}, false
	}
	left = NameSize{size.Whole - min(named.Whole, size.Whole), size.Core - min(named.Core, size.Core)}
	return left, left.Whole == 0 || left.Core == 0 && size.Core > 0
}
