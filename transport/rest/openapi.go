package rest

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
)

// The parts of an OpenAPI 3.1 document that we write.
type (
	document struct {
		OpenAPI    string              `json:"openapi"`
		Info       info                `json:"info"`
		Servers    []address           `json:"servers"`
		Paths      map[string]pathItem `json:"paths"`
		Components jsontext.Value      `json:"components"`
	}
	info struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description,omitzero"`
	}
	address struct {
		URL string `json:"url"`
	}
	pathItem struct {
		Get  *operation `json:"get,omitzero"`
		Post operation  `json:"post"`
	}
	operation struct {
		ID          string          `json:"operationId"`
		Summary     string          `json:"summary"`
		Description string          `json:"description,omitzero"`
		Tags        []string        `json:"tags"`
		Security    []security      `json:"security"`
		Parameters  []parameter     `json:"parameters,omitempty"`
		Body        *body           `json:"requestBody,omitzero"`
		Responses   map[string]body `json:"responses"`
	}
	security struct {
		Bearer []string `json:"bearer"`
	}
	parameter struct {
		Name     string         `json:"name"`
		In       string         `json:"in"`
		Required bool           `json:"required"`
		Schema   jsontext.Value `json:"schema"`
	}
	body struct {
		Description string           `json:"description"`
		Required    bool             `json:"required,omitzero"`
		Content     map[string]media `json:"content"`
	}
	media struct {
		Schema jsontext.Value `json:"schema"`
	}
)

const components = `{
	"securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "description": "An API key or an OAuth access token."}},
	"schemas": {"Problem": {
		"type": "object",
		"required": ["type", "title", "status", "detail"],
		"properties": {
			"type": {"type": "string"}, "title": {"type": "string"}, "status": {"type": "integer"},
			"detail": {"type": "string"}, "code": {"type": "string"},
			"errors": {"type": "array", "items": {
				"type": "object", "required": ["field", "message"],
				"properties": {"field": {"type": "string"}, "message": {"type": "string"}}
			}}
		}
	}}
}`

// describe writes the document of the tools that the caller may use.
func (h *handler) describe(w http.ResponseWriter, r *http.Request, listing *madoguchi.Listing, caller *madoguchi.Caller) {
	options := listing.Options()
	doc := document{
		OpenAPI: "3.1.0",
		Info:    info{Title: cmp.Or(options.Title, options.Name), Version: options.Version, Description: options.Instructions},
		// A relative address is resolved against the document's own.
		Servers:    []address{{cmp.Or(strings.TrimSuffix(h.Policy.PublicURL, "/"), "..")}},
		Paths:      map[string]pathItem{},
		Components: jsontext.Value(components),
	}
	for _, tool := range listing.Tools {
		if listing.Allows(caller, tool.Access) {
			doc.Paths[toolsPath+tool.Name] = h.describeTool(listing, tool, listing.Describe(r.Context(), caller, tool))
		}
	}
	encoded, err := json.Marshal(doc, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		h.fail(w, r, err)
		return
	}
	write(w, http.StatusOK, jsonType, encoded)
}

func (h *handler) describeTool(listing *madoguchi.Listing, tool *madoguchi.ToolInfo, description string) pathItem {
	input, output := tool.Schemas()
	if output == nil {
		output = jsontext.Value(`{"type":"object","properties":{"` + contentMember + `":{"type":"array","items":{"type":"object"}}}}`)
	}
	op := operation{
		ID: tool.Name, Summary: tool.Title, Description: description, Tags: []string{tool.Category},
		Responses: map[string]body{
			"200":     bodyOf("The result.", jsonType, output),
			"default": bodyOf("The call failed.", problemType, jsontext.Value(`{"$ref":"#/components/schemas/Problem"}`)),
		},
	}
	if tool.Long || tool.SometimesLong {
		op.Responses["202"] = bodyOf("A job was started; get_job has its result.", jsonType, output)
	}
	if !listing.Allows(&madoguchi.Caller{}, tool.Access) {
		op.Security = []security{{Bearer: strings.Fields(tool.Access.Scope)}}
	}
	item := pathItem{Post: op}
	item.Post.Body = new(bodyOf("The arguments.", jsonType, input))
	item.Post.Body.Required = true
	if h.allowsGET(listing, tool) {
		op.ID, op.Parameters = tool.Name+".get", parametersOf(tool, input)
		item.Get = &op
	}
	return item
}

func bodyOf(description, contentType string, schema jsontext.Value) body {
	return body{Description: description, Content: map[string]media{contentType: {schema}}}
}

func parametersOf(tool *madoguchi.ToolInfo, input jsontext.Value) []parameter {
	var schema struct {
		Properties map[string]jsontext.Value `json:"properties"`
	}
	_ = json.Unmarshal(input, &schema) // the core wrote it
	parameters := make([]parameter, len(tool.Fields))
	for i, f := range tool.Fields {
		parameters[i] = parameter{Name: f.Name, In: "query", Required: !f.Optional, Schema: schema.Properties[f.Name]}
	}
	return parameters
}
