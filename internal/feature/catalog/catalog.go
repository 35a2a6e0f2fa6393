// Package catalog serves a table as a search tool and a get tool. Only an item's
// id, its name and the shown columns are kept for callers, so no path can leak
// another column.
//
// A call answers from a snapshot, which is an index file and a record of how it
// came about (current.go, cache.go). Now and then a call also looks at the inputs:
// the source, the owner's uploads and the aliases (source.go, inputs.go). If they
// have changed, an update runs in the background, or under CGI in a process that
// outlives the request (background.go, update.go). It leaves the table itself to
// a worker process (worker.go, build.go), which reads it, compares it with the last
// good one (hold.go) and indexes it. Whatever goes wrong on that way, the last
// snapshot goes on serving, with a warning.
package catalog

import (
	"context"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/query"
)

// Options connect a catalog to its surroundings. The zero value works.
type Options struct {
	Language madoguchi.Language
	// Config is the whole config, for a worker process to read. Without it, tables
	// are read in this process.
	Config *config.Config
	// CacheDir returns the folder for indexes. Without one, they stay in memory.
	CacheDir func() (string, error)
	Logger   *slog.Logger // tells the owner of skipped rows and broken files
	Progress io.Writer    // a terminal that shows a bar while indexing is slow

	// Resident marks a process that outlives its calls.
	Resident bool
	// ForOwner marks a command. Its calls wait for the file that was just saved,
	// and their errors say what is wrong with a table.
	ForOwner bool
	// Detach, in a process that ends with its call, has another process do the work
	// that is due, and returns when that one has ended.
	Detach func() error

	Query   query.Rows // runs the config's sql
	Overlay overlay
	// Share keeps a fetched table that proved good where other replicas find it as an upload.
	Share func(ctx context.Context, packed []byte, fetched time.Time) error

	// OnMiss is told of each search that found nothing, type-ahead excepted. It
	// runs inside the call, so it must not block.
	OnMiss func(ctx context.Context, query string)
	// OnChange is called when other items start to be served.
	OnChange func()
	// OnHeld tells the owner why a table is held back.
	OnHeld func(ctx context.Context, reason string) error
}

// An overlay is what the owner has laid over one catalog. Only read may be slow.
type overlay interface {
	// newest returns the upload that replaces the source's table while it is the newer.
	newest(context.Context) version
	read(context.Context, version) ([]byte, error)
	aliases(context.Context) []Alias
}

// Catalog is one entry of `catalogs:`. It is safe for concurrent use.
type Catalog struct {
	config   *config.Catalog
	options  Options
	guard    madoguchi.Guard
	source   source
	isRemote bool

	live atomic.Pointer[snapshot]
	// checkedAt is when the sources were last looked at, in Unix nanoseconds.
	checkedAt atomic.Int64
	// behind is set while a newer table takes long to come.
	behind        atomic.Bool
	update, fetch task
}

// New returns a catalog that touches no file until it is first used.
func New(cfg *config.Catalog, options Options) *Catalog {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	c := &Catalog{config: cfg, options: options, guard: cfg.Guard()}
	c.source = c.newSource()
	c.isRemote = c.Source().Remote()
	c.live.Store(&snapshot{})
	return c
}

// Items returns every item being served.
func (c *Catalog) Items(ctx context.Context) ([]Item, error) {
	s, err := c.current(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]int, s.index.Len())
	for i := range all {
		all[i] = i
	}
	return c.items(s, all)
}

func (c *Catalog) items(s *snapshot, positions []int) ([]Item, error) {
	entries, err := s.index.Entries(positions...)
	if err != nil {
		return nil, c.damaged(s, err)
	}
	items := make([]Item, len(entries))
	for i, entry := range entries {
		items[i] = c.item(entry.ID, entry.Name, entry.Payload)
	}
	return items, nil
}

func (c *Catalog) item(id, name string, payload []byte) Item {
	return Item{ID: id, Name: name, Rows: decodeRows(payload, c.config.Show), terms: termsOf(payload)}
}

// unavailable hides the cause, which may name private columns and cells.
func (c *Catalog) unavailable(cause error) error {
	return c.options.Language.Errorf(madoguchi.Unavailable,
		"The catalog cannot be read just now. Try again later, or contact the shop directly.",
		"現在、カタログを読み込めません。しばらくしてからもう一度試すか、お店に直接お問い合わせください。").Because(cause)
}
