package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// elapse lets time pass as under a server, whose clock is read every hour or so.
func (t *site) elapse(s *Store, d time.Duration) {
	const step = clockStep - time.Minute
	for ; d > 0; d -= step {
		t.pass(min(d, step))
		_, err := s.ObserveClock(t.Context())
		t.ok(err)
	}
}

func (t *site) run(s *Store, d time.Duration) {
	t.elapse(s, d)
	t.ok(s.Drain(t.Context()))
}

func TestAWeekOfDailyBackupsIsKept(t *testing.T) { onBothEngines(t, keepsAWeekOfBackups) }

func keepsAWeekOfBackups(site *site) {
	t, ctx := site.T, site.Context()
	s := site.open()
	site.ok(s.SetSetting(ctx, "a", "backed up"))
	if s.BackupNotice().EN != "" && site.opts.URL == "" {
		t.Error("it speaks of a backup that does not exist")
	}
	site.ok(s.Drain(ctx))
	first, own := s.DailyBackups()[0], filepath.Join(site.opts.Dir, BackupFolder, "2020-01-01.db")
	site.ok(os.WriteFile(own, nil, 0o600))
	if notice := s.BackupNotice(); !strings.Contains(notice.EN, (first + 7).String()) {
		t.Errorf("got %q", notice.EN)
	}

	for day := 1; day <= 7; day++ {
		site.run(s, 24*time.Hour)
		if got := s.DailyBackups(); len(got) != min(day+1, 7) || got[len(got)-1] != date.Today(s.Now()) {
			t.Fatalf("after %d days: %v", day, got)
		}
	}
	if _, err := os.Stat(own); err != nil || s.DailyBackups()[0] == first {
		t.Errorf("the owner's file: %v; the daily ones: %v", err, s.DailyBackups())
	}
	restored := sqliteSite(t).open()
	site.ok(restored.Restore(ctx, owner, s.dailyBackup(first+1), false))
	site.wantRows(restored, `settings WHERE value = 'backed up'`, 1)
}

func TestAClockThatJumpsDeletesNothingAndLeavesNoBackup(t *testing.T) {
	const jump = 400 * 24 * time.Hour
	site := sqliteSite(t)
	s := site.open()
	site.ok(s.Ping(t.Context()))
	site.run(s, 0)
	first := s.DailyBackups()[0]
	site.ok(s.Audit(t.Context(), owner, "kept", ""))
	site.pass(jump)
	site.run(s, 0)
	site.wantRows(s, `audit WHERE action = 'kept'`, 1)
	if got := s.DailyBackups(); got[0] != first {
		t.Fatalf("after the jump: %v", got)
	}
	site.pass(-jump)
	site.run(s, 0)
	if got := s.DailyBackups(); got[0] != first || got[len(got)-1] > first+1 {
		t.Errorf("once the clock is right: %v", got)
	}
}

func TestRemediesAreInTheOwnersLanguage(t *testing.T) {
	err := New(Options{Language: madoguchi.Japanese}).failure(ErrLost)
	if !strings.Contains(err.Error(), "復元してください") {
		t.Errorf("got %v", err)
	}
}

func TestAFailingBackupKeepsTheLastGoodOne(t *testing.T) {
	site, ctx := sqliteSite(t), t.Context()
	s := site.open()
	site.ok(s.Ping(ctx))
	site.ok(s.Drain(ctx))
	site.pass(30 * 24 * time.Hour)
	_, err := s.Exec(ctx, `DROP TABLE api_keys`)
	site.ok(err)
	if err := s.Drain(ctx); err == nil || len(s.DailyBackups()) != 1 {
		t.Errorf("got %v, and backups of %v", err, s.DailyBackups())
	}
	if _, failing := s.BackupsAreFailing(ctx); !failing {
		t.Error("the owner is not warned")
	}
	if due, err := s.Due(ctx); due || err != nil {
		t.Errorf("every request would try again: %v", err)
	}
}
