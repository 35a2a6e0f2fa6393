package text

import (
	"errors"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/transform"
)

// MaxListed is how many different missing characters ShiftJIS lists.
const MaxListed = 50

// Encoded says how a text fits Shift_JIS.
type Encoded struct {
	// Bytes is the text's size, which means nothing unless Missing is 0.
	Bytes int
	// Missing counts the code points that Shift_JIS cannot hold, and Listed
	// names the first different ones.
	Missing int
	Listed  []rune
}

// ShiftJIS measures s in the Windows variant of Shift_JIS (code page 932).
func ShiftJIS(s string) Encoded {
	var e Encoded
	encoder := japanese.ShiftJIS.NewEncoder()
	scratch := make([]byte, min(len(s), 4096)+utf8.UTFMax)
	for rest := []byte(s); len(rest) > 0; {
		written, read, err := encoder.Transform(scratch, rest, true)
		e.Bytes, rest = e.Bytes+written, rest[read:]
		if err == nil || errors.Is(err, transform.ErrShortDst) {
			continue
		}
		r, size := utf8.DecodeRune(rest)
		e.Missing, rest = e.Missing+1, rest[size:]
		if len(e.Listed) < MaxListed && !slices.Contains(e.Listed, r) {
			e.Listed = append(e.Listed, r)
		}
	}
	return e
}
