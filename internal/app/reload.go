package app

import (
	"context"
	"slices"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
)

// closeDelay is how long a resource outlives the last Site that named it. Calls
// and jobs that began before the reload still use it.
const closeDelay = 15 * time.Minute

// Reload asks for a new Site, for a change that no watched file shows. It
// returns at once, and does nothing outside serve, stdio and work.
func (a *App) Reload() {
	select {
	case a.reloads <- struct{}{}:
	default:
	}
}

// whileReloading runs serve with the background loops and the watching of
// files. They outlast it, so that the last calls' work is still taken up.
func (a *App) whileReloading(ctx context.Context, serve func() error) error {
	return a.whileWatching(ctx, &runningLoops{stop: map[any]context.CancelFunc{}}, serve)
}

func (a *App) whileWatching(ctx context.Context, loops *runningLoops, serve func() error) error {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	loops.update(ctx, a.Site().Added.Loops)
	loops.done.Go(func() {
		for files := a.Site().Added.Files.Wait(ctx, a.reloads); files != nil; files = files.Wait(ctx, a.reloads) {
			files = a.reload(ctx, loops, files)
		}
	})
	defer loops.done.Wait()
	defer stop()
	return serve()
}

// reload builds a new Site and, if it is sound, serves it. settled is how the
// files were just before. It returns the files to watch from now on.
func (a *App) reload(ctx context.Context, loops *runningLoops, settled *watch.Set) *watch.Set {
	old := a.Site()
	next := a.newSite(old)
	err := next.load(ctx)
	if err == nil && old.Config.File != "" {
		var wait time.Duration
		if wait, err = stalled(next.Config.File, old.Config.Bytes(), next.Config.Bytes()); wait > 0 {
			time.AfterFunc(wait, a.Reload)
		}
	}
	if changedMeanwhile := settled.Changed() || next.Added.Files.Changed(); err != nil || changedMeanwhile {
		a.closeAll(next.Resources.Closers(old.Resources))
		if !changedMeanwhile && ctx.Err() == nil {
			a.reportBroken(err)
		}
		settled.Include(&next.Added.Files)
		return settled
	}

	said := old.Notices()
	a.live.Replace(next.Server)
	a.serve(next)
	a.reloadError.Store(nil)
	loops.update(ctx, next.Added.Loops)
	a.closeLater(ctx, loops, old, next)
	a.print(next.Config.Language.Pick("Reloaded.", "読み込み直しました。"))
	for _, notice := range next.Notices() {
		if !slices.Contains(said, notice) {
			a.print(notice)
		}
	}
	return &next.Added.Files
}

func (a *App) closeLater(ctx context.Context, loops *runningLoops, old, next *Site) {
	closers := old.Resources.Closers(next.Resources)
	if len(closers) == 0 {
		return
	}
	loops.done.Go(func() {
		select {
		case <-ctx.Done():
		case <-time.After(closeDelay):
		}
		a.closeAll(closers)
	})
}

func (a *App) reportBroken(err error) {
	a.reloadError.Store(&err)
	a.print(a.Site().Config.Language.Sprintf(
		"Not reloaded; the last good version is still being served.\n%v",
		"読み込み直せませんでした。直前の正常な内容で動作を続けています。\n%v", err))
}

// ReloadError says why the files on disk are not the ones being served, or is nil.
func (a *App) ReloadError() error {
	if err := a.reloadError.Load(); err != nil {
		return *err
	}
	return nil
}
