package app

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func TestALoopRunsOnWhileItsKeyStays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := make(chan string, 10)
		loops := runningLoops{stop: map[any]context.CancelFunc{}}
		update := func(names ...string) (happened []string) {
			wanted := map[any]func(context.Context){}
			for _, name := range names {
				wanted[name] = func(ctx context.Context) {
					events <- "start " + name
					<-ctx.Done()
					events <- "stop " + name
				}
			}
			loops.update(t.Context(), wanted)
			for synctest.Wait(); len(events) > 0; {
				happened = append(happened, <-events)
			}
			slices.Sort(happened)
			return happened
		}
		update("a", "b")
		if got := update("b", "c"); !slices.Equal(got, []string{"start c", "stop a"}) {
			t.Errorf("got %v", got)
		}
	})
}

// The binary that test/e2e drives has no race detector, so this runs in process.
func TestCallsDuringReloads(t *testing.T) {
	path := filepath.Join(t.TempDir(), config.FileName)
	if err := os.WriteFile(path, []byte("toolsets: [japan]\nlimits: off"), 0o600); err != nil {
		t.Fatal(err)
	}
	a, err := Open(t.Context(), Options{Mode: site.Serve, Config: path, Stderr: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"count_characters","arguments":{"text":"ab"}}}`
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	reloadWhileCalling := func() {
		for reloads, served := 0, a.Site(); reloads < 5; {
			a.Reload()
			request, reply := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(call)), httptest.NewRecorder()
			request.Header.Set("Content-Type", "application/json")
			if a.ServeHTTP(reply, request); !strings.Contains(reply.Body.String(), `"graphemes":2`) || ctx.Err() != nil {
				t.Errorf("after %d reloads: %s", reloads, reply.Body)
				return
			}
			if now := a.Site(); now != served {
				reloads, served = reloads+1, now
			}
		}
	}
	if err := a.whileReloading(ctx, func() error {
		var callers sync.WaitGroup
		callers.Go(reloadWhileCalling)
		callers.Go(reloadWhileCalling)
		callers.Wait()
		return a.ReloadError()
	}); err != nil {
		t.Error(err)
	}
}
