package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// Digests tell two copies of a table apart. Aliases made in the console play no part.
type Digests struct {
	// Shown is of the items as callers get them, and of the aliases that find
	// them, so no private column can be guessed from it.
	Shown string
	// Searched is of the other columns that a search uses. It must stay private.
	Searched string
}

func digestItems(items []search.Item, aliases []Alias) Digests {
	shown, searched := sha256.New(), sha256.New()
	for _, item := range items {
		_, _ = fmt.Fprintf(shown, "%d:%s%d:%s%d:%s", len(item.ID), item.ID, len(item.Name), item.Name, len(item.Payload), item.Payload)
		_, _ = fmt.Fprintln(searched, item.Reading, item.Columns, item.Numbers)
	}
	_, _ = fmt.Fprintf(shown, "%q", aliases)
	return Digests{hex.EncodeToString(shown.Sum(nil)), hex.EncodeToString(searched.Sum(nil))}
}
