package document

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

const (
	// checkInterval is how long a look at the copy and the files holds.
	checkInterval = 250 * time.Millisecond
	// callWait is how long the call that notices a changed file waits for the new text.
	callWait = 2 * time.Second
	// retryTime is the longest wait after a failure. It is longer than a catalog's, as a try is many requests.
	retryTime = 5 * time.Minute
	// overdueTime is how much later than planned a fetch may be before results say so.
	overdueTime = time.Hour
)

// A snapshot is what is served at one moment, and never changes. Its index is nil if nothing is.
type snapshot struct {
	fetch.State
	index *passage.Index
}

// catchUp takes over the newest index, whichever process made it.
func (c *collection) catchUp() *snapshot {
	before := c.live.Load()
	s := &snapshot{State: c.copy.State(), index: before.index}
	var err error
	switch {
	case s.Digest == "":
		s.index = nil
	case s.Digest == before.Digest && s.index != nil:
	case s.Data != nil:
		s.index, err = passage.Open(s.Data)
	default:
		s.index, err = passage.OpenFile(s.Path)
	}
	if err != nil {
		_ = os.Remove(s.Path) // so that it is made again
		s = &snapshot{}
	}
	c.live.CompareAndSwap(before, s)
	return s
}

// due reports whether it is time to read the source again, and nobody is doing so.
func (c *collection) due() bool {
	state := c.copy.State()
	var isDue bool
	switch failed := state.Problem.EN != ""; {
	case failed && time.Since(state.Tried).Abs() >= min(c.Refresh.Duration, retryTime):
		isDue = true
	case len(c.Files) > 0:
		isDue = state.Tried.IsZero() || c.filesChanged()
	case !failed:
		isDue = c.copy.Due(state)
	}
	return isDue && !c.copy.Busy()
}

// filesChanged waits for files to settle, so that half of one is not taken for the whole.
func (c *collection) filesChanged() bool {
	files, _ := c.listFiles() // a failure has a stamp too
	var last string
	if unsaved := c.readStamp.Load(); unsaved != nil {
		last = *unsaved
	} else if saved, err := os.ReadFile(c.copy.Path() + ".stamp"); err == nil {
		last = string(saved)
	}
	if stampOf(files) == last {
		return false
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return c.site.Mode == site.Command || time.Since(watch.Written(paths...)) >= watch.Settle
}

// refresh reads the source if that is due, or with now, in any case. Its error is for the owner.
func (c *collection) refresh(ctx context.Context, now bool) error {
	if now || c.catchUp().index == nil || c.due() {
		wait(ctx, c.start())
	}
	return c.problem(c.copy.State())
}

func (c *collection) problem(state fetch.State) error {
	if state.Problem.EN == "" {
		return nil
	}
	return c.Errorf("%s", "%s", state.Problem.In(c.language))
}

// start begins a refresh, unless one is under way. It belongs to no call, so a
// caller that gives up does not end it. The result is closed when it ends.
func (c *collection) start() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running != nil {
		return c.running
	}
	done := make(chan struct{})
	c.running = done
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.site.Log.Error("reading the documents failed", "documents", c.Key, "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			c.running = nil
			close(done)
		}()
		c.update()
	}()
	return done
}

func (c *collection) update() {
	// Under CGI the work must outlive the request, if another process can keep its result.
	if path := c.copy.Path(); c.site.Mode == site.CGI && !c.copy.Busy() && path != "" {
		tried := c.copy.State().Tried
		if ended, err := c.site.StartRefresh(c.Key); err == nil && <-ended == nil && !c.catchUp().Tried.Equal(tried) {
			return
		}
	}
	state := c.copy.Refresh(context.Background())
	if state.Path != "" && state.Problem.EN == "" {
		c.removeOlder(state.Path)
	}
	// The stamp is saved after the index, so that a crash between them costs only a second reading.
	if stamp, path := c.readStamp.Load(), c.copy.Path(); stamp != nil && path != "" && atomicfile.Write(path+".stamp", []byte(*stamp)) == nil {
		c.readStamp.Store(nil)
	}
	c.catchUp()
}

func wait(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// check starts the work that is due, and decides how long a call waits for it.
// A web site is otherwise read between calls.
func (c *collection) check(ctx context.Context) {
	switch s := c.catchUp(); {
	case s.index == nil && c.copy.Due(s.State), c.site.Mode == site.Command && c.due():
		wait(ctx, c.start())
	case len(c.Files) > 0 && c.due():
		briefly, cancel := context.WithTimeout(ctx, callWait)
		defer cancel()
		wait(briefly, c.start())
	}
}

// current returns what to answer from.
func (c *collection) current(ctx context.Context) (*snapshot, error) {
	s := c.live.Load()
	last := c.checkedAt.Load()
	isStale := time.Since(time.Unix(0, last)).Abs() > checkInterval
	// Of the calls that come together, one looks. The others go on, if they can.
	if isStale && c.checkedAt.CompareAndSwap(last, time.Now().UnixNano()) || s.index == nil {
		c.check(ctx)
		s = c.live.Load()
	}
	if s.index == nil {
		return nil, c.unavailable(c.whyNothing(s))
	}
	return s, nil
}

func (c *collection) whyNothing(s *snapshot) error {
	if err := c.problem(s.State); err != nil {
		return err
	}
	return c.Errorf("the text is still being read", "読み込んでいる途中です")
}

// unavailable tells the cause only to the owner, at the command line or in the log.
func (c *collection) unavailable(cause error) error {
	if c.site.Mode == site.Command {
		return madoguchi.Errorf(madoguchi.Unavailable, "%v", cause)
	}
	c.site.Log.Warn("the documents cannot be served", "documents", c.Key, "error", cause)
	return c.language.Errorf(madoguchi.Unavailable,
		"The shop's pages cannot be read just now. Do not guess; try again later.", "現在、お店のページを読み込めません。推測で答えず、しばらくしてからお試しください。")
}

// answering gives ask what is being served. If the index turns out to be damaged, it is made again.
func answering[In, Out any](c *collection, ask func(context.Context, *snapshot, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (out Out, err error) {
		for range 2 {
			var s *snapshot
			if s, err = c.current(ctx); err != nil {
				return out, err
			}
			if out, err = ask(ctx, s, in); !errors.Is(err, passage.ErrDamaged) {
				return out, err
			}
			if c.live.CompareAndSwap(s, &snapshot{}) {
				_ = os.Remove(s.Path)
			}
		}
		return out, c.unavailable(err)
	}
}

func (c *collection) warning(s *snapshot) string {
	isOverdue := c.Address() != "" && time.Since(s.Succeeded) > c.Refresh.Duration+overdueTime
	if s.Problem.EN == "" && !isOverdue {
		return ""
	}
	return c.language.Sprintf("The newest text has not been read. This is the last good text, of %s, and may be out of date.",
		"最新の内容を読み込めていません。%s の内容で答えているため、古い可能性があります。", s.Succeeded.In(date.Zone()).Format("2006-01-02 15:04"))
}
