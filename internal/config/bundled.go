package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A bundle keeps its config and data in private-ID, and its state in state-ID
// beside that. The ID is random, so that neither can be asked for by name where
// the web server ignores the rules that close them.
const (
	PrivatePrefix = "private-"
	StatePrefix   = "state-"
	// BundleIDLength is the length of an ID, in base 32.
	BundleIDLength = 26
	// BundleFile, in the private folder, holds a [Bundle].
	BundleFile = "bundle.json"
	// InvitationFile, beside the config, makes the console's one-time link work.
	InvitationFile = "console-link.json"
	// LiveDatabases, in the state folder, holds the SQLite files that queries write to.
	LiveDatabases = "databases"
)

// Bundle is how the host differs from the owner's machine. With it the config
// is uploaded unchanged, and so can be uploaded again by itself.
type Bundle struct {
	URL string `json:"url"`
	// Moved maps a path, as the config writes it, to its place in the private folder.
	Moved map[string]string `json:"moved,omitempty"`
	// Variables are the values of ${NAME}, unless the environment or .env has them.
	Variables map[string]string `json:"variables,omitempty"`
}

// NamedFile is a file or folder that the config names.
type NamedFile struct {
	Place
	Written string // as it stands in the config
	Path    string // absolute
}

// Setting returns where the file is named, as in catalogs.models.file.
func (f NamedFile) Setting() string { return f.path }

// Files lists every value of type [Path], and every SQLite database.
func (c *Config) Files() []NamedFile {
	files := slices.Clone(c.source.files)
	for _, entry := range c.Databases {
		if written := entry.SQLiteFile(); written != "" {
			files = append(files, NamedFile{entry.At("url"), written, c.Resolve(written)})
		}
	}
	return files
}

// Bundled reports whether the config lies in a bundle.
func (c *Config) Bundled() bool { return c.BundleID() != "" }

// bundleID returns the ID in a folder's name, or "" if it is no bundle's.
func bundleID(name, prefix string) string {
	if id, ok := strings.CutPrefix(name, prefix); ok && IsBundleID(id) {
		return id
	}
	return ""
}

// IsBundleID reports whether text has the form of an ID.
func IsBundleID(text string) bool {
	return len(text) == BundleIDLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

func (s *source) readBundle() error {
	if bundleID(filepath.Base(s.dir), PrivatePrefix) == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(s.dir, BundleFile))
	if err == nil {
		err = json.Unmarshal(data, &s.bundle)
	}
	if err != nil {
		return fmt.Errorf("%s is missing or cut short; upload the bundle again (もう一度アップロードしてください): %w", BundleFile, err)
	}
	return nil
}

func bundleFolders(parent, prefix string) []string {
	entries, _ := os.ReadDir(parent) // an unreadable folder holds no bundle
	var folders []string
	for _, entry := range entries {
		if bundleID(entry.Name(), prefix) != "" {
			folders = append(folders, filepath.Join(parent, entry.Name()))
		}
	}
	return folders
}

// Find returns the config in dir, or else that of the bundle there, or else "".
// Bundles made on two machines have two IDs; the last uploaded is taken.
func Find(dir string) string {
	found := filepath.Join(dir, FileName)
	if _, err := os.Lstat(found); err == nil {
		return found
	}
	found = ""
	var newest time.Time
	for _, folder := range bundleFolders(dir, PrivatePrefix) {
		var uploaded time.Time
		if info, err := os.Stat(filepath.Join(folder, BundleFile)); err == nil {
			uploaded = info.ModTime()
		}
		if found == "" || uploaded.After(newest) {
			found, newest = filepath.Join(folder, FileName), uploaded
		}
	}
	return found
}

// bundleState returns the state folder that goes with a private folder, or ""
// for any other folder. One that is already in use wins whatever its ID, so that
// a bundle from another machine finds the requests too.
func bundleState(private string) string {
	id := bundleID(filepath.Base(private), PrivatePrefix)
	if id == "" {
		return ""
	}
	parent := filepath.Dir(private)
	for _, folder := range bundleFolders(parent, StatePrefix) {
		for _, sign := range []string{"store.db", LiveDatabases} {
			if _, err := os.Lstat(filepath.Join(folder, sign)); err == nil {
				return folder
			}
		}
	}
	return filepath.Join(parent, StatePrefix+id)
}

// WritesTo reports whether a query may change the SQLite file at a path.
func (c *Config) WritesTo(path string) bool {
	return slices.ContainsFunc(c.Queries, func(q Query) bool {
		entry, err := c.Database(q.Place, q.Database)
		return q.Write && err == nil && c.Resolve(entry.SQLiteFile()) == path
	})
}

// BundleID returns the secret ID of the bundle that the config lies in, or "".
func (c *Config) BundleID() string { return bundleID(filepath.Base(c.Dir), PrivatePrefix) }
