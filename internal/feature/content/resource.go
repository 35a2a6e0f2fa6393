// Package content serves the config's resources and prompts.
//
// Every file is found when the config is read, and gets a URI of its own, so no
// text from a caller is ever used as a path. Of two entries that hold the same
// file, the one that names it more closely decides who may read it.
package content

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

const maxFolderFiles = 1000

// Options are what resources and prompts need from around them.
type Options struct {
	Language madoguchi.Language
	// Private lists files and folders that no resource may be, lie in, or hold.
	Private []string
	// Guarded lists files and folders that have an access of their own.
	Guarded []config.GuardedPath
	// Watch is told of each file and folder before it is read.
	Watch func(paths ...string)
	// Lazy leaves files unread until they are asked for.
	Lazy bool
	// Complete returns what offers the names of a catalog.
	Complete func(catalog string) func(ctx context.Context, typed string) ([]string, error)
}

// AddResource adds an entry of `resources:`.
func AddResource(s *madoguchi.Server, entry *config.Resource, options Options) error {
	access, err := entry.Over(entry.Place, madoguchi.Access{})
	if err != nil {
		return err
	}
	if strings.Contains(entry.URI, "{") {
		return entry.At("uri").Errorf("a URI here has no { }; use `folder:` to serve many files", "URI に { } は使えません。複数のファイルには `folder:` を使ってください")
	}
	resource := madoguchi.Resource{
		URI:  cmp.Or(entry.URI, "madoguchi://resources/"+url.PathEscape(entry.Key)),
		Name: entry.Key, Title: entry.Title, Description: entry.Description, MIMEType: entry.MIMEType, Access: access,
	}
	switch {
	case entry.File != "":
		return entry.At("file").Wrap(addFile(s, resource, string(entry.File), options))
	case entry.Folder != "":
		return entry.At("folder").Wrap(addFolder(s, resource, string(entry.Folder), options))
	}
	resource.MIMEType = cmp.Or(resource.MIMEType, "text/plain")
	return entry.Wrap(s.AddResource(resource, constant(madoguchi.ResourceContents{Text: entry.Text})))
}

type readFunc = func(context.Context, madoguchi.Args) (madoguchi.ResourceContents, error)

func constant(contents madoguchi.ResourceContents) readFunc {
	return func(context.Context, madoguchi.Args) (madoguchi.ResourceContents, error) { return contents, nil }
}

func addFile(s *madoguchi.Server, resource madoguchi.Resource, name string, options Options) error {
	resource.MIMEType = cmp.Or(resource.MIMEType, mimeTypeOf(name))
	f, err := options.namedFile(name, resource.MIMEType, resource.Access)
	if err != nil {
		return err
	}
	if options.Lazy {
		return s.AddResource(resource, f.serve)
	}
	contents, err := f.read()
	if err != nil {
		return err
	}
	return s.AddResource(resource, constant(contents))
}

// addFolder adds each file as a resource of its own. No part of a URI is ever
// used as a path, and links and hidden files are left out. So is whatever another
// entry guards more narrowly: that entry alone serves it.
func addFolder(s *madoguchi.Server, folder madoguchi.Resource, dir string, options Options) error {
	dir, err := options.locate(dir, folder.Access)
	if err != nil {
		return err
	}
	if !folder.Access.IsPublic() {
		if err := addMissingFiles(s, folder, options.Language); err != nil {
			return err
		}
	}
	guarded := config.GuardedWithin(options.Guarded, dir)
	files := 0
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		closed := slices.ContainsFunc(guarded, func(g config.GuardedPath) bool {
			return g.Path == filepath.Join(dir, name) && isWider(folder.Access, g.Access)
		})
		hidden := name != "." && (closed || strings.HasPrefix(path.Base(name), "."))
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden:
			return err
		}
		options.Watch(filepath.Join(dir, name))
		if !entry.Type().IsRegular() {
			return nil
		}
		if files++; files > maxFolderFiles {
			return errors.New(options.Language.Sprintf(
				"a folder may hold at most %d files", "フォルダに置けるファイルは %d 個までです", maxFolderFiles))
		}
		resource := folder
		resource.URI = strings.TrimSuffix(folder.URI, "/") + (&url.URL{Path: "/" + name}).EscapedPath()
		resource.Name, resource.Title = folder.Name+"/"+name, strings.TrimSpace(folder.Title+" "+name)
		resource.MIMEType = cmp.Or(folder.MIMEType, mimeTypeOf(name))
		return s.AddResource(resource, file{dir, name, resource.MIMEType, options.Language}.serve)
	})
}

// isWider reports whether access a lets in a caller whom b, which is not public, keeps out.
func isWider(a, b madoguchi.Access) bool {
	return a.IsPublic() || b.Scope != "" && a.Scope != b.Scope
}

// addMissingFiles answers for every other URI in a private folder, so that the
// refusal is the same whether or not a file exists.
func addMissingFiles(s *madoguchi.Server, folder madoguchi.Resource, language madoguchi.Language) error {
	folder.Name += "/"
	folder.URI = strings.TrimSuffix(folder.URI, "/") + "/{+path}"
	return s.AddResource(folder, func(context.Context, madoguchi.Args) (madoguchi.ResourceContents, error) {
		return madoguchi.ResourceContents{}, language.Errorf(madoguchi.NotFound,
			"This folder has no such file. List the resources to see its files.",
			"このフォルダにそのファイルはありません。リソースの一覧で確認してください。")
	})
}
