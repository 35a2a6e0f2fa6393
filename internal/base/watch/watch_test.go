package watch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Error(err)
	}
}

func TestWaitOutlastsAnUpload(t *testing.T) {
	path := filepath.Join(t.TempDir(), "prices.csv")
	synctest.Test(t, func(t *testing.T) {
		var files Set
		files.Add(path)
		go func() {
			for size := range 10 {
				write(t, path, strings.Repeat("x", size))
				time.Sleep(Settle / 2)
			}
		}()
		settled := files.Wait(t.Context(), nil)
		if text, _ := os.ReadFile(path); len(text) != 9 {
			t.Errorf("woke at %d bytes of 9", len(text))
		}
		if settled.Changed() {
			t.Error("the result is not the settled state")
		}
	})
}

func TestWaitSleepsUntilWokenOrCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var files Set
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		wake := make(chan struct{}, 1)
		wake <- struct{}{}
		start := time.Now()
		if files.Wait(ctx, wake) == nil || time.Since(start) != 0 {
			t.Error("waking did not end the wait at once")
		}
		if files.Wait(ctx, wake) != nil {
			t.Error("the wait ended with nothing changed")
		}
	})
}

func TestAReplacedFileWithTheSameSizeAndDateHasChanged(t *testing.T) {
	dir := t.TempDir()
	path, other := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	for _, name := range []string{path, other} {
		write(t, name, "1")
		if err := os.Chtimes(name, time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
	}
	var files Set
	files.Add(path)
	if files.Changed() {
		t.Fatal("changed before any change")
	}
	if err := os.Rename(other, path); err != nil {
		t.Fatal(err)
	}
	if !files.Changed() {
		t.Error("the replacement went unseen")
	}
}
