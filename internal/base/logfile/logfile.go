// Package logfile appends to a rotated log that many short-lived processes share.
package logfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"
)

// File is a log at Path, with older parts at Path.1 (the newest) to Path.Keep.
// It holds nothing open between writes, so it is safe for concurrent use.
type File struct {
	Path    string
	MaxSize int64 // the size past which a new part is begun
	Keep    int
}

// Write appends whole lines. They reach the file in one system call, so lines
// of different processes never mix.
func (f File) Write(lines []byte) (int, error) {
	file, err := f.open()
	if err != nil {
		return 0, err
	}
	n, err := file.Write(lines)
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Close()); err != nil {
		return n, err
	}
	if info.Size() >= f.MaxSize {
		f.rotate()
	}
	return n, nil
}

// Open returns the newest part, for a child process to append to. It begins a new
// part first if one is due, since the child will not.
func (f File) Open() (*os.File, error) {
	if info, err := os.Stat(f.Path); err == nil && info.Size() >= f.MaxSize {
		f.rotate()
	}
	return f.open()
}

func (f File) open() (*os.File, error) {
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(f.Path, flags, 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(f.Path, flags, 0o600)
}

// rotate may fail without harm: the part grows, and the next write tries again.
// A process that still has the old part open adds its line to that part.
func (f File) rotate() {
	lock := flock.New(f.Path + ".lock")
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked {
		return
	}
	if info, err := os.Stat(f.Path); err != nil || info.Size() < f.MaxSize {
		return // another process got there first
	}
	for part := f.Keep; part > 0; part-- {
		if err := os.Rename(f.part(part-1), f.part(part)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}

func (f File) part(n int) string {
	if n == 0 {
		return f.Path
	}
	return f.Path + "." + strconv.Itoa(n)
}
