// Package watch tells when files have changed and then settled. It polls,
// which also works on network drives and through replaced links.
package watch

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"sync"
	"time"
)

const (
	interval = 100 * time.Millisecond

	// Settle is how long a file must stay the same before it is read, so that
	// one being saved or uploaded is not taken for whole.
	Settle = time.Second
)

// Set remembers what some files were like. The zero Set is empty.
type Set struct {
	mu    sync.Mutex
	files map[string]fs.FileInfo // nil for a file that was not there
}

// Add remembers files as they are now. Call it before reading them, so that no
// later change is missed. A file need not exist.
func (s *Set) Add(paths ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files == nil {
		s.files = map[string]fs.FileInfo{}
	}
	for _, path := range paths {
		if _, known := s.files[path]; !known {
			s.files[path], _ = os.Stat(path)
		}
	}
}

// Again returns a Set of the same files, as they are now.
func (s *Set) Again() *Set {
	s.mu.Lock()
	defer s.mu.Unlock()
	var now Set
	for path := range s.files {
		now.Add(path)
	}
	return &now
}

// Include adds the files of other as other remembers them, unless s has them.
func (s *Set) Include(other *Set) {
	other.mu.Lock()
	files := maps.Clone(other.files)
	other.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if files != nil {
		maps.Copy(files, s.files)
		s.files = files
	}
}

// Changed reports whether any file differs from what is remembered.
func (s *Set) Changed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, before := range s.files {
		if now, _ := os.Stat(path); !same(before, now) {
			return true
		}
	}
	return false
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode() && os.SameFile(a, b)
}

// Wait returns when a file has changed, or wake has fired, and no file has
// changed since for [Settle]. Its result is the files as they then are, or nil
// if ctx ended first.
func (s *Set) Wait(ctx context.Context, wake <-chan struct{}) *Set {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var lastChange time.Time
	woken := false
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
			woken = true
		case <-ticker.C:
		}
		if s.Changed() {
			s, lastChange = s.Again(), time.Now()
		} else if (woken || !lastChange.IsZero()) && time.Since(lastChange) >= Settle {
			return s
		}
	}
}
