package httpapi

import (
	"slices"
	"strings"
)

// Arg is the value of one parameter.
type Arg struct {
	// Texts has one element, unless List is set. It is nil when left out.
	Texts []string
	List  bool
	// Bare says that the texts are JSON numbers or booleans.
	Bare bool
}

// Args are a call's values, by name.
type Args map[string]Arg

// A template is text with {name} in it: literals and names alternate, starting
// and ending with a literal. {{name}} stands for the characters {name}.
type template []string

func parseTemplate(text string) template {
	t := template{""}
	for {
		before, rest, found := strings.Cut(text, "{")
		literal := &t[len(t)-1]
		*literal += before
		if !found {
			return t
		}
		inner, doubled := strings.CutPrefix(rest, "{")
		after := strings.TrimLeft(inner, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")
		switch name := inner[:len(inner)-len(after)]; {
		case name != "" && doubled && strings.HasPrefix(after, "}}"):
			*literal, text = *literal+"{"+name+"}", after[2:]
		case name != "" && !doubled && strings.HasPrefix(after, "}"):
			t, text = append(t, name, ""), after[1:]
		default:
			*literal, text = *literal+"{", rest
		}
	}
}

func only(name string) template { return template{"", name, ""} }

func (t template) names() []string {
	var names []string
	for i := 1; i < len(t); i += 2 {
		names = append(names, t[i])
	}
	return names
}

// whole returns the name that is all of the template, or "".
func (t template) whole() string {
	if len(t) == 3 && t[0] == "" && t[2] == "" {
		return t[1]
	}
	return ""
}

// lacks reports whether a value that the template needs was left out.
func (t template) lacks(args Args) bool {
	return slices.ContainsFunc(t.names(), func(name string) bool { return args[name].Texts == nil })
}

// fill joins a list with commas.
func (t template) fill(args Args, escape func(string) string) string {
	var out strings.Builder
	for i, part := range t {
		if i%2 == 0 {
			out.WriteString(part)
			continue
		}
		for j, text := range args[part].Texts {
			if j > 0 {
				out.WriteByte(',')
			}
			out.WriteString(escape(text))
		}
	}
	return out.String()
}

func verbatim(text string) string { return text }
