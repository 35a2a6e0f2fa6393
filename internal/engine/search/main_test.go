package search

import (
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
)

// heldDictionary keeps each index from unpacking the dictionary again.
var heldDictionary *lexicon.Lexicon

func holdDictionary() { heldDictionary, _ = lexicon.Load() } // a failure shows in every test

func TestMain(m *testing.M) {
	holdDictionary()
	m.Run()
}
