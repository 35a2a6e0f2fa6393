package database

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// Kind is the type of a value or an argument.
type Kind int

// Arguments are Text, Integer, Decimal, Boolean or Date.
const (
	Null Kind = iota
	Text
	Integer
	Decimal
	Boolean
	Date
	Float
	JSON
	Bytes
)

// Value is one cell, as exact text. For Bytes, the text is the bytes.
type Value struct {
	Kind Kind
	Text string
}

// Arg is the value of one parameter, as text: "true" or "false" for a Boolean
// and 2006-01-02 for a Date.
type Arg struct {
	Kind Kind
	List bool
	// Texts has one element, unless List is set. It is nil for SQL's NULL.
	Texts []string
}

func textValue(text string) Value {
	if !utf8.ValidString(text) {
		return Value{Bytes, text}
	}
	return Value{Text, text}
}

func jsonValue(text string) Value {
	if !jsontext.Value(text).IsValid() {
		return textValue(text)
	}
	return Value{JSON, text}
}

func floatValue(f float64, bits int) Value {
	switch size := math.Abs(f); {
	case math.IsInf(f, 0):
		return Value{Text, strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, bits), "+") + "inity"}
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return Value{Float, strconv.FormatFloat(f, 'e', -1, bits)}
	}
	return Value{Float, strconv.FormatFloat(f, 'f', -1, bits)}
}

// appendJSON writes decimals, and integers that a float64 cannot hold, as
// strings, since most readers of JSON would round them.
func (v Value) appendJSON(out []byte) []byte {
	switch {
	case v.Kind == Null:
		return append(out, "null"...)
	case v.Kind == Bytes:
		out = base64.StdEncoding.AppendEncode(append(out, `{"base64":"`...), []byte(v.Text))
		return append(out, `"}`...)
	case v.Kind == Boolean, v.Kind == Float, v.Kind == JSON, v.Kind == Integer && fitsFloat(v.Text):
		return append(out, v.Text...)
	}
	return wire.AppendString(out, v.Text)
}

func fitsFloat(integer string) bool {
	const largest = 1<<53 - 1
	n, err := strconv.ParseInt(integer, 10, 64)
	return err == nil && -largest <= n && n <= largest
}
