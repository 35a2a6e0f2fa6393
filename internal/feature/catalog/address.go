package catalog

import (
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// maxAddressLength is more than browsers and crawlers agree to follow.
const maxAddressLength = 2000

// keepAddresses replaces each cell of the image and link columns by its web
// address, and empties it if it has none. It returns a note of such cells.
func (c *Catalog) keepAddresses(rows []table.Row, cols columns) []bilingual.Text {
	var unusable table.Tally
	for n, column := range cols.show {
		if !c.config.IsAddress(c.config.Show[n]) {
			continue
		}
		for _, row := range rows {
			text, link := row.Cells[column], row.Link(column)
			address := webAddress(link)
			if link == "" {
				address = webAddress(text)
			}
			if address == "" && text+link != "" {
				unusable.Add(row.Place(column))
			}
			row.Cells[column] = address
		}
	}
	return unusable.Note(nil, "this is no http or https address, so it is not sent", "http や https のアドレスではないため、送りません")
}

// webAddress returns the first address in text, or "" unless that is a public
// one of http or https. Shops' exports list several pictures in one cell.
func webAddress(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	for _, next := range []string{", http", ",http", " http", "|http"} {
		text, _, _ = strings.Cut(text, next)
	}
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || len(text) > maxAddressLength {
		return ""
	}
	if isWeb := u.Scheme == "http" || u.Scheme == "https"; !isWeb || u.Host == "" || u.User != nil {
		return ""
	}
	return strings.ReplaceAll(u.Scheme+strings.TrimSpace(text)[len(u.Scheme):], " ", "%20")
}
