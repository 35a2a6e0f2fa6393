package flat

import "unsafe"

// Table is an array in a file. T must hold no pointers and no padding.
type Table[T any] struct {
	file   *File
	rows   []T
	offset uintptr
}

// WriteTable adds a table to a file.
func WriteTable[T any](w *Writer, rows []T) {
	size := len(rows) * int(unsafe.Sizeof(*new(T)))
	w.tables = append(w.tables, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), size))
}

// ReadTable takes the next table of a file.
func ReadTable[T any](f *File) Table[T] {
	at := extentsAt + 16*f.taken
	f.taken++
	offset, size := number(f.data, at), number(f.data, at+8)
	if size == 0 {
		return Table[T]{file: f}
	}
	first := (*T)(unsafe.Pointer(&f.data[offset : offset+size][0]))
	return Table[T]{f, unsafe.Slice(first, size/int(unsafe.Sizeof(*first))), uintptr(offset)}
}

// Len returns the number of rows.
func (t *Table[T]) Len() uint32 { return uint32(len(t.rows)) }

// Slice returns some rows. They are the file's own memory: copy what must outlive it.
func (t *Table[T]) Slice(from, to uint32) []T {
	size := unsafe.Sizeof(t.rows[0])
	t.file.verify(t.offset+uintptr(from)*size, t.offset+uintptr(to)*size)
	return t.rows[from:to]
}

// At returns one row.
func (t *Table[T]) At(i uint32) T { return t.Slice(i, i+1)[0] }

// Search returns the first row of a sorted range that is not below a target.
func (t *Table[T]) Search(from, to uint32, below func(T) bool) uint32 {
	for from < to {
		if middle := from + (to-from)/2; below(t.At(middle)) {
			from = middle + 1
		} else {
			to = middle
		}
	}
	return from
}

// Lists is an array of lists in a file.
type Lists[T any] struct {
	starts Table[uint32]
	rows   Table[T]
}

// ListsBuilder collects lists: append to Rows, and call End after each list.
type ListsBuilder[T any] struct {
	Ends []uint32
	Rows []T
}

// End closes the current list.
func (b *ListsBuilder[T]) End() { b.Ends = append(b.Ends, uint32(len(b.Rows))) }

// Get returns a closed list.
func (b *ListsBuilder[T]) Get(i int) []T {
	if i == 0 {
		return b.Rows[:b.Ends[0]]
	}
	return b.Rows[b.Ends[i-1]:b.Ends[i]]
}

// Write adds the lists to a file.
func (b *ListsBuilder[T]) Write(w *Writer) {
	WriteTable(w, append([]uint32{0}, b.Ends...))
	WriteTable(w, b.Rows)
}

// ReadLists takes the next lists of a file.
func ReadLists[T any](f *File) Lists[T] {
	return Lists[T]{ReadTable[uint32](f), ReadTable[T](f)}
}

// Get returns one list.
func (l *Lists[T]) Get(i uint32) []T { return l.Join(i, i+1) }

// Join returns a range of lists as one.
func (l *Lists[T]) Join(from, to uint32) []T {
	return l.rows.Slice(l.starts.At(from), l.starts.At(to))
}

// Count returns the length of Join without reading the lists.
func (l *Lists[T]) Count(from, to uint32) int { return int(l.starts.At(to) - l.starts.At(from)) }

// Search is Table.Search within one list.
func (l *Lists[T]) Search(i uint32, below func(T) bool) uint32 {
	start := l.starts.At(i)
	return l.rows.Search(start, l.starts.At(i+1), below) - start
}
