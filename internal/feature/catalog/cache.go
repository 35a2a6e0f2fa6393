package catalog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

// The cache folder holds these files for each catalog. Only the process that has
// the lock writes the first three, each in one step.
//
//	catalog.NAME.json              the record
//	catalog.NAME.KEY.index         the index being served
//	catalog.NAME.SOURCE.last-good  the last good table, which a change is compared with
//	catalog.NAME.SOURCE.fetched    the newest copy of a remote table
//	catalog.NAME.lock

// record is kept beside the index. With it a new process finds the index
// without reading the table, and the last good one when the table is broken.
type record struct {
	Origin string    `json:"origin"`
	Saved  time.Time `json:"saved"`

	// The inputs that were last taken in or refused.
	Stamp  string `json:"stamp"`
	Tag    string `json:"tag"`             // of the source
	Inputs string `json:"inputs"`          // what identify gave
	Upload string `json:"upload,omitzero"` // the tag of the newest
	refusal
	// FetchFailure says why there may be newer inputs than those.
	FetchFailure string `json:"fetch_failure,omitzero"`
	// TellAt is when the owner is next told that the table is held back.
	TellAt time.Time `json:"tell_at,omitzero"`

	// The table being served.
	built
	Name     string    `json:"name"`
	Time     time.Time `json:"time"`
	Uploaded bool      `json:"uploaded,omitzero"`
	Shared   string    `json:"shared,omitzero"` // the last Key whose table other replicas can have
}

// refusal says why the newest inputs are not the ones being served.
type refusal struct {
	Problem string `json:"problem,omitzero"`
	// RetryAt is set if the same inputs may fare better later.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Failed is set if the worker did not finish, which is no fault of the table's content.
	Failed bool `json:"failed,omitzero"`
	// Held is set if the owner may accept the table as it is.
	Held bool `json:"held,omitzero"`
}

// built is what a call needs to know of an index without opening it.
type built struct {
	Key        string            `json:"key"`
	SheetNotes []string          `json:"sheet_notes,omitempty"`
	Units      map[string]string `json:"units,omitempty"`
	Origins    []string          `json:"origins,omitempty"`
	// Left marks the rows of the last good table that a held one has moved out of `where`.
	Left []rowKey `json:"left,omitempty"`
}

// cacheFile returns "" when there is no usable folder, which only costs time.
func (c *Catalog) cacheFile(suffix string) string {
	if c.options.CacheDir == nil {
		return ""
	}
	dir, err := c.options.CacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "catalog."+c.config.Key+suffix)
}

func (c *Catalog) sourceID() string { return digest([]byte(c.Source().identity))[:12] }

// sourceFile names a file that stays good when the settings change, but not the source.
func (c *Catalog) sourceFile(suffix string) string { return c.cacheFile("." + c.sourceID() + suffix) }

const goodSuffix = ".last-good"

func indexSuffix(key string) string { return "." + key + ".index" }

func (c *Catalog) origin() string { return digest([]byte(c.settings()), []byte(c.sourceID())) }

// adopt returns what the folder's record describes, or else s. A record of
// another origin may hold columns that are no longer shown, so it is ignored.
func (c *Catalog) adopt(s *snapshot) *snapshot {
	var r record
	data, err := os.ReadFile(c.cacheFile(".json"))
	if err != nil || json.Unmarshal(data, &r) != nil || r.Origin != c.origin() || !r.Saved.After(s.Saved) {
		return s
	}
	// An owner who starts a server or gives a command may have just removed the cause.
	startedByOwner := s.Saved.IsZero() && (c.options.Resident || c.options.ForOwner)
	if startedByOwner && !r.RetryAt.IsZero() {
		r.RetryAt = r.Saved
	}
	if r.Key == s.Key {
		return &snapshot{record: r, index: s.index}
	}
	index, err := search.OpenFile(c.cacheFile(indexSuffix(r.Key)), []byte(r.Key))
	if err != nil {
		return s
	}
	return &snapshot{record: r, index: index}
}

// save replaces the record, and then removes the files that it no longer needs.
// A process that has an older index open keeps it. The caller holds the lock.
func (c *Catalog) save(r *record) {
	r.Origin, r.Saved = c.origin(), time.Now()
	path := c.cacheFile(".json")
	data, err := json.Marshal(r)
	if err != nil || path == "" || atomicfile.Write(path, data) != nil {
		return // without it, the table is only read again
	}
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		suffix, isOurs := strings.CutPrefix(entry.Name(), "catalog."+c.config.Key+".")
		suffix = "." + suffix
		isNeeded := suffix == ".json" || suffix == ".lock" || suffix == indexSuffix(r.Key) || suffix == "."+c.sourceID()+goodSuffix ||
			strings.HasPrefix(suffix, "."+c.sourceID()+".fetched")
		if isOurs && !isNeeded && r.Key != "" { // a config that cannot be served must not cost the last one its files
			_ = os.Remove(filepath.Join(dir, entry.Name())) // Windows refuses while it is open; a later save removes it
		}
	}
}

// RemoveCache deletes the files from which another process would serve the table.
func (c *Catalog) RemoveCache() error {
	err := os.Remove(c.cacheFile(".json"))
	_ = os.Remove(c.cacheFile(indexSuffix(c.live.Load().Key))) // Windows refuses while it is open; without the record it is idle
	return errors.Join(err, os.Remove(c.sourceFile(goodSuffix)))
}

// lock lets one process at a time take in a table. Where the folder allows no
// lock, each works for itself.
func (c *Catalog) lock() (unlock func()) {
	lock := flock.New(c.cacheFile(".lock"))
	_ = lock.Lock()
	return func() { _ = lock.Close() }
}

// tryLock reports whether another process is taking in the table. It fails where
// the folder allows no lock, and so no process can work for another.
func (c *Catalog) tryLock() (busy bool, err error) {
	lock := flock.New(c.cacheFile(".lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR)) // fails in a folder that is read-only
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil, err
}
