// Package publish lists a server in the MCP Registry, and writes the plugin
// package for ChatGPT's review.
//
// Each directory has a function that builds its document from the config, and
// records in a report what the directory would refuse. [Review] runs only those
// functions, so the check command and a real submission apply the same rules.
package publish

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/idna"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

const (
	serverSchema = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
	maxText      = 100 // characters of a title or description
	maxName      = 200
	maxVersion   = 255
)

// entry is a server.json.
type entry struct {
	Schema      string   `json:"$schema"`
	Name        string   `json:"name"`
	Title       string   `json:"title,omitzero"`
	Description string   `json:"description"`
	Version     string   `json:"version"`
	Remotes     []remote `json:"remotes"`
}

type remote struct {
	Type    string   `json:"type"`
	URL     string   `json:"url"`
	Headers []header `json:"headers,omitempty"`
}

type header struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Required    bool   `json:"isRequired"`
	Secret      bool   `json:"isSecret"`
}

// newEntry describes the server at site, whose host must be in ASCII.
func newEntry(cfg *config.Config, site *url.URL, now time.Time) entry {
	labels := strings.Split(site.Hostname(), ".")
	slices.Reverse(labels)
	endpoint := remoteAt(site)
	if cfg.Private && !cfg.Auth.HasOAuth() {
		endpoint.Headers = []header{{"Authorization", "Bearer, a space, and your API key", true, true}}
	}
	return entry{
		Schema: serverSchema, Name: strings.Join(labels, ".") + "/" + cfg.Name,
		Title: strings.TrimSpace(cfg.Title), Description: strings.TrimSpace(cfg.Description),
		Version: cmp.Or(cfg.Version, datedVersion(now)), Remotes: []remote{endpoint},
	}
}

func remoteAt(site *url.URL) remote {
	return remote{Type: "streamable-http", URL: site.String() + "/mcp"}
}

// datedVersion stands in for a config's version. Both directories want a new
// version each time, and order them as semantic ones.
func datedVersion(now time.Time) string {
	now = now.UTC()
	return fmt.Sprintf("%d.%d.%d", now.Year(), int(now.Month())*100+now.Day(), now.Hour()*10000+now.Minute()*100+now.Second())
}

// exampleSite stands in for an address that is not known, so that the rest can be judged.
func exampleSite() *url.URL { return &url.URL{Scheme: "https", Host: "shop.example"} }

// parseSite spells a public address as the registry does: 日本語.jp as xn--wgv71a119e.jp.
func parseSite(address string) (*url.URL, error) {
	site, err := config.ParseWebAddress(config.TrimEndpoint(address))
	if err != nil {
		return nil, err
	}
	host, err := idna.ToASCII(strings.ToLower(site.Hostname()))
	site.Host = strings.Replace(strings.ToLower(site.Host), strings.ToLower(site.Hostname()), host, 1)
	return site, err
}

// isProvable reports whether the registry would fetch a proof from the site.
func isProvable(site *url.URL) bool {
	host := site.Hostname()
	_, notAddress := netip.ParseAddr(host)
	return site.Scheme == "https" && notAddress != nil && strings.Contains(host, ".") &&
		!slices.ContainsFunc([]string{".localhost", ".internal", ".local", ".home.arpa", ".github.io"}, func(suffix string) bool {
			return strings.HasSuffix("."+host, suffix)
		})
}

// reviewEntry applies the registry's rules to the config's words.
func reviewEntry(r *check.Report, cfg *config.Config) {
	const subject = "MCP Registry"
	if n := utf8.RuneCountInString(strings.TrimSpace(cfg.Description)); n == 0 || n > maxText {
		r.Fail(subject, "the description has %d characters, and needs 1 to %d", "description が %d 字です（1〜%d 字が必要です）", n, maxText).
			Fix("Write one short sentence in `description:`.", "`description:` に短い一文を書いてください。")
	}
	if n := utf8.RuneCountInString(strings.TrimSpace(cfg.Title)); n > maxText {
		r.Fail(subject, "the title has %d characters, and may have %d", "title が %d 字です（上限は %d 字）", n, maxText).Fix("Shorten `title:`.", "`title:` を短くしてください。")
	}
	if !regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._-]*[a-zA-Z0-9]$`).MatchString(cfg.Name) {
		refuseName(r, subject, cfg.Name)
	}
	if regexp.MustCompile(`^latest$|^[\^~<>=]|\s|\|\||(^|\.)[xX*](\.|$)`).MatchString(cfg.Version) || len(cfg.Version) > maxVersion {
		refuseVersion(r, subject, cfg.Version)
	}
}

func refuseSite(r *check.Report, address string) {
	r.Fail("url", "directories take only a public https address on your own domain, not %q", "ディレクトリに登録できるのは、自分のドメインの https アドレスだけです（%q）", address).
		Fix("Set `url:` or --url, as in https://shop.example.", "`url:` か --url に、https://shop.example のように指定してください。")
}

func refuseName(r *check.Report, subject, name string) {
	r.Fail(subject, "the name %q is not accepted", "名前 %q は使えません", name).
		Fix("Write `name:` as in bike-shop, and put other text in `title:`.", "`name:` は bike-shop のような半角英数字にし、日本語の名前は `title:` に書いてください。")
}

func refuseVersion(r *check.Report, subject, version string) {
	r.Fail(subject, "%q is not one exact version", "%q は特定のバージョンではありません", version).
		Fix("Write `version:` as in 1.0.0, or leave it out.", "`version:` を 1.0.0 のように書くか、省略してください。")
}

// indented returns a document as a JSON file.
func indented(document any) ([]byte, error) {
	text, err := json.Marshal(document, jsontext.WithIndent("  "), json.Deterministic(true))
	return append(text, '\n'), err
}
