package e2e

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// overEveryTransport runs a test with the example shop's MCP address, or with
// the command line that starts it.
func overEveryTransport(t *testing.T, test func(t *testing.T, s *shop, target []string)) {
	for name, start := range map[string]func(*shop) []string{
		"stdio": func(s *shop) []string { return []string{binary, "stdio", "--config", s.path("madoguchi.yaml")} },
		"http":  func(s *shop) []string { return []string{s.serve().url + "/mcp"} },
		"cgi":   func(s *shop) []string { return []string{s.cgi().url + "/mcp"} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := exampleShop(t, "bike-shop")
			test(t, s, start(s))
		})
	}
}

// holdsTheCubsPrice checks for a price of the example's first model, and for no trace of its cost.
func holdsTheCubsPrice(t *testing.T, result string) {
	t.Helper()
	holds(t, result, "スーパーカブ50", "98000", "!117255", "!原価")
}

func connectGoClient(t *testing.T, s *shop, target []string, options *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: target[0]}
	if target[0] == binary {
		transport = &mcp.CommandTransport{Command: s.command(target[1:]...)}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, options).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

func TestGoClientGetsAPrice(t *testing.T) {
	t.Parallel()
	overEveryTransport(t, func(t *testing.T, s *shop, target []string) {
		session := connectGoClient(t, s, target, nil)
		holds(t, session.InitializeResult().Instructions, "sell a motorcycle")
		call := func(tool, key, value string) string {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: map[string]string{key: value}})
			must(t, err)
			text, err := json.Marshal(result.StructuredContent)
			must(t, err)
			return string(text)
		}
		found := decode[struct {
			Matches []struct {
				ID string `json:"id"`
			} `json:"matches"`
		}](t, call("search_models", "query", "すーぱーかぶ50はいくら"))
		if len(found.Matches) == 0 {
			t.Fatal("the search found nothing")
		}
		holdsTheCubsPrice(t, call("get_price", "id", found.Matches[0].ID))
	})
}

func TestTypeScriptClientGetsAPrice(t *testing.T) {
	t.Parallel()
	overEveryTransport(t, func(t *testing.T, _ *shop, target []string) {
		got := succeed(t, testenv.Node(t, append([]string{"client.mjs"}, target...)...))
		holds(t, got, `"search_models"`, `"refused":true`)
		holdsTheCubsPrice(t, got)
	})
}

func TestInspectorGetsAPrice(t *testing.T) {
	t.Parallel()
	overEveryTransport(t, func(t *testing.T, s *shop, target []string) {
		if target[0] == binary { // the Inspector has a --config of its own
			target = []string{binary, "stdio", "--cwd", s.dir}
		}
		inspect := func(args ...string) string {
			cmd := testenv.Node(t, append(append([]string{"node_modules/.bin/mcp-inspector", "--cli"}, target...), args...)...)
			cmd.Env = append(os.Environ(), "HOME="+t.TempDir())
			return succeed(t, cmd)
		}
		holds(t, inspect("--method", "tools/list"), "search_models", "get_price")
		holdsTheCubsPrice(t, inspect("--method", "tools/call", "--tool-name", "get_price", "--tool-arg", "id=スーパーカブ50"))
	})
}

func TestAClientHearsOfAReload(t *testing.T) {
	t.Parallel()
	const config = "resources:\n  hours: {file: hours.txt, uri: 'shop://hours'}\ntoolsets: [japan]\ntools: {add_days: {enabled: %v}}\n"
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, fmt.Sprintf(config, true))
			s.write("hours.txt", "9 to 5")
			target := []string{binary, "stdio"}
			if transport == "http" {
				target = []string{s.serve().url + "/mcp"}
			}
			heard := &sharedLog{}
			session := connectGoClient(t, s, target, &mcp.ClientOptions{
				ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { fmt.Fprintln(heard, "tools") },
				ResourceUpdatedHandler: func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { fmt.Fprintln(heard, r.Params.URI) },
			})
			ctx, cancel := context.WithTimeout(t.Context(), waitLimit+time.Second)
			defer cancel()
			must(t, session.Subscribe(ctx, &mcp.SubscribeParams{URI: "shop://hours"}))

			s.write("hours.txt", "10 to 7")
			s.write("madoguchi.yaml", fmt.Sprintf(config, false))
			heard.await(t, "tools")
			heard.await(t, "shop://hours")
			hours, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "shop://hours"})
			must(t, err)
			holds(t, hours.Contents[0].Text, "10 to 7")
		})
	}
}
