package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/atomicfile"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// AfterRequestFlag tells `work --once` that a CGI request started it, and not cron.
const AfterRequestFlag = "after-request"

const (
	// cronFile is in the state folder, and was last written when cron last ran. It is
	// no row in the store, because cron makes no store and a restore must not change it.
	cronFile = "cron.ran"
	// cronTolerance allows for hosts whose cron runs only hourly.
	cronTolerance = 2 * time.Hour
)

// Work does background work until ctx ends, by the config as it is at the time.
func (a *App) Work(ctx context.Context) error {
	if a.ReloadError() != nil { // the file may only need to settle
		a.Reload()
	}
	return a.whileReloading(ctx, func() error {
		for tick := time.Tick(time.Minute); ctx.Err() == nil; {
			a.Site().noteCron() // this process does cron's work
			select {
			case <-ctx.Done():
			case <-tick:
			}
		}
		return nil
	})
}

// WorkOnce does what is due. afterRequest says that a CGI request started it.
//
// It follows changes to the config, because CGI requests start no other worker for
// as long as it runs.
func (a *App) WorkOnce(ctx context.Context, afterRequest bool) error {
	s := a.Site()
	drain := s.Store.DrainAndWait
	if !afterRequest {
		drain = s.Store.Drain
		s.noteCron()
	}
	return a.whileWatching(ctx, &runningLoops{off: true}, func() error {
		err := errors.Join(s.Activity.Save(ctx), drain(ctx))
		if afterRequest { // which has started its own refresh
			return err
		}
		if problem := s.Refresh(ctx, false); problem != nil {
			s.Log.Warn("not refreshed", "error", problem)
			return errors.Join(err, drain(ctx)) // the owner may have to be told
		}
		return err
	})
}

// startWorker runs `work --once` in a process that outlives the CGI request.
func (s *Site) startWorker() error { return s.RunDetached("work", "--once", "--"+AfterRequestFlag) }

func (s *Site) workIfDue(ctx context.Context) {
	needed, err := s.Store.NeedsWorker(ctx)
	if needed {
		err = s.startWorker()
	}
	if err != nil {
		s.Log.Error("background work was not done", "error", err)
	}
}

func (s *Site) cronPath() string { return filepath.Join(string(s.Config.State), cronFile) }

func (s *Site) keepsData() bool { return len(s.Config.Forms) > 0 || s.Store.Exists() }

func (s *Site) noteCron() {
	if !s.keepsData() && !s.Config.Bundled() {
		return // nobody will ask, so no state folder is made for it
	}
	_, err := s.Config.MakeStateDir()
	if err == nil {
		err = atomicfile.Write(s.cronPath(), []byte(time.Now().Format(time.RFC3339)+"\n"))
	}
	if err != nil {
		s.Log.Warn("cannot note that cron ran", "error", err)
	}
}

// CronIsMissing reports whether timed work waits for the next visitor: the site
// runs under CGI, keeps data, and cron has not run lately.
func (s *Site) CronIsMissing() bool {
	if s.Mode != site.CGI || !s.keepsData() {
		return false
	}
	info, err := os.Stat(s.cronPath())
	return err != nil || time.Since(info.ModTime()).Abs() > cronTolerance
}

// examineTimedWork reports only what is wrong.
func (s *Site) examineTimedWork(ctx context.Context, r *check.Report) {
	if s.CronIsMissing() {
		r.CronIsMissing()
	}
	if newest, failing := s.Store.BackupsAreFailing(ctx); failing {
		r.Warn("backup", "no daily one could be made since %s", "%s を最後に、毎日のバックアップを作れていません", newest).
			Fix("Free some disk space. The log says what failed.", "ディスクの空きを増やしてください。原因はログにあります。")
	}
}

func (s *Site) timedWorkWarnings(ctx context.Context) []*check.Finding {
	r := check.Report{Language: s.Config.Language}
	s.examineTimedWork(ctx, &r)
	return r.Findings
}
