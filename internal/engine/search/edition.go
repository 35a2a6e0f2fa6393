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
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// edition is one index file in use. A mapped file is unmapped once its edition
// is unreachable, so nothing of it may be handed out without being copied.
type edition struct {
	*tables
	file      *flat.File
	metaCopy  []byte
	searchers sync.Pool
}

func openEdition(data []byte, key flat.Key) (*edition, error) {
	e := new(edition)
	var err error
	if damage := e.try(func(e *edition) {
		if e.file, err = flat.Open(data, key); err == nil {
			e.tables = readTables(e.file)
			e.metaCopy = bytes.Clone(e.meta.Slice(0, e.meta.Len()))
		}
	}); damage != nil || err != nil {
		return nil, errors.Join(damage, err)
	}
	t, rules := e.tables, sync.OnceValue(spell.NewRules)
	e.searchers.New = func() any {
		return &searcher{tables: t, rules: rules(), seen: make([]uint64, t.sizes.Len()/64+1)}
	}
	return e, nil
}

func mapEdition(path string, key flat.Key) (*edition, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	e, err := openEdition(data, key)
	if err != nil {
		return nil, errors.Join(err, data.Unmap())
	}
	runtime.AddCleanup(e, func(data mmap.MMap) { _ = data.Unmap() }, data)
	return e, nil
}

// try runs read, and turns any sign of damage into an error: a bad checksum, or
// whatever comes of a mapped file being cut short or overwritten while in use.
func (e *edition) try(read func(*edition)) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		if e.file != nil && e.intact() {
			panic(r) // a fault of the program, which no rebuilding would mend
		}
		err = fmt.Errorf("%w: %v", flat.ErrDamaged, r)
	}()
	read(e)
	runtime.KeepAlive(e)
	return nil
}

// intact checks the whole file.
func (e *edition) intact() (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { ok = recover() == nil && ok }()
	defer runtime.KeepAlive(e)
	return e.file.Intact()
}
