package config

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
)

// Documents is one collection of the shop's own text.
type Documents struct {
	Place
	ToolOptions
	Description string       `yaml:"description" doc:"What the text is about."`
	Files       []Path       `yaml:"files" doc:"Markdown, text and HTML files, or folders of them."`
	WordPress   string       `yaml:"wordpress" doc:"The address of a WordPress site, whose published pages and posts are read, in place of files."`
	Sitemap     string       `yaml:"sitemap" doc:"The address of a sitemap, whose pages on the same host are read, in place of files."`
	Exclude     []string     `yaml:"exclude" doc:"Pages of the site whose paths begin like this are left out, as with /blog/."`
	Refresh     Duration     `yaml:"refresh" default:"1h" doc:"How often the site is read again."`
	Examples    []string     `yaml:"examples" doc:"Questions shown in the description and on the pages, and run by check."`
	Tools       CatalogTools `yaml:"tools" doc:"Other names for the two tools."`
}

// SearchTool returns the name of the tool that finds passages.
func (d *Documents) SearchTool() string { return cmp.Or(d.Tools.Search, "search_"+d.Key) }

// GetTool returns the name of the tool that gives a whole section or page.
func (d *Documents) GetTool() string { return cmp.Or(d.Tools.Get, "get_"+d.Key) }

// Address returns that of the web site, or "" for files.
func (d *Documents) Address() string { return cmp.Or(d.WordPress, d.Sitemap) }

// AccessTo returns the access of the more open of a collection's two tools.
func (c *Config) AccessTo(d *Documents) (access madoguchi.Access) {
	for _, tool := range []string{d.SearchTool(), d.GetTool()} {
		access = d.stated()
		if override := c.Tools.Get(tool); override != nil {
			if access, _ = override.Over(Place{}, access); override.Off() { // a contradiction is reported elsewhere
				access.Private = true
			}
		}
		if access.IsPublic() {
			break
		}
	}
	return access
}

func (d *Documents) validate(*Config) error {
	problems := []error{d.needsOneOf("files", "wordpress", "sitemap")}
	// The name goes into tool names and the names of cache files.
	if d.Key == "" || strings.Trim(strings.ToLower(d.Key), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		problems = append(problems, d.Errorf("name documents with ASCII letters, digits and _, and put other text in title",
			"名前には半角の英数字と _ を使い、日本語の名前は title に書いてください"))
	}
	for _, key := range []struct{ name, value string }{{"wordpress", d.WordPress}, {"sitemap", d.Sitemap}} {
		address, err := url.Parse(key.value)
		if d.Has(key.name) && (err != nil || address.Host == "" || address.User != nil || !IsSafeAddress(address)) {
			problems = append(problems, d.At(key.name).Errorf("give an address that starts with https://, with no password in it",
				"https:// で始まる、パスワードを含まないアドレスを書いてください"))
		}
	}
	if d.Has("files") && len(d.Files) == 0 {
		problems = append(problems, d.At("files").Errorf("name at least one file", "ファイルをひとつ以上書いてください"))
	}
	for _, key := range []string{"refresh", "exclude"} {
		if d.Has("files") && d.Has(key) {
			problems = append(problems, d.At(key).Errorf("this goes with wordpress or sitemap; files are read again whenever they change",
				"wordpress か sitemap と一緒に使う設定です。ファイルは変更されるたびに読み直します"))
		}
	}
	for i, start := range d.Exclude {
		if !strings.HasPrefix(start, "/") {
			problems = append(problems, d.At("exclude").Index(i).Errorf("give the beginning of a path, such as /blog/",
				"/blog/ のように、パスの先頭部分を書いてください"))
		}
	}
	return errors.Join(problems...)
}
