package testenv

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// MCPSchema holds the official schema of one revision of MCP.
type MCPSchema struct {
	text     []byte
	resolved map[string]*jsonschema.Resolved
}

// LoadMCPSchema reads the schema of a revision, or of "ext-tasks-draft".
func LoadMCPSchema(t testing.TB, revision string) *MCPSchema {
	t.Helper()
	text, err := os.ReadFile(Shared(t, "mcp/schema-"+revision+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return &MCPSchema{text: text, resolved: map[string]*jsonschema.Resolved{}}
}

// Check fails the test unless value is of the named type, such as "CallToolResult".
func (s *MCPSchema) Check(t testing.TB, typeName string, value []byte) {
	t.Helper()
	var instance any
	if err := json.Unmarshal(value, &instance); err != nil {
		t.Fatalf("%v in %s", err, value)
	}
	if err := s.resolve(t, typeName).Validate(instance); err != nil {
		t.Errorf("not a valid %s: %v\n%s", typeName, err, value)
	}
}

func (s *MCPSchema) resolve(t testing.TB, typeName string) *jsonschema.Resolved {
	t.Helper()
	if s.resolved[typeName] != nil {
		return s.resolved[typeName]
	}
	var root jsonschema.Schema
	err := json.Unmarshal(s.text, &root)
	if root.Ref = "#/$defs/" + typeName; strings.Contains(root.Schema, "draft-07") {
		root.Ref = "#/definitions/" + typeName
	}
	if err == nil {
		s.resolved[typeName], err = root.Resolve(nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s.resolved[typeName]
}
