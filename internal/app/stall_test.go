package app

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

const wholeConfig = "toolsets: [japan]\nname: flowers\nprivate: true\n#\n"

func TestWhatLooksLikeAStalledConfig(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"toolsets: [japan]\nname: flo":                      cutInLineSettle,
		"toolsets: [pdf]\nname: flo":                        cutAtLineSettle,
		"toolsets: [japan]\n":                               cutAtLineSettle,
		"toolsets: [japan]\nname: flowers\nprivate: true\n": 0,
		"toolsets: [japan]\nname: flowers\nprivate: true":   0,
		"toolsets: [pdf]":                                   0,
		wholeConfig + "language: ja":                        0,
	} {
		if got := cutSettle([]byte(wholeConfig), []byte(text)); got != want {
			t.Errorf("%q waits %v, want %v", text, got, want)
		}
	}
}

func TestHalfAConfigIsNotServed(t *testing.T) {
	t.Setenv(config.StateVariable, "")
	path := filepath.Join(t.TempDir(), config.FileName)
	save := func(text string, age time.Duration) {
		at := time.Now().Add(-age)
		if os.WriteFile(path, []byte(text), 0o600) != nil || os.Chtimes(path, at, at) != nil {
			t.Fatal("cannot write", path)
		}
	}
	open := func(mode site.Mode) *App {
		a, err := Open(t.Context(), Options{Mode: mode, Config: path, Stderr: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(a.Close)
		return a
	}
	save(wholeConfig, time.Hour)
	resident := open(site.Serve)
	open(site.Work)
	for _, step := range []struct {
		age  time.Duration
		want string
	}{{10 * time.Second, "flowers"}, {2 * time.Minute, "flo"}} {
		save("toolsets: [japan]\nname: flo", step.age)
		if got := open(site.Work).Site().Config.Name; got != step.want {
			t.Errorf("after %v a new process serves %q", step.age, got)
		}
		loops := runningLoops{stop: map[any]context.CancelFunc{}}
		ctx, cancel := context.WithCancel(t.Context())
		resident.reload(ctx, &loops, resident.Site().Added.Files.Again())
		cancel()
		loops.done.Wait()
		if got := resident.Site().Config.Name; got != step.want {
			t.Errorf("after %v a running server serves %q", step.age, got)
		}
	}
}
