package catalog

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
)

// Status tells the owner what is being served. It is never sent to a caller.
type Status struct {
	Summary
	Name     string    // of the live file, or of the catalog
	Time     time.Time // of its data
	Uploaded bool      // a table from the store is live
	Digest   string    // of the items and their settings, the same on every machine
	// Problem says why the newest table is not the one being served.
	Problem error
	// Held is set if the owner may accept the newest table as it is.
	Held bool
}

// Refresh takes in any change now, waiting for a file that was only just
// written. It fetches only if there is nothing to serve, and fails if that stays so.
func (c *Catalog) Refresh(ctx context.Context) (Status, error) {
	c.checkedAt.Store(time.Now().UnixNano())
	c.updateNow(ctx)
	c.fetchIfNothing(ctx)
	return c.statusNow(ctx)
}

// Fetch is Refresh after a fetch of a remote table, whether or not that is due.
func (c *Catalog) Fetch(ctx context.Context) (Status, error) {
	c.checkedAt.Store(time.Now().UnixNano())
	wait(ctx, c.startFetch())
	return c.statusNow(ctx)
}

// fetchDue reports whether a remote table should be fetched, and nobody is doing so.
func (c *Catalog) fetchDue() bool {
	v, _ := c.source.version()
	return v.due && !c.fetch.running() && !c.source.fetching()
}

// Status is Refresh at the cost of a search: it does not wait for a new file.
func (c *Catalog) Status(ctx context.Context) (Status, error) {
	s, err := c.current(ctx)
	if err != nil {
		return Status{}, err
	}
	return s.status(), nil
}

func (c *Catalog) statusNow(ctx context.Context) (Status, error) {
	s := c.live.Load()
	if s.index == nil {
		return Status{}, c.whyNothing(ctx, s)
	}
	return s.status(), nil
}

func (s *snapshot) status() Status {
	status := Status{Summary: s.summary(), Name: s.Name, Time: s.Time, Uploaded: s.Uploaded, Digest: s.Key, Held: s.Held}
	if s.problem() != "" {
		status.Problem = errors.New(s.problem())
	}
	return status
}

func (s *snapshot) summary() Summary {
	var summary Summary
	_ = json.Unmarshal(s.index.Meta(), &summary) // the worker wrote it
	return summary
}
