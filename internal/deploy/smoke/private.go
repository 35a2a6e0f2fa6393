package smoke

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// privateFiles asks for the files that would be served if the owner's folder,
// or a bundle, lay open in the web root.
func (t *test) privateFiles(ctx context.Context) {
	addresses := slices.Clone(t.Private)
	for _, name := range t.privateNames() {
		route := (&url.URL{Path: "/" + name}).EscapedPath()
		addresses = append(addresses, t.URL+route, t.origin+route)
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	var served []string
	var err error
	for _, address := range addresses {
		var open bool
		if open, err = t.isServed(ctx, address); err != nil {
			t.Warn("private files", "not all could be tried", "すべてを確認することはできませんでした").Because(err)
			break
		} else if open {
			served = append(served, address)
		}
	}
	if served != nil {
		t.Fail("private files", "anybody can download these", "次のファイルを誰でもダウンロードできます").With(served...).
			Fix("Remove them from the web root now, and upload a bundle with its .htaccess files. Change every key and password that they hold.",
				"すぐに公開フォルダから削除し、bundle を .htaccess ごとアップロードしてください。含まれていたキーやパスワードは変更してください。")
	} else if err == nil {
		t.Pass("private files", "none is served, of %d addresses tried", "%d 件のアドレスを試し、どれもダウンロードできませんでした", len(addresses))
	}
}

// isServed tells a file from the page with which many sites answer every address.
func (t *test) isServed(ctx context.Context, address string) (bool, error) {
	header := http.Header{"Range": {"bytes=0-1023"}}
	got, err := t.send(ctx, http.MethodGet, address, header, nil)
	if err != nil || got.Status/100 != 2 || got.isHTML() {
		return false, err
	}
	suffix := strings.ToLower(rand.Text())
	decoy, err := t.send(ctx, http.MethodGet, address+suffix, header, nil)
	if err != nil {
		return false, err
	}
	return decoy.Status/100 != 2 || strings.ReplaceAll(decoy.text(), suffix, "") != got.text(), nil
}

// privateNames are relative to the config's folder.
func (t *test) privateNames() []string {
	cfg := t.Config
	names := []string{config.FileName, ".env"}
	add := func(file string) {
		name, err := filepath.Rel(cfg.Dir, file)
		if err != nil || !filepath.IsLocal(name) {
			name = filepath.Base(file)
		}
		names = append(names, filepath.ToSlash(name))
	}
	if cfg.File != "" {
		add(cfg.File)
	}
	for _, file := range cfg.Files() {
		// Documents and fonts are meant to be read, and the site may well have its own copy.
		if kind, _, _ := strings.Cut(file.Setting(), "."); kind == "catalogs" || kind == "databases" || file.Setting() == "tls.key" {
			add(file.Path)
		}
	}
	for _, name := range []string{"store.db", "audit.log", "error.log", config.RegistryKeyFile} {
		names = append(names, path.Join(".madoguchi", name))
		if inside, err := filepath.Rel(cfg.Dir, string(cfg.State)); err == nil && filepath.IsLocal(inside) {
			add(filepath.Join(string(cfg.State), name))
		}
	}
	return names
}
