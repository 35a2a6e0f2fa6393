package catalog

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// Every table is kept as bytes. Besides the owner's own files there are two
// forms, each known by its start: rows from a query or a shop, as one JSON array
// a line with the names of the columns first; and any table packed for the store.
const (
	rowsMark = "madoguchi rows\n"
	gzipMark = "\x1f\x8b"
)

// Content is either a file's bytes, or the columns and rows of a query.
type Content struct {
	File    []byte
	Columns []string
	Rows    [][]string
}

// rowWriter returns a function that writes one row. The first names the columns.
func rowWriter(w io.Writer) func([]string) error {
	var encoder *jsontext.Encoder
	return func(cells []string) error {
		if encoder == nil {
			_, _ = io.WriteString(w, rowsMark) // a failure shows below
			encoder = jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true))
		}
		return json.MarshalEncode(encoder, cells)
	}
}

func decodeContent(data []byte) (Content, error) {
	lines, isRows := bytes.CutPrefix(data, []byte(rowsMark))
	if !isRows {
		return Content{File: data}, nil
	}
	var content Content
	decoder := jsontext.NewDecoder(bytes.NewBuffer(lines))
	if err := json.UnmarshalDecode(decoder, &content.Columns); err != nil {
		return Content{}, err
	}
	for {
		var cells []string
		err := json.UnmarshalDecode(decoder, &cells)
		if errors.Is(err, io.EOF) {
			return content, nil
		}
		if err != nil || len(cells) != len(content.Columns) {
			return Content{}, bilingual.Error("the copy of the rows is damaged", "取得したデータの写しが壊れています")
		}
		content.Rows = append(content.Rows, cells)
	}
}

// maxPacked bounds a table in the store, as the console bounds an upload.
const maxPacked = 32 << 20

// pack compresses a table for the store, holding no more than the result in memory.
func (b blob) pack() ([]byte, error) {
	var from io.Reader = bytes.NewReader(b.Data)
	if b.Path != "" {
		f, err := os.Open(b.Path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		from = f
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // fails only for a wrong level
	for packed.Len() <= maxPacked {
		_, err := io.CopyN(packer, from, 1<<20)
		if errors.Is(err, io.EOF) {
			err = packer.Close()
			return packed.Bytes(), err
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, bilingual.Error("the table is too large for the store: over %d MiB when compressed",
		"表が大きすぎて保存できません（圧縮後 %d MiB 超）", maxPacked>>20)
}

// unpack returns the bytes of a table, whether or not it was packed.
func (b blob) unpack() ([]byte, error) {
	data, err := b.read()
	if err != nil || !bytes.HasPrefix(data, []byte(gzipMark)) {
		return data, err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	data, err = io.ReadAll(io.LimitReader(unpacker, table.MaxSize+1))
	return data, cmp.Or(err, unpacker.Close())
}
