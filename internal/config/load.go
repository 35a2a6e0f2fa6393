package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
)

// FileName is the config's name unless another is given.
const FileName = "madoguchi.yaml"

// StateVariable, in the environment, names the state folder whatever the config says.
const StateVariable = "MADOGUCHI_STATE"

// maxFileSize is far above any real config; it catches a wrong file.
const maxFileSize = 4 << 20

// Load reads the config at path.
func Load(path string) (*Config, error) {
	path = fileIn(path)
	data, err := Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Read returns the bytes of a config, for [Parse].
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no config at %s; `madoguchi init TABLE` writes one (設定ファイルがありません)", path)
	}
	if err != nil {
		return nil, err
	}
	if info.Size() == 0 && info.Mode().IsRegular() { // as at the start of an upload
		return nil, fmt.Errorf("%s: the config is empty (設定ファイルが空です)", path)
	}
	if info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s: a config may hold at most %d MB; is this the right file?", path, maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// Default is what is served from dir when there is no config: the japan toolset.
func Default(dir string) (*Config, error) {
	c, err := Parse(filepath.Join(dir, FileName), []byte("toolsets: [japan]"))
	if err != nil {
		return nil, err
	}
	c.File = ""
	return c, nil
}

// Parse reads data as if it were the config at path, and reports all the
// mistakes that it finds.
func Parse(path string, data []byte) (*Config, error) {
	file, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	text, err := charset.Decode(data)
	if strings.Contains(text, "\x00") {
		err = errors.New("the file is not text; save it as UTF-8 (UTF-8 で保存し直してください)")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	src := &source{name: path, dir: filepath.Dir(file), data: data}
	if err := src.readBundle(); err != nil {
		return nil, err
	}
	root, err := parseTree(src, text)
	if err != nil {
		return nil, err
	}
	top := Place{source: src, node: root}
	if top.Has("language") { // needed before decoding, whose messages are in it
		src.language = madoguchi.Language(top.At("language").node.text)
	}

	c := &Config{File: file, Dir: src.dir}
	var d decoder
	d.decode(top, reflect.ValueOf(c).Elem(), "")
	c.URL = cmp.Or(src.bundle.URL, c.URL)
	if len(d.problems) == 0 {
		for _, v := range d.validators {
			d.report(v.validate(c))
		}
	}
	if err := errors.Join(d.problems...); err != nil {
		return nil, err
	}
	if c.State == "" || c.Bundled() || os.Getenv(StateVariable) != "" {
		var state string
		state, err = defaultState(c.Dir)
		c.State = Path(state)
	}
	return c, err
}

// StateOf returns the state folder of the config at path, whose bytes are data.
// It reads only the line of `state`, so the rest may be broken.
func StateOf(path string, data []byte) string {
	for line := range bytes.Lines(data) {
		if bytes.HasPrefix(bytes.TrimPrefix(line, []byte("\uFEFF")), []byte("state:")) {
			if c, err := Parse(path, line); err == nil {
				return string(c.State)
			}
		}
	}
	state, _ := defaultState(filepath.Dir(path)) // if this fails, so does Parse
	return state
}

// defaultState returns the state folder of a config in dir that names none.
func defaultState(dir string) (string, error) {
	return filepath.Abs(cmp.Or(os.Getenv(StateVariable), bundleState(dir), filepath.Join(dir, ".madoguchi")))
}

// Bytes returns the file as it was read.
func (c *Config) Bytes() []byte { return c.source.data }

// WrittenPath returns the path that [Parse] was given, by which errors name the file.
func (c *Config) WrittenPath() string { return c.source.name }

// Sources lists the files that [Load] may read for path.
func Sources(path string) []string {
	path = fileIn(path)
	return []string{path, filepath.Join(filepath.Dir(path), envFileName)}
}

// fileIn lets a folder stand for the config in it.
func fileIn(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return cmp.Or(Find(path), filepath.Join(path, FileName))
	}
	return path
}

// Resolve makes a path relative to the config absolute. Fields of type [Path]
// already are.
func (c *Config) Resolve(path string) string { return c.source.resolve(path) }

// MakeStateDir returns the state folder, or a folder inside it, and makes it on
// first need, readable by its owner only.
func (c *Config) MakeStateDir(inside ...string) (string, error) {
	dir := filepath.Join(string(c.State), filepath.Join(inside...))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf(c.source.language.Pick(
			"cannot make the state folder (name a writable one with `state:` or MADOGUCHI_STATE): %w",
			"状態フォルダを作れません（書き込めるフォルダを `state:` か MADOGUCHI_STATE で指定してください）: %w"), err)
	}
	return dir, nil
}
