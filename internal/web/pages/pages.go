// Package pages gives each tool a web page, generated from its declaration, so
// that the site and an assistant cannot disagree. Visitors are anonymous callers
// unless they are staff who have signed in, and every answer comes from Server.Call.
package pages

import (
	"context"
	"embed"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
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
	Views     Views
	Documents []Document
	SignIn    *SignIn // nil if only public tools have pages
}

type pages struct {
	Options
	Language madoguchi.Language
}

func newPages(options Options) *pages { return &pages{options, options.Site.Language} }

// Mount adds the first page, the tools' pages and the documents.
func Mount(mux *http.ServeMux, options Options) {
	p := newPages(options)
	p.handle(mux, "GET /{$}", p.home)
	p.handle(mux, "GET "+toolsPath+"{name}", p.forTool(p.show))
	p.handle(mux, "POST "+toolsPath+"{name}", p.forTool(p.submit))
	p.handle(mux, "GET "+toolsPath+"{name}/live", p.forTool(p.live))
	for _, document := range p.Documents {
		p.handle(mux, "GET "+document.Route, func(v *Visit) { p.document(v, document) })
	}
}

// A Visit is one request, with what the server offered when it came.
type Visit struct {
	*pages
	W       http.ResponseWriter
	R       *http.Request
	listing *madoguchi.Listing
	caller  madoguchi.Caller

	formToken   string     // of a visitor who is signed in
	uploadLimit int64      // for a form with files
	posted      url.Values // once readForm has read them

	// These are for a View's Boxes: the form's arguments as it is filled in, and the
	// value of the ShowButton that was pressed.
	Filled jsontext.Value
	Shown  string
}

func (p *pages) handle(mux *http.ServeMux, pattern string, serve func(*Visit)) {
	mux.Handle(pattern, p.Site.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &Visit{pages: p, W: w, R: r, listing: p.Server.Listing(), uploadLimit: edge.MaxBody}
		if v.caller.Address = p.Site.Policy.Address(r); v.identify() {
			serve(v)
		}
	})))
}

func (v *Visit) ctx() context.Context { return v.R.Context() }

// Tool returns the named tool, if the visitor may know of it.
func (v *Visit) Tool(name string) *madoguchi.ToolInfo {
	if tool := v.listing.Tool(name); tool != nil && v.listing.Allows(&v.caller, tool.Access) {
		return tool
	}
	return nil
}

// forTool answers alike for a private tool and for none.
func (p *pages) forTool(serve func(*Visit, *madoguchi.ToolInfo)) func(*Visit) {
	return func(v *Visit) {
		name := v.R.PathValue("name")
		if tool := v.Tool(name); tool != nil {
			serve(v, tool)
			return
		}
		if v.R.Method == http.MethodPost { // a call, so it is counted and audited
			_ = p.Server.Refuse(v.ctx(), v.request(madoguchi.Request{Name: name}), madoguchi.Errorf(madoguchi.UnknownName, "no such page"))
		}
		v.noSuchTool()
	}
}

func (v *Visit) request(request madoguchi.Request) *madoguchi.Request {
	request.Caller, request.Transport = v.caller, "web"
	return &request
}

func (v *Visit) call(request madoguchi.Request, mode callmode.Mode) (*madoguchi.Result, *madoguchi.Error) {
	mode.InPerson = true
	result, err := v.Server.Call(callmode.With(v.ctx(), mode), v.request(request))
	if err != nil {
		return nil, madoguchi.AsError(err)
	}
	return result, nil
}

// Status returns the HTTP status of a page that tells of failure, which may be
// nil, and sets the headers that go with it.
func (v *Visit) Status(failure *madoguchi.Error) int {
	if failure == nil {
		return http.StatusOK
	}
	return v.Site.Policy.Challenge(v.W.Header(), v.R, failure)
}

// render answers with a page. The shared templates are those that it uses.
func (p *pages) render(v *Visit, name string, page web.Page, shared ...string) {
	p.Site.Templates(templateFiles, nil, shared...).Render(v.W, v.R, name, page)
}

// cacheable lets the browser keep a page that holds nothing of the visitor's,
// so that going back to it is instant.
func (v *Visit) cacheable() {
	if v.formToken == "" {
		v.W.Header().Set("Cache-Control", "no-cache")
	}
}

// Templates returns a feature's own templates, which may also use "table" and "add".
func (v *Visit) Templates(files embed.FS, shared ...string) *web.Templates {
	return v.Site.Templates(templateFiles, nil, "table", "add").Extend(files, nil, shared...)
}

// Link returns the route of a tool's page, with arguments if there are any.
func Link(tool string, arguments url.Values) string {
	if len(arguments) == 0 {
		return toolsPath + tool
	}
	return toolsPath + tool + "?" + arguments.Encode()
}

// Read calls a tool that the visitor may use, and decodes its result. Only a call
// that the visitor asked for uses up their allowance; the others count as typing.
func Read[T any](v *Visit, tool string, arguments url.Values, asked bool) (result T, failure *madoguchi.Error) {
	return ReadJSON[T](v, tool, v.listing.Tool(tool).ArgumentsFromText(arguments), asked)
}

// ReadJSON is Read for arguments that are JSON already.
func ReadJSON[T any](v *Visit, tool string, arguments jsontext.Value, asked bool) (result T, failure *madoguchi.Error) {
	reply, failure := v.call(madoguchi.Request{Name: tool, Arguments: arguments}, callmode.Mode{TypeAhead: !asked})
	if failure != nil {
		return result, failure
	}
	if err := json.Unmarshal(reply.Structured, &result); err != nil {
		return result, madoguchi.AsError(err)
	}
	return result, nil
}

func (p *pages) live(v *Visit, tool *madoguchi.ToolInfo) {
	if live := p.Views.of(tool).Live; live != nil {
		live(v)
	} else {
		p.Site.NotFound(v.W, v.R)
	}
}
