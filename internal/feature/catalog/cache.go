package catalog

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// record is kept beside the index. With it a new process finds the index
// without reading the table, and the last good one when the table is broken.
type record struct {
	Origin string    `json:"origin"`
	Saved  time.Time `json:"saved"`
	// Stamp is that of the inputs last taken in, or refused with Problem.
	Stamp   string    `json:"stamp"`
	Problem string    `json:"problem,omitzero"`
	RetryAt time.Time `json:"retry_at,omitzero"`

	// The last good table.
	Key      string    `json:"key"`
	Name     string    `json:"name"`
	Time     time.Time `json:"time"`
	Uploaded bool      `json:"uploaded,omitzero"`
	// SawUpload is set if there was an upload to choose, which a bundle's record never had.
	SawUpload bool `json:"saw_upload,omitzero"`
	// Size is that of a text file, else 0.
	Size     int  `json:"size,omitzero"`
	EndsLine bool `json:"ends_line,omitzero"`
}

// cacheDir returns "" when there is no usable folder, which only costs time.
func (c *Catalog) cacheDir() string {
	if c.options.CacheDir == nil {
		return ""
	}
	dir, err := c.options.CacheDir()
	if err != nil {
		return ""
	}
	return dir
}

func (c *Catalog) cacheFile(suffix string) string {
	dir := c.cacheDir()
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "catalog."+c.config.Key+suffix)
}

// origin digests the settings and where the rows come from, without the folder,
// which differs between machines.
func (c *Catalog) origin() string {
	return digest([]byte(c.settings()), []byte(filepath.Base(string(c.config.File))), []byte(c.config.Database), []byte(c.config.SQL))
}

// adopt returns what the folder's record describes, or else s. A record of
// another origin may hold columns that are no longer shown, so it is ignored.
func (c *Catalog) adopt(s *snapshot) *snapshot {
	var r record
	data, err := os.ReadFile(c.cacheFile(".json"))
	if err != nil || json.Unmarshal(data, &r) != nil || r.Origin != c.origin() || !r.Saved.After(s.Saved) {
		return s
	}
	if r.Key == s.Key {
		return &snapshot{r, s.index}
	}
	if r.Key == "" {
		return s
	}
	index, err := c.open(r.Key, nil)
	if err != nil {
		return s
	}
	return &snapshot{r, index}
}

// save replaces the record in one step. The caller holds the folder's lock.
func (c *Catalog) save(r *record) {
	r.Origin, r.Saved = c.origin(), time.Now()
	path := c.cacheFile(".json")
	if data, err := json.Marshal(r); err == nil && path != "" {
		_ = atomicfile.Write(path, data) // without it, the table is only read again
	}
}

// lock lets one process at a time take in a table. Where the folder allows no
// lock, each works for itself.
func (c *Catalog) lock(ctx context.Context, wait bool) (unlock func(), locked bool) {
	path := c.cacheFile(".lock")
	if path == "" {
		return func() {}, true
	}
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if err == nil && !locked && wait {
		locked, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	return func() { _ = lock.Unlock() }, locked || err != nil
}

var errChanged = errors.New("the cached index is damaged, and its table has changed")

// open returns the index of a key, built from in if it is not cached. With no
// inputs at hand, a missing index is an error: only the lock's holder builds.
func (c *Catalog) open(key string, in *inputs) (*search.Index, error) {
	opening := true
	defer func() { in, opening = nil, false }() // the index keeps Load, which must not keep the table
	bar := newProgress(c.options.Progress, c.config.Key, c.options.Language)
	defer bar.finish()
	return search.Open(search.Cache{
		Dir: c.cacheDir(), Name: c.config.Key, Key: []byte(key), Progress: bar.report,
		Load: func() (search.Source, error) {
			switch {
			case in != nil:
				return c.build(in)
			case opening:
				return search.Source{}, os.ErrNotExist
			}
			return c.rebuild(key)
		},
	})
}

// rebuild reads the table again for an index that proved damaged while in use.
func (c *Catalog) rebuild(key string) (search.Source, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	in, err := c.look(ctx)
	if err == nil {
		err = c.read(ctx, &in)
	}
	if err != nil {
		return search.Source{}, err
	}
	if in.key != key {
		return search.Source{}, errChanged
	}
	return c.build(&in)
}

// damaged drops an index that cannot be repaired, so that the next call starts anew.
func (c *Catalog) damaged(s *snapshot, cause error) error {
	if c.live.CompareAndSwap(s, &snapshot{}) {
		_ = os.Remove(c.cacheFile(".json"))
	}
	return c.unavailable(cause)
}
