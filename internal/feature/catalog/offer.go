package catalog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/order"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// An item's terms are the cells that an order needs: its price, minutes, tax rate, basis
// and currency, each with its unit. Their columns may be private, so they stand after the last
// rowEnd of the payload, where decodeRows never looks. Each shown row has one set.
const termsEnd = "\x1d"

// termColumns returns the columns of the terms, with "" for one that there is not.
func (c *Catalog) termColumns() []string {
	var currency string
	if c.config.WooCommerce != "" {
		currency = "currency"
	}
	return []string{c.config.Price, c.config.Minutes, c.config.TaxRateColumn(), c.config.PerColumn(), currency}
}

// appendTerms adds the terms of an item's rows to its payload. Rows that look the
// same are shown once, so a term in which they differ is stored as unreadable.
func appendTerms(payload []byte, t *table.Table, rows []table.Row, cols columns, kinds []table.Kind) []byte {
	if slices.Max(cols.terms) < 0 {
		return payload
	}
	var terms [][]string
	positions := map[string]int{}
	for i, row := range rows {
		var looks string
		if len(rows) > 1 {
			looks = string(encodeRows(rows[i:i+1], cols.show, kinds))
		}
		at, seen := positions[looks]
		if !seen {
			at, positions[looks], terms = len(terms), len(terms), append(terms, make([]string, len(cols.terms)))
		}
		for n, column := range cols.terms {
			if text := cell(row, column); seen && text != terms[at][n] {
				terms[at][n] = "?"
			} else {
				terms[at][n] = text
			}
		}
	}
	for _, cells := range terms {
		for n, column := range cols.terms {
			if payload = append(append(payload, cells[n]...), cellEnd...); column >= 0 && column < len(t.Units) {
				payload = append(payload, t.Units[column]...)
			}
			payload = append(payload, cellEnd...)
		}
		payload = append(payload, termsEnd...)
	}
	return payload
}

func termsOf(payload []byte) string {
	return string(payload[bytes.LastIndex(payload, []byte(rowEnd))+1:])
}

// Offer returns an item as an order takes it. It finds the item as [Catalog.Quote] does.
func (s *Set) Offer(ctx context.Context, catalog, text string) (*order.Item, error) {
	c := s.catalogs[catalog]
	quote, err := c.Quote(ctx, text)
	if err != nil {
		return nil, c.withChoices(ctx, err)
	}
	item := &order.Item{Catalog: catalog, ID: quote.ID, Name: quote.Name, Note: quote.Note, Warning: quote.Warning}
	for _, title := range c.config.Show {
		item.Columns = append(item.Columns, order.Column{Title: title, Unit: quote.Units[title], Role: c.roleOf(title)})
	}
	if c.config.Breaks != nil {
		item.Between = order.Between(c.config.Breaks.Between)
	}
	rows := quote.Rows
	if len(rows) == 0 { // no column is shown
		rows = []Row{nil}
	}
	item.Rows = make([]order.Row, len(rows))
	for i, terms := range c.terms(quote.Item) {
		row := &item.Rows[i]
		for _, cell := range rows[i] {
			row.Cells = append(row.Cells, cell.Text)
		}
		row.Terms = terms
		if row.Shown, err = json.Marshal(rows[i]); err != nil {
			return nil, err
		}
	}
	return item, nil
}

// terms returns those of each of an item's rows, and at least one.
func (c *Catalog) terms(item Item) []order.Terms {
	all, text := make([]order.Terms, max(len(item.Rows), 1)), item.terms
	for i := range all {
		var line, unused, currency string
		line, text, _ = strings.Cut(text, termsEnd)
		t := &all[i]
		for _, into := range []*string{&t.Price, &t.PriceUnit, &t.Minutes, &t.MinutesUnit, &t.TaxRate, &unused, &t.Per, &unused, &currency} {
			*into, line, _ = strings.Cut(line, cellEnd)
		}
		if currency != "" && currency != "JPY" { // a total is in yen, so such a line needs the shop
			t.PriceUnit = currency
		}
		if c.config.TaxRateColumn() == "" {
			t.TaxRate = c.config.TaxRate
		}
		if c.config.PerColumn() == "" {
			t.Per = c.config.Per
		}
	}
	return all
}

// Minutes returns how long the longest of an item's rows takes, or 0.
func (c *Catalog) Minutes(item Item) (longest int) {
	for _, terms := range c.terms(item) {
		longest = max(longest, terms.Length())
	}
	return longest
}

func (c *Catalog) roleOf(title string) order.Role {
	switch cfg := c.config; {
	case cfg.Breaks != nil && table.SameName(title, cfg.Breaks.Column):
		return order.Pieces
	case cfg.IsAddress(title), cfg.Price != "" && table.SameName(title, cfg.Price):
		return order.Ignored
	}
	return order.Describes
}

// maxListedIDs is the size of a catalog whose ids are all listed after a miss.
const maxListedIDs = 50

// withChoices adds every id of a small catalog to an error that offers no candidate.
func (c *Catalog) withChoices(ctx context.Context, err error) error {
	miss, _ := errors.AsType[*madoguchi.Error](err)
	if miss == nil || miss.Code != madoguchi.NotFound || callmode.Of(ctx).InPerson {
		return err
	}
	s, failure := c.current(ctx)
	if failure != nil || s.index.Len() > maxListedIDs {
		return cmp.Or(failure, err)
	}
	items, failure := c.Items(ctx)
	if failure != nil {
		return failure
	}
	var ids []string
	for _, item := range items {
		if ids = append(ids, strconv.Quote(item.ID)); item.ID != item.Name {
			ids[len(ids)-1] += " (" + strconv.Quote(item.Name) + ")"
		}
	}
	return c.options.Language.Errorf(madoguchi.NotFound, "%s has no such item. Its ids are: %s",
		"%s にその品目はありません。id は次のとおりです: %s", c.config.Key, strings.Join(ids, ", "))
}
