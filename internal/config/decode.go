package config

import (
	"reflect"
	"slices"
	"strings"
)

// maxProblems keeps the report on a wrong file readable.
const maxProblems = 20

// validator is a struct with rules that its tags cannot express.
type validator interface{ validate(*Config) error }

// selfDecoder is a type that reads its own value.
type selfDecoder interface{ decodeFrom(Place) error }

// decoder fills typed values from the tree, and goes on after a mistake so
// that one run reports them all.
type decoder struct {
	problems   []error
	validators []validator
}

func (d *decoder) report(err error) {
	if err == nil || len(d.problems) >= maxProblems {
		return
	}
	if !slices.ContainsFunc(d.problems, func(known error) bool { return known.Error() == err.Error() }) {
		d.problems = append(d.problems, err)
	}
}

func (d *decoder) decode(at Place, v reflect.Value, tag reflect.StructTag) {
	if v.Kind() == reflect.Pointer {
		if at.node.kind != nullNode {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(at, v.Elem(), tag)
		}
		return
	}
	self, decodesItself := reflect.TypeAssert[selfDecoder](v.Addr())
	switch {
	case isMapping(v.Type()):
		d.decodeStruct(at, v)
	case at.node.kind == nullNode:
	case decodesItself:
		d.report(self.decodeFrom(at))
	case v.Kind() == reflect.Map || isNamed(v.Type()):
		d.decodeEntries(at, v, tag)
	case v.Kind() == reflect.Slice:
		d.decodeList(at, v, tag)
	default:
		d.report(decodeScalar(at, v, enumOf(v.Type(), tag)))
	}
}

func isMapping(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[selfDecoder]())
}

func isNamed(t reflect.Type) bool { return t.Implements(reflect.TypeFor[interface{ named() }]()) }

func (d *decoder) decodeStruct(at Place, v reflect.Value) {
	keys := keysOf(v.Type())
	if short := slices.IndexFunc(keys, func(k structKey) bool { return k.short }); short >= 0 && at.node.kind == scalarNode {
		value := *at.node
		value.key = keys[short].name
		at.node = &node{kind: mapNode, line: value.line, children: []*node{&value}}
	}
	if at.node.kind != mapNode && at.node.kind != nullNode {
		d.report(notMapping(at))
		return
	}
	if field, ok := v.Type().FieldByName("Place"); ok && field.Anonymous {
		v.FieldByIndex(field.Index).Set(reflect.ValueOf(at))
	}
	spelledRight := d.checkKeys(at, keys)
	for _, key := range keys {
		inner := at.At(key.name)
		if !at.Has(key.name) {
			if key.required && spelledRight {
				d.report(at.Errorf("%q is missing", "%q が必要です", key.name))
			}
			text, hasDefault := key.field.Tag.Lookup("default")
			if hasDefault {
				inner.node = &node{kind: scalarNode, line: inner.node.line, text: text}
			} else if !isMapping(key.field.Type) {
				continue
			}
		}
		d.decode(inner, v.FieldByIndex(key.field.Index), key.field.Tag)
	}
	if rules, ok := reflect.TypeAssert[validator](v.Addr()); ok {
		d.validators = append(d.validators, rules)
	}
}

// checkKeys reports the keys that the struct lacks, and whether there were none.
func (d *decoder) checkKeys(at Place, keys []structKey) bool {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.name
	}
	before := len(d.problems)
	for _, child := range at.node.children {
		if slices.Contains(names, child.key) {
			continue
		}
		here := at
		here.node = child
		if strings.HasPrefix(child.key, "　") {
			d.report(here.Errorf("the line is indented with full-width spaces; use ordinary ones", "全角スペースで字下げされています。半角スペースにしてください"))
		} else {
			d.report(here.Unknown("key", "キー", child.key, names))
		}
	}
	return len(d.problems) == before
}

// decodeEntries fills a Named or a map from a mapping whose keys the owner chose.
func (d *decoder) decodeEntries(at Place, v reflect.Value, tag reflect.StructTag) {
	if at.node.kind == listNode && v.Type() == reflect.TypeFor[Named[FormField]]() {
		at.node = d.spellOutFields(at)
	}
	if at.node.kind != mapNode {
		d.report(notMapping(at))
		return
	}
	children := at.node.children
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(children), len(children)))
		for i, child := range children {
			d.decode(at.child(child), v.Index(i), tag)
		}
		return
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), len(children)))
	for _, child := range children {
		value := reflect.New(v.Type().Elem()).Elem()
		d.decode(at.child(child), value, tag)
		v.SetMapIndex(reflect.ValueOf(child.key), value)
	}
}

func (d *decoder) decodeList(at Place, v reflect.Value, tag reflect.StructTag) {
	length := 1
	if at.node.kind == listNode {
		length = len(at.node.children)
	}
	v.Set(reflect.MakeSlice(v.Type(), length, length))
	for i := range length {
		item := at.Index(i)
		if item.node.kind == nullNode {
			d.report(item.Errorf("this item is empty", "この項目が空です"))
			continue
		}
		d.decode(item, v.Index(i), tag)
	}
}

func notMapping(at Place) error {
	return at.Errorf("expected lines of `key: value` here, indented, with a space after each colon",
		"ここには `キー: 値` の行を字下げして書きます。コロンは半角で、後に半角スペースが必要です")
}
