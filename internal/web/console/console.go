// Package console is the owner's pages under /admin: the inbox, price files,
// searches that found nothing, and activity. All that it knows is in the store, so
// it works the same in one process, under CGI and on several replicas.
package console

import (
	"embed"
	"html/template"
	"net/http"
	"sync"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog/overlay"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
)

//go:embed templates
var templateFiles embed.FS

const (
	inboxRoute    = "/admin"
	pricesRoute   = "/admin/prices"
	missesRoute   = "/admin/misses"
	activityRoute = "/admin/activity"
	accountRoute  = "/admin/account"
	signInRoute   = "/admin/signin"
	setupRoute    = "/admin/setup"
)

// Options are what the console looks after.
type Options struct {
	Site     *web.Site
	Config   *config.Config
	Store    *store.Store
	Desk     *form.Desk
	Catalogs map[string]*catalog.Catalog
	Overlay  *overlay.Mirror
	Activity *activity.Recorder
	// Printed is the invitation that this process has shown the owner, if any.
	Printed store.Invitation
	// ConfigProblem says why the config on disk is not the one being served.
	ConfigProblem func() error
}

type console struct {
	Options
	templates *web.Templates
	owner     store.Actor
}

// Mount adds the console's routes.
func Mount(mux *http.ServeMux, options Options) {
	c := &console{Options: options, owner: store.Actor{Name: "owner", Via: "console"}}
	c.templates = c.Site.Templates(templateFiles, c.funcs(), "parts")
	// The routes are made at the first request, which most CGI processes never get.
	routes := sync.OnceValue(c.routes)
	handler := c.Site.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { routes().ServeHTTP(w, r) }))
	mux.Handle(inboxRoute, handler)
	mux.Handle(inboxRoute+"/", handler)
}

func (c *console) routes() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, page := range map[string]func(*visit) error{
		"GET " + signInRoute:  (*visit).signInPage,
		"POST " + signInRoute: (*visit).signIn,
		"GET " + setupRoute:   (*visit).setupPage,
		"POST " + setupRoute:  (*visit).setUp,
	} {
		mux.Handle(pattern, c.handle((*visit).readForm, page))
	}
	for pattern, page := range map[string]func(*visit) error{
		"GET /admin":                            (*visit).inbox,
		"GET /admin/{$}":                        (*visit).inbox,
		"GET /admin/requests.csv":               (*visit).export,
		"GET /admin/requests/{receipt}":         (*visit).request,
		"POST /admin/requests/{receipt}/status": (*visit).mark,
		"POST /admin/requests/{receipt}/note":   (*visit).note,
		"POST /admin/requests/{receipt}/erase":  (*visit).eraseRequest,
		"POST /admin/erase":                     (*visit).eraseCustomer,
		"POST /admin/retry":                     (*visit).retry,
		"POST /admin/test":                      (*visit).sendTest,
		"POST /admin/pause":                     (*visit).pause,
		"GET /admin/prices":                     (*visit).prices,
		"GET /admin/prices/{catalog}/{upload}":  (*visit).review,
		"POST /admin/prices/{catalog}/{upload}": (*visit).publish,
		"POST /admin/prices/{catalog}/undo":     (*visit).undo,
		"POST /admin/prices/{catalog}/again":    (*visit).uploadAgain,
		"GET /admin/misses":                     (*visit).misses,
		"GET /admin/misses/{catalog}":           (*visit).chooseItem,
		"POST /admin/misses/{catalog}/alias":    (*visit).addAlias,
		"POST /admin/misses/{catalog}/unalias":  (*visit).removeAlias,
		"POST /admin/misses/{catalog}/dismiss":  (*visit).dismiss,
		"GET /admin/activity":                   (*visit).activity,
		"GET /admin/account":                    (*visit).account,
		"POST /admin/account":                   (*visit).changePassword,
		"POST /admin/signout":                   (*visit).signOut,
	} {
		mux.Handle(pattern, c.handle((*visit).requireSession, (*visit).readForm, (*visit).requireToken, page))
	}
	mux.Handle("POST /admin/prices/{catalog}", c.handle((*visit).requireSession, (*visit).readUpload, (*visit).requireToken, (*visit).upload))
	mux.HandleFunc("/", c.Site.NotFound)
	return mux
}

func (c *console) pick(en, ja string) string { return c.Config.Language.Pick(en, ja) }

func (c *console) funcs() template.FuncMap {
	return template.FuncMap{
		"time":   form.LocalTime,
		"ago":    c.ago,
		"status": func(s store.Status) string { return form.StatusName(s, c.Config.Language) },
		"form":   c.formTitle,
		"quoted": form.QuoteLines,
		"dial":   dial,
		"mailto": mailto,
		"amount": amount,
		"factor": factor,
		"action": c.actionName,
	}
}
