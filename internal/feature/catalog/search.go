package catalog

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/condition"
)

const (
	// pageSize is the most matches that come with their rows.
	pageSize = 25
	// A longer list of names is cut at maxResultBytes, but never below minListed.
	minListed = 100
	// maxResultBytes keeps a result, sent once as data and once as text, well
	// under the 25,000 tokens that some hosts take.
	maxResultBytes = 24_000
	// maxPageBytes is the same for a web page, which only summarises the rows.
	maxPageBytes = 500_000
)

type searchArguments struct {
	Query      string         `json:"query,omitzero" jsonschema:"The customer's words."`
	Wordings   []string       `json:"other_wordings,omitzero" jsonschema:"Synonyms, formal names, translations."`
	Filters    []columnFilter `json:"filters,omitzero"`
	SortBy     string         `json:"sort_by,omitzero" jsonschema:"A column."`
	Descending bool           `json:"descending,omitzero"`
	Offset     int            `json:"offset,omitzero" min:"0"`
}

// columnFilter is a search.Filter as it is sent, in both directions.
type columnFilter struct {
	Column string   `json:"column"`
	Is     []string `json:"is,omitempty"`
	IsNot  []string `json:"is_not,omitempty"`
	Min    *float64 `json:"min,omitzero"`
	Max    *float64 `json:"max,omitzero"`
}

