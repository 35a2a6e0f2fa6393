package bundle

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// Names inside a bundle.
const (
	programFile    = "madoguchi.cgi"
	rulesFile      = ".htaccess"
	blankPage      = "index.html" // stands in for a listing where the rules are missing
	stepsFile      = "README.txt"
	cronFile       = "cron.txt"
	cronScript     = "cron.sh" // for a host whose cron takes a file, as Lolipop's does
	contentsFile   = "contents.txt"
	licensesFolder = "licenses"
	// rootFolder holds the program when the address has no path, since the web
	// root's own .htaccess is WordPress's.
	rootFolder = "madoguchi"
)

// idFile, in the owner's state folder, gives every bundle made there the same ID.
const idFile = "bundle-id"

// layout is where things go, relative to the web root.
type layout struct {
	origin  string // https://shop.example
	host    string
	secure  bool
	folder  string // the program's
	atRoot  bool   // the address has no path
	signsIn bool   // staff sign in here
	id      string
}

func newLayout(cfg *config.Config, address string) (layout, error) {
	u, err := config.ParseWebAddress(config.TrimEndpoint(strings.TrimSpace(address)))
	if err != nil {
		return layout{}, errors.New(cfg.Language.Pick(
			"give the public address, as in --url https://shop.example/ai",
			"公開するアドレスを --url https://shop.example/ai の形で指定してください"))
	}
	folder := strings.TrimPrefix(u.Path, "/")
	if folder != "" && !isPlainPath(folder) {
		return layout{}, errors.New(cfg.Language.Pick(
			"the path of --url becomes a folder's name; use only letters, digits, - and _, as in https://shop.example/ai",
			"--url のパスはフォルダ名になります。https://shop.example/ai のように、半角の英数字と - _ だけを使ってください"))
	}
	return layout{
		origin:  u.Scheme + "://" + u.Host,
		host:    u.Hostname(),
		secure:  config.IsSafeAddress(u),
		folder:  cmp.Or(folder, rootFolder),
		atRoot:  folder == "",
		signsIn: cfg.Auth.SignIn,
	}, nil
}

// isPlainPath reports whether a path needs no quoting in .htaccess or a shell.
func isPlainPath(text string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	for part := range strings.SplitSeq(text, "/") {
		if part == "" || strings.Trim(part, plain) != "" {
			return false
		}
	}
	return true
}

func (l layout) url() string     { return l.origin + "/" + l.folder }
func (l layout) program() string { return path.Join(l.folder, programFile) }
func (l layout) private() string { return path.Join(l.folder, config.PrivatePrefix+l.id) }
func (l layout) state() string   { return path.Join(l.folder, config.StatePrefix+l.id) }

// forwarded lists the paths outside the program's folder that it answers.
func (l layout) forwarded() []string {
	const resource = ".well-known/oauth-protected-resource"
	paths := []string{
		".well-known/openai-apps-challenge", ".well-known/mcp-registry-auth",
		resource, path.Join(resource, l.folder), // the deeper wins, so one site can hold two bundles
	}
	if l.signsIn {
		paths = append(paths, path.Join(".well-known/oauth-authorization-server", l.folder))
	}
	if l.atRoot {
		paths = append(paths, "mcp", "api", "healthz", "readyz")
	}
	return paths
}

// ID returns the secret ID of the bundles made on this machine, or "" before the first.
func ID(cfg *config.Config) string {
	text, _ := os.ReadFile(filepath.Join(string(cfg.State), idFile))
	if id := strings.TrimSpace(string(text)); config.IsBundleID(id) {
		return id
	}
	return ""
}

func keepID(cfg *config.Config) (string, error) {
	if id := ID(cfg); id != "" {
		return id, nil
	}
	state, err := cfg.MakeStateDir()
	if err != nil {
		return "", err
	}
	id := strings.ToLower(rand.Text()[:config.BundleIDLength])
	return id, os.WriteFile(filepath.Join(state, idFile), []byte(id+"\n"), 0o600)
}

// PrivateURLs lists addresses that a bundle of this config, uploaded for a site's
// address, must not serve. It is empty if no bundle was made on this machine.
func PrivateURLs(cfg *config.Config, address string) []string {
	l, err := newLayout(cfg, address)
	if l.id = ID(cfg); err != nil || l.id == "" {
		return nil
	}
	names := []string{path.Join(l.state(), "store.db"), path.Join(l.state(), "audit.log")}
	for _, name := range []string{config.FileName, config.BundleFile, stepsFile} {
		names = append(names, path.Join(l.private(), name))
	}
	for _, file := range placeFiles(cfg) {
		names = append(names, path.Join(l.private(), file.name))
	}
	addresses := make([]string, len(names))
	for i, name := range names {
		addresses[i] = l.origin + (&url.URL{Path: "/" + name}).EscapedPath()
	}
	return addresses
}
