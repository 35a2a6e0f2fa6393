package madoguchi

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

const elicitMethod = "elicitation/create"

// Form returns a request that the client show the person a message and a form.
// The fields must be strings, numbers or booleans. Never ask for a secret this way.
func Form(message string, fields []Field) InputRequest {
	schema := schemaOf(&Field{Type: Object, Fields: append([]Field{}, fields...)}, false)
	params, _ := json.Marshal(struct { // strings and a schema always encode
		Mode    string             `json:"mode"`
		Message string             `json:"message"`
		Schema  *jsonschema.Schema `json:"requestedSchema"`
	}{"form", message, schema}, jsontext.AllowInvalidUTF8(true))
	return InputRequest{Method: elicitMethod, Params: params}
}

type formAnswer struct {
	Action  string         `json:"action"` // accept, decline or cancel
	Content jsontext.Value `json:"content"`
}

// parseFormAnswer gives no action for an answer that cannot be read.
func parseFormAnswer(raw jsontext.Value) formAnswer {
	var answer formAnswer
	if json.Unmarshal(raw, &answer) != nil {
		return formAnswer{}
	}
	return answer
}

// Ask shows the person a form made from the struct T, and returns it filled in,
// or nil if they decline. key tells a handler's questions apart. As with [Need],
// the handler must return any error, and runs again once there is an answer.
func Ask[T any](ctx context.Context, key, message string) (*T, error) {
	fields, err := FieldsOf[T]()
	if err == nil {
		fields, err = compileFields(fields)
	}
	if err != nil {
		return nil, err
	}
	form := Form(message, fields)
	answers, err := Need(ctx, map[string]InputRequest{key: form})
	if err != nil {
		return nil, err
	}
	answer := parseFormAnswer(answers[key])
	if answer.Action == "decline" || answer.Action == "cancel" {
		return nil, nil
	}
	c := callOf(ctx)
	d := decoder{language: c.language()}
	args := d.arguments(new(reader), fields, answer.Content)
	if answer.Action != "accept" || d.problems != nil {
		delete(c.input.Answers, key)
		return nil, inputNeeded{key: form}
	}
	filled := new(T)
	return filled, args.Bind(filled)
}
