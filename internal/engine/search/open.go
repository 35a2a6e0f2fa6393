package search

import (
	"crypto/sha256"
	"runtime/debug"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
)

// format stands for all that decides the content of an index file besides its
// source. TestFormat says when it must change, and to what.
const format = "a99bb42e1d481a3a"

// Version changes whenever the same Source may give another index file. It holds
// the program's version too, since a test cannot see every change to indexing.
func Version() string {
	if program, ok := debug.ReadBuildInfo(); ok {
		return format + " " + program.Main.Version
	}
	return format
}

func fileKey(key []byte) flat.Key { return sha256.Sum256(append([]byte(Version()+"\n"), key...)) }

// Build returns the index file of a source. The key names the content, and must be
// given again to open the file. Build loads the dictionary. progress may be nil.
func Build(src Source, key []byte, progress Progress) ([]byte, error) {
	return index.Build(&src, fileKey(key), progress)
}

// OpenFile maps an index file into memory. It fails for a file of another key or Version.
func OpenFile(path string, key []byte) (*Index, error) {
	f, err := mapFile(path, fileKey(key))
	if err != nil {
		return nil, err
	}
	return newIndex(f), nil
}

// OpenBytes is OpenFile for what Build returned.
func OpenBytes(data, key []byte) (*Index, error) {
	f, err := openFile(data, fileKey(key))
	if err != nil {
		return nil, err
	}
	return newIndex(f), nil
}

func newIndex(f *indexFile) *Index {
	return &Index{file: f, items: int(f.Sizes.Len()), meta: f.metaCopy}
}
