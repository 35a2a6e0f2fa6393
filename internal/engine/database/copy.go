package database

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	sqlitedriver "modernc.org/sqlite"
)

// CopySQLite makes a consistent copy of a database, even of one that is in use.
// The copy appears whole or not at all, and a file that is already there is kept.
func CopySQLite(from, to string) error {
	if info, err := os.Stat(from); err != nil {
		return err
	} else if info.Size() == 0 { // as at the start of an upload
		return fmt.Errorf("%s is empty", filepath.Base(from))
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(to), "*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(partial.Close(), vacuumInto(from, partial.Name())); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(from), err)
	}
	// Unlike a rename, a link never replaces the copy of a process that was quicker.
	if err := os.Link(partial.Name(), to); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(partial.Name(), to) // a file system without links, as on a USB stick
}

func vacuumInto(from, to string) error {
	name := (&url.URL{Path: filepath.ToSlash(from)}).EscapedPath()
	connector, err := sqlitedriver.NewConnector("file:" + name + "?mode=ro&_pragma=busy_timeout(30000)&_pragma=synchronous(full)")
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	_, err = db.Exec(`VACUUM INTO ?`, to)
	return errors.Join(err, db.Close())
}
