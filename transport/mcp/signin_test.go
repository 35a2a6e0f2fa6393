package mcp_test

import (
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp"
)

func TestSignInIsOfferedForOneTool(t *testing.T) {
	server := newShop(t, madoguchi.Options{}).Server
	policy := edge.Policy{ResourceMetadata: "https://shop.example/metadata", Scopes: []string{"api://shop/staff", "email"}}
	ask := func(body string) string {
		return post(t.Context(), mcp.NewHandler(server, mcp.Options{Policy: &policy}), body, "")
	}
	list := request(1, "tools/list", "")
	holds(t, ask(list), `"securitySchemes":[{"type":"noauth"}]`, `!"secret"`)

	policy.ListedTools = []string{"secret"}
	holds(t, ask(list), `"secret"`, `"securitySchemes":[{"type":"oauth2","scopes":["api://shop/staff","email"]}]`)

	const challenge = `"mcp/www_authenticate":["Bearer error=\"insufficient_scope\", error_description=`
	holds(t, ask(call(1, "secret")), "401", `scope="api://shop/staff email"`, `"isError":true`, challenge)
	fromChatGPT := request(1, "tools/call", `"name":"secret","_meta":{"openai/locale":"ja"}`)
	holds(t, ask(fromChatGPT), "200", `"isError":true`, challenge)
}
