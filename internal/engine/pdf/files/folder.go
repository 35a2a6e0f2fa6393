package files

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Folder is the one folder that callers may read and write. Neither a path nor a
// symbolic link leads out of it, and only PDFs and images that are not hidden are
// within reach, in case it also holds other things.
type Folder struct {
	Dir string // "" if there is none
	// Denied keeps this caller out of all of it.
	Denied bool
	// Closed are files and folders in it that this caller may not reach, as
	// absolute paths with links resolved. They look as if they were not there.
	Closed []string
}

// Entry is a file in the Folder.
type Entry struct {
	Path     string `json:"path"`
	Bytes    int64  `json:"bytes"`
	Modified string `json:"modified"`
}

// within checks name, and calls use with the open folder and the name as the disk spells it.
func (f Folder) within(name string, extensions []string, use func(root *os.Root, name string) error) error {
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
	switch {
	case strings.Contains(name, "://") || strings.HasPrefix(name, "//"):
		return refusal.New(refusal.Invalid,
			"Nothing is fetched from a URL. Give the file as a data: URI, or by its path in the PDF folder.",
			"URLからは取得しません。ファイルは data: URI か、PDFフォルダ内のパスで指定してください。")
	case !fs.ValidPath(name) || strings.ContainsFunc(name, unicode.IsControl) || strings.Contains(name, ":") || strings.Contains("/"+name, "/."):
		return refusal.New(refusal.Invalid,
			"Give a path inside the PDF folder, such as 2027/name%s, without .. or a leading /.",
			"PDFフォルダ内のパスを 2027/name%s のように指定してください。.. や先頭の / は使えません。", extensions[0])
	case !slices.Contains(extensions, strings.ToLower(path.Ext(name))):
		return refusal.New(refusal.Invalid,
			"Give a path inside the PDF folder that ends in %s.", "PDFフォルダ内の、%s で終わるパスを指定してください。", strings.Join(extensions, ", "))
	}
	root, err := f.open()
	if err != nil {
		return err
	}
	defer root.Close()
	// macOS and its archives spell が as two characters.
	for _, spelling := range []string{name, norm.NFD.String(name), norm.NFC.String(name)} {
		if _, err := root.Lstat(spelling); err == nil {
			name = spelling
			break
		}
	}
	if !f.reaches(name, extensions) {
		return noSuchFile()
	}
	return use(root, name)
}

// reaches applies the folder's rules to where name really leads, since a link
// with a harmless name can point at anything. The file need not exist yet.
func (f Folder) reaches(name string, extensions []string) bool {
	dir, err := filepath.EvalSymlinks(f.Dir)
	if err != nil {
		return false
	}
	target := resolve(filepath.Join(dir, filepath.FromSlash(name)))
	inside, err := filepath.Rel(dir, target)
	hidden := strings.Contains("/"+filepath.ToSlash(inside), "/.") // and so is .., which leads out
	closed := slices.ContainsFunc(f.Closed, func(closed string) bool { return holds(closed, target) })
	return err == nil && !hidden && !closed && slices.Contains(extensions, strings.ToLower(filepath.Ext(target)))
}

// resolve follows the links in as much of a path as exists.
func resolve(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(resolve(dir), filepath.Base(name))
	}
	return name
}

// holds reports whether name is dir or lies in it. Some disks ignore letter case
// and how が is spelled, so this does too.
func holds(dir, name string) bool {
	spell := func(s string) string { return strings.ToLower(norm.NFC.String(s)) + string(filepath.Separator) }
	return strings.HasPrefix(spell(name), spell(dir))
}

func noSuchFile() error {
	return refusal.New(refusal.NotFound,
		"The PDF folder has no such file. list_pdfs shows what it holds.",
		"PDFフォルダにそのファイルはありません。list_pdfs で一覧を確認できます。")
}

func (f Folder) open() (*os.Root, error) {
	if f.Dir == "" {
		return nil, refusal.New(refusal.Invalid,
			"This server has no PDF folder (pdf.folder in its config). Give the file inline, or by the id of a result.",
			"このサーバーにはPDFフォルダ（設定の pdf.folder）がありません。ファイルは直接、または結果のidで指定してください。")
	}
	if f.Denied {
		return nil, refusal.New(refusal.Invalid,
			"Files in the PDF folder need credentials that open list_pdfs. Give the file in base64, or by the id of a result.",
			"PDFフォルダのファイルには、list_pdfs を使える認証情報が必要です。ファイルはbase64か、結果のidで指定してください。")
	}
	if err := os.MkdirAll(f.Dir, 0o750); err != nil {
		return nil, err
	}
	return os.OpenRoot(f.Dir)
}

