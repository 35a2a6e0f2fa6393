package main

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

const pause = 50 * time.Millisecond

// richSchema uses the keywords of JSON Schema 2020-12 that a server must pass on unchanged.
const richSchema = `{
	"$schema": "https://json-schema.org/draft/2020-12/schema",
	"type": "object",
	"$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {"street": {"type": "string"}, "city": {"type": "string"}}}},
	"properties": {
		"name": {"type": "string"},
		"address": {"$ref": "#/$defs/address"},
		"contactMethod": {"type": "string", "enum": ["phone", "email"]},
		"phone": {"type": "string"},
		"email": {"type": "string"}
	},
	"allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
	"if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
	"then": {"required": ["phone"]},
	"else": {"required": ["email"]},
	"additionalProperties": false
}`

func addProtocolTools(s *madoguchi.Server) error {
	region := madoguchi.Tool{Name: "test_custom_header", Description: "Echoes an argument that also travels in a header.",
		Fields: []madoguchi.Field{{Name: "region", Header: "Region"}}}
	rich := madoguchi.Tool{Name: "json_schema_2020_12_tool", Description: "Has a schema from outside.", InputSchema: []byte(richSchema)}
	return errors.Join(
		add(s, "test_tool_with_progress", "Reports progress.", reportProgress),
		add(s, "test_tool_with_logging", "Sends log messages.", sendLogs),
		add(s, "test_logging_tool", "Sends log messages.", sendLogs),
		add(s, "test_trigger_tool_change", "Changes the list of tools.", func(context.Context) (string, error) {
			return "Changed.", s.UpdateTool("test_trigger_tool_change", func(t *madoguchi.Tool) { t.Title = "Changed " + rand.Text() })
		}),
		add(s, "test_trigger_prompt_change", "Changes the list of prompts.", func(context.Context) (string, error) {
			return "Changed.", s.AddPrompt(madoguchi.Prompt{Name: "added_" + rand.Text(), Description: "Added while serving."},
				func(context.Context, madoguchi.Args) ([]madoguchi.Message, error) { return nil, nil })
		}),
		madoguchi.AddDynamicTool(s, region, func(_ context.Context, args madoguchi.Args) (string, error) { return args.String("region"), nil }),
		madoguchi.AddDynamicTool(s, rich, func(context.Context, madoguchi.Args) (string, error) { return "Valid.", nil }),
	)
}

func reportProgress(ctx context.Context) (string, error) {
	for _, done := range []float64{0, 50, 100} {
		madoguchi.Progress(ctx, done, 100, "")
		time.Sleep(pause)
	}
	return "Done.", nil
}

func sendLogs(ctx context.Context) (string, error) {
	for _, message := range []string{"Tool execution started", "Tool processing data", "Tool execution completed"} {
		madoguchi.Log(ctx, madoguchi.LogInfo, message)
		time.Sleep(pause)
	}
	return "Done.", nil
}
