package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
)

// formatVersion is raised whenever the same table would give other items or
// another payload, which makes every cached index stale.
const formatVersion = 4

// inputs is what a look at the sources shows: all that an index would be made from.
type inputs struct {
	table    version // the newer of source and upload
	source   version
	upload   version // the newest, if there is one
	uploaded bool
	aliases  []Alias // from the console
	// missing says why there is no table or no alias file to read.
	missing error
	stamp   string // changes whenever any of this may have
}

// look costs a few system calls, and reads no table.
func (c *Catalog) look(ctx context.Context) inputs {
	var in inputs
	var err error
	if in.source, err = c.source.version(); err != nil {
		in.missing = c.fileError(c.Source().Key, c.Source().File, err)
	}
	in.table = in.source
	if overlay := c.options.Overlay; overlay != nil {
		in.upload, in.aliases = overlay.newest(ctx), overlay.aliases(ctx)
	}
	mayReplace := in.upload.tag != "" && !strings.HasPrefix(in.upload.overFile, acceptedPrefix)
	if mayReplace && (err != nil || !in.source.time.After(in.upload.time)) {
		in.table, in.uploaded, in.missing = in.upload, true, nil
	}
	var aliasFile version
	if path := string(c.config.Aliases); path != "" {
		if aliasFile, err = file(path).version(); err != nil {
			in.missing = c.fileError("aliases", path, err)
		}
	}
	in.stamp = digest(fmt.Appendf(nil, "%q %q %q %q %v %v",
		in.upload.tag, in.source.tag, aliasFile.tag, in.aliases, in.missing != nil, in.source.failure))
	return in
}

// savedFiles are the inputs that somebody may be in the middle of saving.
func (c *Catalog) savedFiles() []string { return []string{c.Source().File, string(c.config.Aliases)} }

// age is how long those files have stayed unchanged.
func (c *Catalog) age() time.Duration { return time.Since(watch.Written(c.savedFiles()...)) }

// identify returns a digest of the content and the settings, without paths or
// times. It also settles which table is the newest, and fetches an upload's bytes.
func (c *Catalog) identify(ctx context.Context, in *inputs) (_ string, err error) {
	if !in.uploaded && in.table.digest == "" {
		if in.table.digest, err = in.table.content.digest(); err != nil {
			return "", c.fileError("file", c.Source().File, err)
		}
		// A deployment gives the file a new time, but must not bring back the prices
		// that the upload replaced.
		if strings.TrimPrefix(in.upload.overFile, acceptedPrefix) == in.table.digest {
			in.table, in.uploaded = in.upload, true
		}
	}
	if in.uploaded {
		if in.table.content.Data, err = c.options.Overlay.read(ctx, in.upload); err != nil {
			return "", c.config.Wrap(err)
		}
		in.table.digest = digest(in.table.content.Data)
	}
	aliasFile, err := blob{Path: string(c.config.Aliases)}.digest()
	if err != nil {
		return "", c.fileError("aliases", string(c.config.Aliases), err)
	}
	return digest(fmt.Appendf(nil, "%s %s %s %q", c.settings(), in.table.digest, aliasFile, in.aliases)), nil
}

func (c *Catalog) fileError(key, path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return c.config.At(key).Errorf("there is no file %s; paths start from the config's folder",
			"ファイル %s がありません。パスは設定ファイルのフォルダから書きます", path)
	}
	return c.config.At(key).Wrap(err)
}

// settings digests the parts of the config that shape an index.
func (c *Catalog) settings() string {
	cfg := c.config
	text := fmt.Appendf(nil, "%d %q", formatVersion, [][]string{
		{string(c.options.Language), cfg.Encoding, cfg.ID, cfg.Name, cfg.Reading, c.topic()},
		{cfg.Image, cfg.Link, cfg.Price, cfg.Minutes}, cfg.Sheet, cfg.Search, cfg.Show, cfg.TradeWords,
	})
	text = fmt.Appendf(text, "\n%q", cfg.Where)
	text = fmt.Appendf(text, "\n%q", c.termColumns())
	text = fmt.Appendf(text, "\n%q", c.across())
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
