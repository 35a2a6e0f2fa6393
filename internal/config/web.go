package config

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
)

// Pages hold what the pages cannot learn from the tools.
type Pages struct {
	Place
	Enabled *bool             `yaml:"enabled" doc:"false leaves only confirmation links and the console."`
	Privacy Document          `yaml:"privacy" doc:"The privacy policy: a .md or .txt file, or the address of a page."`
	Terms   Document          `yaml:"terms" doc:"The terms of use: a .md or .txt file, or the address of a page."`
	Intro   map[string]string `yaml:"intro" doc:"A sentence or two for people, by the name of a tool."`
}

// Off reports whether the owner switched the pages off.
func (p Pages) Off() bool { return p.Enabled != nil && !*p.Enabled }

// Document is a page of the owner's: on another site, or in a file. The zero value is none.
type Document struct{ URL, File string }

func (d *Document) decodeFrom(at Place) error {
	text, err := at.text()
	if err != nil {
		return err
	}
	switch u, err := url.Parse(text); {
	case err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "":
		d.URL = text
	case slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(text))):
		return (*Path)(&d.File).decodeFrom(at) // as a Path, it goes into a bundle
	default:
		return at.expected("a .md or .txt file, or an address that starts with https://", ".md か .txt のファイル、または https:// で始まるアドレス")
	}
	return nil
}

// Read returns the text of the file.
func (d Document) Read() (string, error) {
	data, err := os.ReadFile(d.File)
	if err != nil {
		return "", err
	}
	return charset.Decode(data)
}
