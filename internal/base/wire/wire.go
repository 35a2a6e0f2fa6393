// Package wire holds the small steps of reading and writing JSON by hand, which
// is done where reflection would cost more than the call.
package wire

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendComma separates a value or member from the one before it, if there is one.
func AppendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' || last == ':' {
		return out
	}
	return append(out, ',')
}

// AppendString writes text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // its only error is that replacement
	return out
}

// Unquote returns the text of a JSON string that a decoder has read, in place
// if it has no escapes, and nil for any other value.
func Unquote(raw []byte) []byte {
	if len(raw) == 0 || raw[0] != '"' {
		return nil
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // a broken escape becomes U+FFFD
	return text
}

// Clip shortens text to about size bytes, between characters.
func Clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size] + "…"
}
