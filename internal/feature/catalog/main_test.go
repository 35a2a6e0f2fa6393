package catalog

import (
	"runtime"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
)

// TestMain holds the dictionary, so that each index does not unpack it again.
func TestMain(m *testing.M) {
	words, _ := lexicon.Load() // a failure shows in every test
	m.Run()
	runtime.KeepAlive(words)
}
