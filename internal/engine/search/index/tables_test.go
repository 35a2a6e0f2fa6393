package index

import (
	"reflect"
	"strings"
	"testing"
)

// A table is mapped from a file as it lies. A pointer in it would point nowhere,
// and padding would put stray bytes into the file.
func TestTablesHoldNoPointersAndNoPadding(t *testing.T) {
	tables := 0
	var visit func(reflect.Type)
	visit = func(holder reflect.Type) {
		switch {
		case holder.Kind() == reflect.Pointer:
			visit(holder.Elem())
		case holder.Kind() != reflect.Struct:
		case strings.HasSuffix(holder.PkgPath(), "/flat") && strings.HasPrefix(holder.Name(), "Table["):
			rows, _ := holder.FieldByName("rows")
			if row := rows.Type.Elem(); plainSize(row) != row.Size() {
				t.Errorf("%s has pointers or padding", row)
			}
			tables++
		default:
			for field := range holder.Fields() {
				visit(field.Type)
			}
		}
	}
	if visit(reflect.TypeFor[Tables]()); tables < 40 {
		t.Errorf("only %d tables were seen", tables)
	}
}

// plainSize adds up the bytes of a type's numbers and flags.
func plainSize(t reflect.Type) (size uintptr) {
	switch kind := t.Kind(); {
	case kind == reflect.Array:
		return uintptr(t.Len()) * plainSize(t.Elem())
	case kind == reflect.Struct:
		for field := range t.Fields() {
			size += plainSize(field.Type)
		}
	case kind >= reflect.Bool && kind <= reflect.Float64:
		return t.Size()
	}
	return size
}
