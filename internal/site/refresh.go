package site

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const refreshInterval = 250 * time.Millisecond

// A Refresher keeps a feature's copy of some data up to date, so that no call
// waits for the data's source. See engine/fetch.
type Refresher struct {
	Name string // by which `madoguchi refresh` knows it
	// Due reports whether it is time to fetch, and nobody is doing so. It must be
	// cheap, since it is asked after every CGI request. If it is nil, Run is only
	// called on request.
	Due func() bool
	// Run does what is due, or with now, fetches in any case. Its error is for the owner.
	Run func(ctx context.Context, now bool) error
}

// KeepFresh has r run whenever it is due: in a loop where the process has loops,
// after a reply under CGI, and from cron's `work --once`.
func (b *Builder) KeepFresh(r Refresher) {
	b.Added.Refreshers = append(b.Added.Refreshers, r)
	if r.Due == nil {
		return
	}
	b.Loop(&r, func(ctx context.Context) {
		for logged := ""; ctx.Err() == nil; {
			if r.Due() {
				if err := r.Run(ctx, false); err == nil {
					logged = ""
				} else if err.Error() != logged && ctx.Err() == nil {
					logged = err.Error()
					b.Log.Warn("not refreshed", "name", r.Name, "error", err)
				}
			}
			select {
			case <-ctx.Done():
			case <-time.After(refreshInterval):
			}
		}
	})
	b.AfterReply(func(context.Context) {
		if !r.Due() {
			return
		}
		if _, err := b.StartRefresh(r.Name); err != nil {
			b.Log.Warn("not refreshed", "name", r.Name, "error", err)
		}
	})
}

// StartRefresh has a process that outlives this CGI request do what is due for a name.
func (b *Builder) StartRefresh(name string) (ended <-chan error, err error) {
	return b.startDetached("refresh", "--due", "--", name)
}

// Refresh runs the named refreshers side by side. Without names it runs all if
// now is set, and else those that are due.
func (b *Builder) Refresh(ctx context.Context, now bool, names ...string) error {
	problems := make([]error, len(b.Added.Refreshers))
	var running sync.WaitGroup
	for i, r := range b.Added.Refreshers {
		if slices.Contains(names, r.Name) || len(names) == 0 && (now || r.Due != nil && r.Due()) {
			running.Go(func() { problems[i] = r.Run(ctx, now) })
		}
	}
	running.Wait()
	return errors.Join(problems...)
}
