package config

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
)

// usualField is a question that a form can list by its name alone.
type usualField struct{ name, kind, labelJA string }

func usualFields() []usualField {
	return []usualField{
		{"item", "item", "品目"},
		{"items", "items", "品目"},
		{"name", "text", "お名前"},
		{"phone", "phone", "電話番号"},
		{"email", "email", "メールアドレス"},
		{"address", "address", "ご住所"},
		{"note", "text", "ご要望"},
	}
}

const optionalPrefix = "optional "

// spellOutFields turns a list such as [name, optional email, {day: date}] into
// the mapping that it stands for.
func (d *decoder) spellOutFields(list Place) *node {
	fields := &node{kind: mapNode, line: list.node.line}
	for i, item := range list.node.children {
		entries := item.children
		if item.kind != mapNode {
			entries = d.spellOutField(list.Index(i))
		}
		for _, entry := range entries {
			if fields.field(entry.key) != nil {
				d.report(list.Index(i).Errorf("the field %q is given twice", "項目 %q が 2 回書かれています", entry.key))
			}
			fields.add(entry)
		}
	}
	return fields
}

func (d *decoder) spellOutField(at Place) []*node {
	name, optional := strings.CutPrefix(at.node.text, optionalPrefix)
	usual := usualFields()
	i := slices.IndexFunc(usual, func(f usualField) bool { return f.name == name })
	if i < 0 {
		d.report(at.Errorf("%q is not item, items, name, phone, email, address or note; write any other field with its type, as in {day: date}",
			"%q は item、items、name、phone、email、address、note のどれでもありません。ほかの項目は {day: date} のように種類を付けて書いてください", name))
		return nil
	}
	field := &node{kind: mapNode, line: at.node.line, key: name}
	set := func(key, text string, wanted bool) {
		if wanted {
			field.add(&node{kind: scalarNode, line: field.line, key: key, text: text})
		}
	}
	set("type", usual[i].kind, true)
	set("label", usual[i].labelJA, at.language() == madoguchi.Japanese)
	set("optional", "true", optional)
	return []*node{field}
}
