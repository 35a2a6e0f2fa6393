package catalog

import (
	"context"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

const (
	// maxDetailed is the most matches that come with their rows.
	maxDetailed = 25
	// A longer list is cut at maxResultBytes, but never below minListed.
	minListed = 100
	// maxResultBytes keeps a result, sent once as data and once as text, well
	// under the 25,000 tokens that some hosts take.
	maxResultBytes = 24_000
)

type searchArguments struct {
	Query    string   `json:"query" min:"1" jsonschema:"What the customer asked for, in their own words."`
	Wordings []string `json:"other_wordings,omitzero" jsonschema:"Other ways to say the same thing: the formal name, another spelling, a translation."`
}

type itemName struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type match struct {
	itemName
	Rows     []Row  `json:"rows,omitempty"`
	MoreRows int    `json:"more_rows,omitzero" jsonschema:"How many further rows were left out."`
	Why      string `json:"why,omitzero" jsonschema:"Why it ranks here, when an explanation was asked for."`
}

type searchResult struct {
	Total       int           `json:"total" jsonschema:"How many items match."`
	Matches     []match       `json:"matches" jsonschema:"Best first."`
	Truncated   bool          `json:"truncated,omitzero" jsonschema:"Not every match is listed."`
	Uncertain   bool          `json:"uncertain,omitzero" jsonschema:"Matches rest on a guess or fit the query only in part. Confirm before quoting one."`
	Counts      []columnCount `json:"counts,omitempty" jsonschema:"How a long list divides by column."`
	Suggestions []itemName    `json:"suggestions" jsonschema:"Near things, when nothing matched. They are not matches."`
	Ignored     []string      `json:"ignored" jsonschema:"Words of the query that played no part."`
	footer
}

func (c *Catalog) search(ctx context.Context, in searchArguments) (searchResult, error) {
	s, err := c.current(ctx)
	if err != nil {
		return searchResult{}, err
	}
	request := madoguchi.RequestOf(ctx)
	found, err := s.index.Search(search.Query{Text: in.Query, Wordings: in.Wordings, Limit: maxCounted, Explain: request.Explain})
	if err == nil && found.Total == 0 && request.TypeAhead { // the name may be unfinished
		if found.Matches, err = s.index.Complete(in.Query, maxCounted); len(found.Matches) > 0 {
			found = search.Result{Matches: found.Matches, Total: len(found.Matches)}
		}
	}
	if err != nil {
		return searchResult{}, c.damaged(s, err)
	}
	items, err := c.items(s, slices.Concat(found.Matches, found.Suggestions))
	if err != nil {
		return searchResult{}, err
	}
	items, near := items[:len(found.Matches)], items[len(found.Matches):]

	result := searchResult{Total: found.Total, Uncertain: found.Uncertain, Ignored: found.Ignored, footer: c.footer(s)}
	if found.Total <= maxDetailed {
		result.Matches = withRows(items)
	} else {
		result.Matches, result.Counts = namesOnly(items), countByColumn(items, c.config.Show)
	}
	result.Truncated = len(result.Matches) < found.Total || found.Incomplete
	for i := range result.Matches {
		result.Matches[i].Why = found.Why[found.Matches[i]]
	}
	for _, item := range near {
		result.Suggestions = append(result.Suggestions, itemName{item.ID, item.Name})
	}
	result.Hint = c.hint(&result, found.Incomplete)
	if found.Total == 0 && c.options.OnMiss != nil && !request.TypeAhead {
		c.options.OnMiss(ctx, in.Query)
	}
	return result, nil
}

func withRows(items []Item) []match {
	matches, left := make([]match, len(items)), maxResultBytes
	for i, item := range items {
		m := match{itemName: itemName{item.ID, item.Name}}
		m.Rows, m.MoreRows = fit(item.Rows, left/(len(items)-i))
		for _, row := range m.Rows {
			left -= row.size()
		}
		matches[i] = m
	}
	return matches
}

func namesOnly(items []Item) []match {
	matches, left := make([]match, 0, len(items)), maxResultBytes
	for _, item := range items {
		if left -= len(item.ID) + len(item.Name) + len(`{"id":"","name":""},`); left < 0 && len(matches) >= minListed {
			break
		}
		matches = append(matches, match{itemName: itemName{item.ID, item.Name}})
	}
	return matches
}
