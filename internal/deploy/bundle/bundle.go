// Package bundle makes a folder to upload into the web root of a shared host.
//
// [Make] checks its options, fills a temporary folder, and only then puts that in
// place of the last bundle. The config is copied unchanged, and [config.Bundle]
// says what differs on the host. A bundle holds no store and no signing key, so
// uploading it over a live site loses nothing.
//
// Three things guard its private files: rules for Apache, folder names that
// cannot be guessed, and permissions.
package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/licenses"
)

// Options say what to make.
type Options struct {
	Config *config.Config
	OS     string // linux or freebsd
	URL    string // the public address
	Out    string // the folder to make
	// Program is the server binary. If it is empty, one is looked for.
	Program string
	// NoOptions leaves the Options directive out of .htaccess.
	NoOptions bool
	// Index opens the bundle's own config, and builds its indexes in a state folder.
	Index func(configPath, state string) (notes []string, err error)
	// Invite makes the console's one-time link, and the [config.InvitationFile] for it.
	Invite func(publicURL string) (link string, file []byte)
}

// Bundle is a folder that has been made.
type Bundle struct {
	options     Options
	language    madoguchi.Language
	layout      layout
	dir         string // where it is being put together
	programSize int64
	link        string   // to the console
	notes       []string // for the owner
}

// Make writes the folder. If it fails, an earlier bundle there is left as it was.
func Make(options Options) (*Bundle, error) {
	b := &Bundle{options: options, language: options.Config.Language}
	if err := b.plan(); err != nil {
		return nil, err
	}
	out := b.options.Out
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(filepath.Dir(out), ".bundle-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	b.dir = dir
	for _, step := range []func() error{
		b.addFolders, b.addRules, b.addProgram, b.addConfig, b.addIndex, b.addInvitation, b.addDocuments,
		b.listContents, // last, since it lists what the others wrote
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(os.Chmod(dir, 0o755), os.RemoveAll(out)); err != nil {
		return nil, err
	}
	return b, os.Rename(dir, out)
}

// plan finds whatever can be wrong before anything is copied.
func (b *Bundle) plan() (err error) {
	options := &b.options
	if options.OS != "linux" && options.OS != "freebsd" {
		return errors.New(b.language.Sprintf("give --os freebsd (Sakura) or --os linux (Xserver and most others)",
			"--os freebsd（さくらのレンタルサーバ）か --os linux（エックスサーバーなど）を指定してください"))
	}
	if b.layout, err = newLayout(options.Config, options.URL); err != nil {
		return err
	}
	if options.Out, err = filepath.Abs(options.Out); err != nil {
		return err
	}
	if err := errors.Join(b.findProgram(), b.checkOut()); err != nil {
		return err
	}
	if !b.layout.secure {
		b.notes = append(b.notes, b.language.Sprintf("Assistants connect only to https addresses, and over http the console's password can be read on the way.",
			"アシスタントは https のアドレスにしか接続しません。また、http では管理画面のパスワードが盗み見られるおそれがあります。"))
	}
	b.layout.id, err = keepID(options.Config)
	return err
}

func (b *Bundle) addFolders() error {
	for _, folder := range []string{b.layout.private(), b.layout.state()} {
		if err := os.MkdirAll(b.path(folder), 0o755); err != nil {
			return err
		}
		if err := os.Chmod(b.path(folder), 0o700); err != nil {
			return err
		}
	}
	return nil
}

// addConfig copies the config as it is, with what it names.
func (b *Bundle) addConfig() error {
	cfg := b.options.Config
	moved, err := b.addNamedFiles()
	if err != nil {
		return err
	}
	differences, err := json.Marshal(config.Bundle{URL: b.layout.url(), Moved: moved, Variables: cfg.Variables()},
		json.Deterministic(true), jsontext.Multiline(true))
	if err != nil {
		return err
	}
	return errors.Join(
		b.write(path.Join(b.layout.private(), config.FileName), cfg.Bytes()),
		b.write(path.Join(b.layout.private(), config.BundleFile), append(differences, '\n')),
	)
}

// addIndex opens the bundle as the host will, but with a state folder of its own,
// and takes only the indexes and their tables from that: no store or key may be uploaded.
func (b *Bundle) addIndex() error {
	state, err := os.MkdirTemp("", "madoguchi-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(state)
	notes, err := b.options.Index(b.path(path.Join(b.layout.private(), config.FileName)), state)
	if err != nil {
		return b.asInOriginal(err)
	}
	b.notes = append(b.notes, notes...)
	for _, pattern := range []string{"index/*.index", "index/*.index.state", "index/*.json", "index/*.last-good"} {
		names, _ := fs.Glob(os.DirFS(state), pattern) // fails only for a bad pattern
		for _, name := range names {
			if err := b.copy(filepath.Join(state, name), path.Join(b.layout.state(), name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Bundle) addInvitation() error {
	link, file := b.options.Invite(b.layout.url())
	b.link = link
	return b.write(path.Join(b.layout.private(), config.InvitationFile), file)
}

func (b *Bundle) addDocuments() error {
	if err := os.CopyFS(b.path(path.Join(b.layout.private(), licensesFolder)), licenses.Files); err != nil {
		return err
	}
	script := path.Join(b.layout.private(), cronScript)
	return errors.Join(
		b.write(path.Join(b.layout.private(), stepsFile), []byte(b.steps(""))),
		b.write(path.Join(b.layout.private(), cronFile), []byte(b.cronSchedule()+" "+b.cronCommand()+"\n")),
		b.write(script, []byte("#!/bin/sh\ncd \"$(dirname \"$0\")/..\" && "+workCommand+"\n")),
		os.Chmod(b.path(script), 0o755),
	)
}

// path returns where a name, relative to the web root, is being written.
func (b *Bundle) path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

func (b *Bundle) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(b.path(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(b.path(name), data, 0o644)
}
