package e2e

import (
	"cmp"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// TestTheExampleShopFitsEveryRevision holds real tools' replies against the
// specification's own schemas.
func TestTheExampleShopFitsEveryRevision(t *testing.T) {
	t.Parallel()
	testenv.Shared(t, "mcp")
	s := exampleShop(t, "bike-shop")
	s.write("madoguchi.yaml", s.read("madoguchi.yaml")+`
toolsets: [japan, pdf]
resources: {hours: {text: 9 to 5, uri: "shop://hours"}}
prompts: {quote: {text: "{{model}}", arguments: {model: {catalog: models}}}}
`)
	srv := s.serve()
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		schema := testenv.LoadMCPSchema(t, revision)
		for _, request := range []struct{ method, name, params, result string }{
			{"tools/list", "", ``, "ListToolsResult"},
			{"tools/call", "search_models", `"name":"search_models","arguments":{"query":"カブ"},`, "CallToolResult"},
			{"tools/call", "get_price", `"name":"get_price","arguments":{"id":5,"x":1},`, "CallToolResult"},
			{"resources/list", "", ``, "ListResourcesResult"},
			{"resources/templates/list", "", ``, "ListResourceTemplatesResult"},
			{"resources/read", "shop://hours", `"uri":"shop://hours",`, "ReadResourceResult"},
			{"prompts/list", "", ``, "ListPromptsResult"},
			{"prompts/get", "quote", `"name":"quote","arguments":{"model":"PCX"},`, "GetPromptResult"},
			{"completion/complete", "", `"ref":{"type":"ref/prompt","name":"quote"},"argument":{"name":"model","value":"PC"},`, "CompleteResult"},
		} {
			meta, headers := "", []string{"MCP-Protocol-Version: " + revision}
			if revision == "2026-07-28" {
				meta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
				headers = append(headers, "Mcp-Method: "+request.method, "Mcp-Name: "+cmp.Or(request.name, "none"))
			}
			got := srv.rpc(request.method, `{`+request.params+`"_meta":{`+meta+`}}`, headers...)
			schema.Check(t, request.result, decode[map[string]jsontext.Value](t, got.body)["result"])
		}
	}
}
