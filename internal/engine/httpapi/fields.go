package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A selection is the part of a reply that may be passed on. It applies to each
// element of an array.
type selection struct {
	all     bool
	members map[string]*selection
}

// newSelection reads paths such as items.name, where * is any member.
func newSelection(paths []string) *selection {
	root := &selection{all: slices.Contains(paths, "*")}
	arrayMarks := strings.NewReplacer("[].", ".", "[*].", ".")
	for _, path := range paths {
		s := root
		for name := range strings.SplitSeq(strings.Trim(arrayMarks.Replace(path+"."), "."), ".") {
			s = s.member(name)
		}
		s.all = true
	}
	root.spread()
	return root
}

// spread gives each named member what * beside it selects, too.
func (s *selection) spread() {
	for name, member := range s.members {
		if every := s.members["*"]; every != nil && name != "*" {
			member.include(every)
		}
	}
	for _, member := range s.members {
		member.spread()
	}
}

func (s *selection) include(other *selection) {
	s.all = s.all || other.all
	for name, member := range other.members {
		s.member(name).include(member)
	}
}

func (s *selection) member(name string) *selection {
	if s.members == nil {
		s.members = map[string]*selection{}
	}
	if s.members[name] == nil {
		s.members[name] = &selection{}
	}
	return s.members[name]
}

var errNotJSON = errors.New("the reply is not valid JSON in UTF-8") // the parser's own message quotes the reply

func (s *selection) filter(reply []byte) (jsontext.Value, error) {
	if !utf8.Valid(reply) {
		return nil, errNotJSON
	}
	// What is left to allow is \ud83d, where a service has cut a text within an emoji.
	in := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(reply, []byte("\uFEFF"))), jsontext.AllowInvalidUTF8(true))
	out, err := s.copy(nil, in)
	if _, end := in.ReadToken(); err != nil || !errors.Is(end, io.EOF) {
		return nil, errNotJSON
	}
	return out, nil
}

// copy appends what is selected of the next value. A plain value that stands
// where members were expected was not named, and becomes null.
func (s *selection) copy(out []byte, in *jsontext.Decoder) ([]byte, error) {
	kind := in.PeekKind()
	if s.all {
		value, err := in.ReadValue()
		if err != nil {
			return nil, err
		}
		return jsontext.AppendFormat(out, []byte(value), jsontext.PreserveRawStrings(false), jsontext.AllowInvalidUTF8(true))
	}
	if kind != '{' && kind != '[' {
		return append(out, "null"...), in.SkipValue()
	}
	if _, err := in.ReadToken(); err != nil {
		return nil, err
	}
	out = append(out, byte(kind))
	err := eachMember(in, kind, func(name string) (err error) {
		inner := s
		if kind == '{' {
			inner = cmp.Or(s.members[name], s.members["*"])
		}
		if inner == nil {
			return in.SkipValue()
		}
		out, err = inner.copy(startMember(out, kind, name), in)
		return err
	})
	return closeMembers(out, kind), err
}
