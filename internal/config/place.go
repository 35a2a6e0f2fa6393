package config

import (
	"fmt"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/suggest"
)

// Place is where a value stands in the config, so that a mistake found at any
// later stage can name its line. The zero Place reports no position.
type Place struct {
	// Key is the key that the value stands under: the name of a named entry.
	Key string

	source *source
	node   *node
	path   string
}

// At returns the place of a key inside this mapping. A key that was left out
// has the mapping's line.
func (p Place) At(key string) Place {
	if n := p.node.field(key); n != nil {
		return p.child(n)
	}
	absent := &node{key: key}
	if p.node != nil {
		absent.line = p.node.line
	}
	return p.child(absent)
}

func (p Place) child(n *node) Place {
	path := n.key
	if p.path != "" {
		path = p.path + "." + n.key
	}
	return Place{Key: n.key, source: p.source, node: n, path: path}
}

// Index returns the place of an item of this list.
func (p Place) Index(i int) Place {
	if p.node != nil && p.node.kind == listNode && i < len(p.node.children) {
		p.node = p.node.children[i]
		p.path = fmt.Sprintf("%s[%d]", p.path, i)
	}
	return p
}

// Has reports whether this mapping gives key a value.
func (p Place) Has(key string) bool {
	n := p.node.field(key)
	return n != nil && n.kind != nullNode
}

// language is the config's, and English for the zero Place.
func (p Place) language() madoguchi.Language {
	if p.source == nil {
		return madoguchi.English
	}
	return p.source.language
}

// Errorf describes a mistake here, in the config's language. Both formats take
// the same arguments. Values that came from ${NAME} are shown as ${NAME}.
func (p Place) Errorf(en, ja string, args ...any) error {
	shown := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			shown[i] = p.Redact(arg)
		case Path:
			shown[i] = p.Redact(string(arg))
		default:
			shown[i] = arg
		}
	}
	return p.Wrap(fmt.Errorf(p.language().Pick(en, ja), shown...))
}

// Wrap puts this place in front of an error. It returns nil for nil.
func (p Place) Wrap(err error) error {
	if err == nil {
		return nil
	}
	e := &Error{Path: p.path, Message: p.Redact(err.Error()), cause: err}
	if p.source != nil {
		e.File, e.Line = p.source.name, p.node.line
	}
	return e
}

// Unknown reports that name is none of the known ones, and suggests the
// nearest. en and ja say what kind of thing it is, such as "column" and "列".
func (p Place) Unknown(en, ja, name string, known []string) error {
	kind := p.language().Pick(en, ja)
	if near := suggest.Closest(name, known); near != "" {
		return p.Errorf("unknown %s %q; did you mean %q?", "%s %q はありません。%q の間違いではありませんか", kind, name, near)
	}
	if len(known) == 0 {
		return p.Errorf("unknown %s %q; there are none", "%s %q はありません。ひとつも定義されていません", kind, name)
	}
	return p.Errorf("unknown %s %q; use one of: %s", "%s %q はありません。使えるのは次のとおりです: %s", kind, name, strings.Join(known, ", "))
}

// Redact replaces every value that came from ${NAME} by ${NAME}.
func (p Place) Redact(text string) string { return p.source.redact(text) }

// Error is a mistake in a config.
type Error struct {
	File    string
	Line    int
	Path    string // such as catalogs.models.show[1]
	Message string

	cause error
}

func (e *Error) Error() string {
	message := e.Message
	if e.Path != "" {
		message = e.Path + ": " + message
	}
	if e.File == "" {
		return message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, message)
}

func (e *Error) Unwrap() error { return e.cause }

func (p Place) key() string { return p.Key }

// needsOneOf reports a mapping that does not give exactly one of keys.
func (p Place) needsOneOf(keys ...string) error {
	given := 0
	for _, key := range keys {
		if p.Has(key) {
			given++
		}
	}
	if given == 1 {
		return nil
	}
	return p.Errorf("give exactly one of: %s", "次のうち、どれかひとつだけを書いてください: %s", strings.Join(keys, ", "))
}

// Explain is Wrap for an error that may come in both languages.
func (p Place) Explain(err error) error {
	if err == nil {
		return nil
	}
	return p.Errorf("%s", "%s", bilingual.Of(err).In(p.language()))
}

func (p Place) notNegative(key string, n int) error {
	if n >= 0 {
		return nil
	}
	return p.At(key).Errorf("write 0 or more", "0 以上の数を書いてください")
}

func (p Place) needsPositive(key string, n int) error {
	if n > 0 {
		return nil
	}
	return p.At(key).Errorf("must be 1 or more", "1 以上にしてください")
}
