package filter

import (
	"cmp"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/top"
)

// Selection says which items are wanted, and in what order.
type Selection struct {
	Tests []Test
	// Without holds items that are left out whatever their rows.
	Without ItemSet
	// SortBy orders items by the first of their rows that pass. Cells that are blank, or no
	// number in a column of numbers, come last either way. Ties keep their order.
	SortBy     *Column
	Descending bool

	Offset, Limit int
}

// Page is a part of the selected items.
type Page struct {
	Items []int
	Total int
	// Unjudged counts the rows that failed only because a cell to be compared is no number.
	Unjudged int
}

// ItemSet has a bit for each item. The nil set is empty.
type ItemSet []uint64

// NewItemSet returns an empty set that can take any item.
func (t *Table) NewItemSet() ItemSet { return make(ItemSet, t.items/64+1) }

// Add puts an item in the set.
func (s ItemSet) Add(item uint32) { s[item/64] |= 1 << (item % 64) }

// Has reports whether an item is in the set.
func (s ItemSet) Has(item uint32) bool { return s != nil && s[item/64]>>(item%64)&1 != 0 }

// Among selects from some items. Without SortBy, they keep their order.
func (t *Table) Among(items []int, s *Selection) Page {
	var page Page
	var best top.Least[uint64]
	for position, item := range items {
		if s.Without.Has(uint32(item)) {
			continue
		}
		if key, ok := t.keyOfItem(uint32(item), s); ok {
			best.Add(uint64(key)<<32|uint64(position), s.Offset+s.Limit)
		}
		for row, end := t.rowsOf(uint32(item)); row < end; row++ {
			if t.firstUnjudged(row, s.Tests) >= 0 {
				page.Unjudged++
			}
		}
	}
	page.Total = best.Total
	for _, key := range s.pageOf(&best) {
		page.Items = append(page.Items, items[uint32(key)])
	}
	return page
}

func (s *Selection) pageOf(best *top.Least[uint64]) []uint64 {
	keys := best.Sorted(s.Offset + s.Limit)
	return keys[min(s.Offset, len(keys)):]
}

// All selects from the whole table. Without SortBy, items keep the table's order.
//
// It reads only the rows of the narrowest test. If the total is known without
// reading any, and enough rows pass, it reads the sort order until the page is full.
func (t *Table) All(s *Selection) Page {
	page := Page{Total: int(t.items), Unjudged: t.countUnjudged(s)}
	var narrowest *Test
	for i := range s.Tests {
		if narrowest == nil || t.count(&s.Tests[i]) < t.count(narrowest) {
			narrowest = &s.Tests[i]
		}
	}
	totalKnown := s.Without == nil && (len(s.Tests) == 0 || len(s.Tests) == 1 && t.OneRowEach())
	if totalKnown && narrowest != nil {
		page.Total = t.count(narrowest)
	}
	// A walk reads about rows/Total rows for each that passes, and a scan reads Total.
	walkIsShorter := float64(s.Offset+s.Limit)*float64(t.rows) < float64(page.Total)*float64(page.Total)
	if totalKnown && (narrowest == nil || walkIsShorter) {
		page.Items = t.walk(s)
		return page
	}
	best := t.scan(narrowest, s)
	page.Total = best.Total
	for _, key := range s.pageOf(best) {
		page.Items = append(page.Items, int(uint32(key)))
	}
	return page
}

// scan ranks the items of the rows that pass one test, or all items if it is nil.
func (t *Table) scan(narrowest *Test, s *Selection) *top.Least[uint64] {
	best := new(top.Least[uint64])
	add := func(item uint32) {
		if key, ok := t.keyOfItem(item, s); ok && !s.Without.Has(item) {
			best.Add(uint64(key)<<32|uint64(item), s.Offset+s.Limit)
		}
	}
	if narrowest == nil {
		for item := range t.items {
			add(item)
		}
		return best
	}
	var seen ItemSet
	if !t.OneRowEach() {
		seen = t.NewItemSet()
	}
	for _, r := range narrowest.ranges {
		for _, row := range t.postings.Join(r.from, r.to) {
			if seen == nil {
				add(row)
			} else if item := t.itemOf(row); !seen.Has(item) {
				seen.Add(item)
				add(item)
			}
		}
	}
	return best
}

// walk reads rows in the order asked for, until it has the page.
func (t *Table) walk(s *Selection) []int {
	var items []int
	var seen ItemSet
	if !t.OneRowEach() {
		seen = t.NewItemSet()
	}
	passed := 0
	for row := range t.rowsInOrder(s) {
		if len(items) == s.Limit {
			break
		}
		item := t.itemOf(row)
		if seen.Has(item) || !t.rowPasses(row, s.Tests) {
			continue
		}
		if seen != nil {
			seen.Add(item)
		}
		if passed++; passed > s.Offset {
			items = append(items, int(item))
		}
	}
	return items
}

// Rows returns which of an item's rows pass, counted from its first, in the order asked for.
func (t *Table) Rows(item int, s *Selection) []int {
	from, to := t.rowsOf(uint32(item))
	var rows []int
	for row := from; row < to; row++ {
		if t.rowPasses(row, s.Tests) {
			rows = append(rows, int(row-from))
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Compare(t.keyOfRow(from+uint32(a), s), t.keyOfRow(from+uint32(b), s))
	})
	return rows
}

func (t *Table) rowPasses(row uint32, tests []Test) bool {
	for i := range tests {
		if !tests[i].passes(t.valueAt(tests[i].column, row)) {
			return false
		}
	}
	return true
}

// firstUnjudged returns the first test that cannot judge a row, or -1 if there
// is none or the row fails some other.
func (t *Table) firstUnjudged(row uint32, tests []Test) int {
	first := -1
	for i := range tests {
		test := &tests[i]
		switch value := t.valueAt(test.column, row); {
		case test.passes(value):
		case !test.compares || value < test.column.texts:
			return -1
		case first < 0:
			first = i
		}
	}
	return first
}

func (t *Table) countUnjudged(s *Selection) int {
	rows := 0
	for i := range s.Tests {
		if !s.Tests[i].compares {
			continue
		}
		c := s.Tests[i].column
		for _, row := range t.postings.Join(c.texts, c.blank+1) {
			if t.firstUnjudged(row, s.Tests) == i && !s.Without.Has(t.itemOf(row)) {
				rows++
			}
		}
	}
	return rows
}
