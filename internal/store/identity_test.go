package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// mishaps returns what can happen to the file of a store that has a backup.
func mishaps(file, backup string) map[string]func() error {
	return map[string]func() error{
		"deleted":     func() error { return os.Remove(file) },
		"emptied":     func() error { return os.Truncate(file, 0) },
		"overwritten": func() error { return copyFile(file, backup) },
		"renamed onto": func() error {
			return errors.Join(copyFile(file+".new", backup), os.Rename(file+".new", file))
		},
	}
}

func TestALostStoreTakesNoWriteUntilItIsRestored(t *testing.T) {
	for name := range mishaps("", "") {
		for _, when := range []string{"in use", "stopped"} {
			t.Run(name+" while "+when, func(t *testing.T) {
				if runtime.GOOS == "windows" && when == "in use" {
					t.Skip("this system protects an open file")
				}
				site, ctx := sqliteSite(t), t.Context()
				s, backup := New(site.opts), filepath.Join(t.TempDir(), "backup.db")
				site.ok(s.SetSetting(ctx, "a", "backed up"))
				site.ok(s.Backup(ctx, backup))
				site.ok(s.SetSetting(ctx, "a", "later"))
				if when == "stopped" {
					site.ok(s.Close())
				}
				site.ok(mishaps(s.file(storeFile), backup)[name]())

				processes := []*Store{site.open()}
				if when == "in use" {
					processes = append(processes, s)
				}
				for _, p := range processes {
					for _, err := range []error{p.Ping(ctx), p.SetSetting(ctx, "a", "lost")} {
						if !p.Exists() || !errors.Is(err, ErrLost) || !strings.Contains(err.Error(), "madoguchi restore") {
							t.Errorf("got %v", err)
						}
					}
				}
				_ = s.Close()

				site.ok(site.open().Restore(ctx, owner, backup, false))
				site.wantRows(site.open(), `settings WHERE value = 'backed up'`, 1)
			})
		}
	}
}

func TestDeletingTheIDFileAcceptsWhatIsThere(t *testing.T) {
	site, ctx := sqliteSite(t), t.Context()
	s, backup := New(site.opts), filepath.Join(t.TempDir(), "backup.db")
	site.ok(s.SetSetting(ctx, "a", "backed up"))
	site.ok(errors.Join(s.Backup(ctx, backup), s.Close()))
	site.ok(errors.Join(copyFile(s.file(storeFile), backup), os.Remove(s.file(idFile))))

	site.wantRows(site.open(), `settings WHERE value = 'backed up'`, 1)
	if !s.hasFile(idFile) {
		t.Error("the store is not guarded again")
	}
}

func TestAStoreThatOthersExtendIsNotTakenForLost(t *testing.T) {
	site := sqliteSite(t)
	site.atOnce(4, func(int) error {
		for range 10 {
			s := New(site.opts)
			err := s.Audit(t.Context(), owner, "grow", strings.Repeat("x", 200_000))
			if err = errors.Join(err, s.EmptyLog(t.Context()), s.Ping(t.Context()), s.Close()); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestADamagedStoreIsKeptAndRestored(t *testing.T) {
	site, ctx := sqliteSite(t), t.Context()
	s, backup := New(site.opts), filepath.Join(t.TempDir(), "backup.db")
	site.ok(s.SetSetting(ctx, "a", "backed up"))
	site.ok(errors.Join(s.Backup(ctx, backup), s.Close(), os.Truncate(s.file(storeFile), 8192)))

	site.ok(site.open().Restore(ctx, owner, backup, false))
	site.wantRows(site.open(), `settings WHERE value = 'backed up'`, 1)
	if kept, _ := os.ReadDir(site.opts.Dir); !strings.HasPrefix(kept[1].Name(), "store-broken-") {
		t.Errorf("the state folder holds %v", kept)
	}
}

func TestACommandReadsAStoreWhoseFolderTakesNoFile(t *testing.T) {
	site, ctx := sqliteSite(t), t.Context()
	s := New(site.opts)
	site.ok(errors.Join(s.SetSetting(ctx, "a", "kept"), s.Close()))
	// A folder in its place stops SQLite from making this file, even for root.
	site.ok(os.Mkdir(s.file(storeFile+"-shm"), 0o700))
	if site.open().SetSetting(ctx, "a", "lost") == nil {
		t.Fatal("the store can still be written")
	}

	site.opts.ReadAnyway = true
	command, backup := site.open(), filepath.Join(t.TempDir(), "backup.db")
	site.ok(command.Backup(ctx, backup))
	if command.SetSetting(ctx, "a", "lost") == nil {
		t.Error("it took a write")
	}
	restored := sqliteSite(t).open()
	site.ok(restored.Restore(ctx, owner, backup, false))
	site.wantRows(restored, `settings WHERE value = 'kept'`, 1)
}
