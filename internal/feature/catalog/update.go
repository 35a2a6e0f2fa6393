package catalog

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

const (
	// checkInterval is how long a look at the sources holds.
	checkInterval = 250 * time.Millisecond
	// patience is how long a resident's call waits for a new table.
	patience = 2 * time.Second
	// settleTime is how long a file must stay unchanged before it replaces another.
	settleTime = 1500 * time.Millisecond
	// firstSettleTime is the same when there is nothing to serve meanwhile, and
	// the file has not been seen to grow.
	firstSettleTime = 100 * time.Millisecond
	// cutSettleTime is the same for a file that looks like a stalled upload.
	cutSettleTime = time.Minute
	// retryTime is how long a source that could not be read is left alone.
	retryTime = 5 * time.Second
	// readTimeout bounds a background look at the sources.
	readTimeout = time.Minute
)

// snapshot is what is served at one moment. Its index is nil if nothing is.
type snapshot struct {
	record
	index *search.Index
}

func (s *snapshot) date() string { return date.Today(s.Time).String() }

func (s *snapshot) summary() Summary {
	var summary Summary
	_ = json.Unmarshal(s.index.Meta(), &summary) // build wrote it
	return summary
}

// current returns what to answer from, taking in a change if one is due. It is
// a caller's only way to the items, so access is checked here.
func (c *Catalog) current(ctx context.Context) (*snapshot, error) {
	if err := c.guard.Check(ctx); err != nil {
		return nil, err
	}
	s := c.live.Load()
	switch {
	case s.index == nil:
		c.updating.Lock()
		s = c.update(ctx, askedByOwner(ctx))
		c.updating.Unlock()
	case time.Since(time.Unix(0, c.checkedAt.Load())).Abs() > checkInterval && c.updating.TryLock():
		s = c.check(ctx)
	}
	switch {
	case s.index != nil:
		return s, nil
	case askedByOwner(ctx):
		return nil, madoguchi.Errorf(madoguchi.Unavailable, "%s", s.Problem)
	}
	return nil, c.unavailable(errors.New(s.Problem))
}

// askedByOwner reports whether a call comes from the command line. The owner may
// see what is wrong with a table, and expects the file that was just saved.
func askedByOwner(ctx context.Context) bool { return madoguchi.RequestOf(ctx).Transport == "cli" }

// check runs an update, and releases c.updating when that ends.
func (c *Catalog) check(ctx context.Context) *snapshot {
	if !c.options.Resident {
		defer c.updating.Unlock()
		return c.update(ctx, false)
	}
	done := make(chan struct{})
	go func() { //nolint:gosec // the update outlives the call that noticed the change
		defer close(done)
		defer c.updating.Unlock()
		ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
		defer cancel()
		c.update(ctx, false)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(patience):
	}
	return c.live.Load()
}

// Watch takes in changes without waiting for a call, until ctx ends. A catalog
// that was never used is left alone.
func (c *Catalog) Watch(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if c.checkedAt.Load() != 0 {
				_, _ = c.current(ctx) // update logs what goes wrong
			}
		}
	}
}

// update makes the newest good table the live one. A patient update waits for
// a file to settle and for another process's indexing; any other serves the last
// good table meanwhile. The caller holds c.updating.
func (c *Catalog) update(ctx context.Context, patient bool) *snapshot {
	before := c.live.Load()
	after := c.newest(ctx, before, patient)
	c.live.Store(after)
	c.checkedAt.Store(time.Now().UnixNano())
	if after.index != nil && after.Problem != "" && after.Problem != before.Problem {
		c.options.Logger.Warn("the table cannot be read; still serving the last good one", "catalog", c.config.Key, "error", after.Problem)
	}
	if after.index == nil || after.Key == before.Key {
		return after
	}
	if c.options.Resident {
		c.logNotes(after)
	}
	if before.index != nil && c.options.OnChange != nil {
		c.options.OnChange()
	}
	return after
}

