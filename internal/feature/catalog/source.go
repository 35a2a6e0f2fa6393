package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// A source is where a catalog's table comes from. newSource is the only code that
// knows which kinds there are; all other code asks the source.
type source interface {
	describe() Description
	// version tells what the source holds now. It is cheap, and never fetches.
	version() (version, error)
	// fetch brings a remote table up to date. A failure shows in the next version.
	fetch(context.Context)
	// fetching reports whether any process is in the middle of a fetch.
	fetching() bool
}

// Description is what there is to know of a catalog's source.
type Description struct {
	Key   string         // the key of the config that names it
	Label bilingual.Text // for the console
	// File is the table on this machine, which the owner may replace by an upload.
	// It is "" for a table that is fetched from time to time.
	File string
	// Web is set for a table on the web. No call waits for it once there is a
	// table, and since nobody reviews its changes, large ones are held back.
	Web bool
	// identity tells the source from others, alike on every machine. It may be secret.
	identity string
}

// Remote reports whether the table is fetched, and so may differ between machines.
func (d Description) Remote() bool { return d.File == "" }

// Source describes where the table comes from.
func (c *Catalog) Source() Description { return c.source.describe() }

func (c *Catalog) newSource() source {
	switch entry := c.config; {
	case entry.URL != "":
		return c.urlSource()
	case entry.WooCommerce != "":
		return c.shopSource()
	case entry.SQL != "":
		return c.sqlSource()
	}
	return file(c.config.File)
}

// A version is one state of a source, or one upload.
type version struct {
	name    string    // of the file or the catalog, for the owner's messages
	tag     string    // changes whenever the content may have; "" if there is none
	time    time.Time // of the data
	content blob      // not set for an upload, which is in the store
	digest  string    // of the content, where it is known without reading

	due     bool  // it is time to fetch again
	failure error // of the last fetch; the content is from an earlier one
	// overFile is, for an upload, what Catalog.overFile gave when it was published.
	overFile string
}

// A blob is a table's bytes. Where they are on disk only the path is passed
// around, so that the server never holds a large table.
type blob struct {
	Path string
	Data []byte
}

func (b blob) read() ([]byte, error) {
	if b.Path == "" {
		return b.Data, nil
	}
	return ReadFile(b.Path)
}

// digest is that of the bytes. Uploads in the store hold such digests, so it must not change.
func (b blob) digest() (string, error) {
	if b.Path == "" {
		return digest(b.Data), nil
	}
	f, err := os.Open(b.Path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%d:", info.Size())
	_, err = io.Copy(hash, io.LimitReader(f, table.MaxSize+1))
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
}

// ReadFile reads a table's file, but no more of it than shows it to be too large.
func ReadFile(path string) ([]byte, error) {
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return io.ReadAll(io.LimitReader(r, table.MaxSize+1))
}

// file is the path of a table on disk.
type file string

func (f file) describe() Description {
	return Description{
		Key: "file", File: string(f), identity: filepath.Base(string(f)),
		Label: bilingual.Text{EN: "The file on the server", JA: "サーバー上のファイル"},
	}
}

func (f file) version() (version, error) {
	path := string(f)
	info, err := os.Stat(path)
	if err != nil {
		return version{}, err
	}
	return version{name: filepath.Base(path), tag: watch.Tag(path, info), time: info.ModTime(), content: blob{Path: path}}, nil
}

func (file) fetch(context.Context) {}

func (file) fetching() bool { return false }
