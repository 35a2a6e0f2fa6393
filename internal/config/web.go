package config

import (
	"encoding/hex"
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

	Logo  Path  `yaml:"logo" doc:"A PNG, JPEG, WebP or SVG file, for the top of every page."`
	Color Color `yaml:"color" doc:"The colour of buttons and links, as \"#b03060\". It is darkened or lightened until it can be read."`

	Cards      *bool  `yaml:"cards" doc:"false keeps results from being shown as cards in the chat."`
	CardDomain string `yaml:"card_domain" doc:"The cards' ui.domain, for a host that asks for one."`
}

func (p *Pages) validate(*Config) error {
	kind := strings.ToLower(filepath.Ext(string(p.Logo)))
	if p.Logo != "" && !slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp", ".svg"}, kind) {
		return p.At("logo").expected("a .png, .jpg, .webp or .svg file", ".png、.jpg、.webp、.svg のファイル")
	}
	return nil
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

// Color is red, green and blue. The zero value is none.
type Color []uint8

func (c *Color) decodeFrom(at Place) error {
	text, err := at.text()
	if err != nil {
		return err
	}
	digits := strings.TrimPrefix(text, "#")
	if len(digits) == len("fff") {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if *c, err = hex.DecodeString(digits); err != nil || len(*c) != 3 {
		return at.expected(`a colour in quotes, such as "#b03060"`, `"#b03060" のように引用符で囲んだ色`)
	}
	return nil
}
