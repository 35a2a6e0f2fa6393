// Package app is the process: it reads the config, has the features build a
// [Site] from it, and serves that over HTTP, stdio or CGI.
//
// An [App] lasts as long as the process. Each reading of the config becomes a new
// Site. A reload swaps it in only if all of it is sound, and calls in flight finish
// on the old one. The features are listed in features.go; the other files set up
// what all features share, such as the store, sign-in and telemetry.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// Options say what to open.
type Options struct {
	Mode site.Mode
	// Config is the config's path. If it is empty, ./madoguchi.yaml is read, and
	// without that the japan toolset is served.
	Config string
	Stderr io.Writer // for notices, logs and, except under CGI, the audit log

	Listen string // the HOST:PORT that serve is going to listen on

	// ReadOnly is for a command that only examines: it leaves the store as it is.
	ReadOnly bool

	Extend Extension // may be nil

	configText []byte // stands in for the file's own, at the start
}

// App is a running madoguchi.
type App struct {
	options Options
	log     *slog.Logger
	address string // where serve listens, as in http://127.0.0.1:8080; set before any loop starts

	live        *madoguchi.Server // what transports call, across reloads
	site        atomic.Pointer[Site]
	reloads     chan struct{}
	reloadError atomic.Pointer[error]
}

// Open reads the config and builds all that it declares.
func Open(ctx context.Context, options Options) (*App, error) {
	if options.Config != "" && (options.Mode == site.CGI || options.Mode == site.Work) {
		return openOrLastGood(ctx, options)
	}
	return open(ctx, options)
}

func open(ctx context.Context, options Options) (*App, error) {
	a := &App{options: options, log: NewLogger(options.Stderr), reloads: make(chan struct{}, 1)}
	first := a.newSite(nil)
	if err := first.load(ctx); err != nil {
		a.closeAll(first.Resources.Closers(site.Resources{}))
		return nil, err
	}
	a.serve(first)
	return a, nil
}

// NewLogger returns the program's log. Its lines are not JSON, which tells them
// from audit lines.
func NewLogger(stderr io.Writer) *slog.Logger { return slog.New(slog.NewTextHandler(stderr, nil)) }

// LoadConfig reads the config that [Options.Config] describes, and builds nothing.
func LoadConfig(path string) (*config.Config, error) {
	if path != "" {
		return config.Load(path)
	}
	if _, err := os.Lstat(config.FileName); errors.Is(err, fs.ErrNotExist) {
		return config.Default(".")
	}
	return config.Load(config.FileName)
}

// Site returns what is being served now.
func (a *App) Site() *Site { return a.site.Load() }

// Server returns the server that takes calls. It stays the same across reloads.
func (a *App) Server() *madoguchi.Server { return a.live }

// Close writes the last audit lines and closes what the features opened.
func (a *App) Close() {
	a.live.Flush()
	a.closeAll(a.Site().Resources.Closers(site.Resources{}))
}

// serve makes next the Site that is served.
func (a *App) serve(next *Site) {
	a.site.Store(next)
	for _, start := range next.Added.OnServe {
		start()
	}
}

func (a *App) closeAll(closers []io.Closer) {
	for _, closer := range closers {
		if err := closer.Close(); err != nil {
			a.log.Warn("cannot close a resource", "error", err)
		}
	}
}

// print tells the owner something.
func (a *App) print(message string) { fmt.Fprintln(a.options.Stderr, message) }

// Version is the program's version, as Go stamped it from the tag or commit.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-devel"
}
