package catalog

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	followInterval = time.Second
	syncTimeout    = 2 * time.Second
	// lastKnownFile lets a process that starts while the store is down go on with
	// the index of the last upload, and not go back to older prices.
	lastKnownFile = "overlay.json"
)

// A mirror is this process's copy of the store's overlay.
type mirror struct {
	store    overlayStore
	stateDir string
	log      *slog.Logger

	current atomic.Pointer[overlays]
	syncing sync.Mutex
}

// newMirror returns a mirror that reads nothing until it is used.
func newMirror(st *store.Store, stateDir string, log *slog.Logger) *mirror {
	return &mirror{store: overlayStore{st}, stateDir: stateDir, log: log}
}

// Sync brings the copy up to date, and returns it. If that fails, it returns the
// last one known with the error.
func (m *mirror) Sync(ctx context.Context) (overlays, error) {
	m.syncing.Lock()
	defer m.syncing.Unlock()
	known := m.current.Load()
	if known == nil {
		known = m.lastKnown()
	}
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	next, err := m.store.load(ctx, *known)
	if err != nil || next.Revision == known.Revision {
		m.current.Store(known)
		return *known, err
	}
	m.current.Store(&next)
	m.remember(next)
	return next, nil
}

func (m *mirror) lastKnown() *overlays {
	var known overlays
	if data, err := os.ReadFile(filepath.Join(m.stateDir, lastKnownFile)); err != nil || json.Unmarshal(data, &known) != nil {
		return &overlays{}
	}
	return &known
}

// remember may fail: the file is only for a start while the store is down.
func (m *mirror) remember(o overlays) {
	if data, err := json.Marshal(o); err == nil && os.MkdirAll(m.stateDir, 0o700) == nil {
		_ = atomicfile.Write(filepath.Join(m.stateDir, lastKnownFile), data)
	}
}

// Follow keeps the copy up to date with what other processes change, until ctx ends.
func (m *mirror) Follow(ctx context.Context) {
	ticker := time.NewTicker(followInterval)
	defer ticker.Stop()
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		_, err := m.Sync(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			m.warn(err)
		}
		failing = err != nil
	}
}

func (m *mirror) warn(err error) {
	m.log.Warn("using the uploads and aliases last seen, since the store does not answer", "error", err)
}

func (m *mirror) get(ctx context.Context) overlays {
	if o := m.current.Load(); o != nil {
		return *o
	}
	o, err := m.Sync(context.WithoutCancel(ctx))
	if err != nil {
		m.warn(err)
	}
	return o
}

// A layer is the overlay of one catalog.
type layer struct {
	mirror  *mirror
	catalog *Catalog
}

func (l layer) aliases(ctx context.Context) []Alias {
	var aliases []Alias
	for _, a := range l.mirror.get(ctx).Aliases {
		if a.Catalog == l.catalog.config.Key {
			aliases = append(aliases, Alias{Word: a.Word, Target: a.Target})
		}
	}
	return aliases
}

// uploads returns the published uploads, newest first. Those made while the
// catalog had another source do not count.
func (l layer) uploads(ctx context.Context) []Upload {
	var uploads []Upload
	for _, u := range l.mirror.get(ctx).Uploads {
		fits := !strings.HasPrefix(u.OverFile, fetchedPrefix)
		if l.catalog.isRemote {
			fits = u.OverFile == l.catalog.overFile(true)
		}
		if fits && u.Catalog == l.catalog.config.Key {
			uploads = append(uploads, u)
		}
	}
	return uploads
}

func (l layer) newest(ctx context.Context) version {
	uploads := l.uploads(ctx)
	if len(uploads) == 0 {
		return version{}
	}
	return version{name: uploads[0].Name, tag: uploads[0].ID, time: uploads[0].Published, overFile: uploads[0].OverFile}
}

func (l layer) read(ctx context.Context, v version) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_, content, err := l.mirror.store.upload(ctx, v.tag)
	return content, err
}
