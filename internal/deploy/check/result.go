package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// match is one thing that a result lists.
type match struct {
	label string
	names []string // any of which a check may call it by
}

type item struct {
	ID    jsontext.Value `json:"id"`
	Name  jsontext.Value `json:"name"`
	Title jsontext.Value `json:"title"` // a passage has this in place of a name
}

func (i item) match() match {
	if i.Name == nil {
		i.Name = i.Title
	}
	return match{textOf(i.Name), []string{textOf(i.Name), textOf(i.ID)}}
}

// matchesOf returns what a result lists: a search's matches, a get's one item or a
// query's rows. It reports whether the result is one of those.
func matchesOf(result jsontext.Value) (found []match, isList bool) {
	var r struct {
		item
		Matches []item           `json:"matches"`
		Rows    []jsontext.Value `json:"rows"`
	}
	switch err := json.Unmarshal(result, &r); {
	case err != nil:
		return nil, false
	case r.Matches == nil && r.Name != nil:
		return []match{r.match()}, true
	}
	for _, m := range r.Matches {
		found = append(found, m.match())
	}
	for _, row := range r.Rows {
		m := match{label: Clip(string(row), 80)}
		for _, cell := range members(row) {
			m.names = append(m.names, textOf(cell))
		}
		found = append(found, m)
	}
	return found, r.Matches != nil || r.Rows != nil
}

// has forgives the width, case and spacing in which a name was typed.
func has(found []match, name string) bool {
	name = fold.Key(name)
	return slices.ContainsFunc(found, func(m match) bool {
		return slices.ContainsFunc(m.names, func(own string) bool { return fold.Key(own) == name })
	})
}

func describe(found []match, most int) string {
	var labels []string
	for _, m := range found[:min(len(found), most)] {
		labels = append(labels, m.label)
	}
	if len(found) > most {
		labels = append(labels, fmt.Sprintf("… (%d)", len(found)))
	}
	return strings.Join(labels, ", ")
}

// difference is where a result parts from what was expected.
type difference struct{ path, want, got string }

// differ returns nil if got holds want. An object may have more members, and a
// list more items in any order, but an empty list stands for itself.
func differ(path string, want, got jsontext.Value) *difference {
	d := &difference{path, string(want), cmp.Or(string(got), "(none)")}
	switch {
	case want.Kind() == '{' && got.Kind() == '{':
		wanted, given := members(want), members(got)
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			if inner := differ(strings.TrimPrefix(path+"."+name, "."), wanted[name], given[name]); inner != nil {
				return inner
			}
		}
		return nil
	case want.Kind() == '[' && got.Kind() == '[':
		wanted, given := elements(want), elements(got)
		lacks := func(w jsontext.Value) bool {
			return !slices.ContainsFunc(given, func(g jsontext.Value) bool { return differ(path, w, g) == nil })
		}
		if slices.ContainsFunc(wanted, lacks) || len(wanted) == 0 && len(given) > 0 {
			return d
		}
		return nil
	case sameScalar(want, got):
		return nil
	}
	return d
}

// sameScalar compares numbers exactly, by value. Since YAML takes 1002 for a
// number, it also equals the text "1002".
func sameScalar(want, got jsontext.Value) bool {
	wantsNull, gotNull := want.Kind() == 'n', got.Kind() == 'n' || len(got) == 0
	if wantsNull || gotNull {
		return wantsNull && gotNull
	}
	isNested := func(v jsontext.Value) bool { return v.Kind() == '{' || v.Kind() == '[' }
	if isNested(want) || isNested(got) {
		return false
	}
	if want.Kind() == '0' && got.Kind() == '0' {
		if a, b := madoguchi.Decimal(want).Rat(), madoguchi.Decimal(got).Rat(); a != nil && b != nil {
			return a.Cmp(b) == 0
		}
	}
	return textOf(want) == textOf(got)
}

func textOf(value jsontext.Value) string {
	text := string(value)
	if value.Kind() == '"' {
		_ = json.Unmarshal(value, &text) // it is a string
	}
	return text
}

func members(object jsontext.Value) (all map[string]jsontext.Value) {
	_ = json.Unmarshal(object, &all) // anything else has no members
	return all
}

func elements(list jsontext.Value) (all []jsontext.Value) {
	_ = json.Unmarshal(list, &all) // anything else has no elements
	return all
}

// estimateTokens takes four ASCII characters, or any other one, for a token.
func estimateTokens(text []byte) int {
	ascii := 0
	for _, b := range text {
		if b < utf8.RuneSelf {
			ascii++
		}
	}
	return ascii/4 + utf8.RuneCount(text) - ascii
}
