// Package console is the frame of the owner's and staff's pages under /admin: signing
// in, the tabs, accounts, consent and the activity page. Each feature adds its own pages
// as a [Section].
//
// A section's handler runs only after the session, the section's scope and the form's
// token have been checked, so it cannot forget any. All that the console knows is in the store,
// so it works the same in one process, under CGI and on several replicas.
package console

import (
	"cmp"
	"context"
	"embed"
	"html/template"
	"net/http"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/authserver"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
)

//go:embed templates
var templateFiles embed.FS

// HomeRoute is where the owner lands after signing in. One section must serve it.
const HomeRoute = "/admin"

const (
	activityRoute = "/admin/activity"
	accountRoute  = "/admin/account"
	signInRoute   = "/admin/signin"
	setupRoute    = "/admin/setup"
)

// Options are what every page of the console may use.
type Options struct {
	Site     *web.Site
	Config   *config.Config
	Store    *store.Store
	Activity *activity.Recorder
	// OAuth is nil unless the config says `signin`.
	OAuth *authserver.Server
	// ToolScopes returns, for each scope that the site asks for, the titles of what it opens.
	ToolScopes func() map[string][]string
	// Address returns the public address of the site that r came to.
	Address func(r *http.Request) string
	// Printed is the invitation that this process has shown the owner, if any.
	Printed account.Invitation
	// ConfigProblem says why the config on disk is not the one being served.
	ConfigProblem func() error
	// Warnings are shown to the owner at the top of the main pages. They must be quick to find.
	Warnings func(context.Context) []*check.Finding
}

// A Handler answers a visit. If it returns an error, the console answers for it.
type Handler func(*Visit) error

// A Section is one feature's part of the console.
type Section struct {
	// Scope opens the section to staff, as in "console:inbox". Without one, it is
	// only for those who have every scope.
	Scope string

	Tabs []Tab
	// Routes are by ServeMux pattern, as in "POST /admin/pause".
	Routes map[string]Handler
	// Uploads are routes that take a multipart form of up to MaxUpload bytes.
	Uploads map[string]Handler
	// Templates holds templates/NAME.html for each page, and templates/done.html,
	// which words what [Visit.Done] reports. They may use all of parts.html, the
	// functions time and ago, and Funcs.
	Templates embed.FS
	Funcs     template.FuncMap
	// Actions names what the feature writes to the audit trail.
	Actions map[string]bilingual.Text
	// RequestsByDay counts the requests taken on each day from first on. It may be nil.
	RequestsByDay func(ctx context.Context, first date.Date) (map[date.Date]int64, error)
}

// anyStaff, as a section's scope, opens it to whoever is signed in. No scope can be spelled so.
const anyStaff = "any staff"

func (s *Section) scope() string { return cmp.Or(s.Scope, madoguchi.AllScopes) }

// A Tab is an entry of the navigation.
type Tab struct {
	Title       bilingual.Text
	Route, Icon string
	Count       func(context.Context) (int, error) // for a badge; may be nil
}

type console struct {
	Options
	Language madoguchi.Language
	accounts account.Accounts
	sections []Section
	frame    *web.Templates // of the console's own pages
}

// Mount adds the console's routes. They are made at the first request, which most
// CGI processes never get.
func Mount(mux *http.ServeMux, options Options, sections ...func() Section) {
	routes := sync.OnceValue(func() *http.ServeMux {
		c := &console{Options: options, Language: options.Config.Language, accounts: account.In(options.Store)}
		for _, section := range sections {
			c.sections = append(c.sections, section())
		}
		c.sections = append(c.sections, activitySection(), c.accountSection(), c.peopleSection())
		funcs := template.FuncMap{"time": localTime, "ago": c.ago, "action": c.actionName, "person": personName}
		c.frame = c.Site.Templates(templateFiles, funcs, "parts")
		return c.routes()
	})
	handler := options.Site.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { routes().ServeHTTP(w, r) }))
	mux.Handle(HomeRoute, handler)
	mux.Handle(HomeRoute+"/", handler)
}

func activitySection() Section {
	return Section{
		Scope:     "console:activity",
		Tabs:      []Tab{{Title: bilingual.Text{EN: "Activity", JA: "利用状況"}, Route: activityRoute, Icon: "chart"}},
		Templates: templateFiles,
		Routes:    map[string]Handler{"GET " + activityRoute: (*Visit).activity},
		Actions:   map[string]bilingual.Text{"restore": {EN: "Backup restored", JA: "バックアップから復元"}},
	}
}

func (c *console) routes() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, page := range map[string]Handler{
		"GET " + signInRoute:  (*Visit).signInPage,
		"POST " + signInRoute: (*Visit).signIn,
		"GET " + setupRoute:   (*Visit).setupPage,
		"POST " + setupRoute:  (*Visit).setUp,
	} {
		mux.Handle(pattern, c.handle(c.frame, (*Visit).readForm, (*Visit).keepOpenerForConsent, page))
	}
	if c.OAuth != nil {
		c.mountConsent(mux)
	}
	for _, section := range c.sections {
		templates := c.frame
		if section.Templates != templateFiles {
			templates = c.frame.Extend(section.Templates, section.Funcs, "done")
		}
		admit := requireScope(section.scope())
		for pattern, page := range section.Routes {
			mux.Handle(pattern, c.handle(templates, (*Visit).requireSession, admit, (*Visit).readForm, (*Visit).requireToken, page))
		}
		for pattern, page := range section.Uploads {
			mux.Handle(pattern, c.handle(templates, (*Visit).requireSession, admit, (*Visit).readUpload, (*Visit).requireToken, page))
		}
	}
	mux.HandleFunc("/", c.Site.NotFound)
	return mux
}
