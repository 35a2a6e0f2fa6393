package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/calendar"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/pdf"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/query"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/telemetry"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// Site is one reading of the config, with everything built from it. Once built,
// it does not change.
type Site struct {
	Config *config.Config

	app  *App
	mode Mode
	log  *slog.Logger

	publicPath string // the path of the config's url

	options madoguchi.Options // for configure steps to edit
	policy  edge.Policy       // likewise; every HTTP transport follows it
	// server is for add steps to fill. Calls go to app.Server(), which takes
	// over its declarations.
	server *madoguchi.Server

	store         *store.Store // opens on first need
	jobs          store.Jobs
	certificate   *tls.Certificate    // nil without TLS
	recorder      *telemetry.Recorder // nil when off
	metricsAccess madoguchi.Access
	holidays      calendar.Holidays // also without the japan toolset, since forms use them
	calendars     calendar.Set
	databases     map[string]*database.DB
	queries       map[string]*query.Query
	catalogs      map[string]*catalog.Catalog
	desk          *form.Desk
	pdf           *pdf.Toolset // nil unless the pdf or diagnostic toolset is served
	consolePart

	files                watch.Set
	resources, inherited []resource
	loops                map[any]func(context.Context)
	afterReplies         []func(context.Context)
	wrappers             []func(http.Handler) http.Handler
	handler              func() http.Handler
	notices              []string
	adjusted             []string // tools
}

// build runs every feature's steps. Each CGI request pays for them, so they
// open nothing that can wait for its first use.
func (s *Site) build(ctx context.Context) error {
	s.options = madoguchi.Options{
		Name:         s.Config.Name,
		Title:        s.Config.Title,
		Version:      cmp.Or(s.Config.Version, Version()),
		Instructions: s.Config.Instructions,
		Language:     s.Config.Language,
		Private:      s.Config.Private,
		Timeout:      s.Config.Limits.Timeout.Duration,
		Audit:        s.auditLog(),
		Logger:       s.log,
	}
	for _, step := range []func(context.Context) error{
		s.configureLimits, s.configurePolicy, s.configureTLS, s.configureStore, s.configureWeb,
		s.makeServer,
		s.addTelemetry, s.addConsole, s.addJapan, s.addData, s.addCatalogs, s.addForms, s.addPDF, s.addDiagnostic, s.addContent,
		s.adjustNamedTools, s.addAuth, s.checkOrigins, s.checkPages,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) newSite(previous *Site) *Site {
	s := &Site{app: a, mode: a.options.Mode, log: a.log, loops: map[any]func(context.Context){}}
	s.handler = sync.OnceValue(s.newHandler)
	if previous != nil {
		s.inherited = previous.resources
	}
	return s
}

func (s *Site) load(ctx context.Context) (err error) {
	defer func() { // no file that is saved may end a running server
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	path := s.app.options.Config
	s.watch(config.Sources(cmp.Or(path, config.FileName))...)
	if text := s.app.options.configText; text != nil {
		s.app.options.configText = nil // a reload reads the file
		s.Config, err = config.Parse(config.Sources(path)[0], text)
	} else {
		s.Config, err = LoadConfig(path)
	}
	if err != nil {
		return err
	}
	if s.Config.File != "" && path == "" {
		s.app.options.Config = config.FileName // if it goes missing, that is a fault
	}
	s.publicPath = pathOf(s.Config.URL)
	err = s.build(ctx)
	s.inherited = nil
	return err
}

func (s *Site) makeServer(context.Context) error {
	s.server = madoguchi.NewServer(s.options)
	if s.app.Site() == nil {
		s.app.live = s.server
	}
	return nil
}

// watch has a change to any of these files cause a reload. Call it before
// reading them, and whether or not they can be read. "" is skipped.
func (s *Site) watch(paths ...string) {
	for _, path := range paths {
		if path != "" && (s.mode == Serve || s.mode == Stdio || s.mode == Work) {
			s.files.Add(path)
		}
	}
}

func (s *Site) pick(en, ja string) string { return s.Config.Language.Pick(en, ja) }
