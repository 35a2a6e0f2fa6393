package catalog

import (
	"context"
	"errors"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// Find searches for the owner, and so counts no miss. It returns the best
// matches or, if there are none, the near things.
func (c *Catalog) Find(ctx context.Context, query string, limit int) (matches, near []Item, err error) {
	s, err := c.current(ctx)
	if err != nil {
		return nil, nil, err
	}
	found, err := s.index.Search(search.Query{Text: query, Limit: limit})
	switch {
	case errors.Is(err, search.ErrQueryTooLong):
		return nil, nil, nil
	case err != nil:
		return nil, nil, c.damaged(s, err)
	case found.Total > 0:
		matches, err = c.items(s, found.Matches)
	default:
		near, err = c.items(s, found.Suggestions[:min(limit, len(found.Suggestions))])
	}
	return matches, near, err
}

// maxCompletions is the most that MCP lets a completion hold.
const maxCompletions = 100

// CompleteName returns names for one that is still being typed.
func (c *Catalog) CompleteName(ctx context.Context, typed string) ([]string, error) {
	return c.complete(ctx, typed, func(item Item) string { return item.Name })
}

func (c *Catalog) complete(ctx context.Context, typed string, value func(Item) string) ([]string, error) {
	s, err := c.current(ctx)
	if err != nil {
		return nil, err
	}
	found, err := s.index.Complete(typed, maxCompletions)
	if err != nil && !errors.Is(err, search.ErrQueryTooLong) {
		return nil, c.damaged(s, err)
	}
	items, err := c.items(s, found)
	var values []string
	seen := map[string]bool{}
	for _, item := range items {
		if v := value(item); !seen[v] {
			values, seen[v] = append(values, v), true
		}
	}
	return values, err
}
