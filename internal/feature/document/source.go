package document

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/document"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

// read returns the source's pages. earlier is what is being served, and may be nil.
func (c *collection) read(ctx context.Context, earlier *passage.Index) (*document.Collection, error) {
	web := document.Site{Address: c.Address(), Exclude: c.Exclude, Earlier: func(id string) (page *passage.Page) {
		if earlier != nil {
			page, _ = earlier.Page(id) // a damaged index has nothing to keep
		}
		return page
	}}
	switch {
	case c.WordPress != "":
		return web.ReadWordPress(ctx)
	case c.Sitemap != "":
		return web.ReadSitemap(ctx)
	}
	files, err := c.listFiles()
	c.readStamp.Store(new(stampOf(files)))
	if err != nil {
		return nil, err
	}
	return document.ReadFiles(files)
}

// checkFiles refuses a config that names a file which is not there, or must not be served.
func (c *collection) checkFiles() error {
	var problems []error
	for i, path := range c.Files {
		_, err := c.filesAt(string(path))
		if _, missing := os.Stat(string(path)); missing != nil && c.copy.State().Digest == "" {
			c.site.Watch(string(path)) // saving it retries a reload
			err = bilingual.Error("there is no file or folder %s", "%s というファイルやフォルダはありません", filepath.Base(string(path)))
		}
		problems = append(problems, c.At("files").Index(i).Explain(err))
	}
	return errors.Join(problems...)
}

func (c *collection) listFiles() (files []document.File, err error) {
	for _, path := range c.Files {
		found, err := c.filesAt(string(path))
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

// filesAt returns a file, or those in a folder. Of a folder it leaves out hidden
// files, links, and what the config gives to other callers than this collection's.
func (c *collection) filesAt(path string) (files []document.File, err error) {
	name := filepath.Base(path)
	root, err := filepath.EvalSymlinks(path)
	if err != nil {
		return []document.File{{Path: path, Name: name, Needed: true}}, nil //nolint:nilerr // reading it says what is wrong
	}
	access := c.site.Config.AccessTo(c.Documents)
	guarded := slices.DeleteFunc(c.site.Config.GuardedPaths(), func(g config.GuardedPath) bool { return g.Access == access })
	isGuarded := func(path string) bool {
		return slices.ContainsFunc(guarded, func(g config.GuardedPath) bool { return g.Path == path })
	}
	if err := c.refusePrivate(root, access.IsPublic() && isGuarded(root)); err != nil {
		return nil, err
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		isLeftOut := err == nil && path != root && (strings.HasPrefix(entry.Name(), ".") || isGuarded(path))
		switch {
		case err != nil:
			return bilingual.Error("%s cannot be read", "%s を読み込めません", name)
		case len(files) > document.MaxPages: // ReadFiles refuses so many
			return fs.SkipAll
		case isLeftOut && entry.IsDir():
			return fs.SkipDir
		case path == root && !entry.IsDir() && !document.IsReadable(name):
			return bilingual.Error("%s is not .md, .txt or .html; save it as one of those",
				"%s は読み込めません。.md、.txt、.html のいずれかで保存してください", name)
		case !isLeftOut && entry.Type().IsRegular() && document.IsReadable(name+path[len(root):]):
			files = append(files, document.File{Path: path, Name: filepath.ToSlash(name + path[len(root):]), Needed: path == root})
		}
		return nil
	})
	return files, err
}

func (c *collection) refusePrivate(root string, isGuarded bool) error {
	holds := func(dir, path string) bool {
		inside, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(inside)
	}
	secret := ""
	if isGuarded {
		secret = root
	}
	for _, private := range c.site.Added.PrivatePaths {
		if resolved, err := filepath.EvalSymlinks(private); err == nil {
			private = resolved
		}
		if holds(root, private) || holds(private, root) {
			secret = private
		}
	}
	if secret == "" {
		return nil
	}
	return bilingual.Error("this would give away %s; put what is public in a folder of its own",
		"%s が公開されてしまいます。公開するものは専用のフォルダに入れてください", filepath.Base(secret))
}

// stampOf returns text that changes whenever the files may have.
func stampOf(files []document.File) string {
	hash := sha256.New()
	for _, file := range files {
		if info, err := os.Stat(file.Path); err == nil {
			fmt.Fprintln(hash, file.Name, watch.Tag(file.Path, info))
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// indexPath returns "" when there is no usable folder. The name changes with
// whatever decides which pages are read, so that no withdrawn page is served from
// an older index. It does not change when a bundle is uploaded.
func (c *collection) indexPath() string {
	cfg := c.site.Config
	dir, err := cfg.MakeStateDir("index")
	if err != nil {
		return ""
	}
	identity := fmt.Appendf(nil, "%q %q %q %q", passage.Format, c.WordPress, c.Sitemap, c.Exclude)
	for _, path := range c.Files {
		inside, _ := filepath.Rel(cfg.Dir, string(path))
		identity = fmt.Appendf(identity, " %q", filepath.ToSlash(inside))
		for _, guarded := range config.GuardedWithin(cfg.GuardedPaths(), string(path)) {
			identity = fmt.Appendf(identity, " %q %v", filepath.Base(guarded.Path), guarded.Access)
		}
	}
	sum := sha256.Sum256(identity)
	return filepath.Join(dir, fmt.Sprintf("%s%x.index", c.filePrefix(), sum[:6]))
}

func (c *collection) filePrefix() string { return "documents." + c.Key + "." }

// removeOlder removes the files of sources that the collection had before.
func (c *collection) removeOlder(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, c.filePrefix()) && !strings.HasPrefix(name, filepath.Base(path)) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), name)) // Windows refuses while it is open
		}
	}
}
