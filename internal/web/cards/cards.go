// Package cards makes the view in which hosts with MCP Apps show a tool's result:
// a list, an item, free times, a quote, a preview or a receipt.
//
// Every tool gets the same document, with a few settings of its own written into
// it. The script chooses a layout by the members of the result, and adds the
// shop's text only as text nodes. It gets all its data through the host.
package cards

import (
	_ "embed"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

// The scripts share one scope, and run in this order.
var (
	//go:embed host.js
	hostScript string
	//go:embed parts.js
	partsScript string
	//go:embed catalog.js
	catalogScript string
	//go:embed card.js
	cardScript string
	//go:embed card.css
	cardStyle string
)

// Style is what all the cards of one site have in common.
type Style struct {
	Language madoguchi.Language
	Color    web.Color
	// These go into each madoguchi.View.
	Domain, ChatGPTDomain string
}

// A Catalog says what a catalog's results do not. Columns are named by their titles.
type Catalog struct {
	Get     string            `json:"get"` // the tool that opens an item, or ""
	Image   string            `json:"image"`
	Link    string            `json:"link"`
	Price   string            `json:"price"`
	Units   map[string]string `json:"units"`   // for columns to which a result gives none
	Codes   []string          `json:"codes"`   // columns of years and codes, which take no separators
	Origins []string          `json:"origins"` // of its pictures
}

// View returns the card of one tool. catalog is the zero value for any other tool than a catalog's.
func (s Style) View(tool *madoguchi.Tool, catalog Catalog) madoguchi.View {
	language := s.Language.Pick("en", "ja")
	// With < escaped, no title can end the script element. Texts and lists always encode.
	settings, _ := json.Marshal(struct {
		Tool    string  `json:"tool"`
		Title   string  `json:"title"`
		Catalog Catalog `json:"catalog"`
	}{tool.Name, tool.Title, catalog}, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return madoguchi.View{
		HTML: strings.Join([]string{
			`<!doctype html><html lang="` + language + `"><head><meta charset="utf-8">`,
			`<meta name="viewport" content="width=device-width, initial-scale=1">`,
			`<title>` + s.Language.Pick("Result", "結果") + `</title>`,
			`<style>`, web.Stylesheet(), s.Color.Stylesheet(), cardStyle, `</style></head>`,
			`<body><main class="stack"></main>`,
			`<script type="application/json" id="settings">`, string(settings), `</script>`,
			`<script type="module">`, hostScript, partsScript, catalogScript, cardScript, `</script></body></html>`,
		}, "\n"),
		ResourceOrigins: catalog.Origins, Domain: s.Domain, ChatGPTDomain: s.ChatGPTDomain,
	}
}
