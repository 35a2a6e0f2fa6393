package search

import (
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// must returns a function that gives a value, or fails the test on its error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func mustBuild(t testing.TB, src Source) *Index {
	t.Helper()
	return must(OpenBytes(must(Build(src, nil, nil))(t), nil))(t)
}

func ask(t testing.TB, x *Index, q Query) Result {
	t.Helper()
	return must(x.Search(q))(t)
}

func entriesOf(t testing.TB, x *Index, items []int) []Entry {
	t.Helper()
	return must(x.Entries(items...))(t)
}

func namesOf(t testing.TB, x *Index, items []int) []string {
	t.Helper()
	var names []string
	for _, entry := range entriesOf(t, x, items) {
		names = append(names, entry.Name)
	}
	return names
}

// long adds items that no query finds, until a catalog is too long for a reply to list.
func long(src Source) Source {
	src.Shown = slices.Clone(src.Shown)
	for i := range rune(index.ShortList / len("鱸鱸鱸鱸")) {
		name := string([]rune{'鬮', '鬱' + 1 + i/30, '鱸' + 1 + i%30, '鬮'})
		src.Items = append(src.Items, Item{ID: name, Name: name})
		for n := range src.Shown {
			src.Shown[n].Cells = append(slices.Clip(src.Shown[n].Cells), "")
		}
	}
	return src
}

func idsOf(t testing.TB, x *Index, items []int) []string {
	t.Helper()
	var ids []string
	for _, entry := range entriesOf(t, x, items) {
		ids = append(ids, entry.ID)
	}
	return ids
}
