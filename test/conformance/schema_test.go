package main

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

const modernMeta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/logLevel":"info",` +
	`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{},"sampling":{},"roots":{}}`

// probe is a request, and the type of its result; "" means an error.
type probe struct{ method, params, result string }

func probes(revision string) []probe {
	list := []probe{
		{"tools/list", ``, "ListToolsResult"},
		{"resources/list", ``, "ListResourcesResult"},
		{"resources/templates/list", ``, "ListResourceTemplatesResult"},
		{"prompts/list", ``, "ListPromptsResult"},
		{"resources/read", `"uri":"test://static-binary",`, "ReadResourceResult"},
		{"resources/read", `"uri":"test://template/山/data",`, "ReadResourceResult"},
		{"resources/read", `"uri":"test://nothing",`, ""},
		{"prompts/get", `"name":"test_prompt_with_image",`, "GetPromptResult"},
		{"prompts/get", `"name":"test_prompt_with_arguments",`, ""},
		{"completion/complete", `"ref":{"type":"ref/prompt","name":"test_prompt_with_arguments"},"argument":{"name":"arg1","value":""},`, "CompleteResult"},
		{"tools/call", `"name":"nothing",`, ""},
		{"nothing", ``, ""},
	}
	for _, tool := range strings.Fields(`test_audio_content test_multiple_content_types test_error_handling test_tool_with_progress
		test_tool_with_logging greet slow_compute link empty`) {
		list = append(list, probe{"tools/call", fmt.Sprintf(`"name":%q,`, tool), "CallToolResult"})
	}
	if revision == "2026-07-28" {
		return append(list, probe{"server/discover", ``, "DiscoverResult"},
			probe{"tools/call", `"name":"test_input_required_result_multiple_inputs",`, "InputRequiredResult"},
			probe{"subscriptions/listen", `"notifications":{"toolsListChanged":true},`, "SubscriptionsListenResult"})
	}
	opening := probe{"initialize", fmt.Sprintf(`"protocolVersion":%q,`, revision), "InitializeResult"}
	return append(append([]probe{opening}, list...), probe{"ping", ``, "EmptyResult"})
}

// The official suite speaks only HTTP, and only the last two revisions.
func TestEveryReplyOnStdioFitsItsRevisionsSchema(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			schema, sent := testenv.LoadMCPSchema(t, revision), probes(revision)
			answered := 0
			for line := range bytes.Lines(converse(t, revision, sent)) {
				var message struct {
					ID     *int           `json:"id"`
					Result jsontext.Value `json:"result"`
				}
				if err := json.Unmarshal(line, &message); err != nil {
					t.Fatal(err)
				}
				schema.Check(t, "JSONRPCMessage", line)
				if message.ID == nil {
					schema.Check(t, "ServerNotification", line)
					continue
				}
				answered++
				if p := sent[*message.ID]; (p.result == "") != (message.Result == nil) {
					t.Errorf("%v got %s", p, line)
				} else if p.result != "" {
					schema.Check(t, p.result, message.Result)
				}
			}
			if answered != len(sent) {
				t.Errorf("%d of %d requests were answered", answered, len(sent))
			}
		})
	}
}

func converse(t *testing.T, revision string, sent []probe) []byte {
	meta := `"progressToken":"p"`
	if revision == "2026-07-28" {
		meta += "," + modernMeta
	}
	var in, out bytes.Buffer
	for id, p := range sent {
		fmt.Fprintf(&in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s"_meta":{%s}}}`+"\n", id, p.method, p.params, meta)
	}
	s := quietServer(t)
	err := errors.Join(
		returning(s, "link", madoguchi.Link("https://shop.example/a.pdf", "", "application/pdf")),
		returning(s, "empty", madoguchi.Text(""), madoguchi.Image("", nil), madoguchi.Embed(madoguchi.ResourceContents{URI: "test://empty"})),
		mcp.ServeStream(t.Context(), s, &in, &out, mcp.Options{}),
	)
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
