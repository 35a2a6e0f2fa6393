// Package atomicfile replaces a file that other processes may be reading.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// Write puts data at path in one step, for the owner's eyes only. Until then it
// has a name that starts like path's. It is not synced: this is for files that
// can be made again.
func Write(path string, data []byte) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.new")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first failure is the one to tell
	}
	return err
}
