// Package host runs a madoguchi config with tools of your own added.
//
// A program that calls [Main] is the whole madoguchi program: it has every command,
// serves under CGI, and can be bundled. Its own tools get what the built-in ones
// have: MCP, REST and gRPC, a web page, sign-in, limits, the audit log, and
// confirmations and jobs that are kept in the store. The config's `tools:` key
// applies to them too.
package host

import (
	"context"
	"os"
	_ "time/tzdata" // a shared host may have no time zone files

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/app"
	"github.com/madoguchi-mcp/madoguchi/internal/cli"
)

// Options say what a program adds to madoguchi. The zero value adds nothing.
type Options struct {
	// Setup declares the program's tools, resources, prompts and middleware. It is
	// called for each reading of the config, which under CGI is for each request,
	// so it should open nothing that can wait for its first use. An error stops
	// the start; at a reload, it leaves the last good config serving.
	Setup func(*Shop) error
}

// Main runs the command in os.Args, or answers a CGI request, and then exits.
//
// Call it first in main. The program starts copies of itself for heavy work,
// such as indexing, and each copy would repeat whatever main did before.
func Main(options Options) {
	var extend app.Extension
	if options.Setup != nil {
		extend = func(s *app.Site) error { return options.Setup(&Shop{Server: s.Server, site: s}) }
	}
	os.Exit(cli.Main(extend))
}

// Shop is one reading of the config. Handlers may keep it.
type Shop struct {
	// Server already holds the config's tools. Add to it only during Setup.
	Server *madoguchi.Server

	site *app.Site
}

// Item is one thing in a catalog.
type Item struct {
	ID, Name string
	// Rows hold the cells of the shown columns, by column. A number is plain
	// decimal text, however the table spelled it.
	Rows []map[string]string
}

// Item returns the one item of the named catalog that an id, or a name in any
// spelling, fits. ctx must be a handler's: the catalog answers only if that call's
// caller may read it. A handler can return the error as it is; where several items
// fit, it lists them for the caller.
func (s *Shop) Item(ctx context.Context, catalog, idOrName string) (Item, error) {
	source := s.site.Catalogs.Get(catalog)
	if source == nil {
		return Item{}, s.site.Config.At("catalogs").Errorf("there is no catalog named %q", "%q というカタログはありません", catalog)
	}
	found, err := source.Quote(ctx, idOrName)
	if err != nil {
		return Item{}, err
	}
	item := Item{ID: found.ID, Name: found.Name}
	for _, row := range found.Rows {
		cells := make(map[string]string, len(row))
		for _, cell := range row {
			cells[cell.Column] = cell.Text
		}
		item.Rows = append(item.Rows, cells)
	}
	return item, nil
}
