package notify

import (
	"net/http"
	"net/url"
)

// discord puts the text in a code block inside an embed, with mentions off.
type discord struct{}

// discordEmbed is the length of an embed's description.
const discordEmbed codeBlock = 4096

func (discord) name() string         { return "discord" }
func (discord) domains() []string    { return []string{"discord.com", "discordapp.com"} }
func (discord) holds(m Message) bool { return discordEmbed.holds(m) }

// address adds wait, without which Discord answers before it knows that the message is saved.
func (discord) address(u url.URL) url.URL {
	query := u.Query()
	query.Set("wait", "true")
	u.RawQuery = query.Encode()
	return u
}

// addHeaders names the client in the one form that Discord does not block.
func (discord) addHeaders(request *http.Request, _ Message, _ []byte) error {
	request.Header.Set("User-Agent", "DiscordBot (https://github.com/madoguchi-mcp/madoguchi, 1)")
	return nil
}

func (discord) body(m Message) any {
	type embed struct {
		Description string `json:"description"`
	}
	type mentions struct {
		Parse []string `json:"parse"` // empty: nobody is pinged
	}
	return struct {
		Content  string   `json:"content"`
		Embeds   []embed  `json:"embeds"`
		Mentions mentions `json:"allowed_mentions"`
	}{Content: inert(m.Subject), Embeds: []embed{{discordEmbed.of(m)}}}
}
