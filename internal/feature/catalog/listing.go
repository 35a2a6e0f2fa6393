package catalog

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// A Listing is what it takes to link to everything in a catalog.
type Listing struct {
	Items      int
	Date       string // of the data, as 2024-04-01
	Categories []Category
	// PriceUnit is that of the bare numbers in the shown `price` column, if the table says.
	PriceUnit string
}

// A Category is the items with one value in a shown column.
type Category struct {
	Column, Value string
	Items         int
}

// ShownItem is the web.Page.Subject of an item's page.
type ShownItem struct {
	Item
	Catalog *config.Catalog
	// Whole is set if the page has all of the item's rows.
	Whole bool
}

// Listing takes the same time at any size. Outside a call nothing guards it, so
// the caller must know that the visitor may list the catalog.
func (c *Catalog) Listing(ctx context.Context) (Listing, error) {
	s, err := c.current(ctx)
	if err != nil {
		return Listing{}, err
	}
	l := Listing{Items: s.index.Len(), Date: s.date()}
	for _, column := range categoriesOf(s.index.Columns()) {
		for _, value := range column.Values {
			if isMost := value.Count*10 > l.Items*9; !isMost { // that would repeat the whole list
				l.Categories = append(l.Categories, Category{column.Column, value.Value, value.Count})
			}
		}
	}
	for _, column := range s.index.Columns() {
		if c.config.Price != "" && table.SameName(column.Name, c.config.Price) {
			l.PriceUnit = column.Unit
		}
	}
	return l, nil
}

// IDs returns those of up to count items, from a position in the table. It is as unguarded as Listing.
func (c *Catalog) IDs(ctx context.Context, from, count int) ([]string, error) {
	s, err := c.current(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for position := from; position < min(from+count, s.index.Len()); position++ {
		entries, err := s.index.Entries(position) // one at a time, since each comes with its rows
		if err != nil {
			return nil, c.damaged(s, err)
		}
		ids = append(ids, entries[0].ID)
	}
	return ids, nil
}
