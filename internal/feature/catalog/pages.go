package catalog

import (
	"html/template"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// catalogPages are one catalog's public pages: a search box, results, and a page
// for each item. They get everything by calling its tools as the visitor.
type catalogPages struct {
	entry   *config.Catalog
	catalog *Catalog // for its columns and the origins of its pictures
	forms   []formField
	carts   []cartLink
}

// formField is a form's field that takes an item.
type formField struct {
	tool, field   string
	takesUnlisted bool
}

// cartLink is a form that takes several items, and the route that adds one to it.
type cartLink struct{ tool, route string }

// LinkCart gives each item a button that posts its id to route, for a form that
// takes several. Call it during Setup.
func (s *Set) LinkCart(catalog, tool, route string) {
	s.pages[catalog].carts = append(s.pages[catalog].carts, cartLink{tool, route})
}

// An addButton puts an item into a cart. Form is the title of its form. The pages'
// template "add" shows a list of them.
type addButton struct{ To, ID, Name, Form string }

func (p *catalogPages) addButtons(v *pages.Visit, item itemName) (buttons []addButton) {
	for _, cart := range p.carts {
		if tool := v.Tool(cart.tool); tool != nil {
			buttons = append(buttons, addButton{cart.route, item.ID, item.Name, tool.Title})
		}
	}
	return buttons
}

func (s *Set) addViews(views pages.Views) {
	views.Categories["catalog"] = pages.View{ForAssistants: true}
	for _, p := range s.pages {
		search, get := p.entry.SearchTool(), p.entry.GetTool()
		item := pages.View{Page: p.showItem, Home: p.showBox}
		if hasOwnPage(s.site.Server.Listing().Tool(search)) {
			views.Tools[search] = pages.View{Page: p.showSearch, Home: p.showBox, Live: p.showLive}
			item.Home = func(v *pages.Visit) template.HTML {
				if offers(v, search) { // one box is enough
					return ""
				}
				return p.showBox(v)
			}
		}
		if hasOwnPage(s.site.Server.Listing().Tool(get)) {
			views.Tools[get] = item
		}
	}
}

// hasOwnPage reports whether a tool may be called from an address. One that the
// owner made long, or gave a risk, gets the page that any other tool has.
func hasOwnPage(tool *madoguchi.ToolInfo) bool {
	return tool != nil && tool.Risk == madoguchi.Read && !tool.Long
}

// offers reports whether the visitor may use the page of the named tool.
func offers(v *pages.Visit, tool string) bool { return hasOwnPage(v.Tool(tool)) }

func (p *catalogPages) searchLink(query string) string {
	return pages.Link(p.entry.SearchTool(), url.Values{"query": {query}})
}

func (p *catalogPages) itemLink(id string) string {
	return pages.Link(p.entry.GetTool(), url.Values{"id": {id}})
}

// UnmarshalJSONFrom reads a row as the tools send it.
func (r *Row) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for dec.PeekKind() == '"' {
		name, err := dec.ReadToken()
		if err != nil {
			return err
		}
		cell := Cell{Column: name.String()}
		value, err := dec.ReadToken()
		if err != nil {
			return err
		}
		if value.Kind() != 'n' {
			cell.Text, cell.Number = value.String(), value.Kind() == '0'
		}
		*r = append(*r, cell)
	}
	_, err := dec.ReadToken()
	return err
}
