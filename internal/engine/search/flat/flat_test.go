package flat

import (
	"errors"
	"slices"
	"testing"
)

func sample() (data []byte, numbers []uint64) {
	for i := range uint64(3000) {
		numbers = append(numbers, i*i)
	}
	var w Writer
	var lists ListsBuilder[byte]
	for _, word := range []string{"one", "", "three"} {
		lists.Rows = append(lists.Rows, word...)
		lists.End()
	}
	lists.Write(&w)
	WriteTable(&w, []uint16{})
	WriteTable(&w, numbers)
	return w.Bytes(Key{1}), numbers
}

func read(data []byte, key Key) (words string, numbers []uint64, err error) {
	defer func() {
		if r := recover(); r != nil {
			err, _ = r.(error)
		}
	}()
	f, err := Open(data, key)
	if err != nil {
		return "", nil, err
	}
	lists, _, table := ReadLists[byte](f), ReadTable[uint16](f), ReadTable[uint64](f)
	return string(lists.Get(2)) + string(lists.Join(0, 2)), table.Slice(0, table.Len()), nil
}

func TestTablesComeBack(t *testing.T) {
	data, want := sample()
	if words, numbers, err := read(data, Key{1}); words != "threeone" || !slices.Equal(numbers, want) || err != nil {
		t.Errorf("read %q, %d numbers, %v", words, len(numbers), err)
	}
	if _, _, err := read(data, Key{2}); !errors.Is(err, ErrDamaged) {
		t.Errorf("another key gives %v", err)
	}
}

func TestAnyDamageIsFound(t *testing.T) {
	data, _ := sample()
	for i := range data {
		data[i] ^= 0x80
		_, _, flipped := read(data, Key{1})
		data[i] ^= 0x80
		if _, _, cut := read(data[:i], Key{1}); !errors.Is(flipped, ErrDamaged) || !errors.Is(cut, ErrDamaged) {
			t.Fatalf("at byte %d, a flip gives %v and a cut %v", i, flipped, cut)
		}
	}
}
