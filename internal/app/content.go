package app

import (
	"context"
	"errors"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/content"
)

func (s *Site) addContent(context.Context) error {
	if len(s.Config.Resources)+len(s.Config.Prompts) == 0 {
		return nil
	}
	options := content.Options{
		Language: s.Config.Language,
		Private:  s.privatePaths(),
		Watch:    s.watch,
		Lazy:     s.mode == CGI,
		Complete: s.completeFromCatalog,
	}
	var problems []error
	for i := range s.Config.Resources {
		problems = append(problems, content.AddResource(s.server, &s.Config.Resources[i], options))
	}
	for i := range s.Config.Prompts {
		problems = append(problems, content.AddPrompt(s.server, &s.Config.Prompts[i], options))
	}
	return errors.Join(problems...)
}

// privatePaths lists what must never be served as a file.
func (s *Site) privatePaths() []string {
	c := s.Config
	paths := append(config.Sources(c.File), string(c.State), c.Resolve(config.BundleFile))
	for _, entry := range c.Catalogs {
		paths = append(paths, string(entry.File))
	}
	for _, entry := range c.Databases {
		paths = append(paths, c.Resolve(entry.SQLiteFile()))
	}
	if c.TLS != nil {
		paths = append(paths, string(c.TLS.KeyFile))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// completeFromCatalog offers names only to a caller who could search for them.
func (s *Site) completeFromCatalog(name string) func(context.Context, string) ([]string, error) {
	search := s.Config.Catalogs.Get(name).SearchTool()
	return func(ctx context.Context, typed string) ([]string, error) {
		listing, caller := s.app.live.Listing(), madoguchi.CallerOf(ctx)
		if tool := listing.Tool(search); tool == nil || !listing.Allows(&caller, tool.Access) {
			return nil, nil
		}
		return s.catalogs[name].CompleteName(ctx, typed)
	}
}
