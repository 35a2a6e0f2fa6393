package pages

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
)

// node is a JSON value that keeps the order of members and the digits of numbers.
type node struct {
	kind    jsontext.Kind
	name    string // as a member of an object
	text    string // of a string, number or boolean
	members []node // or elements
	unit    string // of a number
}

func nodeOf(text jsontext.Value) node {
	var n node
	_ = json.Unmarshal(text, &n) // the core or a form has encoded it; no text gives an empty node
	return n
}

// UnmarshalJSONFrom reads any value.
func (n *node) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if n.kind = token.Kind(); !n.nested() {
		if n.kind != 'n' {
			n.text = token.String()
		}
		return nil
	}
	for next := decoder.PeekKind(); next != '}' && next != ']'; next = decoder.PeekKind() {
		var member node
		if n.kind == '{' {
			if token, err = decoder.ReadToken(); err != nil {
				return err
			}
			member.name = token.String()
		}
		if err := member.UnmarshalJSONFrom(decoder); err != nil {
			return err
		}
		n.members = append(n.members, member)
	}
	_, err = decoder.ReadToken()
	return err
}

func (n node) nested() bool { return n.kind == '{' || n.kind == '[' }

func (n node) isNumber() bool { return n.kind == '0' }

func (n node) isBoolean() bool { return n.kind == 't' || n.kind == 'f' }

func (n node) empty() bool { return n.text == "" && len(n.members) == 0 }

// member returns the named member, or an empty node.
func (n node) member(name string) node {
	if i := slices.IndexFunc(n.members, func(m node) bool { return m.name == name }); i >= 0 {
		return n.members[i]
	}
	return node{}
}

// say writes a value on one line, for a person.
func (p *pages) say(n node) string {
	switch {
	case n.kind == 't':
		return p.Language.Pick("Yes", "はい")
	case n.kind == 'f':
		return p.Language.Pick("No", "いいえ")
	case n.isNumber():
		return p.sayNumber(n)
	case !n.nested():
		return n.text
	}
	parts := make([]string, len(n.members))
	for i, member := range n.members {
		if parts[i] = p.say(member); member.name != "" {
			parts[i] = member.name + ": " + parts[i]
		}
	}
	return strings.Join(parts, p.Language.Pick(", ", "、"))
}

func (p *pages) sayNumber(n node) string {
	if len(n.text) > 3 && !NamesACode(n.name) {
		n.text = decimal.GroupDigits(n.text)
	}
	if slices.Contains([]string{"", "$", "¥", "€", "£"}, n.unit) {
		return n.unit + n.text
	}
	return n.text + p.Language.Pick(" ", "") + n.unit
}

// NamesACode reports whether the numbers under a name are years or codes, which
// take no separators, rather than amounts.
func NamesACode(name string) bool {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "（", "("), "(")
	name = strings.ToLower(strings.TrimRight(name, ". "))
	lastWord := name[len(strings.TrimRight(name, "abcdefghijklmnopqrstuvwxyz")):]
	return slices.Contains([]string{"id", "no", "number", "code", "year", "vintage", "sku", "jan", "isbn", "zip"}, lastWord) ||
		slices.ContainsFunc([]string{"番", "番号", "コード", "型式", "年", "年式", "年度", "西暦"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

// fieldNamed returns the declaration of a member, or one that has only its name.
func fieldNamed(fields []madoguchi.Field, name string) *madoguchi.Field {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return &madoguchi.Field{Name: name}
}

// labelOf returns a field's title, or else its name in words.
func labelOf(f *madoguchi.Field) string {
	if f.Title != "" {
		return f.Title
	}
	words := strings.Split(f.Name, "_")
	for i, word := range words {
		switch {
		case slices.Contains([]string{"id", "url", "pdf", "sku", "isbn"}, word):
			words[i] = strings.ToUpper(word)
		case i == 0 && word != "" && 'a' <= word[0] && word[0] <= 'z' && f.Name == strings.ToLower(f.Name):
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, " ")
}
