package search

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/judge"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// indexFile is one index file in use. A mapped file is unmapped once it is
// unreachable, so nothing of it may be handed out without being copied.
type indexFile struct {
	*index.Tables
	data      *flat.File
	metaCopy  []byte
	searchers sync.Pool
}

func openFile(data []byte, key flat.Key) (*indexFile, error) {
	f := new(indexFile)
	var err error
	if damage := f.try(func(f *indexFile) {
		if f.data, err = flat.Open(data, key); err == nil {
			f.Tables = index.Read(f.data)
			f.metaCopy = bytes.Clone(f.Meta.Slice(0, f.Meta.Len()))
		}
	}); damage != nil || err != nil {
		return nil, errors.Join(damage, err)
	}
	t, sounds := f.Tables, sync.OnceValue(spell.NewRules)
	f.searchers.New = func() any {
		return newSearcher(t, sounds(), judge.Stages())
	}
	return f, nil
}

func mapFile(path string, key flat.Key) (*indexFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	f, err := openFile(data, key)
	if err != nil {
		return nil, errors.Join(err, data.Unmap())
	}
	runtime.AddCleanup(f, func(data mmap.MMap) { _ = data.Unmap() }, data)
	return f, nil
}

// try runs read, and turns any sign of damage into an error: a bad checksum, or
// whatever comes of a mapped file being cut short or overwritten while in use.
func (f *indexFile) try(read func(*indexFile)) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		if f.data != nil && f.intact() {
			panic(r) // a fault of the program, which no rebuilding would fix
		}
		err = fmt.Errorf("%w: %v", flat.ErrDamaged, r)
	}()
	read(f)
	runtime.KeepAlive(f)
	return nil
}

// intact checks the whole file.
func (f *indexFile) intact() (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { ok = recover() == nil && ok }()
	defer runtime.KeepAlive(f)
	return f.data.Intact()
}
