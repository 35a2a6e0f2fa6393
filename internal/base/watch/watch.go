// Package watch reads files that somebody may be in the middle of saving or
// uploading, as the config and the catalogs' tables are.
//
// A [Set] tells when files have changed, and waits until they have settled. It
// polls, which also works on network drives and through replaced links.
// [LastGood] then offers the new content to its user, and falls back on the last
// good content if that is refused.
package watch

import (
	"context"
	"fmt"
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
	for !s.Changed() {
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
			return s.settle(ctx, Settle, time.Time{})
		case <-ticker.C:
		}
	}
	return s.Again().settle(ctx, Settle, time.Now())
}

// Settled waits until files have stayed the same for quiet, counting from when
// they were last written. Its result is as that of [Set.Wait].
func Settled(ctx context.Context, quiet time.Duration, paths ...string) *Set {
	var s Set
	s.Add(paths...)
	return s.settle(ctx, quiet, Written(paths...))
}

// settle is the one loop that waits for files. Once they are seen to change, they
// must stay the same for Settle at least, however short quiet is.
func (s *Set) settle(ctx context.Context, quiet time.Duration, lastChange time.Time) *Set {
	for {
		if s.Changed() {
			s, lastChange, quiet = s.Again(), time.Now(), max(quiet, Settle)
		}
		left := quiet - time.Since(lastChange)
		if left <= 0 {
			return s
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(min(left, interval)):
		}
	}
}

// Written returns when the last of some files was written, or the zero time if
// there is none. A file dated in the future came from a machine with a wrong
// clock, so the time of its arrival counts instead, where the system knows that.
func Written(paths ...string) time.Time {
	var latest time.Time
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		written := info.ModTime()
		if time.Until(written) > Settle {
			written = time.Unix(0, changeTime(path))
		}
		if written.After(latest) && time.Until(written) <= Settle {
			latest = written
		}
	}
	return latest
}

// Tag returns text that changes whenever a file's content may have.
func Tag(path string, info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changeTime(path))
}
