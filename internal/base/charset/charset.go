// Package charset turns the bytes of an owner's file into text. The chardet library
// names the encoding, and x/text decodes it. Bytes that are no text in that
// encoding are an error with their line, and never become replacement characters.
package charset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// errUnknown is for a name that no encoding has.
var errUnknown = errors.New("unknown encoding")

// Error says where a file stops being text in its encoding.
type Error struct {
	Encoding string
	Line     int
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d is not %s text; save it as UTF-8 (UTF-8 で保存し直してください)", e.Line, e.Encoding)
}

// Decode reads data in its likeliest encoding.
func Decode(data []byte) (string, error) {
	name, _ := Detect(data)
	return DecodeAs(data, name)
}

// DecodeAs reads data in the named encoding, unless a byte order mark names another.
func DecodeAs(data []byte, name string) (string, error) {
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", errUnknown
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	text := string(decoded)
	// A replacement character that the file itself holds is no fault of decoding.
	if before, _, damaged := strings.Cut(text, "\ufffd"); err != nil || damaged && !utf8.Valid(data) {
		return "", &Error{name, strings.Count(before, "\n") + 1}
	}
	return text, nil
}

// merelyValid is chardet's confidence in an encoding that nothing speaks for or against.
const merelyValid = 10

// Detect returns chardet's best among the encodings that Japanese programs write,
// since its best of all is European for most short Shift_JIS files. doubtful is
// set if the data holds too little to tell.
func Detect(data []byte) (name string, doubtful bool) {
	results, _ := chardet.NewTextDetector().DetectAll(data)
	confidence := map[string]int{}
	for _, result := range results {
		confidence[result.Charset] = result.Confidence
	}
	name = slices.MaxFunc([]string{"UTF-8", "UTF-16LE", "UTF-16BE", "Shift_JIS", "EUC-JP", "ISO-2022-JP"},
		func(a, b string) int { return confidence[a] - confidence[b] })
	return name, name != "UTF-8" && confidence[name] <= merelyValid
}
