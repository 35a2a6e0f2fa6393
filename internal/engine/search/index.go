package search

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/filter"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// Index answers queries about one Source. It is safe for concurrent use and
// needs no closing. Its methods fail only on a wrong query, or when
// its file proves damaged.
type Index struct {
	file  *indexFile
	items int
	meta  []byte
}

// Len returns the number of items.
func (x *Index) Len() int { return x.items }

// Meta returns Source.Meta.
func (x *Index) Meta() []byte { return x.meta }

// Entries returns the items at the given positions.
func (x *Index) Entries(items ...int) ([]Entry, error) {
	entries := make([]Entry, len(items))
	err := x.use(func(f *indexFile) {
		for i, position := range items {
			item := uint32(position)
			entries[i] = Entry{
				ID:      string(f.Stored(item, index.IDText)),
				Name:    string(f.Stored(item, index.NameText)),
				Payload: bytes.Clone(f.Stored(item, index.PayloadText)),
			}
		}
	})
	return entries, err
}

// Lookup returns the position of the item with exactly this id, or -1.
func (x *Index) Lookup(id string) (item int, err error) {
	item = -1
	err = x.use(func(f *indexFile) { item = f.ItemByID(id) })
	return item, err
}

// Search returns the items that a query means. A wrong filter or column gives a *condition.Error.
func (x *Index) Search(q Query) (r Result, err error) {
	if len(q.Wordings) > MaxWordings || tooLong(q.Text) || slices.ContainsFunc(q.Wordings, tooLong) {
		return r, ErrQueryTooLong
	}
	q.Limit, q.Offset = min(max(q.Limit, 0), x.items), min(max(q.Offset, 0), x.items)
	var refusal error
	err = x.search(func(s *searcher) { r, refusal = s.search(q) })
	return r, cmp.Or(err, refusal)
}

// Columns describes the shown columns. The caller must not change them.
func (x *Index) Columns() []filter.Column { return x.file.Rows.Columns }

// Names returns every distinct name if the catalog is short, and otherwise nil.
func (x *Index) Names() (names []string, err error) {
	err = x.use(func(f *indexFile) {
		seen := map[string]bool{}
		for item := uint32(0); f.Short && item < f.Sizes.Len(); item++ {
			if name := string(f.Stored(item, index.NameText)); !seen[name] {
				names, seen[name] = append(names, name), true
			}
		}
	})
	return names, err
}

func tooLong(text string) bool { return utf8.RuneCountInString(text) > MaxQueryLength }

// Resolve returns the position of the one item that text, an id or a name in
// any spelling, fits. Otherwise it returns -1 and up to limit candidates.
func (x *Index) Resolve(text string, limit int) (item int, candidates []int, err error) {
	item = -1
	err = x.search(func(s *searcher) {
		if item = s.ItemByTypedID(text); item < 0 && !tooLong(text) {
			item, candidates = s.resolve(text, max(limit, 0))
		}
	})
	if err == nil && item < 0 && tooLong(text) {
		err = ErrQueryTooLong
	}
	return item, candidates, err
}

// Complete returns up to limit items for a name that is still being typed.
func (x *Index) Complete(typed string, limit int) (items []int, err error) {
	if tooLong(typed) {
		return nil, ErrQueryTooLong
	}
	err = x.search(func(s *searcher) {
		items = s.findWords(wording{text: typed, limit: max(limit, 0), typing: true}).Matches
	})
	return items, err
}

func (x *Index) search(ask func(*searcher)) error {
	return x.use(func(f *indexFile) {
		s := f.searchers.Get().(*searcher)
		ask(s)
		f.searchers.Put(s)
	})
}

// use runs read, and fails if the file proves damaged.
func (x *Index) use(read func(*indexFile)) error {
	if x.file.try(read) != nil {
		return flat.ErrDamaged
	}
	return nil
}
