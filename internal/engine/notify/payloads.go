package notify

import (
	"strings"
	"time"
	"unicode/utf16"
)

// What each service takes, in UTF-16 units, which is never fewer than its characters.
const (
	slackSection = 3000
	slackMessage = 12000 // our own bound, well within the 50 blocks allowed
	discordEmbed = 4096  // an embed's description
	chatText     = 5000  // at most 6 bytes each as JSON, of 32,000
	fence        = "```"
)

func (f Format) payload(m Message) any {
	switch f {
	case Slack:
		return slackPayload(m)
	case Discord:
		return discordPayload(m)
	case GoogleChat:
		return struct {
			Text string `json:"text"`
		}{inert(m.Subject) + "\n" + f.codeBlock(m)}
	}
	return struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data,omitzero"`
	}{m.Type, m.Time, m.Data}
}

// slackPayload puts the text in plain_text blocks, where nothing is markup.
func slackPayload(m Message) any {
	type text struct {
		Type  string `json:"type"`
		Text  string `json:"text"`
		Emoji bool   `json:"emoji"`
	}
	type block struct {
		Type string `json:"type"`
		Text text   `json:"text"`
	}
	var blocks []block
	for rest := Slack.fitted(m); rest != ""; {
		var part string
		part, rest = split(rest, slackSection)
		blocks = append(blocks, block{"section", text{Type: "plain_text", Text: part}})
	}
	return struct {
		Text     string  `json:"text"` // shown in the push notification
		Markdown bool    `json:"mrkdwn"`
		Blocks   []block `json:"blocks"`
	}{escapeSlack(m.Subject), false, blocks}
}

func discordPayload(m Message) any {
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
	}{Content: inert(m.Subject), Embeds: []embed{{Discord.codeBlock(m)}}}
}

// codeBlock is the only literal text that Discord and Google Chat both have.
func (f Format) codeBlock(m Message) string { return fence + "\n" + f.fitted(m) + "\n" + fence }

func escapeSlack(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

// inert widens the characters that could end a code block or start a mention.
// Neither service has an escape that works inside a code block.
func inert(text string) string {
	return strings.NewReplacer("`", "｀", "<", "＜", ">", "＞", "@everyone", "＠everyone", "@here", "＠here").Replace(text)
}

// room returns the text as a chat service is given it, and how much of it fits.
func (f Format) room(m Message) (text string, limit int) {
	const fences = 2 * len(fence+"\n")
	switch f {
	case Slack:
		return escapeSlack(m.Subject + "\n" + m.Text), slackMessage
	case Discord:
		return inert(m.Text), discordEmbed - fences
	case GoogleChat:
		return inert(m.Text), chatText - fences
	}
	return "", 0
}

// fitted returns the text if there is room, and else its beginning and then m.Cut.
func (f Format) fitted(m Message) string {
	text, limit := f.room(m)
	if _, rest := split(text, limit); rest == "" {
		return text
	}
	head, _ := split(text, limit-len(utf16.Encode([]rune(m.Cut)))-1)
	return strings.TrimSuffix(head, "\n") + "\n" + m.Cut
}

// split ends head within limit: at a line's end if one is near, and never inside
// an entity such as &amp;.
func split(text string, limit int) (head, rest string) {
	units := 0
	for end, r := range text {
		if units += utf16.RuneLen(r); units <= limit {
			continue
		}
		if i := strings.LastIndexByte(text[:end], '\n'); i > end/2 {
			end = i + 1
		} else if i := strings.LastIndexByte(text[:end], '&'); i > 0 && i > end-len("&amp;") {
			end = i
		}
		return text[:end], text[end:]
	}
	return text, ""
}
