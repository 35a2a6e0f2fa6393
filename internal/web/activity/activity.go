// Package activity counts calls and collects the searches that found nothing, for
// the console. A call only touches memory. The sums reach the store in batches or,
// under CGI and while there is no store, by way of a journal in the state folder.
package activity

import (
	"context"
	"hash/crc32"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

const (
	saveInterval = 3 * time.Second
	saveTimeout  = 5 * time.Second
	// callerTags is few enough that a tag says nothing of an address.
	callerTags = 4096
)

// A Recorder is safe for concurrent use. It never makes a store.
type Recorder struct {
	store   *store.Store
	journal journal
	log     *slog.Logger

	calls, misses, errors, limited atomic.Int64

	mu      sync.Mutex
	queries map[missKey]int64 // as they were typed
	callers map[uint16]bool

	saving  sync.Mutex
	unsaved batch
}

// NewRecorder returns a recorder that has touched nothing yet.
func NewRecorder(st *store.Store, stateDir string, log *slog.Logger) *Recorder {
	return &Recorder{
		store: st, journal: journal(filepath.Join(stateDir, "activity")), log: log,
		queries: map[missKey]int64{}, callers: map[uint16]bool{}, unsaved: batch{},
	}
}

// Call counts a call, however it ends.
func (r *Recorder) Call() { r.calls.Add(1) }

// Error counts a call that failed.
func (r *Recorder) Error() { r.errors.Add(1) }

// Limited counts a call that the rate limit refused. caller is the key it was counted under.
func (r *Recorder) Limited(caller string) {
	r.limited.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.callers[uint16(crc32.ChecksumIEEE([]byte(caller))%callerTags)] = true
}

// Miss counts a search that found nothing, and keeps its query unless that is "".
func (r *Recorder) Miss(catalog, query string) {
	r.misses.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	if key := (missKey{catalog, query}); query != "" && (len(r.queries) < MaxMisses || r.queries[key] > 0) {
		r.queries[key]++
	}
}

// gather moves what calls have left into r.unsaved. The caller holds r.saving.
func (r *Recorder) gather() {
	r.mu.Lock()
	queries, callers := r.queries, r.callers
	r.queries, r.callers = map[missKey]int64{}, map[uint16]bool{}
	r.mu.Unlock()

	now := time.Now()
	t := Tally{
		Day: date.Today(now), LimitedTags: slices.Collect(maps.Keys(callers)),
		Counts: Counts{Calls: r.calls.Swap(0), Misses: r.misses.Swap(0), Errors: r.errors.Swap(0), Limited: r.limited.Swap(0)},
	}
	for key, hits := range queries {
		if query := clean(key.query); query != "" && query != Mask {
			t.Queries = append(t.Queries, Miss{Catalog: key.catalog, Query: query, Hits: hits, Last: now})
		}
	}
	r.unsaved.add(t)
}

// Journal adds what has been counted to the journal, and reports whether Save is due.
func (r *Recorder) Journal() (due bool) {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.gather()
	return r.writeJournal() && r.store.Exists()
}

// writeJournal keeps in memory what the journal does not take.
func (r *Recorder) writeJournal() (due bool) {
	for _, t := range r.unsaved.tallies() {
		full, err := r.journal.add(t)
		if err == nil {
			delete(r.unsaved, t.Day)
		}
		due = due || full
	}
	return due
}

// Save moves what has been counted, and the journal, to the store. If there is
// none, or it fails, all goes to the journal.
func (r *Recorder) Save(ctx context.Context) (err error) {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.gather()
	defer r.writeJournal()
	if !r.store.Exists() {
		return nil
	}
	r.journal.take(r.unsaved.add)
	if len(r.unsaved) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	if err = r.Add(ctx, r.unsaved.tallies()); err == nil {
		clear(r.unsaved)
	}
	return err
}

// Run saves every few seconds, and a last time when ctx ends.
func (r *Recorder) Run(ctx context.Context) {
	ticker := time.NewTicker(saveInterval)
	defer ticker.Stop()
	for failing := false; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
		err := r.Save(ctx)
		if err != nil && !failing {
			r.log.Warn("activity is kept in the state folder until the store answers", "error", err)
		}
		failing = err != nil
	}
}
