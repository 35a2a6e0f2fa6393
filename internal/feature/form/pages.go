package form

import "github.com/madoguchi-mcp/madoguchi/internal/web/pages"

// extendPages leads from each item's page to the forms that ask for such an item.
func (d *Desk) extendPages(options *pages.Options) {
	for _, entry := range d.cfg.Forms {
		for _, field := range entry.Fields {
			for i := range options.Catalogs {
				if c := &options.Catalogs[i]; c.Name == field.Catalog {
					c.Forms = append(c.Forms, pages.ItemField{Tool: entry.Key, Field: field.Key})
				}
			}
		}
	}
}
