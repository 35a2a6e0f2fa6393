package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Disk is a Keeper for the processes of one machine.
type Disk struct {
	Dir      string // made on first use
	Lifetime time.Duration
}

// Write needs no temporary name: nobody knows the id until it returns.
func (d Disk) Write(_ context.Context, id string, content []byte, _ time.Time) error {
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(d.Dir, id)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Open implements Keeper.
func (d Disk) Open(_ context.Context, id string) (*io.SectionReader, io.Closer, error) {
	f, err := os.Open(filepath.Join(d.Dir, id))
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, f.Close())
	}
	return io.NewSectionReader(f, 0, info.Size()), f, nil
}

// Clear leaves a failure to the next sweep: another process may be at the same work.
func (d Disk) Clear(_ context.Context, count int, size int64) {
	entries, _ := os.ReadDir(d.Dir)
	var kept []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isID(entry.Name()) {
			kept = append(kept, info)
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, info := range kept {
		if size -= info.Size(); i >= count || size < 0 || time.Since(info.ModTime()) > d.Lifetime {
			_ = os.Remove(filepath.Join(d.Dir, info.Name()))
		}
	}
}
