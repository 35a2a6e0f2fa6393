package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestBackupRestoresOnEitherEngine(t *testing.T) {
	onBothEngines(t, func(from *site) {
		s, ctx := from.open(), from.Context()
		from.receive(s)
		from.record(s, "山田")
		from.ok(s.Drain(ctx))
		waiting := from.record(s, "hana")
		key, _ := s.Key(ctx, "tokens")
		want := from.records(s)

		path := filepath.Join(from.TempDir(), "backup.db")
		from.ok(s.Backup(ctx, path))
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
			from.Errorf("the backup is %v", files)
		}
		if s.Backup(ctx, path) == nil {
			from.Error("a backup was overwritten")
		}

		onBothEngines(from.T, func(to *site) {
			s := to.open()
			to.record(s, "newer")
			if err := s.Restore(ctx, owner, path, false); !errors.Is(err, ErrNotEmpty) {
				to.Fatalf("got %v", err)
			}
			to.ok(s.Restore(ctx, owner, path, true))
			got := to.records(s)
			if restored, _ := s.Key(ctx, "tokens"); !reflect.DeepEqual(got, want) || string(restored) != string(key) {
				to.Errorf("got %+v, want %+v", got, want)
			}
			r := to.receive(s)
			to.ok(s.Drain(ctx))
			if r.count() != 1 || r.got[0] != waiting {
				to.Errorf("delivered %+v", r.got)
			}
		})
	})
}

func TestBackupUnderLoadIsOneMoment(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, path := t.open(), filepath.Join(t.TempDir(), "backup.db")
		t.atOnce(2, func(role int) error {
			for i := range 200 {
				if role == 0 && i == 20 {
					return t.open().Backup(t.Context(), path)
				}
				if err := addRecord(t.Context(), s, fmt.Sprint(role, "-", i)); err != nil {
					return err
				}
			}
			return nil
		})
		restored := sqliteSite(t.T).open()
		t.ok(restored.Restore(t.Context(), owner, path, false))
		requests := t.records(restored)
		for _, table := range []string{"audit WHERE action = 'visit'", "river_job"} {
			t.wantRows(restored, table, len(requests))
		}
	})
}

func TestBadBackupChangesNothing(t *testing.T) {
	site := sqliteSite(t)
	s, path := site.open(), filepath.Join(t.TempDir(), "backup.db")
	site.record(s, "taro")
	site.ok(s.Backup(t.Context(), path))
	whole, _ := os.ReadFile(path)
	for name, data := range map[string][]byte{"empty": nil, "text": []byte("name,phone\n"), "cut short": whole[:len(whole)/2]} {
		site.ok(os.WriteFile(path, data, 0o600))
		if err := s.Restore(t.Context(), owner, path, true); err == nil || !strings.Contains(err.Error(), "not a madoguchi backup") {
			t.Errorf("%s: %v", name, err)
		}
	}
	site.wantRows(s, "requests", 1)
}

func TestOneRestoreDoesNotMisleadTheNext(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx := t.open(), t.Context()
		early, late := filepath.Join(t.TempDir(), "early.db"), filepath.Join(t.TempDir(), "late.db")
		t.ok(s.AddAPIKey(ctx, owner, "rotated", "old", Grants{}))
		t.ok(s.Backup(ctx, early))
		t.ok(s.RevokeAPIKey(ctx, owner, "rotated"))
		t.pass(time.Second)
		t.ok(s.AddAPIKey(ctx, owner, "rotated", "new", Grants{}))
		t.ok(s.AddAPIKey(ctx, owner, "leaked", "leaked", Grants{}))
		erased := t.record(s, "taro")
		t.ok(s.Backup(ctx, late))
		t.ok(s.RevokeAPIKey(ctx, owner, "leaked"))
		_, err := s.Erase(ctx, owner, erased)
		t.ok(err)

		t.ok(s.Restore(ctx, owner, early, true))
		t.ok(s.Restore(ctx, owner, late, true))
		t.wantRows(s, "api_keys", 1)
		t.wantRows(s, "api_keys WHERE hash = 'new'", 1)
		t.wantRows(s, "requests WHERE answers LIKE '%taro%'", 0)
	})
}

func TestRestoringBringsBackNothingErasedOrRevoked(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx, path := t.open(), t.Context(), filepath.Join(t.TempDir(), "backup.db")
		erased, kept := t.record(s, "taro"), t.record(s, "hana")
		t.ok(s.AddAPIKey(ctx, owner, "rotated", "old", Grants{}))
		t.ok(s.RevokeAPIKey(ctx, owner, "rotated"))
		t.pass(time.Second)
		t.ok(s.AddAPIKey(ctx, owner, "rotated", "new", Grants{}))
		t.ok(s.AddAPIKey(ctx, owner, "leaked", "leaked", Grants{}))
		t.ok(s.Backup(ctx, path))
		t.ok(s.RevokeAPIKey(ctx, owner, "leaked"))
		_, err := s.Erase(ctx, owner, erased)
		t.ok(err)

		for range 2 {
			t.ok(s.Restore(ctx, owner, path, true))
			keys, _ := s.APIKeys(ctx)
			if len(keys) != 1 || keys[0].Name != "rotated" || strings.Join(t.records(s), "") != kept {
				t.Errorf("keys %v, records %q", keys, t.records(s))
			}
			t.wantRows(s, "requests WHERE answers LIKE '%taro%'", 0)
		}
	})
}
