package check

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

func TestDiffer(t *testing.T) {
	for _, c := range []struct{ want, got, path string }{
		{`{"a":1}`, `{"a":1.0,"b":2}`, "none"},
		{`{"a":9007199254740993}`, `{"a":9007199254740992}`, "a"},
		{`{"a":1002}`, `{"a":"1002"}`, "none"},
		{`{"a":{"b":true}}`, `{"a":{"b":false}}`, "a.b"},
		{`{"a":""}`, `{}`, "a"},
		{`{"a":null}`, `{}`, "none"},
		{`{"a":null}`, `{"a":"null"}`, "a"},
		{`{"a":[{"x":2}]}`, `{"a":[{"x":1},{"x":2,"y":3}]}`, "none"},
		{`{"a":[{"x":1,"y":3}]}`, `{"a":[{"x":1},{"x":2,"y":3}]}`, "a"},
		{`{"a":[]}`, `{"a":[1]}`, "a"},
		{`{"a":{}}`, `{"a":"{}"}`, "a"},
		{`{"a":1}`, ``, ""},
	} {
		path := "none"
		if d := differ("", jsontext.Value(c.want), jsontext.Value(c.got)); d != nil {
			path = d.path
		}
		if path != c.path {
			t.Errorf("%s against %s differs at %q, want %q", c.want, c.got, path, c.path)
		}
	}
}

func FuzzAResultHoldsItself(f *testing.F) {
	f.Add([]byte(`{"matches":[{"id":"1","name":"a"}],"rows":[{"a":1e3,"b":null},[]]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		matchesOf(text)
		if value := jsontext.Value(text); len(text) < 200 && value.IsValid() && differ("", value, value) != nil {
			t.Errorf("%s differs from itself", text)
		}
	})
}

func TestHostsRefuseSchemasOutsideTheProfile(t *testing.T) {
	server := madoguchi.NewServer(madoguchi.Options{})
	err := madoguchi.AddDynamicTool(server, madoguchi.Tool{Name: "odd", Description: "Odd.", InputSchema: jsontext.Value(`{"type":"object","oneOf":[{}],"properties":{
		"車種":{"type":"string"}, "list":{"type":"array"}, "two":{"type":["string","null"]}, "choice":{"type":"integer","enum":[1]},
		"deep":{"type":"array","items":{"type":"number","multipleOf":2}}, "const":{"type":"string"}}}`)},
		func(context.Context, madoguchi.Args) (string, error) { return "", nil })
	if err != nil {
		t.Fatal(err)
	}
	var r Report
	r.Hosts(&config.Config{}, server.Listing())
	var got []string
	for _, f := range r.Findings {
		got = append(got, strings.TrimPrefix(f.Message, "some hosts refuse the schema of "))
	}
	if want := "arguments: oneOf; choice: enum; deep[]: multipleOf; list: items; two: type; arguments: 車種"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestHolidaysAgeWhenTheNextYearIsAnnounced(t *testing.T) {
	for day, want := range map[string]Status{"2026-12-31": OK, "2027-01-31": OK, "2027-02-02": Warning, "2028-01-05": Warning} {
		now, _ := time.Parse(time.DateOnly, day)
		var r Report
		if r.Holidays(2027, now); r.Status() != want {
			t.Errorf("on %s: %s, want %s", day, r.Status(), want)
		}
	}
}
