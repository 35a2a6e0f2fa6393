// Package passage finds the passages of a shop's own text that answer a question.
//
// [Build] cuts the text into words with the dictionary, and writes an index that is
// used where it lies. A search needs no dictionary: the index holds every spelling
// of its words, and the words of grammar. Spelling is that of catalogs, from the
// packages under engine/search.
//
// A question is cut into words (question.go), each with a weight for how much it
// tells. A passage matches if its words make up enough of that weight, counting
// the words that the text lacks. Matches are ranked by BM25 (search.go).
package passage

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// Format must change whenever an index that was written earlier would be misread.
const Format = "passages 1"

// ErrDamaged means that the index must be built again.
var ErrDamaged = flat.ErrDamaged

// Page is one file or web page.
type Page struct {
	ID, Title, URL string
	Passages       []Passage
}

// Passage is a short run of text under one heading.
type Passage struct {
	Heading string
	Parents string // the headings above Heading, one a line
	Anchor  string // the id of the heading's element, if it has one
	Text    string
	// Continues is set if it carries on the section of the passage before.
	Continues bool
}

// A spelling leads from one way of writing a word to the word's term.
type spelling struct {
	Term    uint32
	Length  uint16 // in characters, which the key does not tell
	Reading uint16 // 1 if it is the sound of a word that the text writes in kanji
}

// A posting says that a passage has a term. Impact is BM25's share for its frequency.
type posting struct {
	Passage uint32
	Impact  float32
}

// A pair is two terms that follow each other somewhere. It is a term itself.
type pair struct{ First, Second, Term uint32 }

func comparePairs(a, b pair) int {
	return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Second, b.Second))
}

type passageRow struct{ Page, Continues uint32 }

// The texts that are stored for each passage and for each page, in this order.
const (
	passageHeading = iota
	passageParents
	passageAnchor
	passageText
	passageTexts
)

const (
	pageID = iota
	pageTitle
	pageURL
	pageTexts
)

// Index is safe for concurrent use. A mapped file is unmapped once its Index is
// unreachable, so nothing of it is handed out without being copied.
type Index struct {
	// Meta is what was given to Build.
	Meta []byte

	file       *flat.File
	spellings  trie.Trie[spelling]
	sounds     trie.Trie[spelling] // of the words in katakana
	grammar    trie.Trie[role]
	postings   flat.Lists[posting]
	pairs      flat.Table[pair]
	passages   flat.Table[passageRow]
	texts      flat.Lists[byte]
	pageStarts flat.Table[uint32] // each page's first passage, and one more for the end
	pageTexts  flat.Lists[byte]
	searchers  sync.Pool
	rules      func() *spell.Rules
}

func fileKey() flat.Key { return sha256.Sum256([]byte(Format)) }

// Open uses the result of Build, which must not change afterwards.
func Open(data []byte) (*Index, error) {
	file, err := flat.Open(data, fileKey())
	if err != nil {
		return nil, err
	}
	x := &Index{file: file, rules: sync.OnceValue(spell.NewRules)}
	x.searchers.New = func() any { return new(searcher) }
	return x, x.try(func() {
		meta := flat.ReadTable[byte](file)
		x.Meta = append(x.Meta, meta.Slice(0, meta.Len())...)
		x.spellings, x.sounds, x.grammar = trie.Read[spelling](file), trie.Read[spelling](file), trie.Read[role](file)
		x.postings, x.pairs = flat.ReadLists[posting](file), flat.ReadTable[pair](file)
		x.passages, x.texts = flat.ReadTable[passageRow](file), flat.ReadLists[byte](file)
		x.pageStarts, x.pageTexts = flat.ReadTable[uint32](file), flat.ReadLists[byte](file)
	})
}

// OpenFile maps a file that holds the result of Build. It takes the same time at any size.
func OpenFile(path string) (*Index, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	x, err := Open(data)
	if err != nil {
		return nil, errors.Join(err, data.Unmap())
	}
	runtime.AddCleanup(x, func(data mmap.MMap) { _ = data.Unmap() }, data)
	return x, nil
}

// try runs read, and turns a bad checksum or a mapped file that was cut short into ErrDamaged.
func (x *Index) try(read func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		_, isFault := cause.(interface{ Addr() uintptr })
		if failure, _ := cause.(error); isFault || errors.Is(failure, ErrDamaged) {
			err = ErrDamaged
		} else if cause != nil {
			panic(cause)
		}
	}()
	read()
	runtime.KeepAlive(x)
	return nil
}

// Intact checks the whole file.
func (x *Index) Intact() (ok bool) {
	return x.try(func() { ok = x.file.Intact() }) == nil && ok
}

// Size returns how many pages and passages there are.
func (x *Index) Size() (pages, passages int) {
	return int(x.pageStarts.Len()) - 1, int(x.passages.Len())
}
