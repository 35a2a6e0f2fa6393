package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/document"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/telemetry"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
)

// Site is one reading of the config, with everything built from it. Once built,
// it does not change.
type Site struct {
	site.Builder
	Catalogs  *catalog.Set
	Documents document.Set

	app        *App
	publicPath string            // the path of the config's url
	options    madoguchi.Options // for the steps before makeServer to edit

	jobs          store.Jobs
	certificate   *tls.Certificate    // nil without TLS
	recorder      *telemetry.Recorder // nil when off
	metricsAccess madoguchi.Access
	setupLink     console.Link // for serve to print while the console has no password

	wrappers []func(http.Handler) http.Handler
	handler  func() http.Handler
}

// build runs every step. Each CGI request pays for them, so they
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
		Logger:       s.Log,
	}
	s.KeepPrivate(config.Sources(s.Config.File)...)
	s.KeepPrivate(string(s.Config.State), s.Config.Resolve(config.BundleFile))
	s.Health(s.examineConfig)
	s.Health(s.examineState)
	s.Health(s.examineStore)
	for _, step := range []func(context.Context) error{
		s.configureLimits, s.configurePolicy, s.configureTLS, s.configureStore, s.addOutbox, s.configureWeb,
		s.makeServer,
		s.addTelemetry, s.addConsole, s.addFeatures,
		func(context.Context) error { return s.AdjustOtherTools() },
		func(context.Context) error { return s.AttachCards() },
		s.addAuth, s.checkOrigins, s.checkPages,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) newSite(previous *Site) *Site {
	o := &a.options
	s := &Site{app: a, Builder: site.Builder{Mode: o.Mode, ReadOnly: o.ReadOnly, Log: a.log, Stderr: o.Stderr}}
	s.handler = sync.OnceValue(s.newHandler)
	if previous != nil {
		s.Previous, s.Resources = previous.Config, previous.Resources.Next()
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
	s.Watch(config.Sources(cmp.Or(path, config.FileName))...)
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
	if err := s.settleIssuer(); err != nil {
		return err
	}
	s.publicPath = pathOf(s.Config.URL)
	return s.build(ctx)
}

func (s *Site) makeServer(context.Context) error {
	s.Server = madoguchi.NewServer(s.options)
	if s.app.Site() == nil {
		s.app.live = s.Server
	}
	s.Live = s.app.live
	return nil
}
