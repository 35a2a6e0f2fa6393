package config

import (
	"reflect"
	"slices"
	"strings"
)

// structKey is a struct field that the config can set. The decoder and the
// JSON Schema both read the tags through it.
type structKey struct {
	name            string
	required, short bool
	field           reflect.StructField // Index leads from the outermost struct
}

func keysOf(t reflect.Type) []structKey {
	var keys []structKey
	for field := range t.Fields() {
		tag, tagged := field.Tag.Lookup("yaml")
		if tagged {
			words := strings.Split(tag, ",")
			keys = append(keys, structKey{words[0], slices.Contains(words[1:], "required"), slices.Contains(words[1:], "short"), field})
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			for _, key := range keysOf(field.Type) {
				key.field.Index = slices.Concat(field.Index, key.field.Index)
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// enumOf returns the values that a text may have, which its type or its tag lists,
// or nil for any.
func enumOf(t reflect.Type, tag reflect.StructTag) []string {
	if enum, ok := reflect.TypeAssert[interface{ Values() []string }](reflect.Zero(t)); ok {
		return enum.Values()
	}
	if values := tag.Get("enum"); values != "" {
		return strings.Split(values, ",")
	}
	return nil
}
