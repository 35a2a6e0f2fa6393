package catalog

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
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

// A Mirror is this process's copy of the store's overlay.
type Mirror struct {
	store    *store.Store
	stateDir string
	log      *slog.Logger

	current atomic.Pointer[store.Overlay]
	syncing sync.Mutex
}

// NewMirror returns a mirror that reads nothing until it is used.
func NewMirror(st *store.Store, stateDir string, log *slog.Logger) *Mirror {
	return &Mirror{store: st, stateDir: stateDir, log: log}
}

// Sync brings the copy up to date, and returns it. If that fails, it returns the
// last one known with the error.
func (m *Mirror) Sync(ctx context.Context) (store.Overlay, error) {
	m.syncing.Lock()
	defer m.syncing.Unlock()
	known := m.current.Load()
	if known == nil {
		known = m.lastKnown()
	}
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	next, err := m.store.Overlay(ctx, *known)
	if err != nil || next.Revision == known.Revision {
		m.current.Store(known)
		return *known, err
	}
	m.current.Store(&next)
	m.remember(next)
	return next, nil
}

func (m *Mirror) lastKnown() *store.Overlay {
	var known store.Overlay
	if data, err := os.ReadFile(filepath.Join(m.stateDir, lastKnownFile)); err != nil || json.Unmarshal(data, &known) != nil {
		return &store.Overlay{}
	}
	return &known
}

// remember may fail: the file is only for a start while the store is down.
func (m *Mirror) remember(o store.Overlay) {
	if data, err := json.Marshal(o); err == nil && os.MkdirAll(m.stateDir, 0o700) == nil {
		_ = atomicfile.Write(filepath.Join(m.stateDir, lastKnownFile), data)
	}
}

// Follow keeps the copy up to date with what other processes change, until ctx ends.
func (m *Mirror) Follow(ctx context.Context) {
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

func (m *Mirror) warn(err error) {
	m.log.Warn("using the uploads and aliases last seen, since the store does not answer", "error", err)
}

func (m *Mirror) get(ctx context.Context) store.Overlay {
	if o := m.current.Load(); o != nil {
		return *o
	}
	o, err := m.Sync(context.WithoutCancel(ctx))
	if err != nil {
		m.warn(err)
	}
	return o
}

// Layer is what lies over one catalog. It is a Source of its newest upload.
type Layer struct {
	mirror  *Mirror
	catalog string
}

// Layer returns the named catalog's part of the overlay.
func (m *Mirror) Layer(catalog string) Layer { return Layer{m, catalog} }

// Aliases is for Options.
func (l Layer) Aliases(ctx context.Context) ([]Alias, error) {
	var aliases []Alias
	for _, a := range l.mirror.get(ctx).Aliases {
		if a.Catalog == l.catalog {
			aliases = append(aliases, Alias{Word: a.Word, Target: a.Target})
		}
	}
	return aliases, nil
}

// Uploads returns the published uploads, newest first.
func (l Layer) Uploads(ctx context.Context) []store.Upload {
	var uploads []store.Upload
	for _, u := range l.mirror.get(ctx).Uploads {
		if u.Catalog == l.catalog {
			uploads = append(uploads, u)
		}
	}
	return uploads
}

// Version implements Source.
func (l Layer) Version(ctx context.Context) (Version, error) {
	uploads := l.Uploads(ctx)
	if len(uploads) == 0 {
		return Version{}, nil
	}
	newest := uploads[0]
	return Version{Name: newest.Name, Tag: newest.ID, Time: newest.Published, OverFile: newest.OverFile}, nil
}

// Read implements Source.
func (l Layer) Read(ctx context.Context) (Content, error) {
	version, _ := l.Version(ctx)
	_, content, err := l.mirror.store.Upload(ctx, version.Tag)
	return Content{File: content}, err
}