func (c *Catalog) logNotes(s *snapshot) {
	for _, note := range s.summary().Notes {
		c.options.Logger.Warn(note, "catalog", c.config.Key)
	}
}

func (c *Catalog) newest(ctx context.Context, s *snapshot, patient bool) *snapshot {
	in, err := c.look(ctx)
	if err == nil && s.covers(in) {
		return s
	}
	if s = c.adopt(s); err != nil {
		return s.failed("", err, 0)
	}
	if s.covers(in) {
		return s
	}
	// A new bundle brings its own record, of the very prices that an upload replaced.
	patient = patient || !c.options.Resident && in.upload.Tag != "" && !s.SawUpload
	unlock, locked := c.lock(ctx, patient || s.index == nil)
	if !locked {
		if s.index == nil {
			return s.failed("", ctx.Err(), 0)
		}
		return s
	}
	defer unlock()
	if s = c.adopt(s); s.covers(in) { // another process did the work
		return s
	}
	next := c.takeIn(ctx, s, in, patient)
	if next != s && (next.Problem == "" || ctx.Err() == nil) { // a call that gave up says nothing of the table
		c.save(&next.record)
	}
	return next
}

// takeIn reads the sources, once they have settled, and indexes them.
func (c *Catalog) takeIn(ctx context.Context, s *snapshot, in inputs, patient bool) *snapshot {
	for quiet := firstSettleTime; ; quiet = settleTime {
		if !patient && s.index != nil && in.age() < settleTime {
			return s
		}
		err := c.read(ctx, &in)
		if err != nil {
			return s.failed(in.stamp, err, retryTime)
		}
		var wait time.Duration
		if s.index == nil {
			wait = quiet - in.age()
		} else if in.key != s.Key {
			wait = settleTime - in.age()
		}
		select {
		case <-ctx.Done():
			return s.failed("", ctx.Err(), 0)
		case <-time.After(wait):
		}
		again, err := c.look(ctx)
		if err != nil {
			return s.failed("", err, 0)
		}
		if again.stamp == in.stamp || in.written.IsZero() {
			return c.index(s, in, patient)
		}
		in = again
	}
}

// index builds the snapshot of inputs that have been read, or finds it cached.
func (c *Catalog) index(s *snapshot, in inputs, patient bool) *snapshot {
	r := record{Stamp: in.stamp, Key: in.key, Name: in.version.Name, Time: in.version.Time, Uploaded: in.uploaded, SawUpload: in.upload.Tag != ""}
	if in.age() < settleTime {
		r.Stamp = "" // a further write may not move a coarse file time
	}
	if err := c.stalled(s, &in, patient); err != nil {
		return s.failed(r.Stamp, err, retryTime)
	}
	if in.isText() {
		r.Size, r.EndsLine = len(in.content.File), in.endsLine()
	}
	if s.index != nil && in.key == s.Key {
		return &snapshot{r, s.index}
	}
	index, err := c.open(in.key, &in)
	if err != nil {
		return s.failed(r.Stamp, err, 0)
	}
	next := &snapshot{r, index}
	if in.parsed {
		c.options.Logger.Info("read the table", "catalog", c.config.Key, "from", r.Name, "rows", next.summary().Rows, "items", index.Len())
		if !c.options.Resident { // once for a table, and not for each command or CGI request
			c.logNotes(next)
		}
	}
	return next
}

// failed returns s with the reason why newer inputs are not served. Inputs with
// this stamp are not tried again, unless retry says when.
func (s *snapshot) failed(stamp string, err error, retry time.Duration) *snapshot {
	next := *s
	next.Stamp, next.Problem, next.RetryAt = stamp, err.Error(), time.Time{}
	if retry > 0 {
		next.RetryAt = time.Now().Add(retry)
		if s.index == nil {
			next.Stamp = ""
		}
	}
	return &next
}

// covers reports whether s is already the outcome of these inputs.
func (s *snapshot) covers(in inputs) bool {
	return s.Stamp == in.stamp && (s.RetryAt.IsZero() || time.Now().Before(s.RetryAt))
}
