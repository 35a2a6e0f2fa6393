package connect

import (
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestSettings(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands here are quoted for sh")
	}
	local := Server{Name: "Bike shop", Command: "/bin/madoguchi", Args: []string{"stdio", "--config", "/Ann's shop/m.yaml"}, Endpoint: "https://s.example/mcp"}
	remote := local
	remote.Remote, remote.WithKey = true, true
	const started = `"command":"/bin/madoguchi","args":["stdio","--config","/Ann's shop/m.yaml"]`
	for _, test := range []struct {
		host   string
		server Server
		want   string
		noKey  bool
	}{
		{"Claude Desktop", local, `{"mcpServers":{"Bike-shop":{` + started + `}}}`, false},
		{"claude-desktop", remote, `https://s.example/mcp`, true},
		{"claude-code", local, `claude mcp add --transport stdio Bike-shop -- /bin/madoguchi stdio --config '/Ann'\''s shop/m.yaml'`, false},
		{"claude-code", remote, `claude mcp add --transport http Bike-shop https://s.example/mcp --header "Authorization: Bearer $MADOGUCHI_KEY"`, false},
		{"cursor", local, `{"mcpServers":{"Bike-shop":{` + started + `}}}`, false},
		{"cursor", remote, `{"mcpServers":{"Bike-shop":{"url":"https://s.example/mcp","headers":{"Authorization":"Bearer ${env:MADOGUCHI_KEY}"}}}}`, false},
		{"vs-code", local, `{"servers":{"Bike-shop":{"type":"stdio",` + started + `}}}`, false},
		{"vscode", remote, `{"servers":{"Bike-shop":{"type":"http","url":"https://s.example/mcp","headers":{"Authorization":"Bearer ${input:Bike-shop-key}"}}},` +
			`"inputs":[{"type":"promptString","id":"Bike-shop-key","description":"API key: Bike-shop","password":true}]}`, false},
		{"codex", local, `codex mcp add Bike-shop -- /bin/madoguchi stdio --config '/Ann'\''s shop/m.yaml'`, false},
		{"codex", remote, `codex mcp add Bike-shop --url https://s.example/mcp --bearer-token-env-var MADOGUCHI_KEY`, false},
		{"Gemini CLI", local, `{"mcpServers":{"Bike-shop":{` + started + `}}}`, false},
		{"gemini", remote, `{"mcpServers":{"Bike-shop":{"httpUrl":"https://s.example/mcp","headers":{"Authorization":"Bearer ${MADOGUCHI_KEY}"}}}}`, false},
		{"ChatGPT", local, `https://s.example/mcp`, true},
		{"claude-ai", Server{}, `https://YOUR-DOMAIN/mcp`, true},
		{"claude-api", remote, `{"mcp_servers":[{"type":"url","url":"https://s.example/mcp","name":"Bike-shop","authorization_token":"YOUR_API_KEY"}],` +
			`"tools":[{"type":"mcp_toolset","mcp_server_name":"Bike-shop"}]}`, false},
	} {
		settings, err := For(test.host, test.server)
		if err != nil {
			t.Fatal(err)
		}
		got := jsontext.Value(settings.Text)
		if got.IsValid() && got.Compact() != nil || string(got) != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.host, []byte(got), test.want)
		}
		if notes := strings.Join(settings.Notes, " "); strings.Contains(notes, "cannot send an API key") != test.noKey {
			t.Errorf("%s: the notes are %q", test.host, notes)
		}
	}
}
