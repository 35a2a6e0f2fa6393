package index

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// ItemByID returns the item with exactly this id, or -1.
func (t *Tables) ItemByID(id string) int {
	hash, end := idHash(id), t.ids.Len()
	for i := t.ids.Search(0, end, func(s slot) bool { return s.hash < hash }); i < end && t.ids.At(i).hash == hash; i++ {
		if item := t.ids.At(i).item; string(t.Stored(item, IDText)) == id {
			return int(item)
		}
	}
	return -1
}

// ItemByTypedID is lookup for an id in any width or case, with space around it.
func (t *Tables) ItemByTypedID(id string) int {
	if item := t.ItemByID(id); item >= 0 {
		return item
	}
	plain := strings.TrimSpace(norm.NFKC.String(id))
	for _, other := range [...]string{plain, strings.ToUpper(plain), strings.ToLower(plain)} {
		if other == id {
			continue
		}
		if item := t.ItemByID(other); item >= 0 {
			return item
		}
	}
	return -1
}

func idHash(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) }

func slotsOf(items []Item, hash func(*Item) uint32) []slot {
	slots := make([]slot, 0, len(items))
	for i := range items {
		slots = append(slots, slot{hash(&items[i]), count(slots)})
	}
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.item, b.item)) })
	return slots
}

// ItemsByName returns the items whose whole name is a text, but for width, case,
// kana and punctuation. Those that are written just so come first. buf is for its own use.
func (t *Tables) ItemsByName(typed string, text spell.Text, buf *spell.Text) []int {
	var literal, others []int
	hash, end := text.Hash(), t.names.Len()
	i := t.names.Search(0, end, func(s slot) bool { return s.hash < hash })
	for ; len(text) > 0 && i < end && t.names.At(i).hash == hash; i++ {
		item := t.names.At(i).item
		name := t.Stored(item, NameText)
		if string(name) == strings.TrimSpace(typed) {
			literal = append(literal, int(item))
		} else if *buf = spell.Parse(*buf, string(name)); buf.String() == text.String() {
			others = append(others, int(item))
		}
	}
	return append(literal, others...)
}

// writeSlots adds the tables that find an item by its id and by its name.
func (b *builder) writeSlots(w *flat.Writer) {
	flat.WriteTable(w, slotsOf(b.src.Items, func(item *Item) uint32 { return idHash(item.ID) }))
	flat.WriteTable(w, slotsOf(b.src.Items, func(item *Item) uint32 {
		b.text = spell.Parse(b.text, item.Name)
		return b.text.Hash()
	}))
}
