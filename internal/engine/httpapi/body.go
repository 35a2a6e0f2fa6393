package httpapi

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// A body is JSON whose strings are templates.
type body struct {
	kind     jsontext.Kind
	name     string // within an object
	literal  jsontext.Value
	text     template
	children []body
}

func parseBody(in *jsontext.Decoder) (b body, err error) {
	if b.kind = in.PeekKind(); b.kind != '{' && b.kind != '[' && b.kind != '"' {
		literal, err := in.ReadValue()
		b.literal = literal.Clone()
		return b, err
	}
	token, err := in.ReadToken()
	if err != nil {
		return b, err
	}
	if b.kind == '"' {
		b.text = parseTemplate(token.String())
		return b, nil
	}
	err = eachMember(in, b.kind, func(name string) error {
		child, err := parseBody(in)
		child.name = name
		b.children = append(b.children, child)
		return err
	})
	return b, err
}

// eachMember calls read for each value of the object or array that was just
// opened, and then reads its end.
func eachMember(in *jsontext.Decoder, kind jsontext.Kind, read func(name string) error) error {
	for in.PeekKind() != '}' && in.PeekKind() != ']' {
		var name string
		if kind == '{' {
			token, err := in.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		if err := read(name); err != nil {
			return err
		}
	}
	_, err := in.ReadToken()
	return err
}

func (b *body) names() []string {
	names := b.text.names()
	for i := range b.children {
		names = append(names, b.children[i].names()...)
	}
	return names
}

// fill leaves out a member whose parameter was left out.
func (b *body) fill(out []byte, args Args) []byte {
	switch b.kind {
	case '{', '[':
		out = append(out, byte(b.kind))
		for i := range b.children {
			if child := &b.children[i]; !child.text.lacks(args) {
				out = child.fill(startMember(out, b.kind, child.name), args)
			}
		}
		return closeMembers(out, b.kind)
	case '"':
		if name := b.text.whole(); name != "" {
			return args[name].appendJSON(out)
		}
		return wire.AppendString(out, b.text.fill(args, verbatim))
	}
	return append(out, b.literal...)
}

func (a Arg) appendJSON(out []byte) []byte {
	switch {
	case a.Texts == nil:
		return append(out, "null"...)
	case !a.List && a.Bare:
		return append(out, a.Texts[0]...)
	case !a.List:
		return wire.AppendString(out, a.Texts[0])
	}
	out = append(out, '[')
	for _, text := range a.Texts {
		out = Arg{Texts: []string{text}, Bare: a.Bare}.appendJSON(wire.AppendComma(out))
	}
	return append(out, ']')
}

func startMember(out []byte, kind jsontext.Kind, name string) []byte {
	if out = wire.AppendComma(out); kind == '{' {
		out = append(wire.AppendString(out, name), ':')
	}
	return out
}

func closeMembers(out []byte, kind jsontext.Kind) []byte {
	if kind == '{' {
		return append(out, '}')
	}
	return append(out, ']')
}
