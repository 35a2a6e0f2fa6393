// Package connect writes the settings with which each assistant reaches a server.
//
// Each host is one row of a table, which says what it can do and how its settings
// are written. The notes that several hosts share follow from that row. Settings
// refer to an API key by a variable or a placeholder, and never hold one.
package connect

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/suggest"
)

// Server is what a host is to be connected to.
type Server struct {
	Name     string
	Language madoguchi.Language

	// A host that runs on this machine starts the server itself, unless Remote.
	Command string
	Args    []string
	Env     map[string]string
	Needs   []string // variables that the config reads, whose values are never printed

	Remote   bool
	Endpoint string // the address of /mcp, or "" if there is none yet
	WithKey  bool   // send an API key
}

// Settings are what to paste, and notes on where.
type Settings struct {
	Text  string
	Notes []string
}

type host struct {
	name     string
	canStart bool // it can run a program on this machine
	canKey   bool // it can send an API key to a remote server
	settings func(Server) (Settings, error)
}

func hosts() []host {
	return []host{
		{"claude-desktop", true, false, claudeDesktop},
		{"claude-code", true, true, claudeCode},
		{"cursor", true, true, cursor},
		{"vscode", true, true, vsCode},
		{"codex", true, true, codex},
		{"gemini-cli", true, true, geminiCLI},
		{"chatgpt", false, false, chatGPT},
		{"claude.ai", false, false, claudeAI},
		{"claude-api", false, true, claudeAPI},
	}
}

// Hosts lists the hosts' names.
func Hosts() []string {
	var names []string
	for _, h := range hosts() {
		names = append(names, h.name)
	}
	return names
}

// For returns the settings for the host with this name, however it is punctuated.
func For(name string, s Server) (Settings, error) {
	for _, h := range hosts() {
		if letters(h.name) == letters(name) || letters(h.name) == letters(name)+"cli" {
			return h.connect(s)
		}
	}
	known := strings.Join(Hosts(), ", ")
	if near := suggest.Closest(name, Hosts()); near != "" {
		return Settings{}, fmt.Errorf(s.Language.Pick("unknown host %q; did you mean %q? The hosts are %s", "接続先 %q はありません。%q の間違いではありませんか。接続先: %s"), name, near, known)
	}
	return Settings{}, fmt.Errorf(s.Language.Pick("unknown host %q; the hosts are %s", "接続先 %q はありません。接続先: %s"), name, known)
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (h host) connect(s Server) (Settings, error) {
	s.Name = identifier(s.Name)
	s.Remote = s.Remote || !h.canStart
	var notes []string
	if s.Remote && s.Endpoint == "" {
		s.Endpoint = "https://YOUR-DOMAIN/mcp"
		notes = append(notes, s.Language.Pick(
			"The server has no public address yet. Set `url:` in the config, or pass --url.",
			"公開アドレスがまだありません。設定の `url:` に書くか、--url で指定してください。"))
	}
	callsFromCloud := !h.canStart || !h.canKey
	if s.Remote && callsFromCloud && !strings.HasPrefix(s.Endpoint, "https://") {
		notes = append(notes, fmt.Sprintf(s.Language.Pick(
			"%s calls from its own servers, so the address must be public and start with https://.",
			"%s は提供元のサーバーから接続するため、https:// で始まる公開アドレスが必要です。"), h.name))
	}
	if s.Remote && !h.canKey {
		notes = append(notes, fmt.Sprintf(s.Language.Pick(
			"%s cannot send an API key. It sees only what is public, unless the server accepts OAuth.",
			"%s は API キーを送れません。OAuth を設定しない限り、公開されているものだけが使えます。"), h.name))
		if strings.HasPrefix(h.name, "claude") {
			notes = append(notes, s.Language.Pick(
				"The exception is an account whose connectors have request headers, a beta. There, add Authorization: Bearer and the key.",
				"ただし、コネクタにリクエストヘッダー（ベータ版）を設定できるアカウントでは、Authorization: Bearer に続けてキーを指定できます。"))
		}
	}
	if !s.Remote && len(s.Needs) > 0 {
		notes = append(notes, fmt.Sprintf(s.Language.Pick(
			"The host may not pass on your environment. Put %s in a file named .env beside the config.",
			"環境変数は引き継がれないことがあります。%s は設定ファイルと同じフォルダの .env に書いてください。"), strings.Join(s.Needs, ", ")))
	}
	if !s.Remote && strings.Contains(s.Command, "go-build") {
		notes = append(notes, s.Language.Pick(
			"This program was started by `go run`, so its path will not last. Install it, and run connect again.",
			"`go run` で起動したため、このパスは一時的なものです。インストールしてから connect を実行し直してください。"))
	}
	settings, err := h.settings(s)
	settings.Notes = append(settings.Notes, notes...)
	return settings, err
}

// identifier keeps to the characters that every host takes in a server's name.
func identifier(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
		return !inWord || r > unicode.MaxASCII
	})
	return cmp.Or(strings.Join(words, "-"), "madoguchi")
}
