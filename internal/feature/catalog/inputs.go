package catalog

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// formatVersion is raised whenever the same table would give other items or
// another payload, which makes every cached index stale.
const formatVersion = 3

// inputs is everything that an index is made from. look fills in the part that
// is cheap to learn, and read the rest.
type inputs struct {
	source   Source
	version  Version
	uploaded bool
	upload   Version // the newest, whether or not it is the source
	aliases  []Alias
	written  time.Time // the latest change to a file that is written in place
	stamp    string    // changes whenever the content may have

	content   Content
	aliasFile []byte
	key       string // of the content and settings alone, without paths or times
	parsed    bool   // no cached index had the key
}

func (c *Catalog) look(ctx context.Context) (inputs, error) {
	in := inputs{source: c.options.Source}
	var sourceErr, err error
	in.version, sourceErr = in.source.Version(ctx)
	if c.options.Upload != nil {
		if in.upload, err = c.options.Upload.Version(ctx); err != nil {
			return in, err
		}
		if in.upload.Tag != "" && (sourceErr != nil || in.upload.Time.After(in.version.Time)) {
			in.source, in.version, in.uploaded, sourceErr = c.options.Upload, in.upload, true, nil
		}
	}
	if sourceErr != nil {
		return in, c.fileError("file", c.config.File, sourceErr)
	}
	var aliasFile Version
	if c.config.Aliases != "" {
		if aliasFile, err = file(c.config.Aliases).Version(ctx); err != nil {
			return in, c.fileError("aliases", c.config.Aliases, err)
		}
	}
	if c.options.Aliases != nil {
		if in.aliases, err = c.options.Aliases(ctx); err != nil {
			return in, err
		}
	}
	for _, v := range []Version{in.version, aliasFile} {
		// A time in the future comes from another machine's clock, and says nothing.
		if v.inPlace && v.Time.After(in.written) && time.Until(v.Time) < settleTime {
			in.written = v.Time
		}
	}
	in.stamp = digest(fmt.Appendf(nil, "%q %q %q %q", in.upload.Tag, in.version.Tag, aliasFile.Tag, in.aliases))
	return in, nil
}

func (c *Catalog) read(ctx context.Context, in *inputs) (err error) {
	if in.content, err = in.source.Read(ctx); err != nil {
		return c.fileError("file", c.config.File, err)
	}
	// A deployment gives the file a new time, but must not bring back the prices
	// that the upload replaced.
	if !in.uploaded && in.upload.OverFile != "" && in.upload.OverFile == digest(in.content.File) {
		in.source, in.version, in.uploaded = c.options.Upload, in.upload, true
		return c.read(ctx, in)
	}
	if c.config.Aliases != "" {
		if in.aliasFile, err = ReadFile(string(c.config.Aliases)); err != nil {
			return c.fileError("aliases", c.config.Aliases, err)
		}
	}
	in.key = digest([]byte(c.settings()), in.content.File, in.aliasFile,
		fmt.Appendf(nil, "%q %q %q", in.content.Columns, in.content.Rows, in.aliases))
	return nil
}

func (c *Catalog) fileError(key string, path config.Path, err error) error {
	switch {
	case path == "":
		return c.config.Wrap(err)
	case errors.Is(err, fs.ErrNotExist):
		return c.config.At(key).Errorf("there is no file %s; paths start from the config's folder",
			"ファイル %s がありません。パスは設定ファイルのフォルダから書きます", path)
	}
	return c.config.At(key).Wrap(err)
}

// settings digests the parts of the config that shape an index.
func (c *Catalog) settings() string {
	cfg := c.config
	text := fmt.Appendf(nil, "%d %q", formatVersion, [][]string{
		{string(c.options.Language), cfg.Encoding, cfg.ID, cfg.Name, cfg.Reading, c.topic()}, cfg.Sheet, cfg.Search, cfg.Show,
	})
	bound := func(b *float64) float64 {
		if b == nil {
			return math.NaN()
		}
		return *b
	}
	for _, number := range cfg.Numbers {
		text = fmt.Appendf(text, "\n%q %q", number.Key, number.Units)
		for _, class := range number.Classes {
			text = fmt.Appendf(text, " %q %g %g", class.Words, bound(class.Min), bound(class.Max))
		}
	}
	return digest(text)
}

func digest(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:", len(part))
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// age is how long the files have stayed unchanged.
func (in *inputs) age() time.Duration { return time.Since(in.written) }

func (in *inputs) isText() bool {
	return len(in.content.File) > 0 && !bytes.HasPrefix(in.content.File, []byte("PK"))
}

func (in *inputs) endsLine() bool {
	text := bytes.TrimSuffix(in.content.File, []byte{0}) // UTF-16
	return in.isText() && (bytes.HasSuffix(text, []byte("\n")) || bytes.HasSuffix(text, []byte("\r")))
}
