package config

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema describes the config to an editor. It comes from the same tags as the
// decoder's rules.
func Schema() *jsonschema.Schema {
	schema := schemaOf(reflect.TypeFor[Config](), "")
	schema.Schema = "http://json-schema.org/draft-07/schema#" // the draft that editors know best
	schema.Title = FileName
	return schema
}

func schemaOf(t reflect.Type, tag reflect.StructTag) *jsonschema.Schema {
	switch {
	case t.Kind() == reflect.Pointer:
		return schemaOf(t.Elem(), tag)
	case t == reflect.TypeFor[JSON]():
		return &jsonschema.Schema{}
	case t == reflect.TypeFor[Rate]():
		return &jsonschema.Schema{Types: []string{"string", "boolean"}} // YAML 1.1 reads off as false
	case isMapping(t):
		return mappingSchema(t)
	case reflect.PointerTo(t).Implements(reflect.TypeFor[selfDecoder]()):
		return textSchema(nil)
	case t == reflect.TypeFor[Named[FormField]]():
		return anyOf(entriesSchema(t, tag), &jsonschema.Schema{Type: "array", Items: anyOf(usualFieldSchema(), entriesSchema(t, tag))})
	case t.Kind() == reflect.Map || isNamed(t):
		return entriesSchema(t, tag)
	case t.Kind() == reflect.Slice:
		return anyOf(&jsonschema.Schema{Types: []string{"array", "null"}, Items: schemaOf(t.Elem(), tag)}, schemaOf(t.Elem(), tag))
	case t.Kind() == reflect.String:
		return textSchema(enumOf(t, tag))
	case t.Kind() == reflect.Bool:
		return anyOf(&jsonschema.Schema{Type: "boolean"}, variableSchema())
	case t.Kind() == reflect.Float64:
		return anyOf(&jsonschema.Schema{Type: "number"}, variableSchema())
	}
	return anyOf(&jsonschema.Schema{Type: "integer"}, variableSchema())
}

func entriesSchema(t reflect.Type, tag reflect.StructTag) *jsonschema.Schema {
	return &jsonschema.Schema{Types: []string{"object", "null"}, AdditionalProperties: schemaOf(t.Elem(), tag)}
}

func usualFieldSchema() *jsonschema.Schema {
	names := &jsonschema.Schema{}
	for _, field := range usualFields() {
		names.Enum = append(names.Enum, field.name, optionalPrefix+field.name)
	}
	return names
}

func mappingSchema(t reflect.Type) *jsonschema.Schema {
	mapping := &jsonschema.Schema{
		Types:                []string{"object", "null"},
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	whole := mapping
	for _, key := range keysOf(t) {
		property := schemaOf(key.field.Type, key.field.Tag)
		property.Description = key.field.Tag.Get("doc")
		if value, ok := key.field.Tag.Lookup("default"); ok {
			property.Description += " Default: " + value
		}
		mapping.Properties[key.name] = property
		mapping.PropertyOrder = append(mapping.PropertyOrder, key.name)
		if key.required {
			mapping.Required = append(mapping.Required, key.name)
		}
		if key.short {
			whole = anyOf(mapping, schemaOf(key.field.Type, key.field.Tag))
		}
	}
	return whole
}

// textSchema also allows what YAML reads as a number or boolean: its text is kept.
func textSchema(allowed []string) *jsonschema.Schema {
	if allowed == nil {
		return &jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
	}
	choice := &jsonschema.Schema{}
	for _, value := range allowed {
		choice.Enum = append(choice.Enum, value)
	}
	return anyOf(choice, variableSchema())
}

func variableSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Pattern: `\$\{.+\}`}
}

func anyOf(schemas ...*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: schemas}
}
