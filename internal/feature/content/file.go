package content

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
)

const maxFileSize = 4 << 20

// file is read through its folder, which no link can then lead out of.
type file struct {
	dir, name string
	mimeType  string
	language  madoguchi.Language
}

// locate returns where a path in the config really leads, unless serving it with
// this access would give something away.
func (o Options) locate(name string, access madoguchi.Access) (string, error) {
	o.Watch(name)
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", errors.New(o.Language.Sprintf("cannot find it: %w", "見つかりません: %w", err))
	}
	givesAway := func(path string) error {
		return errors.New(o.Language.Sprintf(
			"this would give away %s; put what is public in a folder of its own",
			"%s が公開されてしまいます。公開するものは専用のフォルダに入れてください", filepath.Base(path)))
	}
	for _, private := range o.Private {
		if resolved, err := filepath.EvalSymlinks(private); err == nil {
			private = resolved
		}
		if contains(target, private) || contains(private, target) {
			return "", givesAway(private)
		}
	}
	for _, guarded := range o.Guarded {
		if guarded.Path == target && guarded.Access.Scope != "" && access.IsPublic() {
			return "", givesAway(target)
		}
	}
	return target, nil
}

func contains(dir, name string) bool {
	inside, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(inside)
}

func (o Options) namedFile(name, mimeType string, access madoguchi.Access) (file, error) {
	target, err := o.locate(name, access)
	return file{filepath.Dir(target), filepath.Base(target), mimeType, o.Language}, err
}

func (f file) read() (madoguchi.ResourceContents, error) {
	opened, err := os.OpenInRoot(f.dir, f.name)
	if err != nil {
		return madoguchi.ResourceContents{}, err
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, maxFileSize+1))
	switch {
	case err != nil:
		return madoguchi.ResourceContents{}, err
	case len(data) > maxFileSize:
		return madoguchi.ResourceContents{}, f.language.Errorf(madoguchi.Unavailable,
			"The file is larger than %d MB, the most that is served.", "ファイルが上限の %d MB を超えています。", maxFileSize>>20)
	case !isText(f.mimeType):
		return madoguchi.ResourceContents{Blob: data}, nil
	}
	text, err := charset.Decode(data)
	return madoguchi.ResourceContents{Text: text}, err
}

func (f file) serve(context.Context, madoguchi.Args) (madoguchi.ResourceContents, error) {
	contents, err := f.read()
	if errors.Is(err, fs.ErrNotExist) {
		err = f.language.Errorf(madoguchi.NotFound, "The file has been removed.", "このファイルは削除されました。")
	}
	return contents, err
}

// mimeTypeOf does not ask package mime, whose answers differ from host to host
// and cost each CGI request the reading of the system's tables.
func mimeTypeOf(name string) string {
	switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")); extension {
	case "", "txt":
		return "text/plain"
	case "md":
		return "text/markdown"
	case "csv", "html":
		return "text/" + extension
	case "json", "xml", "yaml", "pdf":
		return "application/" + extension
	case "png", "gif", "webp", "jpeg":
		return "image/" + extension
	case "jpg":
		return "image/jpeg"
	case "svg":
		return "image/svg+xml"
	}
	return "application/octet-stream"
}

func isText(mimeType string) bool {
	return strings.HasPrefix(mimeType, "text/") ||
		strings.HasSuffix(mimeType, "json") || strings.HasSuffix(mimeType, "xml") || strings.HasSuffix(mimeType, "yaml")
}
