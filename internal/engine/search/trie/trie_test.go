package trie

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
)

func TestTrieAgreesWithAMap(t *testing.T) {
	r, labels := rand.New(rand.NewPCG(1, 1)), []rune("abアイ漢𠮷")
	randomKey := func() string {
		key := make([]rune, r.IntN(6))
		for i := range key {
			key[i] = labels[r.IntN(len(labels))]
		}
		return string(key)
	}
	var b Builder[int32]
	want := map[string][]int32{}
	for i := range int32(2000) {
		key := randomKey()
		b.Add(key, i)
		want[key] = append(want[key], i)
	}
	var w flat.Writer
	b.Write(&w)
	f, err := flat.Open(w.Bytes(flat.Key{}), flat.Key{})
	if err != nil {
		t.Fatal(err)
	}
	tree := Read[int32](f)
	for range 2000 {
		key, node := randomKey(), tree.Root()
		for _, label := range key {
			node, _ = tree.Child(node, label)
		}
		if got := tree.Values(node); !slices.Equal(got, want[key]) {
			t.Fatalf("%q has %v, want %v", key, got, want[key])
		}
	}
	if kana := tree.Branches(tree.Root()).Between('ァ', 'ン'); kana.Len() != 2 {
		t.Errorf("%d kana follow the root, want 2", kana.Len())
	}
}