// ReadPDF returns a PDF of at most limit bytes.
func (f Folder) ReadPDF(name string, limit int64) ([]byte, error) {
	return f.read(name, limit, ".pdf")
}

func (f Folder) read(name string, limit int64, extensions ...string) (data []byte, err error) {
	err = f.within(name, extensions, func(root *os.Root, name string) error {
		info, err := root.Stat(name) // before opening, which would block on a named pipe
		if err != nil || !info.Mode().IsRegular() {
			return noSuchFile()
		}
		file, err := root.Open(name)
		if err != nil {
			return refusal.New(refusal.Invalid,
				"The server may not read this file. Check its permissions.", "このファイルを読み取れません。アクセス権を確認してください。")
		}
		defer file.Close()
		data, err = ReadAll(file, info.Size(), limit)
		return err
	})
	return data, err
}

// checkSize refuses a file whose size is over limit.
func checkSize(size, limit int64) error {
	if size > limit {
		return refusal.New(refusal.TooLarge,
			"The file is %.1f MiB, and this call has room for %.1f MiB. Use smaller or fewer files.",
			"ファイルが %.1f MiB あり、この呼び出しで扱える %.1f MiB を超えています。ファイルを小さくするか減らしてください。",
			float64(size)/(1<<20), float64(limit)/(1<<20))
	}
	return nil
}

// ReadAll reads a file of a known size, unless that is over limit.
func ReadAll(file io.Reader, size, limit int64) ([]byte, error) {
	if err := checkSize(size, limit); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err := io.ReadFull(file, data)
	return data, err
}

// Existing returns the file that saving under name would replace, or nil.
func (f Folder) Existing(name string) (found *Entry, err error) {
	err = f.within(name, []string{".pdf"}, func(root *os.Root, name string) error {
		info, err := root.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || !info.Mode().IsRegular() {
			return refusal.New(refusal.Invalid,
				"That path leaves the PDF folder, or is not an ordinary file. Choose another.",
				"そのパスはPDFフォルダの外を指しているか、通常のファイルではありません。別のパスを指定してください。")
		}
		found = new(entryOf(name, info))
		return nil
	})
	return found, err
}

func entryOf(name string, info fs.FileInfo) Entry {
	return Entry{name, info.Size(), info.ModTime().Format(time.RFC3339)}
}

// Save writes a PDF whole or not at all, making folders as needed.
func (f Folder) Save(name string, pdf []byte) error {
	return f.within(name, []string{".pdf"}, func(root *os.Root, name string) error {
		if err := root.MkdirAll(path.Dir(name), 0o750); err != nil {
			return err
		}
		mode := fs.FileMode(0o640)
		if old, err := root.Lstat(name); err == nil {
			mode = old.Mode().Perm()
		}
		draft := path.Join(path.Dir(name), "."+rand.Text())
		file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		_, err = file.Write(pdf)
		if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
			err = root.Rename(draft, name)
		}
		if err != nil {
			_ = root.Remove(draft)
		}
		return err
	})
}

// List returns up to limit PDFs whose paths contain part, and whether it left any out.
func (f Folder) List(part string, limit int) (entries []Entry, truncated bool, err error) {
	const maxVisited = 100_000
	root, err := f.open()
	if err != nil {
		return nil, false, err
	}
	defer root.Close()
	part, visited := fold.Key(part), 0
	err = fs.WalkDir(root.FS(), ".", func(name string, d fs.DirEntry, err error) error {
		if visited++; visited > maxVisited {
			truncated = true
			return fs.SkipAll
		}
		if hidden := name != "." && strings.HasPrefix(path.Base(name), "."); err != nil || hidden || !fs.ValidPath(name) {
			if d != nil && d.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if !strings.EqualFold(path.Ext(name), ".pdf") || !strings.Contains(fold.Key(name), part) {
			return nil
		}
		if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() && f.reaches(name, []string{".pdf"}) {
			if truncated = len(entries) == limit; truncated {
				return fs.SkipAll
			}
			entries = append(entries, entryOf(name, info))
		}
		return nil
	})
	return entries, truncated, err
}
