package bundle

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
)

// placedFile is a file or folder that the config names, with its name in the
// private folder.
type placedFile struct {
	config.NamedFile
	name string
}

// placeFiles keeps the name of whatever lies in the config's folder, and brings
// the rest in under its last name, where the owner can find it.
func placeFiles(cfg *config.Config) []placedFile {
	taken := map[string]bool{} // in lower case, as the owner's machine may not tell cases apart
	reserved := []string{config.FileName, config.BundleFile, config.InvitationFile, rulesFile, blankPage, stepsFile, cronFile, cronScript, contentsFile, licensesFolder}
	top := func(name string) string {
		first, _, _ := strings.Cut(name, "/")
		return strings.ToLower(first)
	}
	for _, name := range reserved {
		taken[top(name)] = true
	}

	files := slices.DeleteFunc(cfg.Files(), staysBehind)
	names := map[string]string{} // by absolute path
	for _, file := range files {
		if inside, err := filepath.Rel(cfg.Dir, file.Path); err == nil && filepath.IsLocal(inside) && !taken[top(filepath.ToSlash(inside))] {
			names[file.Path] = filepath.ToSlash(inside)
		}
	}
	for _, name := range names {
		taken[top(name)] = true
	}
	placed := make([]placedFile, len(files))
	for i, file := range files {
		if names[file.Path] == "" {
			name := filepath.Base(file.Path)
			for n := 2; taken[top(name)]; n++ {
				name = path.Join("files"+strconv.Itoa(n), filepath.Base(file.Path))
			}
			names[file.Path], taken[top(name)] = name, true
		}
		placed[i] = placedFile{file, names[file.Path]}
	}
	return placed
}

// staysBehind is true of the state, of what only serve uses, and of paths that
// describe the host.
func staysBehind(file config.NamedFile) bool {
	setting := file.Setting()
	if setting == "state" || setting == "mail.sendmail" || strings.HasPrefix(setting, "tls.") {
		return true
	}
	_, err := os.Stat(file.Path)
	return err != nil && path.IsAbs(file.Written) && (isDatabase(file) || setting == "pdf.folder")
}

func isDatabase(file config.NamedFile) bool { return strings.HasPrefix(file.Setting(), "databases.") }

// addNamedFiles returns the paths that the host must read differently.
func (b *Bundle) addNamedFiles() (moved map[string]string, err error) {
	cfg := b.options.Config
	moved = map[string]string{}
	var copied []string
	for _, file := range placeFiles(cfg) {
		if file.name != file.Written {
			moved[file.Written] = file.name
		}
		if slices.Contains(copied, file.Path) {
			continue
		}
		copied = append(copied, file.Path)
		if err := b.addNamedFile(file); err != nil {
			return nil, err
		}
	}
	return moved, nil
}

func (b *Bundle) addNamedFile(file placedFile) error {
	cfg, name := b.options.Config, path.Join(b.layout.private(), file.name)
	info, err := os.Stat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file.Errorf("there is no file %s; paths start from the config's folder",
			"ファイル %s がありません。パスは設定ファイルのフォルダから書きます", file.Path)
	case err != nil:
		return file.Wrap(err)
	case info.IsDir():
		return b.addFolder(file, name)
	case !isDatabase(file.NamedFile):
		return file.Wrap(b.copy(file.Path, name))
	case cfg.WritesTo(file.Path):
		b.notes = append(b.notes, b.language.Sprintf("The host writes to a copy of %[1]s that it makes once, %[2]s. Later bundles leave that copy alone.",
			"サーバーは最初に %[1]s の複製（%[2]s）を作り、そちらに書き込みます。あとから上書きアップロードしても、この複製は変わりません。",
			file.name, path.Join(b.layout.state(), config.LiveDatabases, file.name)))
	}
	if err := database.CopySQLite(file.Path, b.path(name)); err != nil {
		return file.Wrap(err)
	}
	return os.Chmod(b.path(name), 0o644)
}

// addFolder leaves out links and hidden files, which are never served.
func (b *Bundle) addFolder(folder placedFile, name string) error {
	for _, private := range []string{b.options.Config.File, string(b.options.Config.State), b.options.Out} {
		if holds(folder.Path, private) {
			return folder.Errorf("this folder would be uploaded whole, and it holds %s; name a folder of its own",
				"このフォルダは丸ごとアップロードされますが、中に %s があります。専用のフォルダを指定してください", private)
		}
	}
	return folder.Wrap(fs.WalkDir(os.DirFS(folder.Path), ".", func(inside string, entry fs.DirEntry, err error) error {
		hidden := inside != "." && strings.HasPrefix(path.Base(inside), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden:
			return err
		case entry.IsDir():
			return os.MkdirAll(b.path(path.Join(name, inside)), 0o755)
		case entry.Type().IsRegular():
			return b.copy(filepath.Join(folder.Path, inside), path.Join(name, inside))
		}
		return nil
	}))
}

func holds(folder, name string) bool {
	inside, err := filepath.Rel(followLinks(folder), filepath.Join(followLinks(filepath.Dir(name)), filepath.Base(name)))
	return err == nil && filepath.IsLocal(inside)
}

func followLinks(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// copy keeps the file's time, which is the date of a table's data.
func (b *Bundle) copy(from, name string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := b.write(name, nil); err != nil {
		return err
	}
	target, err := os.OpenFile(b.path(name), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(b.path(name), info.ModTime(), info.ModTime()))
}

// asInOriginal makes a fault in the bundle's copy of the config name the file
// that the owner must fix.
func (b *Bundle) asInOriginal(err error) error {
	private, cfg := b.path(b.layout.private()), b.options.Config
	return errors.New(strings.NewReplacer(filepath.Join(private, config.FileName), cfg.File, private, cfg.Dir).Replace(err.Error()))
}
