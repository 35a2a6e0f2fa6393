package catalog

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Source is where a catalog's table comes from.
type Source interface {
	// Version tells, cheaply, what Read would return. The zero Version means that
	// the source holds nothing, as before a first upload.
	Version(ctx context.Context) (Version, error)
	Read(ctx context.Context) (Content, error)
}

// Version identifies a state of a Source.
type Version struct {
	Name string    // of the file or query, for the owner's messages
	Tag  string    // changes whenever the content may have
	Time time.Time // of the data
	// OverFile is, for an upload, what Catalog.FileDigest gave when it was published.
	OverFile string
	// inPlace is set when the content can be read while it is being written.
	inPlace bool
}

// Content is either a file's bytes, or the columns and rows of a query.
type Content struct {
	File    []byte
	Columns []string
	Rows    [][]string
}

// Every returns a source that runs a query anew once in each interval. NULL is
// given as "".
func Every(interval time.Duration, name string, query func(context.Context) (columns []string, rows [][]string, err error)) Source {
	return periodic{interval, name, query}
}

type periodic struct {
	interval time.Duration
	name     string
	query    func(context.Context) ([]string, [][]string, error)
}

// Version follows the clock, so that processes agree on it without sharing state.
func (p periodic) Version(context.Context) (Version, error) {
	now := time.Now()
	return Version{Name: p.name, Tag: strconv.FormatInt(now.Truncate(p.interval).UnixNano(), 10), Time: now}, nil
}

func (p periodic) Read(ctx context.Context) (Content, error) {
	columns, rows, err := p.query(ctx)
	return Content{Columns: columns, Rows: rows}, err
}

// file is the path of a table on disk.
type file string

func (f file) Version(context.Context) (Version, error) {
	info, err := os.Stat(string(f))
	if err != nil {
		return Version{}, err
	}
	tag := fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changeTime(string(f)))
	return Version{Name: filepath.Base(string(f)), Tag: tag, Time: info.ModTime(), inPlace: true}, nil
}

func (f file) Read(context.Context) (Content, error) {
	data, err := ReadFile(string(f))
	return Content{File: data}, err
}

// FileDigest identifies the content of the config's file, or is "" if that cannot be read.
func (c *Catalog) FileDigest() string {
	data, err := ReadFile(string(c.config.File))
	if err != nil {
		return ""
	}
	return digest(data)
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
