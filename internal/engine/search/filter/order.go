package filter

import "iter"

// sortKey returns the place of a value in a column's order, which is itself a
// value of the column. Applied twice, it gives the value back.
func (c *Column) sortKey(value uint32, descending bool) uint32 {
	end := c.texts // of the values that have an order
	if c.Kind == Text {
		end = c.blank
	}
	if descending && value < end {
		return c.first + end - 1 - value
	}
	return value
}

func (t *Table) keyOfRow(row uint32, s *Selection) uint32 {
	if s.SortBy == nil {
		return 0
	}
	return s.SortBy.sortKey(t.valueAt(s.SortBy, row), s.Descending)
}

// keyOfItem returns the least key of an item's rows that pass, and whether any does.
func (t *Table) keyOfItem(item uint32, s *Selection) (least uint32, ok bool) {
	for row, end := t.rowsOf(item); row < end; row++ {
		if !t.rowPasses(row, s.Tests) {
			continue
		}
		if key := t.keyOfRow(row, s); !ok || key < least {
			least, ok = key, true
		}
	}
	return least, ok
}

// rowsInOrder yields every row that may pass, in the order asked for.
func (t *Table) rowsInOrder(s *Selection) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		c := s.SortBy
		if c == nil {
			for row := uint32(0); row < t.rows && yield(row); row++ {
			}
			return
		}
		for key := s.firstKey(); key <= c.blank; key++ {
			for _, row := range t.postings.Get(c.sortKey(key, s.Descending)) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// firstKey skips the values that a range on the sorted column itself rules out.
func (s *Selection) firstKey() uint32 {
	for _, test := range s.Tests {
		if test.column == s.SortBy && test.compares && !test.Empty() {
			r := test.ranges[0]
			return min(s.SortBy.sortKey(r.from, s.Descending), s.SortBy.sortKey(r.to-1, s.Descending))
		}
	}
	return s.SortBy.first
}
