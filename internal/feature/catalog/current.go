package catalog

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search"
)

const (
	// checkInterval is how long a look at the sources holds.
	checkInterval = 250 * time.Millisecond
	// callWait is how long the call that notices a change waits for the new table.
	callWait = 2 * time.Second
	// settleTime is how long a file must stay unchanged before it replaces another.
	settleTime = 1500 * time.Millisecond
)

// snapshot is what is served at one moment, and never changes. Its index is nil if nothing is.
type snapshot struct {
	record
	index *search.Index
	good  []byte // the last good table, only where the cache folder cannot keep it
}

func (s *snapshot) date() string { return date.Today(s.Time).String() }

// problem says why the newest table is not the one being served, or is "".
func (s *snapshot) problem() string {
	if s.Problem != "" {
		return s.Problem
	}
	return s.FetchFailure
}

// current returns what to answer from. It is the only way to the items.
func (c *Catalog) current(ctx context.Context) (*snapshot, error) {
	if err := c.guard.Check(ctx); err != nil {
		return nil, err
	}
	s := c.live.Load()
	if last := c.checkedAt.Load(); s.index == nil || time.Since(time.Unix(0, last)).Abs() > checkInterval {
		// Of the calls that come together, one looks. The others go on, if they can.
		if c.checkedAt.CompareAndSwap(last, time.Now().UnixNano()) || s.index == nil {
			c.check(ctx)
			s = c.live.Load()
		}
	}
	switch {
	case s.index != nil:
		return s, nil
	case c.options.ForOwner:
		return nil, madoguchi.Errorf(madoguchi.Unavailable, "%v", c.whyNothing(ctx, s))
	}
	return nil, c.unavailable(c.whyNothing(ctx, s))
}

func (c *Catalog) whyNothing(ctx context.Context, s *snapshot) error {
	if ctx.Err() != nil || s.problem() == "" {
		return c.config.Errorf("the table is still being read", "表を読み込んでいる途中です")
	}
	return errors.New(s.problem())
}

// check looks at the sources, starts the work that is due, and decides how long
// a call waits for it.
func (c *Catalog) check(ctx context.Context) {
	s, in := c.catchUp(ctx)
	changed, source := !c.covers(s, in), c.Source()
	// A new bundle brings its own record, of the very prices that an upload replaced.
	overlooksUpload := !c.options.Resident && in.upload.tag != "" && s.Upload == "" && !source.Web
	switch {
	case c.options.ForOwner && in.source.due:
		done := c.startFetch()
		c.waitBriefly(ctx, false, func() <-chan struct{} { return done })
		if source.Web && s.index != nil && c.source.fetching() {
			c.behind.Store(true)
			return
		}
		wait(ctx, done)
	case s.index == nil || c.options.ForOwner || overlooksUpload:
		if changed {
			wait(ctx, c.startUpdate())
		}
		c.fetchIfNothing(ctx)
	case source.Web: // it is fetched between calls
		if changed && c.options.Resident {
			c.startUpdate()
		}
	case in.source.due:
		c.waitBriefly(ctx, c.fetch.running() || c.source.fetching(), c.startFetch)
	case changed && c.age() >= settleTime:
		busy, _ := c.tryLock()
		c.waitBriefly(ctx, c.update.running() || busy, c.startUpdate)
		now := c.live.Load()
		c.behind.Store(!source.Remote() && now.Tag != in.source.tag && c.age() >= settleTime+callWait)
		return
	}
	c.behind.Store(false)
}

// fetchIfNothing waits for a fetch if there is no table to serve. The copy may
// only lack a column that the owner has added to the source and the config since.
func (c *Catalog) fetchIfNothing(ctx context.Context) {
	if c.live.Load().index != nil || !c.isRemote {
		return
	}
	if v, _ := c.source.version(); v.due || v.failure == nil && time.Since(v.time) > retryTime {
		wait(ctx, c.startFetch())
	}
}

// catchUp looks at the sources, and takes over what other processes have made of them.
func (c *Catalog) catchUp(ctx context.Context) (*snapshot, inputs) {
	s, in := c.live.Load(), c.look(ctx)
	if !c.covers(s, in) {
		if adopted := c.adopt(s); adopted != s && c.live.CompareAndSwap(s, adopted) {
			c.announce(s, adopted)
		}
	}
	return c.live.Load(), in
}

// covers reports whether s is already the outcome of these inputs.
func (c *Catalog) covers(s *snapshot, in inputs) bool {
	mustTell := c.options.OnHeld != nil && hasCome(s.TellAt)
	return s.Stamp == in.stamp && !hasCome(s.RetryAt) && !mustTell
}

func hasCome(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }

func wait(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// waitBriefly starts work unless it is under way, and leaves the call time to
// answer from the last table.
func (c *Catalog) waitBriefly(ctx context.Context, underWay bool, start func() <-chan struct{}) {
	if underWay {
		return
	}
	limit := callWait
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	if _, err := c.tryLock(); err == nil || c.options.Resident { // else the work would end with this process
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	wait(ctx, start())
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
				c.check(ctx)
			}
		}
	}
}

// errDamaged is the cause of an error that a second try will not meet.
var errDamaged = errors.New("the index was damaged, and is made again")

// damaged drops an index that cannot be read, so that the next call makes it again.
func (c *Catalog) damaged(s *snapshot, cause error) error {
	if c.live.CompareAndSwap(s, &snapshot{good: s.good}) {
		_ = os.Remove(c.cacheFile(indexSuffix(s.Key)))
	}
	return c.unavailable(errors.Join(errDamaged, cause))
}

// retryOnDamage hides from a caller that the index had to be made again.
func retryOnDamage[In, Out any](ask func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (Out, error) {
		out, err := ask(ctx, in)
		if errors.Is(err, errDamaged) {
			return ask(ctx, in)
		}
		return out, err
	}
}
