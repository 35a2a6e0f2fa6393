package pages

import (
	"cmp"
	"html/template"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/connect"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

type homePage struct {
	Title, Description string
	Private            bool
	Parts, Below       []template.HTML
	Featured, Tools    []Card
	Endpoint           string
	SignIn             string // the route of the sign-in page, on a private site
	Guide              connect.Guide
}

// A Card leads to a tool's page.
type Card struct{ Title, Intro, To, Icon string }

func (p *pages) home(v *Visit) {
	page := homePage{Title: p.Site.Title, Private: !v.listing.Admits(&v.caller), Endpoint: p.Address(v.R) + "/mcp"}
	name := p.Site.Title
	if !page.Private {
		name, page.Description = p.Name, p.Description
	}
	if p.SignIn != nil && (page.Private || v.formToken != "") {
		page.Endpoint = p.Address(v.R) + auth.StaffPath
	}
	if p.SignIn != nil && page.Private {
		page.SignIn = p.SignIn.Link(v.R)
	}
	page.Guide = connect.GuideFor(name, page.Endpoint, p.Site.Language)
	for _, tool := range v.listing.Tools {
		switch view := p.Views.of(tool); {
		case v.Tool(tool.Name) == nil, tool.Category == "job":
		case view.Home != nil && view.Below:
			page.Below = append(page.Below, view.Home(v))
		case view.Home != nil:
			page.Parts = append(page.Parts, view.Home(v))
		case view.Page != nil, view.Unlisted:
		case view.Featured:
			page.Featured = append(page.Featured, p.CardOf(tool))
		default:
			page.Tools = append(page.Tools, p.CardOf(tool))
		}
	}
	v.cacheable()
	p.render(v, "home", web.Page{Description: page.Description, Indexable: !page.Private, Data: page})
}

// Featured returns the links to the forms that the visitor may use.
func (v *Visit) Featured() (cards []Card) {
	for _, tool := range v.listing.Tools {
		if v.Views.of(tool).Featured && v.Tool(tool.Name) != nil {
			cards = append(cards, v.CardOf(tool))
		}
	}
	return cards
}

// CardOf returns the link to a tool's page.
func (p *pages) CardOf(tool *madoguchi.ToolInfo) Card {
	c := Card{Title: tool.Title, Intro: p.intro(tool), To: toolsPath + tool.Name, Icon: cmp.Or(p.Views.of(tool).Icon, "tool")}
	if c.Intro == "" && tool.Risk == madoguchi.Confirm {
		c.Intro = p.Language.Pick("Fill in the form, check it, and send it.", "フォームに入力し、内容を確認してから送信できます。")
	}
	return c
}

// intro tells a person what a tool is for. A description's first sentence says
// that; the rest is for assistants.
func (p *pages) intro(tool *madoguchi.ToolInfo) string {
	if intro, given := p.Intros[tool.Name]; given {
		return intro
	}
	if view := p.Views.of(tool); view.ForAssistants {
		return view.Intro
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
