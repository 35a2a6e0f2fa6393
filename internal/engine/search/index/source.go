// Package index turns a catalog into the tables that a search reads.
//
// [Build] cuts each name into words with the dictionary, and stores every
// spelling of each word. So a query needs no dictionary: it only walks a trie.
package index

import "github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"

// Source is everything that an index is built from.
type Source struct {
	Items []Item

	// Shown are the columns that can be filtered and sorted by.
	Shown   []filter.Source
	Numbers []Number
	Aliases []Alias
	// Topic says what the catalog holds. Its nouns (バイク in 買取対象のバイク)
	// are not taken for the name of something that the catalog lacks.
	Topic string
	// TradeWords are added to words.Trade: they ask about the goods and name none.
	TradeWords []string
	// Meta is the caller's own data, given back by Index.Meta.
	Meta []byte
}

// Item is one thing to be found.
type Item struct {
	ID      string // unique
	Name    string
	Reading string // the name in kana; optional
	// Columns holds the item's values for each column that is searched besides
	// the name. No result quotes them, so they may be private.
	Columns [][]string
	// Numbers holds the item's values for each of Source.Numbers.
	Numbers [][]float64
	// Rows is how many rows it has in Source.Shown. 0 stands for 1.
	Rows int
	// Payload is the caller's own data, given back by Index.Entries.
	Payload []byte
}

// Number is a numeric column that a query can narrow by.
type Number struct {
	Name    string
	Units   []string // such as cc
	Classes []Class
}

// Class gives names to a range of a Number. Both bounds are inclusive, and a
// nil bound is open.
type Class struct {
	Words    []string
	Min, Max *float64
}

// Alias is another word for every item whose name contains Target.
type Alias struct {
	Word, Target string
}

// Progress is told, now and then, how much of the indexing is done.
type Progress func(done, total int)
