// Package top keeps the least few of many keys, in memory that does not grow with their number.
package top

import "slices"

// Least holds the least keys of those added. The zero value is empty. Every call
// on one Least must give the same limit.
type Least[K ~uint64] struct {
	Total int // of the keys added
	keys  []K
	bound K // no greater key can be among the least; 0 until that is known
}

// Add offers a key.
func (l *Least[K]) Add(key K, limit int) {
	l.Total++
	if limit == 0 || l.bound != 0 && key > l.bound {
		return
	}
	l.keys = append(l.keys, key)
	if len(l.keys)/2 >= limit {
		l.bound = l.Sorted(limit)[limit-1]
	}
}

// Sorted returns the least keys, in order.
func (l *Least[K]) Sorted(limit int) []K {
	slices.Sort(l.keys)
	l.keys = l.keys[:min(len(l.keys), limit)]
	return l.keys
}

// Emptied returns an empty Least that reuses the memory of l.
func (l *Least[K]) Emptied() Least[K] { return Least[K]{keys: l.keys[:0]} }
