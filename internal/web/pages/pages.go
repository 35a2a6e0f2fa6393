// Package pages gives each public tool a web page, generated from its
// declaration, so that the site and an assistant cannot disagree. Visitors are
// anonymous callers, and every answer comes from Server.Call.
package pages

import (
	"context"
	"embed"
	"net/http"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
)

//go:embed templates
var templateFiles embed.FS

const toolsPath = "/tools/"

// Options say what the declarations of tools do not.
type Options struct {
	Site   *web.Site
	Server *madoguchi.Server

	Name, Description string
	// Address returns the public address of the site that r came to.
	Address func(r *http.Request) string

	// Intros are what people read about a tool, by its name.
	Intros    map[string]string
	Catalogs  []Catalog
	Documents []Document
}

type pages struct {
	Options
	pick func(english, japanese string) string
}

func newPages(options Options) *pages { return &pages{options, options.Site.Language.Pick} }

// Mount adds the first page, the tools' pages and the documents.
func Mount(mux *http.ServeMux, options Options) {
	p := newPages(options)
	p.handle(mux, "GET /{$}", p.home)
	p.handle(mux, "GET "+toolsPath+"{name}", p.forTool(p.show))
	p.handle(mux, "POST "+toolsPath+"{name}", p.forTool(p.submit))
	p.handle(mux, "GET "+toolsPath+"{name}/live", p.forTool(p.typeAhead))
	for _, document := range p.Documents {
		p.handle(mux, "GET "+document.Route, func(v *visit) { p.document(v, document) })
	}
}

// visit is one request, with what the server offered when it came.
type visit struct {
	w       http.ResponseWriter
	r       *http.Request
	listing *madoguchi.Listing
	caller  madoguchi.Caller
}

func (p *pages) handle(mux *http.ServeMux, pattern string, serve func(*visit)) {
	mux.Handle(pattern, p.Site.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serve(&visit{w, r, p.Server.Listing(), madoguchi.Caller{Address: p.Site.Policy.Address(r)}})
	})))
}

func (v *visit) ctx() context.Context { return v.r.Context() }

// tool returns the named tool, if the visitor may know of it.
func (v *visit) tool(name string) *madoguchi.ToolInfo {
	if tool := v.listing.Tool(name); tool != nil && v.listing.Allows(&v.caller, tool.Access) {
		return tool
	}
	return nil
}

// forTool answers alike for a private tool and for none.
func (p *pages) forTool(serve func(*visit, *madoguchi.ToolInfo)) func(*visit) {
	return func(v *visit) {
		name := v.r.PathValue("name")
		if tool := v.tool(name); tool != nil {
			serve(v, tool)
			return
		}
		if v.r.Method == http.MethodPost { // a call, so it is counted and audited
			_ = p.Server.Refuse(v.ctx(), v.request(madoguchi.Request{Name: name}), madoguchi.Errorf(madoguchi.UnknownName, "no such page"))
		}
		p.Site.NotFound(v.w, v.r)
	}
}

func (v *visit) request(request madoguchi.Request) *madoguchi.Request {
	request.Caller, request.Transport = v.caller, "web"
	return &request
}

func (p *pages) call(v *visit, request madoguchi.Request, mode callmode.Mode) (*madoguchi.Result, *madoguchi.Error) {
	mode.InPerson = true
	request.TypeAhead = mode.TypeAhead
	result, err := p.Server.Call(callmode.With(v.ctx(), mode), v.request(request))
	if err != nil {
		return nil, madoguchi.AsError(err)
	}
	return result, nil
}

// status returns the HTTP status of a page that tells of failure, which may be
// nil, and sets the headers that go with it.
func (p *pages) status(v *visit, failure *madoguchi.Error) int {
	if failure == nil {
		return http.StatusOK
	}
	return p.Site.Policy.Challenge(v.w.Header(), v.r, failure)
}

// render answers with a page. The shared templates are those that it uses.
func (p *pages) render(v *visit, name string, page web.Page, shared ...string) {
	p.Site.Templates(templateFiles, nil, shared...).Render(v.w, v.r, name, page)
}

// cacheable lets the browser keep a page that holds nothing of the visitor's,
// so that going back to it is instant.
func (v *visit) cacheable() { v.w.Header().Set("Cache-Control", "no-cache") }
