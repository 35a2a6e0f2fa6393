package search

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// Index answers queries about one Source. It is safe for concurrent use and
// needs no closing. Its methods fail only on a query beyond the bounds, or when
// the cache file proves damaged and the source can no longer be loaded.
type Index struct {
	current atomic.Pointer[edition]
	items   int
	meta    []byte

	cache   *Cache
	mending sync.Mutex
}

// Len returns the number of items.
func (x *Index) Len() int { return x.items }

// Meta returns Source.Meta.
func (x *Index) Meta() []byte { return x.meta }

// Entries returns the items at the given positions.
func (x *Index) Entries(items ...int) ([]Entry, error) {
	entries := make([]Entry, len(items))
	err := x.use(func(e *edition) {
		for i, position := range items {
			item := uint32(position)
			entries[i] = Entry{string(e.stored(item, idText)), string(e.stored(item, nameText)), bytes.Clone(e.stored(item, payloadText))}
		}
	})
	return entries, err
}

// Lookup returns the position of the item with exactly this id, or -1.
func (x *Index) Lookup(id string) (item int, err error) {
	item = -1
	err = x.use(func(e *edition) { item = e.lookup(id) })
	return item, err
}

// Search returns the items that the query means. Failing that, an id finds its item.
func (x *Index) Search(q Query) (r Result, err error) {
	if len(q.Wordings) > MaxWordings || tooLong(q.Text) || slices.ContainsFunc(q.Wordings, tooLong) {
		return r, ErrQueryTooLong
	}
	q.Limit = max(q.Limit, 0)
	err = x.search(func(s *searcher) {
		r = s.answer(q.Text, q.Limit, q.Explain)
		for _, wording := range q.Wordings {
			r.join(s.answer(wording, q.Limit, q.Explain), q.Limit)
		}
		if r.Total > 0 {
			return
		}
		if item := s.lookupTyped(q.Text); item >= 0 {
			r = Result{Matches: []int{item}[:min(q.Limit, 1)], Total: 1}
			if q.Explain {
				r.Why = []string{"the query is its id"}[:len(r.Matches)]
			}
		}
	})
	return r, err
}

func tooLong(text string) bool { return utf8.RuneCountInString(text) > MaxQueryLength }

// Resolve returns the position of the one item that text, an id or a name in
// any spelling, fits. Otherwise it returns -1 and up to limit candidates.
func (x *Index) Resolve(text string, limit int) (item int, candidates []int, err error) {
	item = -1
	err = x.search(func(s *searcher) {
		if item = s.lookupTyped(text); item < 0 && !tooLong(text) {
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
		s.typing = true
		items = s.answer(typed, max(limit, 0), false).Matches
		s.typing = false
	})
	return items, err
}

func (x *Index) search(ask func(*searcher)) error {
	return x.use(func(e *edition) {
		s := e.searchers.Get().(*searcher)
		ask(s)
		e.searchers.Put(s)
	})
}

// use runs read, and once more on a rebuilt file if the file proves damaged.
func (x *Index) use(read func(*edition)) error {
	e := x.current.Load()
	if e.try(read) == nil {
		return nil
	}
	e, err := x.mend(e)
	if err != nil {
		return fmt.Errorf("rebuild a damaged search index: %w", err)
	}
	return e.try(read)
}

func (x *Index) mend(damaged *edition) (*edition, error) {
	x.mending.Lock()
	defer x.mending.Unlock()
	if e := x.current.Load(); e != damaged {
		return e, nil
	}
	e, err := x.cache.rebuild(true)
	if err == nil {
		x.current.Store(e)
	}
	return e, err
}
