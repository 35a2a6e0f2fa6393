package table

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
)

// The files are broken, so one that is within the limit is refused for that, and quickly.
func TestTheLargestFile(t *testing.T) {
	file := make([]byte, 256<<20+1) // never touched, so it takes no memory
	copy(file, "PK\x03\x04")
	for what, ofSize := range map[string]func(n int) []byte{
		"a file": func(n int) []byte { return file[:n] },
		"what it unpacks to": func(n int) []byte {
			var packed bytes.Buffer
			archive := zip.NewWriter(&packed)
			if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: 99, UncompressedSize64: uint64(n)}); err != nil || archive.Close() != nil {
				t.Fatal(err)
			}
			return packed.Bytes()
		},
	} {
		for size, tooLarge := range map[int]bool{256 << 20: false, 256<<20 + 1: true} {
			if _, err := Open("a.xlsx", ofSize(size), Options{}); err == nil || strings.Contains(err.Error(), "256 MiB") != tooLarge {
				t.Errorf("%s, at %d bytes: %v", what, size, err)
			}
		}
	}
}
