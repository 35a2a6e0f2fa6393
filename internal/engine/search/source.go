package search

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// These are what an index is built from. Package index describes each.
//
//nolint:revive // one comment serves these aliases
type (
	Source   = index.Source
	Item     = index.Item
	Number   = index.Number
	Column   = filter.Source
	Class    = index.Class
	Alias    = index.Alias
	Progress = index.Progress
)

// Targeted reports, for each alias, whether some item's name contains its target.
func Targeted(aliases []Alias, items []Item) []bool { return index.Targeted(aliases, items) }
