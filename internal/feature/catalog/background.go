package catalog

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"
)

// A task is background work of which one run at a time is under way. A run
// belongs to no call, so a caller that gives up does not end it.
type task struct {
	mu   sync.Mutex
	done chan struct{} // nil between runs
}

func (t *task) running() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.done != nil
}

// start begins a run of t, unless one is under way. The result is closed when that run ends.
func (c *Catalog) start(t *task, run func(context.Context)) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.done != nil {
		return t.done
	}
	done := make(chan struct{})
	t.done = done
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.options.Logger.Error("reading the table failed", "catalog", c.config.Key,
					"panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
			}
			t.mu.Lock()
			defer t.mu.Unlock()
			t.done = nil
			close(done)
		}()
		run(context.Background())
	}()
	return done
}

// startUpdate makes the newest good table the live one.
func (c *Catalog) startUpdate() <-chan struct{} {
	return c.start(&c.update, func(ctx context.Context) {
		if s, in := c.catchUp(ctx); c.covers(s, in) {
			return
		}
		if busy, _ := c.tryLock(); !busy {
			c.detach()
		}
		c.takeIn(ctx) // which finds nothing left to do if another process did it
	})
}

// startFetch fetches a remote table, and then updates.
func (c *Catalog) startFetch() <-chan struct{} {
	return c.start(&c.fetch, func(ctx context.Context) {
		if c.source.fetching() || !c.detach() {
			c.source.fetch(ctx)
		}
		c.updateNow(ctx)
	})
}

// updateNow waits for an update that begins after this call.
func (c *Catalog) updateNow(ctx context.Context) {
	if c.update.running() {
		wait(ctx, c.startUpdate())
	}
	wait(ctx, c.startUpdate())
}

// detach has a process that outlives this one do the work that is due, and
// reports whether it did.
func (c *Catalog) detach() bool {
	if c.options.Detach == nil {
		return false
	}
	if _, err := c.tryLock(); err != nil {
		return false
	}
	err := c.options.Detach()
	if err != nil {
		c.options.Logger.Warn("the table cannot be read in the background", "catalog", c.config.Key, "error", err)
	}
	return err == nil
}

// whileNotHalved returns a context that ends once a file has settled at less than
// half its present size, as when the owner takes back a table that was too large.
// stop reports whether it ended so. Other saves wait their turn, or else a file
// that is saved more often than it can be indexed would never be served.
func whileNotHalved(ctx context.Context, path string) (_ context.Context, stop func() bool) {
	before, err := os.Stat(path)
	if err != nil {
		return ctx, func() bool { return false }
	}
	ctx, cancel := context.WithCancel(ctx)
	halved := make(chan bool, 1)
	go func() {
		defer cancel()
		for tick := time.Tick(checkInterval); ; {
			select {
			case <-ctx.Done():
				halved <- false
				return
			case <-tick:
			}
			now, err := os.Stat(path)
			if err == nil && 2*now.Size() < before.Size() && time.Since(now.ModTime()).Abs() >= settleTime {
				halved <- true
				return
			}
		}
	}()
	return ctx, func() bool { cancel(); return <-halved }
}
