package passage

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/trie"
)

// What one occurrence of a word counts, by where it stands.
const (
	inText    = 1
	inHeading = 3
	inParents = 0.4 // the headings above, and the page's title
	asPart    = 0.5 // a factor, for a word inside a longer one
)

// The usual constants of BM25.
const (
	saturation   = 1.2
	lengthEffect = 0.6
)

type builder struct {
	words *lexicon.Lexicon

	terms     map[string]uint32
	pairs     map[[2]uint32]uint32
	postings  [][]posting // by term; Impact holds the frequency until write
	analysed  map[lexicon.Word][]uint32
	spellings trie.Builder[spelling]
	sounds    trie.Builder[spelling]
	spelled   map[keyedSpelling]bool
	readings  map[string][]readTerm // by the reading

	passage uint32    // the one being read
	lengths []float32 // of each passage, in words
}

// Build returns an index of pages, for Open. It loads the dictionary, which takes 140 MiB.
func Build(pages []Page, meta []byte) ([]byte, error) {
	words, err := lexicon.Load()
	if err != nil {
		return nil, err
	}
	b := &builder{
		words: words, terms: map[string]uint32{}, pairs: map[[2]uint32]uint32{}, analysed: map[lexicon.Word][]uint32{},
		spelled: map[keyedSpelling]bool{}, readings: map[string][]readTerm{},
	}
	var rows []passageRow
	var texts, pageTexts flat.ListsBuilder[byte]
	starts := []uint32{0}
	for _, page := range pages {
		addTexts(&pageTexts, page.ID, page.Title, page.URL)
		for _, p := range page.Passages {
			row := passageRow{Page: count(starts) - 1}
			if p.Continues {
				row.Continues = 1
			}
			b.passage, rows, b.lengths = count(rows), append(rows, row), append(b.lengths, 0)
			addTexts(&texts, p.Heading, p.Parents, p.Anchor, p.Text)
			b.addText(p.Text, inText)
			b.addText(p.Heading, inHeading)
			b.addText(page.Title+"\n"+p.Parents, inParents)
		}
		starts = append(starts, count(rows))
	}
	b.addDictionarySpellings()

	var w flat.Writer
	flat.WriteTable(&w, meta)
	b.spellings.Write(&w)
	b.sounds.Write(&w)
	grammarOf(words).Write(&w)
	b.writeTerms(&w)
	flat.WriteTable(&w, rows)
	texts.Write(&w)
	flat.WriteTable(&w, starts)
	pageTexts.Write(&w)
	return w.Bytes(fileKey()), nil
}

func count[T any](list []T) uint32 { return uint32(len(list)) } //nolint:gosec // the text's size is bounded

func addTexts(list *flat.ListsBuilder[byte], texts ...string) {
	for _, text := range texts {
		list.Rows = append(list.Rows, text...)
		list.End()
	}
}

// numbered returns the term that a map gives a key, or a new one.
func numbered[K comparable](b *builder, terms map[K]uint32, key K) uint32 {
	term, known := terms[key]
	if !known {
		term, b.postings = count(b.postings), append(b.postings, nil)
		terms[key] = term
	}
	return term
}

// occurs counts a term in the passage being read.
func (b *builder) occurs(term uint32, weight float32) {
	list := b.postings[term]
	if last := len(list) - 1; last >= 0 && list[last].Passage == b.passage {
		list[last].Impact += weight
	} else {
		b.postings[term] = append(list, posting{b.passage, weight})
	}
}

func (b *builder) writeTerms(w *flat.Writer) {
	var sum float32 = 1
	for _, length := range b.lengths {
		sum += length
	}
	mean := sum / float32(max(len(b.lengths), 1))
	var postings flat.ListsBuilder[posting]
	for _, list := range b.postings {
		for _, p := range list {
			norm := 1 - lengthEffect + lengthEffect*b.lengths[p.Passage]/mean
			p.Impact = p.Impact * (saturation + 1) / (p.Impact + saturation*norm)
			postings.Rows = append(postings.Rows, p)
		}
		postings.End()
	}
	postings.Write(w)

	pairs := make([]pair, 0, len(b.pairs))
	for terms, term := range b.pairs {
		pairs = append(pairs, pair{terms[0], terms[1], term})
	}
	slices.SortFunc(pairs, comparePairs)
	flat.WriteTable(w, pairs)
}
