package index

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ItemByID returns the item with exactly this id, or -1.
func (t *Tables) ItemByID(id string) int {
	hash, end := idHash(id), t.ids.Len()
	for i := t.ids.Search(0, end, func(slot idSlot) bool { return slot.hash < hash }); i < end && t.ids.At(i).hash == hash; i++ {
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
	for _, id := range [...]string{plain, strings.ToUpper(plain), strings.ToLower(plain)} {
		if item := t.ItemByID(id); item >= 0 {
			return item
		}
	}
	return -1
}

func idHash(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) }

func idSlots(items []Item) []idSlot {
	slots := make([]idSlot, 0, len(items))
	for i := range items {
		slots = append(slots, idSlot{idHash(items[i].ID), count(slots)})
	}
	slices.SortFunc(slots, func(a, b idSlot) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.item, b.item)) })
	return slots
}
