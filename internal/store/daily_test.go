package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

func TestAWeekOfDailyBackupsIsKept(t *testing.T) {
	site, ctx := sqliteSite(t), t.Context()
	s := site.open()
	site.ok(s.SetSetting(ctx, "a", "backed up"))
	if s.BackupNotice().EN != "" {
		t.Error("it speaks of a backup that does not exist")
	}
	site.ok(s.Drain(ctx))
	first, own := s.DailyBackups()[0], filepath.Join(site.opts.Dir, BackupFolder, "2020-01-01.db")
	site.ok(os.WriteFile(own, nil, 0o600))
	if notice := s.BackupNotice(); !strings.Contains(notice.EN, (first + 7).String()) {
		t.Errorf("got %q", notice.EN)
	}

	for day := 1; day <= 7; day++ {
		site.pass(24 * time.Hour)
		site.ok(s.Drain(ctx))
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
