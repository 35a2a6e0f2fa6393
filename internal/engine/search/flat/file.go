// Package flat is a file of tables that is used where it lies, without parsing.
// Each block of the file has a checksum that is verified when the block is
// first read, so opening takes the same time at any size.
package flat

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync/atomic"
)

// ErrDamaged is returned by Open, and is the value of the panic with which a
// table refuses to read a bad block.
var ErrDamaged = errors.New("the index file is damaged")

// Key names the content of a file.
type Key [32]byte

// A file is a header, the tables, and a checksum for each block of those two.
// Numbers are in the machine's byte order; in another order the size is wrong.
const (
	magic      = "madoguchi index\n"
	maxTables  = 63
	sizeAt     = len(magic) + len(Key{})
	extentsAt  = sizeAt + 8
	headerSize = extentsAt + 16*maxTables
	blockSize  = 8 << 10
	alignment  = 8
)

// File is an open file. Its tables are taken in the order they were written.
type File struct {
	data, sums []byte
	verified   []atomic.Bool
	taken      int
}

// Open checks that data is a whole file with the given key.
func Open(data []byte, key Key) (*File, error) {
	if len(data) < headerSize || !bytes.HasPrefix(data, append([]byte(magic), key[:]...)) {
		return nil, ErrDamaged
	}
	size := number(data, sizeAt)
	if size < headerSize || size > len(data) || size+4*blocks(size) != len(data) {
		return nil, ErrDamaged
	}
	f := &File{data: data[:size], sums: data[size:], verified: make([]atomic.Bool, blocks(size))}
	if !f.intact(0) {
		return nil, ErrDamaged
	}
	return f, nil
}

func blocks(size int) int { return (size + blockSize - 1) / blockSize }

func number(data []byte, at int) int {
	return int(binary.NativeEndian.Uint64(data[at:]))
}

func checksum(data []byte, block int) uint32 {
	return crc32.ChecksumIEEE(data[block*blockSize : min((block+1)*blockSize, len(data))])
}

func (f *File) intact(block int) bool {
	return checksum(f.data, block) == binary.NativeEndian.Uint32(f.sums[4*block:])
}

// Intact checks every block afresh.
func (f *File) Intact() bool {
	for block := range f.verified {
		if !f.intact(block) {
			return false
		}
	}
	return true
}

// verify panics with ErrDamaged unless the bytes from one offset to another are intact.
func (f *File) verify(from, to uintptr) {
	for block := from / blockSize; block*blockSize < to; block++ {
		if !f.verified[block].Load() {
			f.verifyBlock(int(block))
		}
	}
}

func (f *File) verifyBlock(block int) {
	if !f.intact(block) {
		panic(ErrDamaged)
	}
	f.verified[block].Store(true)
}

// Writer collects the tables of a new file.
type Writer struct {
	tables [][]byte
}

// Bytes returns the file.
func (w *Writer) Bytes(key Key) []byte {
	size := headerSize
	for _, table := range w.tables {
		size += len(table) + alignment
	}
	data := make([]byte, headerSize, size+4*blocks(size))
	copy(data[copy(data, magic):], key[:])
	put := func(at, n int) { binary.NativeEndian.PutUint64(data[at:], uint64(n)) }
	for i, table := range w.tables {
		data = data[:(len(data)+alignment-1)/alignment*alignment]
		put(extentsAt+16*i, len(data))
		put(extentsAt+16*i+8, len(table))
		data = append(data, table...)
	}
	put(sizeAt, len(data))
	body := data
	for block := range blocks(len(body)) {
		data = binary.NativeEndian.AppendUint32(data, checksum(body, block))
	}
	return data
}
