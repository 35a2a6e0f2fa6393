package catalog

import (
	"context"
	"errors"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/query"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// Set is the config's `catalogs:`.
type Set struct {
	site     *site.Builder
	catalogs map[string]*Catalog
	pages    map[string]*catalogPages
	overlay  *Mirror
}

// Setup adds each catalog's tools, its pages, and the console's pages for prices and misses.
func Setup(ctx context.Context, b *site.Builder, databases *query.Databases) (_ *Set, err error) {
	type overlayKey struct{ store *store.Store }
	s := &Set{site: b, catalogs: map[string]*Catalog{}, pages: map[string]*catalogPages{}}
	s.overlay, err = site.Keep(b, overlayKey{b.Store}, func() (*Mirror, error) {
		return NewMirror(b.Store, string(b.Config.State), b.Log), nil
	})
	if err != nil {
		return nil, err
	}
	if len(b.Config.Catalogs) > 0 {
		b.Loop(s.overlay, s.overlay.Follow)
	}
	b.Health(s.examineCatalogs)
	b.Console(s.consoleSection)
	b.Pages(s.addViews)
	var problems []error
	for i, entry := range b.Config.Catalogs {
		s.pages[entry.Key] = &catalogPages{entry: &b.Config.Catalogs[i]}
		problems = append(problems, s.addCatalog(ctx, &b.Config.Catalogs[i], databases))
	}
	return s, errors.Join(problems...)
}

// Get returns the named catalog, or nil.
func (s *Set) Get(name string) *Catalog { return s.catalogs[name] }

// Completer offers the names in a catalog, but only to a caller who could search for them.
func (s *Set) Completer(name string) func(context.Context, string) ([]string, error) {
	search := s.site.Config.Catalogs.Get(name).SearchTool()
	return func(ctx context.Context, typed string) ([]string, error) {
		listing, caller := s.site.Live.Listing(), madoguchi.CallerOf(ctx)
		if tool := listing.Tool(search); tool == nil || !listing.Allows(&caller, tool.Access) {
			return nil, nil
		}
		return s.catalogs[name].CompleteName(ctx, typed)
	}
}

func (s *Set) addCatalog(ctx context.Context, entry *config.Catalog, databases *query.Databases) error {
	s.site.KeepPrivate(string(entry.File))
	options := s.catalogOptions(entry)
	if entry.SQL != "" {
		read, err := databases.Table(entry.Place, entry.Database, entry.SQL)
		if err != nil {
			return err
		}
		options.Source = Every(entry.Refresh.Duration, entry.Key, read)
	}
	c := New(entry, options)
	s.catalogs[entry.Key] = c // a form may use a catalog whose tools are off
	if err := c.AddTools(s.site.Server); err != nil {
		return entry.Wrap(err)
	}
	toolOptions := entry.ToolOptions
	toolOptions.Title = "" // each tool has its own title, made from this one
	if err := s.site.Adjust(entry.Place, toolOptions, entry.SearchTool(), entry.GetTool()); err != nil {
		return err
	}
	if err := s.addItemResource(c, entry); err != nil {
		return err
	}
	if !options.Resident {
		return nil
	}
	s.site.Loop(c, c.Watch)
	if entry.File == "" || entry.Off() { // a database that is down must not stop the start
		return nil
	}
	return s.readCatalog(ctx, c, entry)
}

func (s *Set) catalogOptions(entry *config.Catalog) Options {
	options := Options{
		Language: s.site.Config.Language,
		CacheDir: func() (string, error) { return s.site.Config.MakeStateDir("index") },
		Logger:   s.site.Log,
		Resident: s.site.Mode.Resident(),
		OnChange: func() { s.site.Live.ResourceChanged("") },
	}
	if stderr, ok := s.site.Stderr.(*os.File); ok && s.site.Mode != site.CGI && term.IsTerminal(int(stderr.Fd())) { //nolint:gosec // a descriptor is small
		options.Progress = stderr
	}
	s.connectConsole(entry, &options)
	return options
}

// addItemResource offers items by URI on the terms of the get tool, so that a
// tool which is private, switched off or asks first cannot be gone round.
func (s *Set) addItemResource(c *Catalog, entry *config.Catalog) error {
	get := s.site.Server.Listing().Tool(entry.GetTool())
	if get == nil || get.Risk == madoguchi.Confirm {
		return nil
	}
	return entry.Wrap(c.AddResource(s.site.Server, get.Access))
}

// readCatalog makes a table that cannot be served stop the start or the reload.
func (s *Set) readCatalog(ctx context.Context, c *Catalog, entry *config.Catalog) error {
	_, err := c.Refresh(ctx)
	if err != nil && s.withdrawsColumns(entry) {
		s.site.Notice("%v\nThe catalog is closed until this is fixed, because the last good table holds columns that are no longer shown.",
			"%v\n直前の正常な表には非公開にした列が含まれるため、直るまでこのカタログは停止します。", err)
		return nil
	}
	if err != nil {
		s.site.Watch(string(entry.File), string(entry.Aliases)) // saving the table again retries the reload
	}
	return err
}

// withdrawsColumns reports whether a reload only takes columns out of `show`.
func (s *Set) withdrawsColumns(entry *config.Catalog) bool {
	if s.site.Previous == nil {
		return false
	}
	before := s.site.Previous.Catalogs.Get(entry.Key)
	return before != nil && len(entry.Show) < len(before.Show) &&
		!slices.ContainsFunc(entry.Show, func(column string) bool { return !slices.Contains(before.Show, column) })
}

// connectConsole lays the owner's uploads and aliases over a catalog, and collects its misses.
func (s *Set) connectConsole(entry *config.Catalog, options *Options) {
	layer := s.overlay.Layer(entry.Key)
	options.Aliases = layer.Aliases
	if entry.File != "" {
		options.Upload = layer
	}
	options.OnMiss = func(_ context.Context, query string) {
		if s.site.Config.ExpectsMiss(query) { // smoke asks this, not a customer
			return
		}
		if tool := s.site.Live.Listing().Tool(entry.SearchTool()); tool == nil || tool.Log != madoguchi.LogValues {
			query = ""
		}
		s.site.Activity.Miss(entry.Key, query)
	}
}
