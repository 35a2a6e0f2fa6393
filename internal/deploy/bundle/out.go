package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// listContents records what was written, so that the next bundle can tell that
// replacing the folder loses nothing.
func (b *Bundle) listContents() error {
	list := path.Join(b.layout.private(), contentsFile)
	names, err := filesIn(b.dir)
	if err != nil {
		return err
	}
	return b.write(list, []byte(strings.Join(append(names, list), "\n")+"\n"))
}

// checkOut refuses a folder that holds anything but an earlier bundle: it may be
// a web root, or a live site with its requests.
func (b *Bundle) checkOut() error {
	out := b.options.Out
	names, err := filesIn(out)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return errors.New(b.language.Sprintf("--out must name a folder: %v", "--out にはフォルダを指定してください: %v", err))
	}
	ours := map[string]bool{}
	for _, name := range names {
		if path.Base(name) == contentsFile && strings.HasPrefix(path.Base(path.Dir(name)), config.PrivatePrefix) {
			list, _ := os.ReadFile(filepath.Join(out, name)) // without it, nothing is taken for ours
			for line := range strings.Lines(string(list)) {
				ours[strings.TrimSpace(line)] = true
			}
		}
	}
	for _, name := range names {
		if !ours[name] && !slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, path.Base(name)) {
			return errors.New(b.language.Sprintf("%s holds %s, which no bundle put there, so it is not replaced; name a new folder with --out",
				"%s には bundle が作ったものではないファイル（%s）があるため、置き換えません。--out で新しいフォルダを指定してください", out, name))
		}
	}
	return nil
}

func filesIn(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}
