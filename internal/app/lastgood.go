package app

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// openOrLastGood is what a reload is to a process that lives for one request: a
// changed config is taken once it has settled and proved sound, and until then
// a copy of the last good one is served.
func openOrLastGood(ctx context.Context, options Options) (a *App, err error) {
	path := config.Sources(options.Config)[0]
	versions := watch.LastGood{Path: path, Quiet: watch.Settle, Read: func() ([]byte, error) { return config.Read(path) }}
	newest, _ := versions.Read()                                                     // Load reports a failure
	versions.Good, _ = os.ReadFile(lastGoodPath(config.StateOf(path, newest), path)) // nil if there is none yet
	stale, err := versions.Load(ctx, func(text []byte, _ error) (err error) {
		if _, err := stalled(path, versions.Good, text); err != nil {
			return err
		}
		options.configText = text
		if a, err = open(ctx, options); err == nil && !bytes.Equal(text, versions.Good) {
			a.Site().saveLastGood(text)
		}
		return err
	})
	if stale != nil {
		a.reportBroken(stale)
	}
	return a, err
}

// lastGoodPath keeps apart the configs that share a state folder.
func lastGoodPath(state, path string) string {
	file, _ := filepath.Abs(path) // if this fails, so does reading the config
	digest := sha256.Sum256([]byte(file))
	return filepath.Join(state, fmt.Sprintf("config-%x.last-good", digest[:4]))
}

// saveLastGood may fail unnoticed: a state folder that cannot be written costs
// only this protection.
func (s *Site) saveLastGood(text []byte) {
	dir, err := s.Config.MakeStateDir()
	if err != nil {
		return
	}
	_ = atomicfile.Write(lastGoodPath(dir, s.Config.File), text)
	// A copy from before the config named a folder would be served while it is empty.
	if unnamed := config.StateOf(s.Config.File, nil); unnamed != dir {
		os.Remove(lastGoodPath(unnamed, s.Config.File))
	}
}
