package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
)

// SQLite takes an empty or missing file for a new database, and goes on writing to
// one that was deleted or overwritten. Either way, receipts would be given while
// earlier requests are gone and nobody knows.
//
// So each store has a random number in its file's header, and the same number in
// idFile. idFile is written only after the header is on disk. From then on, a
// storeFile without that number is not this store. A backup has a number of its own.

// ErrLost means that the SQLite file is not the one that the store was kept in.
var ErrLost = errors.New(storeFile + " was deleted, emptied or replaced")

// An identity tells whether the SQLite file is still this store's.
type identity struct {
	path, idPath string

	mu   sync.Mutex
	id   int32       // 0 until the store has one
	good fs.FileInfo // the file when it last passed check; nil if it was not there yet
}

// readIdentity returns ErrLost if idFile names another file than the one in place.
func (s *Store) readIdentity(ctx context.Context) (*identity, error) {
	i := &identity{path: s.file(storeFile), idPath: s.file(idFile)}
	// An idFile that cannot be read protects nothing, and is written again.
	text, _ := os.ReadFile(i.idPath)
	id, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 32)
	i.id = int32(id)
	return i, i.check(ctx)
}

// check costs one system call while the file has not changed, and SQLite changes
// it only when it empties its log.
func (i *identity) check(ctx context.Context) error {
	i.mu.Lock()
	defer i.mu.Unlock()
	now, err := os.Stat(i.path)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && i.id == 0 && i.good == nil:
		return nil // a new store
	case missing:
		return ErrLost
	case err != nil:
		return err
	}
	if i.good != nil {
		if !os.SameFile(i.good, now) {
			return ErrLost
		}
		if now.Size() == i.good.Size() && now.ModTime().Equal(i.good.ModTime()) {
			return nil
		}
	}
	if i.id != 0 {
		id, err := i.idOnDisk(ctx)
		if err != nil {
			return err
		}
		if id != i.id {
			return ErrLost
		}
	}
	i.good = now
	return nil
}

// idOnDisk reads the header in the file itself, past any newer one in the log.
//
// It goes through SQLite, because closing a descriptor of our own would drop this
// process's locks on the file. writable_schema has SQLite accept a header that
// counts more pages than the file has, as it does while another process extends it.
func (i *identity) idOnDisk(ctx context.Context) (id int32, err error) {
	db, err := poolOn(i.path, "&mode=ro&immutable=1&_pragma=writable_schema(1)", 1)
	if err != nil {
		return 0, err
	}
	err = db.QueryRowContext(context.WithoutCancel(ctx), `PRAGMA user_version`).Scan(&id)
	return id, errors.Join(err, db.Close())
}

// establish gives a migrated store its number, if idFile has none yet. exclude keeps
// other processes from doing the same. If readers keep the number from reaching the
// file, idFile is left for the next process to write.
func (i *identity) establish(ctx context.Context, writer *sql.DB, exclude func() (func() error, error)) (err error) {
	if i.id != 0 {
		return nil
	}
	release, err := exclude()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()

	var id int32
	if err := writer.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&id); err != nil {
		return err
	}
	if id == 0 {
		id = 1 + rand.Int32N(math.MaxInt32)
		if _, err := writer.ExecContext(ctx, fmt.Sprintf(`PRAGMA user_version = %d`, id)); err != nil {
			return err
		}
	}
	if _, err := writer.ExecContext(ctx, `PRAGMA wal_checkpoint(full)`); err != nil {
		return err
	}
	if onDisk, err := i.idOnDisk(ctx); err != nil || onDisk != id {
		return err
	}
	i.id = id
	return atomicfile.Write(i.idPath, fmt.Appendln(nil, id))
}

// setAside gives the files of a lost or damaged store other names, so that a new
// one can be made in their place. s must be closed.
func (s *Store) setAside() error {
	name := s.Now().Format("store-broken-20060102-150405.db")
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Rename(s.file(storeFile+suffix), s.file(name+suffix)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return s.forgetIdentity()
}

func (s *Store) forgetIdentity() error {
	if err := os.Remove(s.file(idFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
