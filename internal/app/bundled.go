package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/database"
)

// closeBundleFolders takes back the permissions that an FTP upload gives. Where
// the program runs as its owner, the web server then cannot read the folders.
func (s *Site) closeBundleFolders() {
	if !s.Config.Bundled() {
		return
	}
	for _, folder := range []string{s.Config.Dir, string(s.Config.State)} {
		if info, err := os.Stat(folder); err == nil && info.Mode().Perm()&0o077 != 0 {
			_ = os.Chmod(folder, 0o700) // refused where the program runs as another user
		}
	}
}

// databaseURL returns the URL to open. In a bundle, a SQLite file that queries
// write to is copied into the state folder once, where no upload replaces it.
func (s *Site) databaseURL(entry *config.Database) (string, error) {
	c := s.Config
	if !c.Bundled() || entry.SQLiteFile() == "" {
		return entry.URL, nil
	}
	uploaded := c.Resolve(entry.SQLiteFile())
	name, err := filepath.Rel(c.Dir, uploaded)
	if err != nil || !filepath.IsLocal(name) {
		return entry.URL, nil //nolint:nilerr // a file elsewhere on the host is no part of the bundle
	}
	live := filepath.Join(string(c.State), config.LiveDatabases, name)
	_, err = os.Stat(live)
	if errors.Is(err, fs.ErrNotExist) {
		if !c.WritesTo(uploaded) {
			return "sqlite:" + uploaded, nil
		}
		err = database.CopySQLite(uploaded, live)
	}
	return "sqlite:" + live, err
}

// UnbundledChanges names, for the owner, what was changed in this machine's own
// console. That is in the store, which no bundle holds.
func (s *Site) UnbundledChanges(ctx context.Context) (notes []string) {
	if s.Config.Store != "" || !s.store.Exists() { // the host shares a store on the network
		return nil
	}
	aliases, _ := s.aliasChecks(ctx) // a store that cannot be read has nothing to bring
	if len(aliases) > 0 {
		notes = append(notes, s.pick("The aliases made in this machine's console stay behind; add them to the alias file.",
			"このパソコンの管理画面で登録した別名は、サーバーに送られません。別名の表に書き足してください。"))
	}
	for _, entry := range s.Config.Catalogs {
		if entry.File == "" {
			continue
		}
		if status, err := s.catalogStatus(ctx, entry.Key); err == nil && status.Uploaded {
			notes = append(notes, fmt.Sprintf(s.pick(
				"The table uploaded in this machine's console stays behind, and the host will serve the older %[1]s. Save the new table as %[1]s, and make the bundle again.",
				"このパソコンの管理画面で公開した価格表はサーバーに送られず、古い %[1]s が使われます。新しい表を %[1]s として保存し、bundle を作り直してください。"), filepath.Base(string(entry.File))))
		}
	}
	return notes
}
