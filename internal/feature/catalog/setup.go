package catalog

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/term"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/query"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	// startWait is how long a server puts off listening for a table to be indexed.
	startWait = 5 * time.Second
	// storeWait bounds a write to the store from the background.
	storeWait = 30 * time.Second
)

// Set is the config's `catalogs:`.
type Set struct {
	site     *site.Builder
	catalogs map[string]*Catalog
	pages    map[string]*catalogPages
	overlay  *mirror
}

// Setup adds each catalog's tools, its pages, and the console's pages for prices and misses.
func Setup(ctx context.Context, b *site.Builder, databases *query.Databases) (_ *Set, err error) {
	type overlayKey struct{ store *store.Store }
	s := &Set{site: b, catalogs: map[string]*Catalog{}, pages: map[string]*catalogPages{}}
	s.overlay, err = site.Keep(b, overlayKey{b.Store}, func() (*mirror, error) {
		return newMirror(b.Store, string(b.Config.State), b.Log), nil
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
	c := New(entry, s.catalogOptions(entry))
	s.connect(c)
	if entry.SQL != "" {
		read, err := databases.Table(entry.Place, entry.Database, entry.SQL)
		if err != nil {
			return err
		}
		c.options.Query = read
	}
	s.pages[entry.Key].catalog = c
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
	s.addCards(c)
	isUsed := !entry.Off() || s.formUses(entry.Key)
	if isUsed {
		s.keepFresh(c)
	}
	if !c.options.Resident {
		return nil
	}
	s.site.Loop(c, c.Watch)
	if entry.Off() {
		return nil
	}
	return s.readCatalog(ctx, c)
}

// keepFresh has a table on the web fetched between calls, and any table read on request.
func (s *Set) keepFresh(c *Catalog) {
	refresher := site.Refresher{Name: c.config.Key, Run: func(ctx context.Context, now bool) error {
		if now || c.fetchDue() {
			wait(ctx, c.startFetch())
		} else {
			c.updateNow(ctx)
		}
		status, err := c.statusNow(ctx)
		return cmp.Or(err, status.Problem)
	}}
	if c.Source().Web {
		refresher.Due = c.fetchDue
	}
	s.site.KeepFresh(refresher)
}

// Prepare reads the tables that a tool needs, so that a command's call does not
// run out of time while they are indexed.
func (s *Set) Prepare(ctx context.Context, tool string) {
	form := s.site.Config.Forms.Get(tool)
	for name, c := range s.catalogs {
		if tool == c.config.SearchTool() || tool == c.config.GetTool() || form != nil && usesCatalog(*form, name) {
			c.check(ctx)
			c.checkedAt.Store(time.Now().UnixNano())
		}
	}
}

func (s *Set) catalogOptions(entry *config.Catalog) Options {
	options := Options{
		Language: s.site.Config.Language,
		Config:   s.site.Config,
		CacheDir: func() (string, error) { return s.site.Config.MakeStateDir("index") },
		Logger:   s.site.Log,
		Resident: s.site.Mode.Resident(),
		ForOwner: s.site.Mode == site.Command,
		OnChange: func() { s.site.Live.ResourceChanged("") },
		OnMiss:   func(_ context.Context, query string) { s.recordMiss(entry, query) },
	}
	if s.site.Mode == site.CGI {
		options.Detach = func() error {
			ended, err := s.site.StartRefresh(entry.Key)
			if err != nil {
				return err
			}
			return <-ended
		}
	}
	stderr, isFile := s.site.Stderr.(*os.File)
	if isFile && s.site.Mode != site.CGI && term.IsTerminal(int(stderr.Fd())) { //nolint:gosec // a descriptor is small
		options.Progress = stderr
	}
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

// readCatalog makes a file that cannot be served stop the start or the reload. A
// table that is only too large or too slow for the machine does not stop the start,
// since the forms must go on; nor does a source that is down.
func (s *Set) readCatalog(ctx context.Context, c *Catalog) error {
	atStart := s.site.Previous == nil
	if v, _ := c.source.version(); c.isRemote && (atStart || v.tag == "") {
		return nil
	}
	if atStart { // a reload has the last config to answer meanwhile
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, startWait)
		defer cancel()
	}
	c.checkedAt.Store(time.Now().UnixNano())
	c.updateNow(ctx)
	_, err := c.statusNow(ctx)
	switch {
	case err == nil || c.isRemote:
	case atStart && ctx.Err() != nil:
		s.site.Notice("The catalog %s is still being indexed; its calls wait for that.",
			"カタログ %s の索引を作成中です。終わるまで、このカタログの応答は遅くなります。", c.config.Key)
	case c.live.Load().Failed && (atStart || s.isUnchanged(c)):
		s.site.Notice("%v\nThe catalog is closed until this is fixed.", "%v\n直るまでこのカタログは停止します。", err)
	case s.withdrawsColumns(c.config):
		s.site.Notice("%v\nThe catalog is closed until this is fixed, because the last good table holds columns that are no longer shown.",
			"%v\n直前の正常な表には非公開にした列が含まれるため、直るまでこのカタログは停止します。", err)
	default:
		s.site.Watch(c.savedFiles()...) // saving the table again retries the reload
		return err
	}
	return nil
}

// isUnchanged reports whether a reload leaves a catalog as it was, so that refusing it would not help.
func (s *Set) isUnchanged(c *Catalog) bool {
	before := s.site.Previous.Catalogs.Get(c.config.Key)
	return before != nil && New(before, Options{Language: s.site.Previous.Language}).origin() == c.origin()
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

// connect gives a catalog what it has in the store.
func (s *Set) connect(c *Catalog) {
	c.options.Overlay = layer{s.overlay, c}
	if s.site.ReadOnly {
		return
	}
	c.options.OnHeld = func(ctx context.Context, reason string) error { return s.tellHeld(ctx, c, reason) }
	if hasReplicas := s.site.Config.Store != ""; hasReplicas && c.Source().Web {
		c.options.Share = func(ctx context.Context, packed []byte, fetched time.Time) error {
			ctx, cancel := context.WithTimeout(ctx, storeWait)
			defer cancel()
			upload := Upload{Catalog: c.config.Key, Name: c.config.Key, Published: fetched, OverFile: c.overFile(true)}
			return s.overlay.store.add(ctx, nil, upload, packed)
		}
	}
}

func (s *Set) recordMiss(entry *config.Catalog, query string) {
	if s.site.Config.ExpectsMiss(query) { // smoke asks this, not a customer
		return
	}
	if tool := s.site.Live.Listing().Tool(entry.SearchTool()); tool == nil || tool.Log != madoguchi.LogValues {
		query = ""
	}
	s.site.Activity.Miss(entry.Key, query)
}
