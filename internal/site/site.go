// Package site is the seam between the process and its features.
//
// Each reading of the config makes one [Builder]. The app package hands it to
// every feature's Setup function, in a fixed order. Through it, a feature
// registers all that it adds: tools, health checks, loops, watched files and
// pages. What a feature needs of another one is an argument of its Setup, so the
// compiler checks the order.
//
// Two rules hold for every Setup:
//   - It opens nothing that can wait for its first use, since each CGI request
//     runs it again.
//   - It changes nothing outside the Builder, since a later feature may find the
//     config faulty, and then this reading is never served. See [Builder.OnServe].
package site

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
	"github.com/madoguchi-mcp/madoguchi/internal/web"
	"github.com/madoguchi-mcp/madoguchi/internal/web/activity"
	"github.com/madoguchi-mcp/madoguchi/internal/web/cards"
	"github.com/madoguchi-mcp/madoguchi/internal/web/console"
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
)

// Mode is what the process was started for.
type Mode int

// The modes.
const (
	Command Mode = iota // one command, such as call or check
	Serve
	Stdio
	CGI
	Work // background jobs, which a broken config must not hold up
)

// Reloads reports whether the process watches files and runs loops.
func (m Mode) Reloads() bool { return m == Serve || m == Stdio || m == Work }

// Resident reports whether the process answers many calls, and so can work between them.
func (m Mode) Resident() bool { return m == Serve || m == Stdio }

// Builder is one reading of the config. Features may register only during their
// Setup. After that nothing in it changes, and they may read it from any goroutine.
type Builder struct {
	Config *config.Config
	// Previous is the config that this one is to replace. It is nil at the start.
	Previous *config.Config

	Mode     Mode
	ReadOnly bool // the command only examines, and leaves the store as it is
	Log      *slog.Logger
	Stderr   io.Writer

	Store    *store.Store   // opens on first need
	Outbox   *outbox.Outbox // sends notices to the owner
	Activity *activity.Recorder
	Policy   edge.Policy // what every HTTP route follows

	// Server takes this reading's declarations. It is never called.
	Server *madoguchi.Server
	// Live is the server that takes calls. It stays the same across reloads, and
	// takes over the declarations of each good reading.
	Live *madoguchi.Server

	Resources Resources
	Added     Added
}

// Added is what has been registered, for the app package to act on.
type Added struct {
	Checks       []func(context.Context, *check.Report)
	Loops        map[any]func(context.Context)
	AfterReplies []func(context.Context)
	Refreshers   []Refresher
	OnServe      []func()
	Files        watch.Set
	Notices      []string
	Routes       []func(*http.ServeMux, *web.Site)
	Pages        []func(pages.Views)
	Cards        map[string]func(context.Context) cards.Catalog
	Sections     []func() console.Section
	PrivatePaths []string
	MakesLinks   bool
	// Tools are those that the config's entries make, even if they are switched off.
	Tools []string
}

// Loop has a process that reloads run loop in the background. Its context ends when
// the process stops, or when a reload names key no more. A loop whose key stays is
// not restarted, so the key must change with anything that the loop depends on.
// CGI runs no loops; see [Builder.AfterReply].
func (b *Builder) Loop(key any, loop func(context.Context)) {
	if b.Added.Loops == nil {
		b.Added.Loops = map[any]func(context.Context){}
	}
	b.Added.Loops[key] = loop
}

// AfterReply has each CGI request do work once its reply is written. Work that
// takes more than a few milliseconds belongs in [Builder.RunDetached].
func (b *Builder) AfterReply(work func(context.Context)) {
	b.Added.AfterReplies = append(b.Added.AfterReplies, work)
}

// OnServe calls start when this reading has proved sound and replaces the last.
// It is the place to point something that outlives reloads at this reading.
func (b *Builder) OnServe(start func()) { b.Added.OnServe = append(b.Added.OnServe, start) }

// Watch has a change to any of these files cause a reload. Call it before
// reading them, and whether or not they can be read. "" is skipped.
func (b *Builder) Watch(paths ...string) {
	for _, path := range paths {
		if path != "" && b.Mode.Reloads() {
			b.Added.Files.Add(path)
		}
	}
}

// KeepPrivate names files and folders that must never be served as files. "" is skipped.
func (b *Builder) KeepPrivate(paths ...string) {
	named := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })
	b.Added.PrivatePaths = append(b.Added.PrivatePaths, named...)
}

// Notice tells the owner something when the server starts, or after the reload
// that makes it true.
func (b *Builder) Notice(en, ja string, args ...any) {
	b.Added.Notices = append(b.Added.Notices, b.Config.Language.Sprintf(en, ja, args...))
}

// Routes adds HTTP paths, written as if the site were at the root. Like the
// functions of Pages and Console, mount runs at the first request that may need it.
func (b *Builder) Routes(mount func(*http.ServeMux, *web.Site)) {
	b.Added.Routes = append(b.Added.Routes, mount)
}

// Pages changes how the public pages show the feature's tools.
func (b *Builder) Pages(add func(pages.Views)) { b.Added.Pages = append(b.Added.Pages, add) }

// Console adds a section to the owner's console.
func (b *Builder) Console(section func() console.Section) {
	b.Added.Sections = append(b.Added.Sections, section)
}

// HasToolset reports whether the config's `toolsets:` names one of these.
func (b *Builder) HasToolset(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(b.Config.Toolsets, name) })
}
