package notify

import "strings"

// slack puts the text in plain_text blocks, where nothing is markup.
type slack struct{ plainPost }

const (
	slackSection = 3000
	slackMessage = 12000 // our own bound, well within the 50 blocks allowed
)

func (slack) name() string      { return "slack" }
func (slack) domains() []string { return []string{"hooks.slack.com", "hooks.slack-gov.com"} }

func (f slack) holds(m Message) bool { return fits(f.text(m), slackMessage) }

func (f slack) text(m Message) string { return f.escape(m.Subject + "\n" + m.Text) }

func (slack) escape(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

func (f slack) body(m Message) any {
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
	for rest := shorten(f.text(m), slackMessage, m.Cut); rest != ""; {
		var part string
		part, rest = split(rest, slackSection)
		blocks = append(blocks, block{"section", text{Type: "plain_text", Text: part}})
	}
	return struct {
		Text     string  `json:"text"` // shown in the push notification
		Markdown bool    `json:"mrkdwn"`
		Blocks   []block `json:"blocks"`
	}{f.escape(m.Subject), false, blocks}
}
