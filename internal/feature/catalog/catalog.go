// Package catalog serves a table as a search tool and a get tool. Only an item's
// id, its name and the shown columns are kept for callers, so no path can leak
// another column.
package catalog

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// Options connect a catalog to its surroundings. The zero value works.
type Options struct {
	Language madoguchi.Language
	// CacheDir returns the folder for indexes. Without one, they stay in memory.
	CacheDir func() (string, error)
	Logger   *slog.Logger // tells the owner of skipped rows and broken files
	Progress io.Writer    // a terminal that shows a bar while indexing is slow
	// Resident marks a process that outlives its calls. It indexes a new table
	// in the background, where any other makes the call wait.
	Resident bool

	// Source replaces the config's file, as a query does.
	Source Source
	// Upload holds a table that replaces the source's while it is the newer. A
	// file that was only copied again does not count as new.
	Upload Source
	// Aliases returns aliases besides those of the config's file. It is called
	// whenever the sources are checked for changes.
	Aliases func(context.Context) ([]Alias, error)
	// OnMiss is told of each search that found nothing, type-ahead excepted. It
	// runs inside the call, so it must not block.
	OnMiss func(ctx context.Context, query string)
	// OnChange is called when other items start to be served.
	OnChange func()
}

// Catalog is one entry of `catalogs:`. It is safe for concurrent use.
type Catalog struct {
	config  *config.Catalog
	options Options
	guard   madoguchi.Guard

	live atomic.Pointer[snapshot]
	// checkedAt is when the sources were last looked at, in Unix nanoseconds.
	checkedAt atomic.Int64
	updating  sync.Mutex
}

// New returns a catalog that touches no file until it is first used.
func New(cfg *config.Catalog, options Options) *Catalog {
	if options.Source == nil {
		options.Source = file(cfg.File)
	}
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	c := &Catalog{config: cfg, options: options, guard: cfg.Guard()}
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

// Try reads a file as this catalog's table, and changes nothing. Its errors are
// for the owner.
func (c *Catalog) Try(name string, data []byte) ([]Item, Summary, error) {
	src, summary, err := c.readItems(name, Content{File: data})
	items := make([]Item, len(src.Items))
	for i, item := range src.Items {
		items[i] = c.item(item.ID, item.Name, item.Payload)
	}
	return items, summary, err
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
	return Item{ID: id, Name: name, Rows: decodeRows(payload, c.config.Show)}
}

// unavailable hides the cause, which may name private columns and cells.
func (c *Catalog) unavailable(cause error) error {
	return c.options.Language.Errorf(madoguchi.Unavailable,
		"The catalog cannot be read just now. Try again later, or contact the shop directly.",
		"現在、カタログを読み込めません。しばらくしてからもう一度試すか、お店に直接お問い合わせください。").Because(cause)
}

func (c *Catalog) warning(s *snapshot) string {
	if s.Problem == "" {
		return ""
	}
	return c.options.Language.Pick(
		"The newest table could not be read. This is the last good data, and may be out of date.",
		"最新の表を読み込めなかったため、その前のデータで答えています。内容が古い可能性があります。")
}
