package shop

import (
	"embed"
	"html/template"
	"net/http"
	"net/url"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

//go:embed templates
var templateFiles embed.FS

// infoPage is the tool's result, or why there is none.
type infoPage struct {
	info
	Asked, Problem string
	To             string
	Contact        web.Contact
}

// IsOpen and IsOpenNow are for the template, to which a pointer to false is true.
func (p infoPage) IsOpen() bool { return p.Open != nil && *p.Open }

func (p infoPage) IsOpenNow() bool { return p.OpenNow != nil && *p.OpenNow }

func (s *shop) addPages(b *site.Builder) {
	b.Routes(func(_ *http.ServeMux, frame *web.Site) {
		// The footer is on every page, so it holds only what a stranger could ask for.
		listing := b.Server.Listing()
		if tool := listing.Tool(ToolName); tool != nil && listing.Allows(&madoguchi.Caller{}, tool.Access) {
			frame.Contact = web.Contact{Phone: s.Phone, Email: s.Email, Address: s.Address}
		}
	})
	b.Pages(func(views pages.Views) {
		if tool := b.Server.Listing().Tool(ToolName); tool != nil && tool.Risk == madoguchi.Read && !tool.Long {
			views.Tools[ToolName] = pages.View{Page: showPage, Home: showOnHome, Below: true}
		}
	})
}

func readInfo(v *pages.Visit, day string, asked bool) (infoPage, *madoguchi.Error) {
	result, failure := pages.Read[info](v, ToolName, url.Values{"date": {day}}, asked)
	page := infoPage{info: result, Asked: day, To: pages.Link(ToolName, nil), Contact: v.Site.Contact}
	if failure != nil {
		page.Problem = v.Explain(failure)
	}
	return page, failure
}

func showOnHome(v *pages.Visit) template.HTML {
	page, failure := readInfo(v, "", false)
	if failure != nil {
		return ""
	}
	return v.Templates(templateFiles).Part(v.R, "shop", "summary", page)
}

func showPage(v *pages.Visit, values url.Values) {
	page, failure := readInfo(v, values.Get("date"), true)
	v.Templates(templateFiles).Render(v.W, v.R, "shop", web.Page{
		Status: v.Status(failure), Title: v.Tool(ToolName).Title, Indexable: page.Asked == "", Data: page,
	})
}
