package connect

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// keyVariable holds the API key on the host's side, so that none is printed.
const keyVariable = "MADOGUCHI_KEY"

// entry is one server in the settings of Claude Desktop, Cursor, VS Code or Gemini CLI.
type entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	HTTPURL string            `json:"httpUrl,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

type mcpServers struct {
	Servers map[string]entry `json:"mcpServers"`
}

// newEntry describes s. key is how the host's settings refer to the API key.
func newEntry(s Server, key string) entry {
	if !s.Remote {
		return entry{Command: s.Command, Args: s.Args, Env: s.Env}
	}
	e := entry{URL: s.Endpoint}
	if s.WithKey {
		e.Headers = map[string]string{"Authorization": "Bearer " + key}
	}
	return e
}

func asJSON(value any, notes ...string) (Settings, error) {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), json.Deterministic(true))
	return Settings{Text: string(text), Notes: notes}, err
}

func keyNotes(s Server) []string {
	if !s.Remote || !s.WithKey {
		return nil
	}
	return []string{s.Language.Pick(
		"First put the API key in the environment variable "+keyVariable+".",
		"先に、環境変数 "+keyVariable+" に API キーを設定してください。")}
}

func claudeDesktop(s Server) (Settings, error) {
	if s.Remote { // its file names only programs; a remote server is a connector
		return claudeAI(s)
	}
	return asJSON(mcpServers{map[string]entry{s.Name: newEntry(s, "")}}, s.Language.Pick(
		"Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then restart Claude Desktop.",
		"これを claude_desktop_config.json（設定 > 開発者 > 設定を編集）に加え、Claude Desktop を再起動してください。"))
}

func claudeCode(s Server) (Settings, error) {
	words := []string{"claude", "mcp", "add"}
	if s.Remote {
		words = append(words, "--transport", "http", s.Name, s.Endpoint)
	} else {
		// --env takes every word up to the next option, so it cannot come last.
		words = slices.Concat(words, envOptions(s), []string{"--transport", "stdio", s.Name, "--", s.Command}, s.Args)
	}
	settings := asCommand(s, words)
	if s.Remote && s.WithKey {
		variable := "$" + keyVariable
		if runtime.GOOS == "windows" {
			variable = "$env:" + keyVariable
		}
		settings.Text += ` --header "Authorization: Bearer ` + variable + `"`
	}
	return settings, nil
}

func codex(s Server) (Settings, error) {
	words := []string{"codex", "mcp", "add", s.Name}
	if !s.Remote {
		return asCommand(s, slices.Concat(words, envOptions(s), []string{"--", s.Command}, s.Args)), nil
	}
	words = append(words, "--url", s.Endpoint)
	if s.WithKey {
		words = append(words, "--bearer-token-env-var", keyVariable)
	}
	return asCommand(s, words), nil
}

func geminiCLI(s Server) (Settings, error) {
	e := newEntry(s, "${"+keyVariable+"}")
	e.HTTPURL, e.URL = e.URL, "" // older versions take url to mean the SSE transport
	return asJSON(mcpServers{map[string]entry{s.Name: e}}, append(keyNotes(s), s.Language.Pick(
		"Add this to ~/.gemini/settings.json, or to .gemini/settings.json in one project.",
		"これを ~/.gemini/settings.json か、プロジェクトの .gemini/settings.json に加えてください。"))...)
}

func envOptions(s Server) (words []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		words = append(words, "--env", name+"="+s.Env[name])
	}
	return words
}

func asCommand(s Server, words []string) Settings {
	for i, word := range words {
		words[i] = ShellQuote(word)
	}
	return Settings{strings.Join(words, " "), append(keyNotes(s), s.Language.Pick("Run this in a terminal.", "これをターミナルで実行してください。"))}
}

// ShellQuote quotes for sh, or on Windows for PowerShell.
func ShellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:="
	if strings.Trim(word, plain) == "" {
		return word
	}
	quote := `'\''`
	if runtime.GOOS == "windows" {
		quote = "''"
	}
	return "'" + strings.ReplaceAll(word, "'", quote) + "'"
}

func cursor(s Server) (Settings, error) {
	return asJSON(mcpServers{map[string]entry{s.Name: newEntry(s, "${env:"+keyVariable+"}")}}, append(keyNotes(s), s.Language.Pick(
		"Add this to ~/.cursor/mcp.json, or to .cursor/mcp.json in one project.",
		"これを ~/.cursor/mcp.json か、プロジェクトの .cursor/mcp.json に加えてください。"))...)
}

func vsCode(s Server) (Settings, error) {
	type input struct {
		Type        string `json:"type"`
		ID          string `json:"id"`
		Description string `json:"description"`
		Password    bool   `json:"password"`
	}
	var file struct {
		Servers map[string]entry `json:"servers"`
		Inputs  []input          `json:"inputs,omitempty"`
	}
	id := s.Name + "-key"
	e := newEntry(s, "${input:"+id+"}")
	e.Type = "stdio"
	if s.Remote {
		e.Type = "http"
	}
	if e.Headers != nil {
		file.Inputs = []input{{"promptString", id, "API key: " + s.Name, true}}
	}
	file.Servers = map[string]entry{s.Name: e}
	return asJSON(file, s.Language.Pick("Add this to .vscode/mcp.json.", "これを .vscode/mcp.json に加えてください。"))
}

func chatGPT(s Server) (Settings, error) {
	return Settings{s.Endpoint, []string{
		s.Language.Pick(
			"In ChatGPT's settings, under Apps (or Connectors), turn on Developer mode, choose Create, and enter this address.",
			"ChatGPT の設定の「アプリ」（または「コネクター」）で開発者モードをオンにし、「作成」でこのアドレスを入力してください。"),
		s.Language.Pick(
			"Name the app with a half-width @ in every message that should use it.",
			"使うときは、毎回のメッセージで半角の @ に続けてアプリ名を指定してください。"),
	}}, nil
}

func claudeAI(s Server) (Settings, error) {
	return Settings{s.Endpoint, []string{s.Language.Pick(
		"In Claude's settings, under Connectors, choose Add custom connector, and enter this address.",
		"Claude の設定の「コネクタ」で「カスタムコネクタを追加」を選び、このアドレスを入力してください。")}}, nil
}

func claudeAPI(s Server) (Settings, error) {
	type server struct {
		Type  string `json:"type"`
		URL   string `json:"url"`
		Name  string `json:"name"`
		Token string `json:"authorization_token,omitempty"`
	}
	type toolset struct {
		Type   string `json:"type"`
		Server string `json:"mcp_server_name"`
	}
	remote := server{Type: "url", URL: s.Endpoint, Name: s.Name}
	if s.WithKey {
		remote.Token = "YOUR_API_KEY"
	}
	return asJSON(struct {
		Servers []server  `json:"mcp_servers"`
		Tools   []toolset `json:"tools"`
	}{[]server{remote}, []toolset{{"mcp_toolset", s.Name}}}, s.Language.Pick(
		"Add this to the body of a Messages API request, with the header anthropic-beta: mcp-client-2025-11-20.",
		"これを Messages API のリクエスト本文に加え、ヘッダー anthropic-beta: mcp-client-2025-11-20 を付けてください。"))
}
