package catalog

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// maxListed bounds each list of changes in a review. All are counted.
const maxListed = 200

// A Review is what would change if a table replaced the one being served.
type Review struct {
	Summary   Summary
	Headlines []headline
	// Risky is set for a change that the owner should look at twice.
	Risky          bool
	Prices, Others excerpt[Change]
	Added, Gone    excerpt[Item]
	// Orphans are the console's aliases whose item is not in the table.
	Orphans []Alias
}

// An excerpt is the start of a list.
type excerpt[T any] struct {
	Listed      []T
	Total, More int
}

func excerptOf[T any](all []T) excerpt[T] {
	n := min(len(all), maxListed)
	return excerpt[T]{all[:n], len(all), len(all) - n}
}

// Review has a worker read a file as this catalog's table, and changes nothing.
// Its error says, for the owner, what is wrong with the file.
func (c *Catalog) Review(ctx context.Context, name string, data []byte) (Review, error) {
	s, in := c.catchUp(ctx)
	j := job{Review: true, Name: name, Table: blob{Data: data}, Aliases: in.aliases}
	j.Good, _ = c.lastGood(s)
	out := c.run(ctx, j, nil)
	if out.Refusal.Problem != "" {
		return Review{}, errors.New(out.Cause)
	}
	return out.Review, nil
}

func (c *Catalog) review(j job, good []byte) (Review, error) {
	data, err := j.Table.unpack()
	if err != nil {
		return Review{}, err
	}
	next, err := c.parse(j.Name, data, nil)
	if err != nil {
		return Review{}, err
	}
	items := c.pricedItemsOf(next)
	compare := func(left []rowKey) (Diff, bool) {
		last, _ := c.parse(j.Name, good, left) // if it cannot be read, nothing is being served
		diff := Compare(c.pricedItemsOf(last), items, c.config.Price)
		return diff, diff.Risky(len(last.Items))
	}
	diff, risky := compare(nil)
	if left := next.filter.left(nil); risky && len(left) > 0 { // rows that only leave `where` are no risk
		_, risky = compare(left)
	}
	r := Review{
		Summary: next.summary, Headlines: headlines(diff, c.options.Language), Risky: risky,
		Prices: excerptOf(diff.Prices), Others: excerptOf(diff.Others), Added: excerptOf(diff.Added), Gone: excerptOf(diff.Gone),
	}
	for _, listed := range [][]Item{r.Added.Listed, r.Gone.Listed} {
		for i := range listed {
			listed[i].Rows = nil // which could be the whole table
		}
	}
	for _, alias := range j.Aliases {
		if !slices.ContainsFunc(items, func(item Item) bool { return strings.Contains(item.Name, alias.Target) }) {
			r.Orphans = append(r.Orphans, alias)
		}
	}
	return r, nil
}

func (c *Catalog) itemsOf(r reading) []Item {
	items := make([]Item, len(r.Items))
	for i, item := range r.Items {
		items[i] = c.item(item.ID, item.Name, item.Payload)
	}
	return items
}

// pricedItemsOf adds the column of prices if it is private, since orders are charged by it. It is for the owner alone.
func (c *Catalog) pricedItemsOf(r reading) []Item {
	items := c.itemsOf(r)
	isPrice := func(column string) bool { return table.SameName(column, c.config.Price) }
	if c.config.Price == "" || slices.ContainsFunc(c.config.Show, isPrice) {
		return items
	}
	for i, item := range items {
		terms := c.terms(item)
		rows := make([]Row, len(terms))
		copy(rows, item.Rows)
		for n, t := range terms {
			price := Cell{Column: c.config.Price, Text: t.Price}
			if amount, ok := quantity.Number(t.Price); ok {
				price.Text, price.Number = amount, true
			}
			rows[n] = append(slices.Clip(rows[n]), price)
		}
		items[i].Rows = rows
	}
	return items
}

// Try reads a file as this catalog's table, in this process, and changes nothing.
// It is for commands; its errors are for the owner.
func (c *Catalog) Try(name string, data []byte) ([]Item, Summary, error) {
	r, err := c.parse(name, data, nil)
	return c.itemsOf(r), r.summary, err
}
