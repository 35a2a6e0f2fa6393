package app

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// openOrLastGood is what a reload is to a process that lives for one request: a
// changed config is taken once it has settled and proved sound, and until then
// a copy of the last good one is served.
func openOrLastGood(ctx context.Context, options Options) (*App, error) {
	path := config.Sources(options.Config)[0]
	text, err := config.Read(path)
	copyPath := lastGoodPath(config.StateOf(path, text), path)
	good, _ := os.ReadFile(copyPath) // nil if there is none yet
	if err == nil && good != nil && !bytes.Equal(text, good) {
		if text, err = readSettled(ctx, path); err == nil {
			_, err = stalled(path, good, text)
		}
	}
	var a *App
	if err == nil {
		options.configText = text
		a, err = open(ctx, options)
	}
	switch {
	case err != nil && good == nil, text != nil && bytes.Equal(text, good):
		return a, err
	case err == nil:
		a.Site().saveLastGood(text)
		return a, nil
	}
	options.configText = good
	a, alsoFailed := open(ctx, options)
	if alsoFailed != nil {
		return nil, err
	}
	a.reportBroken(err)
	return a, nil
}

// lastGoodPath keeps apart the configs that share a state folder.
func lastGoodPath(state, path string) string {
	file, _ := filepath.Abs(path) // if this fails, so does reading the config
	digest := sha256.Sum256([]byte(file))
	return filepath.Join(state, fmt.Sprintf("config-%x.last-good", digest[:4]))
}

func readSettled(ctx context.Context, path string) ([]byte, error) {
	var file watch.Set
	file.Add(path)
	if info, err := os.Stat(path); err == nil {
		if age := time.Since(info.ModTime()); age > -watch.Settle {
			select {
			case <-ctx.Done():
			case <-time.After(watch.Settle - max(age, 0)):
			}
		}
	}
	text, err := config.Read(path)
	if err == nil && file.Changed() {
		return nil, errors.New(path + " is still being written")
	}
	return text, err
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
