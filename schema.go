package madoguchi

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// schemaOf describes a field in the part of JSON Schema that every assistant
// host accepts: no references, combinators or unusual formats. An input schema
// refuses extra members; an output schema lets results grow.
func schemaOf(f *Field, input bool) *jsonschema.Schema {
	s := &jsonschema.Schema{Title: f.Title, Description: f.Description, Minimum: f.Min, Maximum: f.Max}
	kind := cmp.Or(f.Type, String)
	if f.nullable && kind != Any {
		s.Types = []string{string(kind), "null"}
	} else if kind != Any {
		s.Type = string(kind)
	}
	switch kind {
	case String:
		s.MinLength, s.MaxLength = positive(f.MinLength), positive(f.MaxLength)
		for _, choice := range f.Enum {
			s.Enum = append(s.Enum, choice)
		}
		if f.Format == "date-time" {
			s.Format = f.Format
		}
	case Array:
		s.MinItems, s.MaxItems = positive(f.MinLength), positive(f.MaxLength)
		s.Items = schemaOf(cmp.Or(f.Items, &Field{Type: Any}), input)
	case Object:
		describeMembers(s, f.Fields, input)
	case Any:
		// An empty schema would be written as true, which some clients refuse.
		s.Description = cmp.Or(s.Description, "Any JSON value.")
	default:
	}
	if f.defaultValue != nil {
		s.Default = appendArgument(nil, f, *f.defaultValue)
	}
	if f.Header != "" {
		s.Extra = map[string]any{"x-mcp-header": f.Header}
	}
	return s
}

func describeMembers(s *jsonschema.Schema, fields []Field, input bool) {
	if fields == nil {
		return
	}
	s.Properties = make(map[string]*jsonschema.Schema, len(fields))
	for i := range fields {
		f := &fields[i]
		s.Properties[f.Name] = schemaOf(f, input)
		s.PropertyOrder = append(s.PropertyOrder, f.Name)
		if !f.Optional {
			s.Required = append(s.Required, f.Name)
		}
	}
	if input {
		s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}} // written as false
	}
}

func positive(n int) *int {
	if n <= 0 {
		return nil
	}
	return &n
}

// objectSchema encodes the schema of an object that always lists its properties.
func objectSchema(fields []Field, input bool) jsontext.Value {
	encoded, err := schemaOf(&Field{Type: Object, Fields: append([]Field{}, fields...)}, input).MarshalJSON()
	if err != nil {
		return jsontext.Value(`{"type":"object"}`) // a result's members repeat a name
	}
	return encoded
}

// compileOwnSchema prepares a schema that came from outside. References to
// other documents are refused, never fetched.
func compileOwnSchema(text jsontext.Value) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := schema.UnmarshalJSON(text); err != nil {
		return nil, fmt.Errorf("InputSchema: %w", err)
	}
	if schema.Type != string(Object) {
		return nil, fmt.Errorf(`InputSchema must have "type": "object", not %q`, schema.Type)
	}
	return schema.Resolve(nil)
}

// byOwnSchema checks arguments against a schema that came from outside.
func (d *decoder) byOwnSchema(schema *jsonschema.Resolved, input jsontext.Value) Args {
	if kind := input.Kind(); len(input) == 0 || kind == 'n' {
		input = jsontext.Value("{}")
	}
	var instance any
	if !wellFormed(input) || json.Unmarshal(input, &instance) != nil {
		d.mismatch(&Field{Type: Object})
	} else if err := schema.Validate(instance); err != nil {
		d.problem("%s", "%s", wire.Clip(err.Error(), 1000))
	}
	return Args{raw: input.Clone()}
}
