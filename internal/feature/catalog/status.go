package catalog

import (
	"context"
	"errors"
	"time"
)

// Status tells the owner what is being served. It is never sent to a caller.
type Status struct {
	Summary
	Name     string    // of the live file or query
	Time     time.Time // of its data
	Uploaded bool      // Options.Upload is live
	Digest   string    // of the data and its settings, the same on every machine
	// Problem says why the newest table is not the one being served.
	Problem error
}

// Refresh takes in any change now, waiting for a file that was only just
// written. It fails if there is nothing to serve.
func (c *Catalog) Refresh(ctx context.Context) (Status, error) {
	c.updating.Lock()
	defer c.updating.Unlock()
	s := c.update(ctx, true)
	if s.index == nil {
		return Status{}, errors.New(s.Problem)
	}
	return s.status(), nil
}

// Status is Refresh at the cost of a search: it does not wait for a new file.
func (c *Catalog) Status(ctx context.Context) (Status, error) {
	s, err := c.current(ctx)
	if err != nil {
		return Status{}, err
	}
	return s.status(), nil
}

func (s *snapshot) status() Status {
	status := Status{Summary: s.summary(), Name: s.Name, Time: s.Time, Uploaded: s.Uploaded, Digest: s.Key}
	if s.Problem != "" {
		status.Problem = errors.New(s.Problem)
	}
	return status
}
