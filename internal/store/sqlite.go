package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// The files in the state folder.
const (
	storeFile     = "store.db"
	idFile        = "store.id"
	countersFile  = "limits.db"
	migratingLock = "migrate.lock"
	workingLock   = "work.lock"
	drainingLock  = "drain.lock"
	waitingLock   = "wait.lock"
)

// A commit reaches the disk before it returns, erased text is overwritten, and
// nothing spills into the system's temporary folder.
const durable = "&_pragma=synchronous(full)&_pragma=fullfsync(1)&_pragma=secure_delete(1)&_pragma=temp_store(memory)"

func (s *Store) connectSQLite(ctx context.Context) (*database, error) {
	identity, err := s.readIdentity(ctx)
	if err != nil {
		return nil, err
	}
	writer, err := openSQLite(s.file(storeFile), "&_txlock=immediate"+durable, 1)
	if err != nil {
		return nil, err
	}
	// A reader that closes last moves the log into the file, so it is durable too.
	reader, err := poolOn(s.file(storeFile), durable, 4)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	exclude := func() (release func() error, err error) {
		lock := flock.New(s.file(migratingLock))
		return lock.Unlock, lock.Lock()
	}
	return &database{
		writer:  writer,
		reader:  reader,
		dialect: goose.DialectSQLite3,
		river:   riversqlite.New(writer),
		group:   &commitGroup{db: writer, inPlace: identity.check},
		prepare: func(ctx context.Context) (func() error, error) {
			release, err := exclude()
			if err != nil {
				return nil, err
			}
			if _, err := writer.ExecContext(ctx, `PRAGMA journal_mode = wal`); err != nil {
				return nil, errors.Join(err, release())
			}
			return release, nil
		},
		establish: func(ctx context.Context) error {
			return errors.Join(identity.establish(ctx, writer, exclude), identity.check(ctx))
		},
	}, nil
}

// connectFrozen opens a store whose folder is full or cannot be written, where
// SQLite cannot make the files that it shares with other processes. It serves reads,
// and each write fails with cause. It returns nil if a log holds part of the data.
func (s *Store) connectFrozen(ctx context.Context, cause error) *database {
	if log, err := os.Stat(s.file(storeFile + "-wal")); err == nil && log.Size() > 0 {
		return nil
	}
	reader, err := poolOn(s.file(storeFile), "&mode=ro&immutable=1&_pragma=temp_store(memory)", 4)
	if err != nil {
		return nil
	}
	db := &database{
		writer: reader, reader: reader, river: riversqlite.New(reader),
		group: &commitGroup{inPlace: func(context.Context) error { return cause }},
	}
	if db.version(ctx) != schemaVersion {
		_ = reader.Close() // cause is the failure to tell
		return nil
	}
	return db
}

// openSQLite returns a pool on a file that only its owner can read, and makes the
// file if need be.
func openSQLite(path, params string, connections int) (*sql.DB, error) {
	if err := createPrivate(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return poolOn(path, params, connections)
}

func poolOn(path, params string, connections int) (*sql.DB, error) {
	name := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	connector, err := sqlite.NewConnector("file:" + name + "?_pragma=busy_timeout(30000)" + params)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(cachingConnector{connector})
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// createPrivate makes an empty file and its folder. It never opens a file that
// exists, since closing that would drop SQLite's locks on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// sqliteCode returns the primary result code in err, or zero.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func damaged(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB
}

func diskIsFull(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR || errors.Is(err, syscall.ENOSPC)
}

func folderIsReadOnly(err error) bool {
	if code := sqliteCode(err); code == sqlite3.SQLITE_READONLY || code == sqlite3.SQLITE_CANTOPEN {
		return true
	}
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR)
}

// remedyFor tells the owner what to do about the failures that can be fixed.
func remedyFor(err error) bilingual.Text {
	restore := bilingual.Sprintf("run `madoguchi restore` with a backup, such as the newest in the folder %s",
		"%s フォルダの最新のものなど、バックアップを `madoguchi restore` で復元してください", BackupFolder)
	switch {
	case errors.Is(err, ErrLost):
		return bilingual.Sprintf("%s, or delete %s to go on with whatever is there now; then restart the server",
			"保存先のファイルが削除されたか、置き換えられています。%s。今あるもので続けるには %s を削除します。その後、サーバーを再起動してください",
			restore, idFile)
	case diskIsFull(err):
		return bilingual.Text{
			EN: "the disk may be full or over its quota: free some space",
			JA: "ディスクの容量が足りないようです。空きを増やしてください",
		}
	case folderIsReadOnly(err):
		return bilingual.Text{
			EN: "the folder cannot be written: let this user write to it and its files, or set `state:` to another",
			JA: "フォルダに書き込めません。フォルダと中のファイルの権限を直すか、`state:` で別のフォルダを指定してください",
		}
	case damaged(err):
		return bilingual.Sprintf("the file is damaged: %s", "ファイルが壊れています。%s", restore)
	case postgresCode(err) == noSchema:
		return bilingual.Text{EN: "create the schema that search_path names", JA: "search_path に指定したスキーマを作成してください"}
	}
	return bilingual.Text{}
}
