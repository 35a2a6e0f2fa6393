package search

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// shopCache returns a cache of shop, and a count of its builds.
func shopCache(dir string) (Cache, *atomic.Int32) {
	loads := new(atomic.Int32)
	return Cache{Dir: dir, Name: "店/1", Key: []byte("a"), Load: func() (Source, error) {
		loads.Add(1)
		return shop(), nil
	}}, loads
}

func requireAnswers(t *testing.T, x *Index) {
	t.Helper()
	r, err := x.Search(Query{Text: "ホンダのじょるの", Limit: 5})
	entries, entriesErr := x.Entries(r.Matches...)
	if err != nil || entriesErr != nil || len(entries) != 1 || string(entries[0].Payload) != "ジョルノ,ホンダ,50" || string(x.Meta()) != "about" {
		t.Errorf("the index answers %q, %v, %v", entries, err, entriesErr)
	}
}

func TestCacheIsBuiltOncePerKey(t *testing.T) {
	c, loads := shopCache(filepath.Join(t.TempDir(), "index"))
	var last [2]int
	c.Progress = func(done, total int) { last = [2]int{done, total} }
	var opening sync.WaitGroup
	for range 4 {
		opening.Go(func() {
			if x, err := Open(c); err != nil {
				t.Error(err)
			} else {
				requireAnswers(t, x)
			}
		})
	}
	opening.Wait()
	if loads.Load() != 1 || last[0] != last[1] || last[0] == 0 {
		t.Errorf("%d builds, ending at %v", loads.Load(), last)
	}
	old := must(Open(c))(t)
	c.Key = []byte("b")
	requireAnswers(t, must(Open(c))(t))
	requireAnswers(t, old)
	if files := must(filepath.Glob(filepath.Join(c.Dir, "*.index")))(t); loads.Load() != 2 || len(files) != 1 && runtime.GOOS != "windows" {
		t.Errorf("after a new key: %d builds and the files %q", loads.Load(), files)
	}
}

func TestUnwritableFolderOnlyCostsTime(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c, _ := shopCache(filepath.Join(file, "index"))
	requireAnswers(t, must(Open(c))(t))
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	c, _ := shopCache("")
	src := shop()
	good := must(index.Build(&src, c.key(), nil))(t)
	plant := func(t *testing.T, data []byte) (Cache, *atomic.Int32) {
		c, loads := shopCache(t.TempDir())
		if err := os.WriteFile(c.path(), data, 0o600); err != nil {
			t.Fatal(err)
		}
		return c, loads
	}
	afterHeader := slices.Clone(good)
	for i := 8 << 10; i < len(good)-1024; i += 1000 {
		afterHeader[i] ^= 1
	}
	for name, data := range map[string][]byte{"empty": nil, "cut short": good[:len(good)/2], "found only by a query": afterHeader} {
		t.Run(name, func(t *testing.T) {
			c, loads := plant(t, data)
			requireAnswers(t, must(Open(c))(t))
			if !slices.Equal(must(os.ReadFile(c.path()))(t), good) && runtime.GOOS != "windows" || loads.Load() != 1 {
				t.Errorf("the file is not as new after %d builds", loads.Load())
			}
		})
	}
	t.Run("cut short while in use", func(t *testing.T) {
		c, _ := plant(t, good)
		x := must(Open(c))(t)
		requireAnswers(t, x)
		if err := os.Truncate(c.path(), 0); err != nil {
			t.Skip("a mapped file cannot be cut here")
		}
		requireAnswers(t, x)
	})
	t.Run("and the source is gone", func(t *testing.T) {
		c, _ := plant(t, afterHeader)
		c.Load = func() (Source, error) { return Source{}, os.ErrNotExist }
		if _, err := must(Open(c))(t).Search(Query{Text: "ジョルノ"}); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	})
}

// TestFormat also shows that indexing gives the same file every time.
func TestFormat(t *testing.T) {
	hash := sha256.New()
	for _, src := range []Source{shop(), loadCatalog(t, "testdata", "instruments")} {
		hash.Write(must(index.Build(&src, flat.Key{}, nil))(t))
	}
	if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != format {
		t.Errorf("index files have changed, so old ones must not be used: set format to %q", got)
	}
}

func TestDictionaryIsReleased(t *testing.T) {
	heldDictionary = nil
	t.Cleanup(holdDictionary)
	c, _ := shopCache("")
	x := must(Open(c))(t)
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc > 40<<20 {
		t.Errorf("%d MiB are in use after indexing", memory.HeapAlloc>>20)
	}
	requireAnswers(t, x)
}
