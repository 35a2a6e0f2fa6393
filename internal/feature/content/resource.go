// Package content serves the config's resources and prompts.
package content

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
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
	f, err := options.namedFile(name, resource.MIMEType)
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
// used as a path, and links and hidden files are left out.
func addFolder(s *madoguchi.Server, folder madoguchi.Resource, dir string, options Options) error {
	dir, err := options.locate(dir)
	if err != nil {
		return err
	}
	files := 0
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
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
			return fmt.Errorf(options.Language.Pick("a folder may hold at most %d files", "フォルダに置けるファイルは %d 個までです"), maxFolderFiles)
		}
		resource := folder
		resource.URI = strings.TrimSuffix(folder.URI, "/") + (&url.URL{Path: "/" + name}).EscapedPath()
		resource.Name, resource.Title = folder.Name+"/"+name, strings.TrimSpace(folder.Title+" "+name)
		resource.MIMEType = cmp.Or(folder.MIMEType, mimeTypeOf(name))
		return s.AddResource(resource, file{dir, name, resource.MIMEType, options.Language}.serve)
	})
}