// asksForPage reports whether the arguments themselves ask for pages of rows. A
// search by words alone gives a long list as names, to choose from.
func (in *searchArguments) asksForPage() bool {
	noWords := strings.TrimSpace(in.Query) == "" && len(in.Wordings) == 0
	return noWords || len(in.Filters) > 0 || in.SortBy != "" || in.Offset > 0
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

type suggestion struct {
	itemName
	Why string `json:"why,omitzero" jsonschema:"Which rule refused it, when an explanation was asked for."`
}

type searchResult struct {
	Total      int     `json:"total" jsonschema:"How many items match."`
	Matches    []match `json:"matches" jsonschema:"Best first, each with its rows that meet the filters."`
	NextOffset int     `json:"next_offset,omitzero" jsonschema:"The offset of the next page."`
	Truncated  bool    `json:"truncated,omitzero" jsonschema:"Not every match is listed."`
	Uncertain  bool    `json:"uncertain,omitzero" jsonschema:"Matches rest on a guess or fit the query only in part. Confirm before quoting one."`

	Filters    []columnFilter `json:"filters,omitempty" jsonschema:"The filters applied, also those read from the query."`
	Excluded   []string       `json:"excluded,omitempty" jsonschema:"Words of the query whose items were left out."`
	SortBy     string         `json:"sort_by,omitzero"`
	Descending bool           `json:"descending,omitzero"`
	Unapplied  []string       `json:"unapplied,omitempty" jsonschema:"Conditions of the query that were not understood."`

	Counts      []columnCount `json:"counts,omitempty" jsonschema:"How a long list divides by column."`
	Suggestions []suggestion  `json:"suggestions" jsonschema:"Near things, when nothing matched. They are not matches."`
	Names       []string      `json:"names,omitempty" jsonschema:"Every name in the catalog, when no match is sure."`
	Categories  []columnCount `json:"categories,omitempty" jsonschema:"Values to filter by, when there are too many names."`
	Ignored     []string      `json:"ignored" jsonschema:"Words of the query that played no part."`
	footer
}

func (c *Catalog) search(ctx context.Context, in searchArguments) (searchResult, error) {
	s, err := c.current(ctx)
	if err != nil {
		return searchResult{}, err
	}
	mode := callmode.Of(ctx)
	found, err := c.ask(s, &in, mode)
	if err != nil {
		return searchResult{}, err
	}
	result := searchResult{
		Total: found.Total, Uncertain: found.Uncertain, Ignored: found.Ignored, Unapplied: found.Unapplied,
		Excluded: found.Excepted, SortBy: found.SortBy, Descending: found.Descending, footer: c.footer(s),
	}
	for _, applied := range found.Applied {
		result.Filters = append(result.Filters, columnFilter(applied))
	}
	if err := c.addMatches(&result, s, &in, &found, mode); err != nil {
		return searchResult{}, err
	}
	if err := c.addAlternatives(&result, s, &found); err != nil {
		return searchResult{}, err
	}
	result.Hint = c.hint(&result, &found)
	missed := found.Total == 0 && !found.FailConditions && !found.Listed
	if missed && c.options.OnMiss != nil && !mode.TypeAhead {
		c.options.OnMiss(ctx, in.Query)
	}
	return result, nil
}

// ask puts the arguments to the index.
func (c *Catalog) ask(s *snapshot, in *searchArguments, mode callmode.Mode) (search.Result, error) {
	q := search.Query{
		Text: in.Query, Wordings: in.Wordings, SortBy: in.SortBy, Descending: in.Descending,
		Year: time.Now().Year(), Offset: in.Offset, Limit: maxCounted, Explain: mode.Explain,
	}
	if in.asksForPage() {
		q.Limit = pageSize
	}
	for _, f := range in.Filters {
		q.Filters = append(q.Filters, search.Filter(f))
	}
	found, err := s.index.Search(q)
	if refusal, ok := errors.AsType[*condition.Error](err); ok {
		return found, c.refuseFilter(refusal, s.index.Columns())
	}
	if err == nil && found.Total == 0 && mode.TypeAhead && !in.asksForPage() && !found.FailConditions { // the name may be unfinished
		if found.Matches, err = s.index.Complete(in.Query, maxCounted); len(found.Matches) > 0 {
			found = search.Result{Matches: found.Matches, Total: len(found.Matches)}
		}
	}
	if err != nil {
		return found, c.damaged(s, err)
	}
	return found, nil
}

// addMatches lists a page of matches with their rows, or many by their names alone.
// A person on a page always gets rows, and no host limits the reply's size.
func (c *Catalog) addMatches(r *searchResult, s *snapshot, in *searchArguments, found *search.Result, mode callmode.Mode) error {
	listsAll := found.Listed && len(found.Applied)+len(found.Excepted) == 0
	paged := in.asksForPage() || found.SortBy != "" || listsAll
	if paged {
		found.Matches = found.Matches[:min(len(found.Matches), pageSize)]
	}
	items, err := c.items(s, found.Matches)
	if err != nil {
		return err
	}
	for i := 0; i < len(items) && found.Rows != nil; i++ {
		items[i].Rows = pickRows(items[i].Rows, found.Rows[i])
	}
	isLong := !paged && found.Total > pageSize
	if isLong {
		r.Counts = countByColumn(items, c.config.Show)
	}
	switch {
	case mode.InPerson:
		r.Matches, paged = withRows(items[:min(len(items), pageSize)], maxPageBytes), true
	case isLong:
		r.Matches = namesOnly(items)
	default:
		r.Matches = withRows(items, maxResultBytes)
	}
	for i := range r.Matches {
		r.Matches[i].Why = found.Why[found.Matches[i]]
	}
	if next := in.Offset + len(r.Matches); paged && len(r.Matches) > 0 && next < found.Total {
		r.NextOffset = next
	}
	r.Truncated = found.Incomplete || !paged && len(r.Matches) < found.Total
	return nil
}

func pickRows(rows []Row, wanted []int) []Row {
	picked := make([]Row, 0, len(wanted))
	for _, i := range wanted {
		picked = append(picked, rows[i])
	}
	return picked
}

// addAlternatives shows what there is, when nothing surely matches. The caller
// knows what words mean, and so can choose where a search by spelling cannot.
func (c *Catalog) addAlternatives(r *searchResult, s *snapshot, found *search.Result) error {
	near, err := c.items(s, found.Suggestions)
	if err != nil {
		return err
	}
	for i, item := range near {
		r.Suggestions = append(r.Suggestions, suggestion{itemName{item.ID, item.Name}, found.Why[found.Suggestions[i]]})
	}
	if found.Total == 0 || found.Uncertain {
		if r.Names, err = s.index.Names(); err != nil {
			return c.damaged(s, err)
		}
		if r.Names == nil {
			r.Categories = categoriesOf(s.index.Columns())
		}
	}
	return nil
}

func withRows(items []Item, bytes int) []match {
	matches, left := make([]match, len(items)), bytes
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
