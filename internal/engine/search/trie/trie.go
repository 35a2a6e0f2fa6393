// Package trie is a prefix tree that lies in a flat file.
package trie

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
)

// row is a node as it is stored. Nodes lie level by level, so the children and
// the values of one end where those of the next begin.
type row struct {
	label        rune
	child, value uint32
}

// Node is a place in a trie.
type Node struct {
	child, childEnd, value, valueEnd uint32
}

// HasValues reports whether a key ends at n.
func (n Node) HasValues() bool { return n.value < n.valueEnd }

// Trie maps keys to lists of values.
type Trie[V any] struct {
	rows   flat.Table[row]
	values flat.Table[V]
}

// Read takes the next trie of a file.
func Read[V any](f *flat.File) Trie[V] {
	return Trie[V]{flat.ReadTable[row](f), flat.ReadTable[V](f)}
}

// Root returns the node of the empty key.
func (t *Trie[V]) Root() Node {
	_, root := Branches(t.rows.Slice(0, 2)).At(0)
	return root
}

// Values returns the values of the key that ends at n.
func (t *Trie[V]) Values(n Node) []V { return t.values.Slice(n.value, n.valueEnd) }

// Get returns the values of a key.
func (t *Trie[V]) Get(key string) []V {
	n := t.Root()
	for _, label := range key {
		var ok bool
		if n, ok = t.Child(n, label); !ok {
			return nil
		}
	}
	return t.Values(n)
}

// Branches returns the children of n.
func (t *Trie[V]) Branches(n Node) Branches { return t.rows.Slice(n.child, n.childEnd+1) }

// Child follows one label.
func (t *Trie[V]) Child(n Node, label rune) (Node, bool) { return t.Branches(n).Find(label) }

// Branches are the children of a node in the order of their labels, and one
// more row that ends the last of them.
type Branches []row

// Len returns the number of children.
func (b Branches) Len() int { return len(b) - 1 }

// At returns one child and its label.
func (b Branches) At(i int) (rune, Node) {
	return b[i].label, Node{b[i].child, b[i+1].child, b[i].value, b[i+1].value}
}

// Find returns the child with a label.
func (b Branches) Find(label rune) (Node, bool) {
	i := b.search(label)
	if i == b.Len() || b[i].label != label {
		return Node{}, false
	}
	_, n := b.At(i)
	return n, true
}

// Between returns the children with labels from first to last.
func (b Branches) Between(first, last rune) Branches { return b[b.search(first) : b.search(last+1)+1] }

func (b Branches) search(label rune) int {
	// Halving without a branch to foresee is several times faster on wide nodes.
	from, n := 0, b.Len()
	for ; n > 1; n -= n >> 1 {
		from += n >> 1 & int((b[from+n>>1-1].label-label)>>31)
	}
	if n == 1 && b[from].label < label {
		from++
	}
	return from
}

// Builder collects the keys of a new trie.
type Builder[V any] struct {
	pairs []pair[V]
}

type pair[V any] struct {
	key   string
	order int
	value V
}

// Add gives a key one more value.
func (b *Builder[V]) Add(key string, value V) {
	b.pairs = append(b.pairs, pair[V]{key, len(b.pairs), value})
}

// Write adds the trie to a file.
func (b *Builder[V]) Write(w *flat.Writer) {
	slices.SortFunc(b.pairs, func(x, y pair[V]) int {
		return cmp.Or(cmp.Compare(x.key, y.key), x.order-y.order)
	})
	type subtree struct{ from, to, depth int } // pairs that share their first depth bytes
	rows, values := []row{{}}, make([]V, 0, len(b.pairs))
	queue := []subtree{{0, len(b.pairs), 0}}
	for at := 0; len(queue) > 0; at++ {
		s := queue[0]
		queue = queue[1:]
		rows[at].child, rows[at].value = count(rows), count(values)
		for ; s.from < s.to && len(b.pairs[s.from].key) == s.depth; s.from++ {
			values = append(values, b.pairs[s.from].value)
		}
		for s.from < s.to {
			label, size := utf8.DecodeRuneInString(b.pairs[s.from].key[s.depth:])
			end := s.from + 1
			for end < s.to && startsWith(b.pairs[end].key[s.depth:], label) {
				end++
			}
			rows, queue = append(rows, row{label: label}), append(queue, subtree{s.from, end, s.depth + size})
			s.from = end
		}
	}
	flat.WriteTable(w, append(rows, row{child: count(rows), value: count(values)}))
	flat.WriteTable(w, values)
}

func startsWith(s string, label rune) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r == label
}

func count[T any](s []T) uint32 { return uint32(len(s)) }
