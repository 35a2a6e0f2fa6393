package search

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/gofrs/flock"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// Cache says where an index is kept and how to make it again.
type Cache struct {
	Dir  string // made when missing; if empty or unwritable, the index stays in memory
	Name string // of the catalog; its older files in Dir are removed
	// Key changes whenever Load would give something else.
	Key []byte
	// Load is called when there is no good file for Key, which may come to
	// light only during a later call of a method of the Index.
	Load     func() (Source, error)
	Progress Progress // may be nil
}

// Open returns the cached index, building it first if need be. Of several
// processes, one builds while the others wait.
func Open(c Cache) (*Index, error) {
	f, err := c.open()
	if err != nil {
		if f, err = c.rebuild(false); err != nil {
			return nil, err
		}
	}
	x := newIndex(f)
	x.cache = &c
	return x, nil
}

func (c *Cache) key() flat.Key { return fileKey(c.Key) }

// prefix begins the names of the catalog's files, whatever characters its name has.
func (c *Cache) prefix() string { return fmt.Sprintf("search-%.6x-", sha256.Sum256([]byte(c.Name))) }

func (c *Cache) path() string {
	return filepath.Join(c.Dir, fmt.Sprintf("%s%.8x.index", c.prefix(), c.key()))
}

func (c *Cache) open() (*indexFile, error) {
	if c.Dir == "" {
		return nil, os.ErrNotExist
	}
	return mapFile(c.path(), c.key())
}

// rebuild makes the file, unless another process does so first. A file under
// suspicion is checked in full before it is believed.
func (c *Cache) rebuild(suspect bool) (*indexFile, error) {
	if c.Dir != "" && os.MkdirAll(c.Dir, 0o700) == nil {
		// Without the lock, the worst is that two processes do the same work.
		if lock := flock.New(filepath.Join(c.Dir, c.prefix()+"lock")); lock.Lock() == nil {
			defer lock.Unlock() //nolint:errcheck // it ends with the process at the latest
		}
		if f, err := c.open(); err == nil && (!suspect || f.intact()) {
			return f, nil
		}
	}
	defer releaseMemory()
	src, err := c.Load()
	if err != nil {
		return nil, err
	}
	data, err := index.Build(&src, c.key(), c.Progress)
	if err != nil {
		return nil, err
	}
	if c.Dir != "" && c.save(data) == nil {
		if f, err := c.open(); err == nil {
			return f, nil
		}
	}
	return openFile(data, c.key())
}

// releaseMemory gives the dictionary and the builder back to the system. The
// dictionary's analyser keeps it in a sync.Pool, which takes two collections.
func releaseMemory() {
	runtime.GC()
	debug.FreeOSMemory()
}

// save puts the file in place at one stroke, after removing the catalog's older
// files, whole or half written. A process that has one mapped keeps it.
func (c *Cache) save(data []byte) error {
	entries, err := os.ReadDir(c.Dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if rest, ours := strings.CutPrefix(entry.Name(), c.prefix()); ours && rest != "lock" {
			_ = os.Remove(filepath.Join(c.Dir, entry.Name())) // Windows refuses while it is mapped; a later save removes it
		}
	}
	return atomicfile.Write(c.path(), data)
}
