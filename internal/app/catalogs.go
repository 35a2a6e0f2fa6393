package app

import (
	"context"
	"errors"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
)

// Catalog returns the named entry of `catalogs:`, or nil.
func (s *Site) Catalog(name string) *catalog.Catalog { return s.catalogs[name] }

func (s *Site) addCatalogs(ctx context.Context) error {
	s.catalogs = map[string]*catalog.Catalog{}
	var problems []error
	for i := range s.Config.Catalogs {
		problems = append(problems, s.addCatalog(ctx, &s.Config.Catalogs[i]))
	}
	return errors.Join(problems...)
}

func (s *Site) addCatalog(ctx context.Context, entry *config.Catalog) error {
	options := s.catalogOptions(entry)
	if entry.SQL != "" {
		query, err := s.catalogQuery(entry.Place, entry.Database, entry.SQL)
		if err != nil {
			return err
		}
		options.Source = catalog.Every(entry.Refresh.Duration, entry.Key, query)
	}
	c := catalog.New(entry, options)
	s.catalogs[entry.Key] = c // a form may use a catalog whose tools are off
	if err := c.AddTools(s.server); err != nil {
		return entry.Wrap(err)
	}
	toolOptions := entry.ToolOptions
	toolOptions.Title = "" // each tool has its own title, made from this one
	if err := s.adjust(entry.Place, toolOptions, entry.SearchTool(), entry.GetTool()); err != nil {
		return err
	}
	if err := s.addItemResource(c, entry); err != nil {
		return err
	}
	if !options.Resident {
		return nil
	}
	s.background(c, c.Watch)
	if entry.File == "" || entry.Off() { // a database that is down must not stop the start
		return nil
	}
	return s.readCatalog(ctx, c, entry)
}

func (s *Site) catalogOptions(entry *config.Catalog) catalog.Options {
	options := catalog.Options{
		Language: s.Config.Language,
		CacheDir: func() (string, error) { return s.Config.MakeStateDir("index") },
		Logger:   s.log,
		Resident: s.mode == Serve || s.mode == Stdio,
		OnChange: func() { s.app.live.ResourceChanged("") },
	}
	if stderr, ok := s.app.options.Stderr.(*os.File); ok && s.mode != CGI && term.IsTerminal(int(stderr.Fd())) { //nolint:gosec // a descriptor is small
		options.Progress = stderr
	}
	s.connectConsole(entry, &options)
	return options
}

// addItemResource offers items by URI on the terms of the get tool, so that a
// tool which is private, switched off or asks first cannot be gone round.
func (s *Site) addItemResource(c *catalog.Catalog, entry *config.Catalog) error {
	get := s.server.Listing().Tool(entry.GetTool())
	if get == nil || get.Risk == madoguchi.Confirm {
		return nil
	}
	return entry.Wrap(c.AddResource(s.server, get.Access))
}

// readCatalog makes a table that cannot be served stop the start or the reload.
func (s *Site) readCatalog(ctx context.Context, c *catalog.Catalog, entry *config.Catalog) error {
	_, err := c.Refresh(ctx)
	if err != nil && s.withdrawsColumns(entry) {
		s.say("%v\nThe catalog is closed until this is mended, because the last good table holds columns that are no longer shown.",
			"%v\n直前の正常な表には非公開にした列が含まれるため、直るまでこのカタログは停止します。", err)
		return nil
	}
	if err != nil {
		s.watch(string(entry.File), string(entry.Aliases)) // mending the table mends the reload
	}
	return err
}

// withdrawsColumns reports whether a reload only takes columns out of `show`.
func (s *Site) withdrawsColumns(entry *config.Catalog) bool {
	live := s.app.Site()
	if live == nil {
		return false
	}
	before := live.Config.Catalogs.Get(entry.Key)
	return before != nil && len(entry.Show) < len(before.Show) &&
		!slices.ContainsFunc(entry.Show, func(column string) bool { return !slices.Contains(before.Show, column) })
}
