package search

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

func requireAnswers(t *testing.T, x *Index) {
	t.Helper()
	r, err := x.Search(Query{Text: "ホンダのじょるの", Limit: 5})
	entries, entriesErr := x.Entries(r.Matches...)
	if err != nil || entriesErr != nil || len(entries) != 1 || string(entries[0].Payload) != "ジョルノ,ホンダ,50" || string(x.Meta()) != "about" {
		t.Errorf("the index answers %q, %v, %v", entries, err, entriesErr)
	}
}

func TestAFileIsOpenedOnlyWithItsKeyAndWhole(t *testing.T) {
	var last [2]int
	key, path := []byte("a"), filepath.Join(t.TempDir(), "index")
	good := must(Build(shop(), key, func(done, total int) { last = [2]int{done, total} }))(t)
	if last[0] == 0 || last[0] != last[1] {
		t.Errorf("the progress ended at %v", last)
	}
	requireAnswers(t, must(OpenBytes(good, key))(t))
	if _, err := OpenBytes(good, []byte("b")); err == nil {
		t.Error("it opens with another key")
	}

	afterHeader := slices.Clone(good)
	for i := 8 << 10; i < len(good)-1024; i += 1000 {
		afterHeader[i] ^= 1
	}
	for name, data := range map[string][]byte{"empty": nil, "cut short": good[:len(good)/2], "found only by a query": afterHeader} {
		x, err := OpenBytes(data, key)
		if err == nil {
			_, err = x.Search(Query{Text: "ジョルノ"})
		}
		if err == nil {
			t.Errorf("%s: no damage is noticed", name)
		}
	}

	if err := os.WriteFile(path, good, 0o600); err != nil {
		t.Fatal(err)
	}
	x := must(OpenFile(path, key))(t)
	requireAnswers(t, x)
	if err := os.Truncate(path, 0); err != nil {
		t.Skip("a mapped file cannot be cut here")
	}
	if _, err := x.Search(Query{Text: "ジョルノ"}); !errors.Is(err, flat.ErrDamaged) {
		t.Errorf("cut short while in use: %v", err)
	}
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
