package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/htmltext"
)

// A shop system's export says some things only once, in a product's first row, and
// writes descriptions in HTML. Here each row is made to stand by itself, so that
// `where` sees a draft's status in all of its variants.

// export finds the columns of a sheet whose first line is its header.
type export struct{ *sheet }

// column returns the first column that has one of some titles, or -1.
func (e export) column(titles ...string) int {
	if len(e.rows) == 0 {
		return -1
	}
	return slices.IndexFunc(e.rows[0], func(title string) bool { return hasName(titles, title) })
}

func (e export) set(line, column int, text string) {
	if column >= 0 && column < len(e.rows[line]) {
		e.rows[line][column] = text
	}
}

// completeExport does nothing to a sheet that is no export of WooCommerce or Shopify.
func (s *sheet) completeExport() {
	e := export{s}
	if s.width(0, 1) > maxColumns {
		return
	}
	published, handle := e.column("Published", "公開済み"), e.column("Handle", "URL handle")
	switch {
	case published >= 0 && e.column("Regular price", "標準価格") >= 0:
		s.commas = false // a program quotes what needs it
		e.completeWooCommerce(published)
	case handle >= 0 && e.column("Title") >= 0 && e.column("Variant Price", "Price") >= 0:
		s.commas = false
		e.completeShopify(handle)
	}
}

// completeWooCommerce gives each variation what its parent says. The export marks the
// variations of a private or pending product as published.
func (e export) completeWooCommerce(published int) {
	descriptions := []int{e.column("Short description", "簡単な説明"), e.column("Description", "説明")}
	shared := append([]int{e.column("Categories", "カテゴリー"), e.column("Tags", "タグ"), e.column("Images", "画像")}, descriptions...)
	visibility := slices.IndexFunc(e.rows[0], IsVisibilityTitle)
	id, sku, parent := e.column("ID"), e.column("SKU"), e.column("Parent", "親")
	lines := map[string]int{}
	for line := 1; line < len(e.rows); line++ {
		lines["id:"+e.at(line, id)], lines[e.at(line, sku)] = line, line
		for _, column := range descriptions {
			e.set(line, column, plainText(strings.ReplaceAll(e.at(line, column), `\n`, "\n")))
		}
	}
	for line := 1; line < len(e.rows); line++ {
		product, found := lines[e.at(line, parent)]
		if !found || e.at(line, parent) == "" {
			continue
		}
		if e.at(product, published) != "1" {
			e.set(line, published, e.at(product, published))
		}
		e.set(line, visibility, e.at(product, visibility))
		for _, column := range shared {
			e.set(line, column, cmp.Or(e.at(line, column), e.at(product, column)))
		}
	}
}

// IsVisibilityTitle reports whether a title is WooCommerce's for whether a product is hidden from the catalog.
func IsVisibilityTitle(title string) bool {
	return SameName(title, "Visibility in catalog") || strings.HasPrefix(title, "カタログ") && strings.Contains(title, "表示")
}

// completeShopify gives each variant what its product's first row says, and drops
// the rows that only add a picture.
func (e export) completeShopify(handle int) {
	name, price, body := e.column("Title"), e.column("Variant Price", "Price"), e.column("Body (HTML)", "Description")
	option := e.column("Option1 Value")
	shared := []int{name, body, e.column("Published", "Published on online store"), e.column("Image Src", "Product image URL")}
	for _, title := range []string{"Vendor", "Product Category", "Type", "Tags", "Status",
		"Option1 Name", "Option2 Name", "Option3 Name"} {
		shared = append(shared, e.column(title))
	}
	products := map[string]int{}
	for line := 1; line < len(e.rows); line++ {
		if e.at(line, option) == "Default Title" { // Shopify's word for a product that has no variants
			e.set(line, option, "")
			e.set(line, e.column("Option1 Name"), "")
		}
		e.set(line, body, plainText(e.at(line, body)))
		product, found := products[e.at(line, handle)]
		switch {
		case !found || e.at(line, handle) == "":
			products[e.at(line, handle)] = line
		case e.at(line, price) == "" && e.at(line, option) == "":
			e.rows[line] = nil
		default:
			for _, column := range shared {
				e.set(line, column, cmp.Or(e.at(line, column), e.at(product, column)))
			}
		}
	}
}

// plainText drops the tags of HTML, and WordPress's shortcodes such as [gallery ids="1"].
func plainText(html string) string {
	if !strings.ContainsAny(html, "<&[") {
		return html
	}
	var text strings.Builder
	for i, part := range strings.Split(htmltext.Plain(html), "[") {
		code, rest, closed := strings.Cut(part, "]")
		switch isShortcode := closed && (strings.HasPrefix(code, "/") || strings.Contains(code, `="`)); {
		case i == 0:
			text.WriteString(part)
		case isShortcode:
			text.WriteString(rest)
		default:
			text.WriteString("[" + part)
		}
	}
	return clean(text.String())
}
