package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

const (
	// BackupFolder is the folder of backups, inside the state folder.
	BackupFolder = "backups"
	// BackupDays is how many days a daily backup is kept.
	BackupDays  = 7
	dailyPrefix = "daily-"
)

func (s *Store) dailyBackup(day date.Date) string {
	return filepath.Join(s.opts.Dir, BackupFolder, dailyPrefix+day.String()+".db")
}

// DailyBackups returns the days that have a backup, oldest first. Days are Japan's.
func (s *Store) DailyBackups() []date.Date {
	entries, _ := os.ReadDir(s.file(BackupFolder)) // a folder that cannot be read has none to offer
	var days []date.Date
	for _, entry := range entries {
		day, err := date.Parse(strings.TrimSuffix(strings.TrimPrefix(entry.Name(), dailyPrefix), ".db"))
		if err == nil && entry.Name() == filepath.Base(s.dailyBackup(day)) {
			days = append(days, day)
		}
	}
	return days
}

// BackupNotice says when the last copy of what was just erased goes. It is empty
// if there is no daily backup.
func (s *Store) BackupNotice() bilingual.Text {
	days := s.DailyBackups()
	if s.opts.URL != "" { // another machine may have made today's
		days = append(days, date.Today(s.Now()))
	}
	if len(days) == 0 {
		return bilingual.Text{}
	}
	return bilingual.Sprintf(
		"The daily backups may hold a copy until %s, when the last of them is deleted. Backups that you made yourself stay as they are.",
		"毎日の自動バックアップには %s まで写しが残ることがあり、その日に削除されます。ご自分で作ったバックアップは変わりません。",
		(days[len(days)-1] + BackupDays).Text())
}

// BackupsAreFailing reports whether daily backups have been tried for more than a
// day since the newest was made.
func (s *Store) BackupsAreFailing(ctx context.Context) (newest date.Date, failing bool) {
	days := s.DailyBackups()
	if len(days) == 0 || s.opts.URL != "" || !s.Exists() {
		return 0, false
	}
	newest = days[len(days)-1]
	tried, err := s.lastCleaned(ctx)
	return newest, err == nil && !tried.IsZero() && date.Today(tried) > newest+1
}

// backUpDaily makes today's backup if there is none, and deletes the old ones. Of
// several machines, the one that cleans does this, in its own state folder.
func (s *Store) backUpDaily(ctx context.Context) error {
	today := date.Today(s.Now())
	var err error
	if !slices.Contains(s.DailyBackups(), today) {
		if err = os.MkdirAll(s.file(BackupFolder), 0o700); err == nil {
			err = s.Backup(ctx, s.dailyBackup(today))
		}
	}
	days := s.DailyBackups()
	if err != nil {
		err = fmt.Errorf("the daily backup was not made: %w", err)
		days = days[:max(len(days)-1, 0)] // the newest may be the last good one, however old
	}
	return errors.Join(err, s.removeExpired(ctx, days), s.removeAbandonedCopies())
}

// removeExpired deletes those of the days' backups that are a week old. One that a
// wrong clock dated in the future goes too, or it would outlast every promise.
func (s *Store) removeExpired(ctx context.Context, days []date.Date) error {
	now, err := s.ObserveClock(ctx)
	if err != nil {
		return err
	}
	for _, day := range days {
		if day+BackupDays <= date.Today(now.Earliest) || day > date.Today(now.Latest)+1 {
			err = errors.Join(err, os.Remove(s.dailyBackup(day)))
		}
	}
	return err
}

// expireOwnBackups runs until ctx ends. A machine that once made a backup of a
// shared store may never be the one to clean again.
func (s *Store) expireOwnBackups(ctx context.Context) {
	for s.opts.URL != "" && sleep(ctx, cleanInterval) {
		days := s.DailyBackups()
		if len(days) == 0 {
			continue
		}
		if err := s.removeExpired(ctx, days); err != nil && ctx.Err() == nil {
			s.Log().Error("an old daily backup was not deleted", "error", err)
		}
	}
}

// removeAbandonedCopies deletes what a process left when it was killed during a backup.
func (s *Store) removeAbandonedCopies() (err error) {
	entries, _ := os.ReadDir(s.file(BackupFolder)) // there may be no such folder
	for _, entry := range entries {
		info, statErr := entry.Info()
		if statErr == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && s.Now().Sub(info.ModTime()) > 24*time.Hour {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.file(BackupFolder), entry.Name())))
		}
	}
	return err
}
