package madoguchi

import (
	"iter"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// Args holds decoded, valid arguments, with defaults filled in. The typed
// getters return the zero value for an argument that is absent.
type Args struct {
	fields []Field
	values packed
	raw    jsontext.Value // instead of both, for a tool with its own InputSchema
}

// Value returns the named argument as the Go type given at [Type], or nil.
func (a Args) Value(name string) any {
	i := indexOfField(a.fields, name)
	if value, ok := a.values.part(i); ok {
		return unpack(&a.fields[i], value)
	}
	return nil
}

// String returns a String argument.
func (a Args) String(name string) string {
	value, _ := a.Value(name).(string)
	return value
}

// Int returns an Integer argument.
func (a Args) Int(name string) int64 {
	value, _ := a.Value(name).(int64)
	return value
}

// Bool returns a Boolean argument.
func (a Args) Bool(name string) bool {
	value, _ := a.Value(name).(bool)
	return value
}

// All yields the arguments that are present, in the order declared.
func (a Args) All() iter.Seq2[*Field, any] {
	return func(yield func(*Field, any) bool) {
		for f, value := range a.present() {
			if !yield(f, unpack(f, value)) {
				return
			}
		}
	}
}

func (a Args) present() iter.Seq2[*Field, packed] {
	return func(yield func(*Field, packed) bool) {
		for i := range a.fields {
			if value, ok := a.values.part(i); ok && !yield(&a.fields[i], value) {
				return
			}
		}
	}
}

func unpack(f *Field, value packed) any {
	switch {
	case f.freeForm():
		return jsontext.Value(value)
	case f.Type == Integer:
		return value.integer()
	case f.Type == Number:
		return Decimal(value)
	case f.Type == Boolean:
		return value == "true"
	case f.Type == Object:
		return Args{fields: f.Fields, values: value}
	case f.Type == Array:
		elements := make([]any, 0, value.count())
		for _, element := range value.parts() {
			elements = append(elements, unpack(f.Items, element))
		}
		return elements
	}
	return string(value)
}

// MarshalJSON returns the arguments in one spelling: equal arguments give equal bytes.
func (a Args) MarshalJSON() ([]byte, error) { return a.appendJSON(nil, appendArgument), nil }

type appendFunc func(dst []byte, f *Field, value packed) []byte

func (a Args) appendJSON(dst []byte, appendMember appendFunc) []byte {
	if a.raw != nil {
		return append(dst, a.raw...)
	}
	dst = append(dst, '{')
	for f, value := range a.present() {
		dst = append(append(append(wire.AppendComma(dst), '"'), f.Name...), '"', ':')
		dst = appendMember(dst, f, value)
	}
	return append(dst, '}')
}

func appendArgument(dst []byte, f *Field, value packed) []byte {
	switch {
	case f.freeForm():
		dst, _ = jsontext.AppendFormat(dst, []byte(value), jsontext.ReorderRawObjects(true)) // checked while decoding
		return dst
	case f.Type == String:
		return wire.AppendString(dst, string(value))
	case f.Type == Integer:
		return strconv.AppendInt(dst, value.integer(), 10)
	case f.Type == Object:
		return Args{fields: f.Fields, values: value}.appendJSON(dst, appendArgument)
	case f.Type == Array:
		return appendElements(dst, f.Items, value, math.MaxInt, appendArgument)
	}
	return append(dst, value...)
}

func appendElements(dst []byte, item *Field, array packed, most int, appendElement appendFunc) []byte {
	dst = append(dst, '[')
	for i, element := range array.parts() {
		if i >= most {
			break
		}
		dst = appendElement(wire.AppendComma(dst), item, element)
	}
	return append(dst, ']')
}
