package pages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/connect"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

type homePage struct {
	Title, Description string
	Private            bool
	Boxes              []searchBox
	Forms, Tools       []card
	Endpoint           string
	Guide              connect.Guide
}

// card leads to a tool's page.
type card struct{ Title, Intro, To, Icon string }

func (p *pages) home(v *visit) {
	page := homePage{Title: p.Site.Title, Private: !v.listing.Admits(&v.caller), Endpoint: p.Address(v.r) + "/mcp"}
	name := p.Site.Title
	if !page.Private {
		name, page.Description = p.Name, p.Description
	}
	page.Guide = connect.GuideFor(name, page.Endpoint, p.Site.Language)
	for i := range p.Catalogs {
		if box := p.searchBox(v, &p.Catalogs[i]); box.To != "" {
			page.Boxes = append(page.Boxes, box)
		}
	}
	for _, tool := range v.listing.Tools {
		switch {
		case v.tool(tool.Name) == nil, tool.Category == "job", p.catalogOf(tool) != nil:
		case tool.Category == "form":
			page.Forms = append(page.Forms, p.card(tool))
		default:
			page.Tools = append(page.Tools, p.card(tool))
		}
	}
	v.cacheable()
	p.render(v, "home", web.Page{Description: page.Description, Indexable: !page.Private, Data: page}, "box")
}

func (p *pages) card(tool *madoguchi.ToolInfo) card {
	icons := map[string]string{"form": "mail", "japan": "calculator", "document": "file", "query": "search"}
	c := card{Title: tool.Title, Intro: p.intro(tool), To: toolsPath + tool.Name, Icon: cmp.Or(icons[tool.Category], "tool")}
	if c.Intro == "" && tool.Risk == madoguchi.Confirm {
		c.Intro = p.pick("Fill in the form, check it, and send it.", "フォームに入力し、内容を確認してから送信できます。")
	}
	return c
}

// intro tells a person what a tool is for. A description's first sentence says
// that; the rest is for assistants.
func (p *pages) intro(tool *madoguchi.ToolInfo) string {
	if intro, given := p.Intros[tool.Name]; given || describedForAssistants(tool) {
		return intro
	}
	return firstSentence(tool.Description)
}

func firstSentence(text string) string {
	for _, stop := range []string{"。", ". "} {
		if end := strings.Index(text, stop); end >= 0 {
			text = text[:end+len(stop)]
		}
	}
	return strings.TrimSuffix(text, " ")
}

// describedForAssistants reports whether a tool's descriptions say when to use
// it and what to ask, often in English on a Japanese site.
func describedForAssistants(tool *madoguchi.ToolInfo) bool {
	return slices.Contains([]string{"form", "catalog"}, tool.Category)
}
